package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"joinery/cmd/joinery/internal/render"
	"joinery/engine"
	"joinery/kg"
)

type command struct {
	name, argument, help string
	run                  func(ctx context.Context, argument string) error
}

func (s *Session) commands() []command {
	toggle := func(name string, setting *bool) func(context.Context, string) error {
		return func(context.Context, string) error {
			if *setting = !*setting; *setting {
				s.say("%s is on.", name)
			} else {
				s.say("%s is off.", name)
			}
			return nil
		}
	}
	ownSQL := func(ctx context.Context, sql string) error { return s.runSQL(ctx, "", sql) }
	return []command{
		{"/schema", "[TABLE]", "list the tables, or describe one", s.schema},
		{"/metrics", "[TEXT]", "list the metrics, or show some in full", s.metrics},
		{"/sql", "SQL", "run a short query or SQL; follow-ups can refer to its rows", ownSQL},
		{"/why", "METRIC", "explain a change; add PERIOD, vs PERIOD or where CONDITION", s.why},
		{"/overview", "[PERIOD]", "show how the main metrics stand", s.overview},
		{"/drill", "[ROW]", "list the rows behind a figure of the last result; add COLUMN or by GROUP", s.drill},
		{"/diff", "OLD NEW", "compare two tables; add the key's columns", s.diff},
		{"/edit", "", "edit the last query and run it again", s.edit},
		{"/export", "FILE", "write the whole last result to a .csv, .parquet or .xlsx file, or its chart to .svg or .png", s.export},
		{"/report", "FILE", "save the conversation as a report: .html, .xlsx or .md", s.report},
		{"/verify", "[QUESTION]", "save the last SQL as the right answer to its question", s.verify},
		{"/return", "MODE", "answer with auto, rows, text or both", s.setReturn},
		{"/investigate", "", "let the model explore with tools, or stop doing so", toggle("Investigating", &s.Template.Investigate)},
		{"/trace", "", "show every step, or stop doing so", toggle("Tracing", &s.Trace)},
		{"/new", "[NAME]", "start another conversation", s.resume},
		{"/resume", "NAME", "continue a stored conversation", s.resume},
		{"/conversations", "", "list the stored conversations", s.list},
		{"/show", "", "show this conversation, with the figures of today's data", s.show},
		{"/remove", "NAME", "remove a stored conversation", s.remove},
		{"/help", "", "show this", s.help},
		{"/quit", "", "leave; so does Ctrl-D", func(context.Context, string) error { return errQuit }},
	}
}

func (s *Session) command(ctx context.Context, line string) error {
	name, argument, _ := strings.Cut(line, " ")
	for _, c := range s.commands() {
		if c.name != strings.Replace(name, "/exit", "/quit", 1) {
			continue
		}
		if argument = strings.TrimSpace(argument); argument == "" && c.argument != "" && c.argument[0] != '[' {
			return fmt.Errorf("write %s %s", c.name, c.argument)
		}
		return c.run(ctx, argument)
	}
	return fmt.Errorf("there is no command %s: see /help", name)
}

func (s *Session) completions(g *kg.Graph) []string {
	var words []string
	for _, name := range g.TableNames() {
		words = append(words, render.Safe(name))
	}
	for _, term := range g.Terms {
		words = append(words, render.Safe(strings.ReplaceAll(term.Name, " ", "_")))
	}
	for _, c := range s.commands() {
		words = append(words, c.name)
	}
	return words
}

func (s *Session) help(context.Context, string) error {
	for _, c := range s.commands() {
		s.say("  %-20s %s", c.name+" "+c.argument, c.help)
	}
	return nil
}

func (s *Session) schema(ctx context.Context, name string) error {
	if name == "" {
		return s.ask(ctx, "List the tables")
	}
	table, err := s.Engine.Table(ctx, name)
	if err != nil {
		return err
	}
	return s.ask(ctx, "Describe the table "+table.Name)
}

