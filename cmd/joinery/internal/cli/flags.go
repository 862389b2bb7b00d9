package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"joinery/engine"
	"joinery/llm"
)

const (
	formatTable    = "table"
	formatJSON     = "json"
	formatCSV      = "csv"
	formatMarkdown = "markdown"
)

// commonFlags are those that every command takes.
type commonFlags struct {
	options engine.Options
	format  string
	limit   int
	today   string
}

func (f *commonFlags) register(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringArrayVarP(&f.options.Sources, "data", "d", nil,
		"a file, folder, quoted glob or server URL; repeatable (default: the sources in joinery.yaml)")
	flags.StringArrayVar(&f.options.Include, "include", nil,
		"use only the tables that match this pattern, such as 'sales.*'; repeatable (default: include in joinery.yaml)")
	flags.StringArrayVar(&f.options.Exclude, "exclude", nil, "leave out the tables that match this pattern; repeatable")
	flags.DurationVar(&f.options.DiscoveryBudget, "discovery-budget", engine.DefaultDiscoveryBudget,
		"time for discovery on a server, which samples what it cannot read whole")
	flags.StringVar(&f.options.Store, "store", "", "where graphs are kept (default: $JOINERY_STORE, else your data directory)")
	flags.StringVar(&f.options.Config, "config", "", "the knowledge file (default: joinery.yaml, if there is one)")
	flags.StringVar(&f.options.ModelName, "model", "",
		"the Ollama model (default: $JOINERY_MODEL, else joinery.yaml's, else the best installed)")
	flags.StringVar(&f.format, "format", formatTable, "table or json; for rows also csv or markdown")
	flags.IntVar(&f.limit, "limit", 0, "rows returned (default 200, but all for csv and --output)")
	flags.DurationVar(&f.options.Timeout, "timeout", engine.DefaultTimeout, "time for one query")
	flags.DurationVar(&f.options.ModelTimeout, "model-timeout", llm.DefaultTimeout, "time for one model call")
	flags.IntVar(&f.options.PromptBudget, "prompt-budget", engine.DefaultPromptBudget, "tokens of schema and examples in a prompt")
	flags.IntVar(&f.options.Cutoff, "cardinality-cutoff", 0,
		"list every value of a column with at most this many (default: as last time, else 50)")
	flags.StringVar(&f.options.MemoryLimit, "memory-limit", "", "memory for local queries (default 1500MB)")
	flags.StringVar(&f.options.SpillLimit, "spill-limit", "", "temporary disk for local queries (default 20GB)")
	flags.StringVar(&f.today, "today", "", `the day that "last month" counts from, as YYYY-MM-DD`)
	completeFlag(root, "format", formatTable, formatJSON, formatCSV, formatMarkdown)
	_ = root.MarkPersistentFlagDirname("store")
	_ = root.MarkPersistentFlagFilename("config", "yaml", "yml")
}

func completeFlag(command *cobra.Command, flag string, choices ...string) {
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

func (f *commonFlags) validate() (err error) {
	shortestTime := min(f.options.Timeout, f.options.DiscoveryBudget, f.options.ModelTimeout)
	if min(f.limit, f.options.Cutoff) < 0 || f.options.PromptBudget <= 0 || shortestTime <= 0 {
		return errors.New("limits, budgets and timeouts must be positive")
	}
	if f.today != "" {
		if f.options.Today, err = time.Parse(time.DateOnly, f.today); err != nil {
			return fmt.Errorf("--today is a date such as 2025-03-31, not %q", f.today)
		}
	}
	return nil
}

// rowLimit is the limit for a request: CSV is for other programs, so it is whole unless told otherwise.
func (f *commonFlags) rowLimit() int {
	if f.limit == 0 && f.format == formatCSV {
		return engine.AllRows
	}
	return f.limit
}
