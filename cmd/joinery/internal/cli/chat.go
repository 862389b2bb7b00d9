package cli

import (
	"cmp"
	"context"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"joinery/cmd/joinery/internal/chat"
	"joinery/cmd/joinery/internal/render"
	"joinery/engine"
)

func (a *app) chatCommand() *cobra.Command {
	var asked askFlags
	command := &cobra.Command{
		Use:   "chat",
		Short: "Have a conversation with your data",
		Long: `Ask one question after another, with follow-ups. /help lists the commands.
Ctrl-C cancels the question in hand, and Ctrl-D leaves.`,
		Example: "  joinery chat -d exports/\n  joinery chat -d exports/ --conversation budget",
		Args:    cobra.NoArgs,
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, _ []string) error {
			signal.Reset(syscall.SIGTERM) // the session outlives the context that Ctrl-C cancels
			session := chat.Session{
				Engine: e, Name: cmp.Or(asked.conversation, chat.NewName()), Template: asked.question(a.flags.rowLimit()), Trace: asked.trace,
				Format: a.flags.format, Out: a.stdout, Err: a.stderr, Status: a.progress,
			}
			return session.Run(ctx, a.stdin)
		}, formatCSV, formatMarkdown),
	}
	asked.register(command)
	return command
}

func (a *app) conversationsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "conversations",
		Short:   "List the stored conversations",
		Example: "  joinery conversations -d exports/",
		Args:    cobra.NoArgs,
		RunE: a.withEngine(func(_ context.Context, e *engine.Engine, _ []string) error {
			conversations, err := e.Conversations()
			if err != nil {
				return err
			}
			document := map[string][]engine.Conversation{"conversations": conversations}
			return a.print(document, func() error { return render.Conversations(a.stdout, conversations) })
		}),
	}
}
