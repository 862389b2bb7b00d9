package cli

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"joinery/cmd/joinery/internal/render"
	"joinery/cmd/joinery/internal/render/diagram"
	"joinery/engine"
	"joinery/kg"
)

const (
	formatMermaid = "mermaid"
	formatDOT     = "dot"
	formatSVG     = "svg"
	formatOssie   = "ossie"
)

func (a *app) graphCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "graph",
		Short: "Show the tables, columns and relationships",
		Long: `Show the tables, columns, relationships and metrics: as text, JSON, a diagram (mermaid, dot, svg),
a data dictionary (markdown) or an Apache Ossie model (ossie).`,
		Example: `  joinery graph -d exports/
  joinery graph -d exports/ --format svg > schema.svg
  joinery graph -d exports/ --format markdown > dictionary.md
  joinery graph -d exports/ --format ossie > model.yaml`,
		Args: cobra.NoArgs,
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, _ []string) error {
			if a.flags.format == formatOssie {
				return a.writeOssie(ctx, e)
			}
			g, err := e.Graph(ctx)
			if err != nil {
				return err
			}
			return a.print(g, func() error { return writeGraph(a.stdout, g, a.flags.format) })
		}, formatMermaid, formatDOT, formatSVG, formatMarkdown, formatOssie),
	}
}

func (a *app) writeOssie(ctx context.Context, e *engine.Engine) error {
	exported, err := e.ExportOssie(ctx)
	if err != nil {
		return err
	}
	a.progress.Clear()
	_, err = io.WriteString(a.stdout, exported.Text)
	return errors.Join(err, render.Skipped(a.stderr, exported.Skipped))
}

func writeGraph(w io.Writer, g *kg.Graph, format string) error {
	switch format {
	case formatMermaid:
		return diagram.Of(g).Mermaid(w)
	case formatDOT:
		return diagram.Of(g).DOT(w)
	case formatSVG:
		return diagram.Of(g).SVG(w)
	case formatMarkdown:
		return render.Dictionary(w, g)
	}
	return render.Graph(w, g)
}

func (a *app) pathCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "path TABLE TABLE",
		Short:   "Show the ways to join two tables, with their SQL",
		Example: `  joinery path -d exports/ customers products`,
		Args:    cobra.ExactArgs(2),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			routes, err := e.Routes(ctx, args[0], args[1])
			if err != nil {
				return err
			}
			return a.print(map[string][]engine.Route{"routes": routes}, func() error { return render.Routes(a.stdout, routes) })
		}),
	}
}
