package cli

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"

	"github.com/spf13/cobra"

	"joinery/cmd/joinery/internal/web"
	"joinery/engine"
)

func (a *app) serveCommand() *cobra.Command {
	var address string
	var options web.Options
	command := &cobra.Command{
		Use:   "serve",
		Short: "Serve the page and the HTTP API",
		Long:  "Serve the page and the HTTP API. An address other than loopback needs a token, which every caller must then send.",
		Example: `  joinery serve -d exports/
  JOINERY_TOKEN=$(openssl rand -hex 16) joinery serve -d exports/ --addr 0.0.0.0:7744`,
		Args: cobra.NoArgs,
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, _ []string) error {
			options.Token, options.Limit = cmp.Or(options.Token, os.Getenv("JOINERY_TOKEN")), a.flags.limit
			if err := checkServing(address, options); err != nil {
				return err
			}
			if _, err := e.Reports(options.Reports); err != nil && options.Reports != "" {
				return err
			}
			listener, err := net.Listen("tcp", address)
			if err != nil {
				return fmt.Errorf("%w; choose another address with --addr", err)
			}
			defer func() { _ = listener.Close() }()
			if _, err := e.Graph(ctx); err != nil {
				return err
			}
			url := "http://" + listener.Addr().String()
			if err := a.print(map[string]string{"url": url}, func() error {
				_, err := fmt.Fprintf(a.stdout, "Serving at %s (Ctrl-C stops it)\n", url)
				return err
			}); err != nil {
				return err
			}
			return web.Serve(ctx, listener, web.Handler(e, options))
		}),
	}
	command.Flags().StringVar(&address, "addr", "127.0.0.1:7744", "where to listen, as HOST:PORT; port 0 picks a free one")
	command.Flags().StringVar(&options.Token, "token", "", "what callers must send (default: $JOINERY_TOKEN, which other users cannot see)")
	command.Flags().StringVar(&options.Reports, "reports", "", "the folder for reports (default: joinery-reports, beside joinery.yaml)")
	command.Flags().IntVar(&options.Concurrency, "concurrency", web.DefaultConcurrency, "calls that run at once")
	return command
}

func checkServing(address string, options web.Options) error {
	switch _, _, err := net.SplitHostPort(address); {
	case err != nil:
		return usageError("--addr is HOST:PORT: %v", err)
	case options.Token == "" && !web.IsLoopback(address):
		return usageError("%s can be reached from other machines, so it needs a token: set JOINERY_TOKEN or --token", address)
	case options.Concurrency <= 0:
		return usageError("--concurrency must be positive")
	}
	return nil
}
