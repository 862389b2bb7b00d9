package cli

import (
	"context"

	"github.com/spf13/cobra"

	"joinery/cmd/joinery/internal/mcp"
	"joinery/engine"
)

func (a *app) mcpCommand() *cobra.Command {
	var options mcp.Options
	command := &cobra.Command{
		Use:     "mcp",
		Short:   "Give an assistant the graph, the checks and read-only SQL, over MCP",
		Long:    "Speak the Model Context Protocol on standard input and output. Only the ask tool needs Ollama.",
		Example: `  joinery mcp -d /path/to/exports`,
		Args:    cobra.NoArgs,
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, _ []string) error {
			if options.SummaryLimit < 0 || options.ResultLimit < mcp.MinResultLimit {
				return usageError("--summary-limit cannot be negative, and --result-limit is at least %d", mcp.MinResultLimit)
			}
			options.Limit, options.Version = a.flags.limit, version
			server, err := mcp.NewServer(ctx, e, options)
			if err != nil {
				return err
			}
			a.progress.Clear()
			a.printed = true // standard output now belongs to the protocol
			return mcp.Serve(ctx, server, a.stdin, a.stdout)
		}),
	}
	command.Flags().IntVar(&options.SummaryLimit, "summary-limit", mcp.DefaultSummaryLimit,
		"bytes in the server's description of the data; 0 for none")
	command.Flags().IntVar(&options.ResultLimit, "result-limit", mcp.DefaultResultLimit, "bytes in one tool result")
	return command
}
