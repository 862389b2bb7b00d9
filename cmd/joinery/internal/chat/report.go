package chat

import (
	"context"
	"strings"

	"joinery/cmd/joinery/internal/render"
	"joinery/engine"
)

// report runs the conversation's queries again, and saves them as a report.
func (s *Session) report(ctx context.Context, path string) error {
	path = strings.Trim(path, `"'`)
	if err := s.Engine.CheckPath(path, engine.ReportFormats); err != nil {
		return err
	}
	text, err := s.Engine.ConversationText(ctx, s.Name)
	if err != nil {
		return err
	}
	report, err := s.Engine.Report(ctx, engine.ReportRequest{Text: text, Progress: s.Status.Show})
	if err != nil {
		return err
	}
	if err := s.Engine.SaveReport(report, path); err != nil {
		return err
	}
	s.say("Wrote %s.", path)
	return render.Document(s.Out, s.Err, report, false)
}
