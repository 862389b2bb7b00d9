package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"joinery/llm/ollamatest"
)

// TestScripts runs testdata/script. Besides testscript's own commands there are:
//
//	exits N ARGS...   run joinery, and expect that exit status
//	json              standard output is exactly one JSON document
//	model replies SQL, model lists JSON, model stops
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			server := ollamatest.New(ollamatest.Reply(""))
			env.Defer(server.Close)
			env.Values["ollama"] = server
			env.Setenv("OLLAMA_HOST", server.URL)
			env.Setenv("JOINERY_STORE", env.WorkDir+"/store")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "json": oneDocument, "model": scriptModel},
	})
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	var exit *exec.ExitError
	if err := ts.Exec("joinery", args[1:]...); errors.As(err, &exit) {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("the exit status is %d", status)
	}
}

func oneDocument(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), new(map[string]any)))
}

func scriptModel(ts *testscript.TestScript, _ bool, args []string) {
	switch server := ts.Value("ollama").(*ollamatest.Server); args[0] {
	case "replies":
		server.Handle(ollamatest.Chat, ollamatest.Reply(args[1]))
	case "lists":
		server.Handle(ollamatest.Tags, ollamatest.Lines(200, args[1]))
	case "stops":
		server.Close()
	default:
		ts.Fatalf("a model cannot %s", args[0])
	}
}

var (
	listedCommand = regexp.MustCompile(`(?m)^  ([a-z]+)  +[A-Z]`)
	helpExample   = regexp.MustCompile(`(?m)^  joinery ([a-z]+).*`)
	quotedText    = regexp.MustCompile(`"[^"]*"|'[^']*'`)
	exampleFlag   = regexp.MustCompile(` (--?[a-z][a-z-]*)`)
)

func TestHelpHasExamplesWithRealFlags(t *testing.T) {
	t.Parallel()
	help := func(args ...string) string {
		text, err := exec.Command("joinery", append(args, "--help")...).Output()
		must(t, err)
		return string(text)
	}
	commands := listedCommand.FindAllStringSubmatch(help(), -1)
	if len(commands) < 8 {
		t.Fatalf("the help lists only %q", commands)
	}
	pages := map[string]string{}
	for _, command := range commands {
		if name := command[1]; name != "help" && name != "completion" {
			pages[name] = help(name)
		}
	}
	for name, page := range pages {
		_, examples, _ := strings.Cut(page, "Examples:")
		examples, _, _ = strings.Cut(examples, "Flags:")
		if !helpExample.MatchString(examples) {
			t.Errorf("%s has no example", name)
		}
		for _, example := range helpExample.FindAllStringSubmatch(examples, -1) {
			own, _, _ := strings.Cut(quotedText.ReplaceAllString(example[0], ""), "|")
			_, flags, _ := strings.Cut(cmp.Or(pages[example[1]], page), "Flags:")
			for _, flag := range exampleFlag.FindAllStringSubmatch(own, -1) {
				if !regexp.MustCompile(" " + flag[1] + "[ ,]").MatchString(flags) {
					t.Errorf("%s is not a flag in: %s", flag[1], example[0])
				}
			}
		}
	}
}
