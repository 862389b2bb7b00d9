package web

import "joinery/engine"

// drawn is a table as people read it.
type drawn struct {
	Names   []string        `json:"names"`
	Formats []engine.Format `json:"formats"`
	Cells   [][]string      `json:"cells" jsonschema:"each cell of the rows as people read it"`
	Charts  []engine.Chart  `json:"charts" jsonschema:"the charts that suit the rows, best first"`
}

// display is how the page shows a result.
type display struct {
	drawn
	Controls *engine.Controls `json:"controls,omitempty" jsonschema:"the parts of a short query, for /api/compose"`
	Why      *drawn           `json:"why,omitempty" jsonschema:"the table and waterfall of an explanation"`
}

func draw(table engine.Table, charts []engine.Chart) drawn {
	return drawn{table.Names(), table.Formats, table.InWords().Cells(), charts}
}

func displayOf(result engine.Result) *display {
	table := engine.TableOf(result)
	return &display{drawn: draw(table, engine.ChartsOf(table)), Controls: engine.ControlsOf(result)}
}

func displayOfWhy(why *engine.Explanation) *drawn {
	charts := []engine.Chart{}
	if waterfall := engine.WaterfallOf(why); waterfall != nil {
		charts = append(charts, *waterfall)
	}
	return new(draw(engine.TableOfSummary(why.Summary), charts))
}

func displayOfAnswer(answer *engine.Answer) *display {
	shown := displayOf(answer.Result)
	if answer.Why != nil {
		shown.Why = displayOfWhy(answer.Why)
	}
	return shown
}
