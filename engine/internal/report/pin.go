package report

import (
	"context"
	"fmt"
	"strings"

	"joinery/engine/internal/explain"
	"joinery/engine/internal/failure"
	"joinery/engine/internal/period"
	"joinery/engine/internal/workspace"
)

// Pin is an answer to add to the end of a report. It has one of Query, Why and Overview.
type Pin struct {
	Name  string `json:"name" jsonschema:"the report, which is made if there is none"`
	Title string `json:"title"`
	Query string `json:"query,omitempty" jsonschema:"a short query or SQL"`
	// Doubts stay with a query, since running it again cannot bring back those that were about its question.
	Doubts     []string                 `json:"doubts,omitempty" jsonschema:"the messages of the answer's warnings and errors"`
	Why        *explain.WhyRequest      `json:"why,omitempty"`
	Overview   *explain.OverviewRequest `json:"overview,omitempty"`
	KeepPeriod bool                     `json:"keep_period,omitempty" jsonschema:"stay with the answer's own dates, whatever the report's"`
}

// Pinned says what became of a pinned answer.
type Pinned struct {
	Name string `json:"name"`
	// Follows says that it is run for the report's period, and Remark says in words how, or why not.
	Follows bool   `json:"follows"`
	Remark  string `json:"remark"`
}

const longestTitle = 1000

// content is an answer as the body of a block.
type content struct {
	kind string
	// fixed has the answer's own dates.
	fixed string
	// own is the answer's period, and following its body for any period. If it has none that can be changed, obstacle says why.
	own       period.Period
	following func(reach) string
	obstacle  string
	// isByMonth says that it has a row for each month.
	isByMonth bool
}

// Pin adds an answer to the file as it is now. The first answer that has a period gives it to the report.
func (f Folder) Pin(ctx context.Context, v *workspace.View, pin Pin) (*Pinned, error) {
	c, err := pin.content(ctx, v)
	if err != nil {
		return nil, err
	}
	pinned := &Pinned{Name: pin.Name, Remark: c.obstacle}
	if pin.KeepPeriod {
		pinned.Remark = "It keeps its own dates, whatever the report's period."
	}
	pinned.Follows = pinned.Remark == ""
	_, err = f.change(pin.Name, func(old stored) (stored, error) {
		return revised(pin.Name, old, func(o *outline) (err error) {
			title, body := literal(oneLine(pin.Title)), c.fixed
			if pinned.Follows {
				title, body, pinned.Remark, err = c.follow(v, o, title)
			}
			o.add(section{heading: headingLine("##", title), above: "\n", block: pin.block(c.kind, body)})
			return err
		})
	})
	if err != nil {
		return nil, err
	}
	return pinned, nil
}

func (pin Pin) block(kind, body string) block {
	info, comments := kind, ""
	if kind == sqlBlock && len(pin.Doubts) > 0 {
		info += " " + wasDoubtful
		for _, doubt := range pin.Doubts {
			comments += "-- doubt: " + oneLine(doubt) + "\n"
		}
	}
	return block{body: body, written: codeBlock(info, comments+body)}
}

func (pin Pin) content(ctx context.Context, v *workspace.View) (content, error) {
	query := strings.TrimSpace(strings.ReplaceAll(pin.Query, "\r\n", "\n"))
	switch {
	case oneLine(pin.Title) == "" || len(pin.Title) > longestTitle:
		return content{}, failure.Invalid("a pinned answer needs a title, of at most %d bytes", longestTitle)
	case query != "" && pin.Why == nil && pin.Overview == nil:
		return ofQuery(ctx, v, literal(query)), nil
	case query == "" && pin.Why != nil && pin.Overview == nil:
		return ofWhy(v, *pin.Why)
	case query == "" && pin.Why == nil && pin.Overview != nil:
		return ofOverview(v, *pin.Overview)
	}
	return content{}, failure.Invalid("give one of query, why and overview")
}

// settingLines spells names and values in turn, and leaves out those with no value.
func settingLines(pairs ...string) string {
	var lines []string
	for i := 0; i < len(pairs); i += 2 {
		if value := strings.TrimSpace(pairs[i+1]); value != "" {
			lines = append(lines, pairs[i]+": "+strings.ReplaceAll(value, "\n", " "))
		}
	}
	return strings.Join(lines, "\n")
}

func ofOverview(v *workspace.View, request explain.OverviewRequest) (content, error) {
	if len(request.Metrics) > 0 {
		return content{}, failure.Invalid("a report's overview is of the main metrics, and cannot be given others")
	}
	own, err := parserOf(v).Parse(request.Period)
	where := literal(request.Where)
	return content{
		kind: overviewBlock, own: own, fixed: settingLines("period", own.String(), "where", where),
		following: func(r reach) string { return settingLines("period", r.setting(), "where", where) },
	}, err
}

func ofWhy(v *workspace.View, request explain.WhyRequest) (content, error) {
	if len(request.By) > 0 {
		return content{}, failure.Invalid("a report's why searches all the groups, and cannot be given only some")
	}
	own, err := parserOf(v).Parse(request.Period)
	if err != nil {
		return content{}, err
	}
	versus := own.Back(1)
	if request.Versus != "" {
		versus, err = parserOf(v).Parse(request.Versus)
	}
	lines := func(period, versus string) string {
		return settingLines("metric", literal(request.Metric), "period", period, "versus", versus, "where", literal(request.Where))
	}
	c := content{kind: whyBlock, own: own, fixed: lines(own.String(), versus.String())}
	switch versus {
	case own.Back(1):
		c.following = func(r reach) string { return lines(r.setting(), "") }
	case own.MonthsEarlier(12):
		c.following = func(r reach) string { return lines(r.setting(), r.yearEarlier) }
	default:
		c.obstacle = fmt.Sprintf("It compares %s with %s, so it cannot follow the report's period.", own.Name, versus.Name)
	}
	return c, err
}
