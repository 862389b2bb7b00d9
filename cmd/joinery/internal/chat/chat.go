// Package chat is the conversation on a terminal.
package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strconv"
	"strings"

	"joinery/cmd/joinery/internal/render"
	"joinery/engine"
)

// Session is one conversation.
type Session struct {
	Engine *engine.Engine
	// Name is the stored conversation that it continues.
	Name string
	// Template holds the settings of each question.
	Template engine.Question
	Trace    bool
	Format   string
	Out, Err io.Writer
	Status   *render.StatusLine

	lines lineReader
	// last is the latest card that has SQL, and offer the latest answer that has options.
	last  *engine.Card
	offer *engine.Answer
}

var errQuit = errors.New("quit")

// Run reads and answers until the input ends. Ctrl-C cancels only the question in hand.
func (s *Session) Run(ctx context.Context, in io.Reader) error {
	g, err := s.Engine.Graph(ctx)
	if err != nil {
		return err
	}
	earlier, err := s.open(ctx, s.Name)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	s.lines = newLineReader(in, s.Engine, s.completions(g))
	defer s.lines.close()
	if s.Status.Clear(); s.lines.interactive() {
		s.say("%d tables. Ask a question, or /help. This conversation is %q.", len(g.Tables), s.Name)
		s.recap(earlier)
		go func() { _ = s.Engine.Warm(ctx) }() // a failure shows at the first question
	}
	for {
		line, err := s.lines.read("> ", "")
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := s.handle(ctx, strings.TrimSpace(line)); errors.Is(err, errQuit) {
			return nil
		} else if errors.Is(err, context.Canceled) {
			s.say("Cancelled.")
		} else if err != nil {
			_, _ = fmt.Fprintln(s.Err, render.Lines(err.Error()))
		}
	}
}

func (s *Session) handle(ctx context.Context, line string) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	defer s.Status.Clear()
	offer := s.offer
	s.offer = nil
	switch number, err := strconv.Atoi(line); {
	case line == "":
		s.offer = offer
		return nil
	case strings.HasPrefix(line, "/"):
		return s.command(ctx, line)
	case err == nil && offer != nil && number >= 1 && number <= len(offer.Options):
		return s.choose(ctx, offer, number-1)
	}
	return s.ask(ctx, line)
}

func (s *Session) ask(ctx context.Context, text string) error {
	question := s.Template
	question.Text = text
	card, err := s.Engine.AskCard(ctx, s.Name, "", question)
	answer := card.Answer
	if s.Status.Clear(); ctx.Err() != nil {
		return context.Canceled
	}
	if answer.SQL != "" {
		s.last = card
	}
	if len(answer.Options) > 0 {
		s.offer = answer
	}
	if s.Trace {
		err = errors.Join(err, render.Trace(s.Err, answer))
	}
	if err = errors.Join(err, render.Answer(s.Out, s.Err, answer, s.Format, question.Return)); err == nil && answer.Farewell {
		return errQuit
	}
	if err == nil && answer.Assumed != nil {
		return s.offerToRemember(ctx, *answer.Assumed)
	}
	return err
}

func (s *Session) choose(ctx context.Context, offer *engine.Answer, option int) error {
	if err := s.ask(ctx, offer.Options[option]); err != nil {
		return err
	}
	return s.offerToRemember(ctx, offer.Choices[option])
}

func (s *Session) offerToRemember(ctx context.Context, choice engine.Choice) error {
	question := fmt.Sprintf("Always read %q as %s? [y/N] ", choice.Word, cmp.Or(choice.SQL, choice.Column.String()))
	reply, _ := s.lines.read(render.Safe(question), "")
	if !strings.HasPrefix(strings.ToLower(strings.TrimSpace(reply)), "y") {
		return nil
	}
	return s.saved(s.Engine.Remember(ctx, choice))
}

// open makes a stored conversation the session's, so that commands such as /edit act on its last query.
func (s *Session) open(ctx context.Context, name string) ([]*engine.Card, error) {
	cards, err := s.Engine.Cards(ctx, name)
	if err != nil {
		return nil, err
	}
	s.Name, s.last = name, nil
	for _, card := range cards {
		if card.Answer.SQL != "" {
			s.last = card
		}
	}
	return cards, nil
}

// recap shows where a resumed conversation stood.
func (s *Session) recap(cards []*engine.Card) {
	if len(cards) > 0 {
		last := cards[len(cards)-1]
		s.say("Last asked: %s", cmp.Or(last.Question, last.Answer.Query, last.Answer.SQL))
	}
}

func (s *Session) say(format string, args ...any) {
	s.Status.Clear()
	_, _ = fmt.Fprintln(s.Out, render.Lines(fmt.Sprintf(format, args...)))
}

func (s *Session) saved(err error) error {
	if err == nil {
		s.say("Saved in %s.", s.Engine.ConfigPath())
	}
	return err
}