func (s *Session) metrics(ctx context.Context, search string) error {
	metrics, err := s.Engine.Metrics(ctx, engine.MetricsRequest{Search: search})
	s.Status.Clear()
	if err != nil {
		return err
	}
	return render.Metrics(s.Out, metrics, search != "")
}

// lastQuery is the last result's short query, or else its SQL.
func (s *Session) lastQuery() string { return cmp.Or(s.last.Answer.Query, s.last.Answer.SQL) }

// runSQL runs a query in the place of a card's, or in a new card if the ID is empty.
func (s *Session) runSQL(ctx context.Context, id, sql string) error {
	card, err := s.Engine.RunCard(ctx, engine.CardRequest{Conversation: s.Name, ID: id, SQL: sql, Limit: s.Template.Limit})
	if s.Status.Clear(); err != nil {
		if card != nil {
			err = errors.Join(err, render.Fixes(s.Err, card.Answer.Findings))
		}
		return err
	}
	s.last = card
	result := card.Answer.Result
	return errors.Join(render.Made(s.Err, result), render.ResultRows(s.Out, result, s.Format), render.Remarks(s.Err, result, false))
}

var errNoSQL = errors.New("there is no SQL yet: ask a question first")

func (s *Session) edit(ctx context.Context, _ string) error {
	if s.last == nil {
		return errNoSQL
	}
	sql, err := s.lines.read("sql> ", engine.OneLineSQL(s.lastQuery()))
	if err != nil || strings.TrimSpace(sql) == "" {
		return nil //nolint:nilerr // leaving the editor is not a failure
	}
	return s.runSQL(ctx, s.last.ID, sql)
}

func (s *Session) export(ctx context.Context, path string) error {
	if s.last == nil {
		return errNoSQL
	}
	path = strings.Trim(path, `"'`)
	saved, err := s.Engine.Save(ctx, engine.QueryRequest{SQL: render.QueryFor(path, s.last.Answer.Result), Output: path, Unchecked: true})
	if err == nil {
		s.say("%s", render.Written(path, saved.Written, saved.Written))
	}
	return err
}

func (s *Session) verify(ctx context.Context, question string) error {
	if s.last == nil {
		return errNoSQL
	}
	// "What do they sell?" means something else in every conversation.
	if question == "" && (s.last.Wording != s.last.Question || s.last.Own) {
		return errors.New("say what this SQL answers, in words that stand alone: /verify QUESTION")
	}
	return s.saved(s.Engine.Verify(ctx, cmp.Or(question, s.last.Question), s.lastQuery()))
}

func (s *Session) setReturn(_ context.Context, mode string) error {
	if !slices.Contains(engine.ReturnModes, engine.Return(mode)) {
		return errors.New("the modes are auto, rows, text and both")
	}
	s.Template.Return = engine.Return(mode)
	return nil
}

// NewName names a conversation by the moment that it starts.
func NewName() string { return time.Now().Format("2006-01-02-150405.000") }

func (s *Session) resume(ctx context.Context, name string) error {
	cards, err := s.open(ctx, cmp.Or(name, NewName()))
	if err != nil {
		return err
	}
	s.say("This conversation is %q.", s.Name)
	s.recap(cards)
	return nil
}

func (s *Session) show(ctx context.Context, _ string) error {
	cards, err := s.Engine.Reopen(ctx, s.Name, s.Template.Limit)
	s.Status.Clear()
	return errors.Join(err, render.Cards(s.Out, cards))
}

func (s *Session) remove(ctx context.Context, name string) error {
	if err := s.Engine.RemoveConversation(ctx, name); err != nil {
		return err
	}
	if name == s.Name {
		s.last = nil
	}
	s.say("Removed %q.", name)
	return nil
}

func (s *Session) list(context.Context, string) error {
	conversations, err := s.Engine.Conversations()
	return errors.Join(err, render.Conversations(s.Out, conversations))
}
