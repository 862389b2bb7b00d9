package cli

import (
	"context"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"
)

// version is set by the Makefile.
var version = "dev"

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Show joinery's version",
		Example: "  joinery version",
		Args:    cobra.NoArgs,
		RunE: a.run(func(context.Context, []string) error {
			platform := runtime.GOOS + "/" + runtime.GOARCH
			return a.print(map[string]string{"version": version, "go": runtime.Version(), "platform": platform}, func() error {
				_, err := fmt.Fprintf(a.stdout, "joinery %s (%s, %s)\n", version, runtime.Version(), platform)
				return err
			})
		}),
	}
}
