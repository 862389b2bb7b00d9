package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"joinery/engine/sample"
)

func (a *app) sampleCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "sample FOLDER",
		Short:   "Write a small shop's data as Parquet files, to try joinery on",
		Example: "  joinery sample shop\n  joinery graph -d shop",
		Args:    cobra.ExactArgs(1),
		RunE: a.run(func(ctx context.Context, args []string) error {
			if err := sample.WriteShop(ctx, args[0]); err != nil {
				return err
			}
			return a.print(map[string][]string{"tables": sample.ShopTables}, func() error {
				_, err := fmt.Fprintf(a.stdout, "Wrote %d tables to %s.\n", len(sample.ShopTables), args[0])
				return err
			})
		}),
	}
}
