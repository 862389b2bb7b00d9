package web

import "joinery/engine"

// display is how the page shows a result.
type display struct {
	Names   []string        `json:"names"`
	Formats []engine.Format `json:"formats"`
	Cells   [][]string      `json:"cells" jsonschema:"each cell of the rows as people read it"`
	Charts  []engine.Chart  `json:"charts" jsonschema:"the charts that suit the rows, best first"`
}

func displayOf(result engine.Result) *display {
	table := engine.TableOf(result)
	return &display{table.Names(), table.Formats, table.Cells(), engine.ChartsOf(table)}
}

// displayOfAnswer draws an explanation as its waterfall.
func displayOfAnswer(answer *engine.Answer) *display {
	shown := displayOf(answer.Result)
	if answer.Why == nil {
		return shown
	}
	if waterfall := engine.WaterfallOf(answer.Why); waterfall != nil {
		shown.Charts = []engine.Chart{*waterfall}
	}
	return shown
}
