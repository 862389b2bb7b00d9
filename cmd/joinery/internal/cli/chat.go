package cli

import (
	"cmp"
	"context"
	"fmt"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"joinery/cmd/joinery/internal/chat"
	"joinery/cmd/joinery/internal/render"
	"joinery/engine"
)

func (a *app) chatCommand() *cobra.Command {
	var asked askFlags
	command := &cobra.Command{
		Use:   "chat",
		Short: "Have a conversation with your data",
		Long: `Ask one question after another, with follow-ups. /help lists the commands.
Ctrl-C cancels the question in hand, and Ctrl-D leaves.`,
		Example: "  joinery chat -d exports/\n  joinery chat -d exports/ --conversation budget",
		Args:    cobra.NoArgs,
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, _ []string) error {
			signal.Reset(syscall.SIGTERM) // the session outlives the context that Ctrl-C cancels
			session := chat.Session{
				Engine: e, Name: cmp.Or(asked.conversation, chat.NewName()), Template: asked.question(a.flags.rowLimit()), Trace: asked.trace,
				Format: a.flags.format, Out: a.stdout, Err: a.stderr, Status: a.progress,
			}
			return session.Run(ctx, a.stdin)
		}, formatCSV, formatMarkdown),
	}
	asked.register(command)
	return command
}

func (a *app) conversationsCommand() *cobra.Command {
	list := &cobra.Command{
		Use:     "conversations",
		Short:   "List, show or remove the stored conversations",
		Example: "  joinery conversations -d exports/",
		Args:    cobra.NoArgs,
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, _ []string) error {
			// Bringing the graph up to date removes the cards that know of a newly hidden column.
			if _, err := e.Graph(ctx); err != nil {
				return err
			}
			conversations, err := e.Conversations()
			if err != nil {
				return err
			}
			document := map[string][]engine.Conversation{"conversations": conversations}
			return a.print(document, func() error { return render.Conversations(a.stdout, conversations) })
		}),
	}
	list.AddCommand(a.showConversationCommand(), &cobra.Command{
		Use:     "remove NAME",
		Short:   "Remove a stored conversation",
		Example: "  joinery conversations remove -d exports/ budget",
		Args:    cobra.ExactArgs(1),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			if err := e.RemoveConversation(ctx, args[0]); err != nil {
				return err
			}
			return a.print(map[string]string{"removed": args[0]}, func() error {
				_, err := fmt.Fprintln(a.stdout, "Removed", render.Safe(args[0]))
				return err
			})
		}),
	})
	return list
}

func (a *app) showConversationCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "show NAME",
		Short:   "Show a stored conversation, with the figures of today's data",
		Example: "  joinery conversations show -d exports/ budget",
		Args:    cobra.ExactArgs(1),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			cards, err := e.Reopen(ctx, args[0], a.flags.rowLimit())
			if err != nil {
				return err
			}
			return a.print(map[string][]*engine.Card{"cards": cards}, func() error { return render.Cards(a.stdout, cards) })
		}),
	}
}
