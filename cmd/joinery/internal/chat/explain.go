package chat

import (
	"context"
	"errors"
	"regexp"
	"strconv"
	"strings"

	"joinery/cmd/joinery/internal/render"
	"joinery/engine"
)

var (
	whyArgument   = regexp.MustCompile(`(?i)^(.+?)(?: in ([^()]+?))?(?: (?:vs|versus) ([^()]+?))?(?: where (.+))?$`)
	drillArgument = regexp.MustCompile(`(?i)^(\d*) ?(.*?)(?:(?:^| |\b)by (.+))?$`)
)

func (s *Session) why(ctx context.Context, argument string) error {
	parts := whyArgument.FindStringSubmatch(argument)
	request := engine.WhyRequest{Metric: parts[1], Period: parts[2], Versus: parts[3], Where: parts[4]}
	// As on the command line, the period may simply follow the metric.
	for at, letter := range request.Metric {
		if letter == ' ' && request.Period == "" {
			if _, err := s.Engine.Period(ctx, parts[1][at:]); err == nil {
				request.Metric, request.Period = parts[1][:at], parts[1][at:]
			}
		}
	}
	card, err := s.Engine.RunCard(ctx, engine.CardRequest{Conversation: s.Name, Why: &request})
	if s.Status.Clear(); err != nil {
		return err
	}
	return render.Explanation(s.Out, s.Err, card.Answer.Why, s.Format)
}

func (s *Session) overview(ctx context.Context, period string) error {
	overview, err := s.Engine.Overview(ctx, engine.OverviewRequest{Period: period})
	if s.Status.Clear(); err != nil {
		return err
	}
	return render.Overview(s.Out, s.Err, overview, s.Format)
}

// drill makes its result the last one, so that it can be drilled into or exported in turn.
func (s *Session) drill(ctx context.Context, argument string) error {
	if s.last == nil {
		return errNoSQL
	}
	parts := drillArgument.FindStringSubmatch(argument)
	request := engine.DrillRequest{Query: s.lastQuery(), Column: strings.TrimSpace(parts[2]), Limit: 1}
	request.Row, _ = strconv.Atoi(parts[1])
	if parts[3] != "" {
		request.By = []string{parts[3]}
	}
	drilled, err := s.Engine.Drill(ctx, request)
	if err != nil {
		return err
	}
	return errors.Join(s.runSQL(ctx, "", drilled.Query), render.Drilled(s.Err, drilled))
}

func (s *Session) diff(ctx context.Context, argument string) error {
	names := strings.Fields(argument)
	if len(names) < 2 {
		return errors.New("write /diff OLD NEW")
	}
	difference, err := s.Engine.Diff(ctx, engine.DiffRequest{Old: names[0], New: names[1], Key: names[2:], Limit: s.Template.Limit})
	if s.Status.Clear(); err != nil {
		return err
	}
	return render.Summary(s.Out, s.Err, difference.Summary, s.Format)
}
