package report

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	yamlast "github.com/goccy/go-yaml/ast"
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"

	"joinery/engine/internal/failure"
)

// MaxBytes is the size of the largest report file, which has at most maxBlocks blocks to run.
const MaxBytes, maxBlocks = 1 << 20, 200

var errTooLarge = failure.Invalid("a report file has at most %d KiB", MaxBytes>>10)

// document is a report file, taken apart.
type document struct {
	// head is the settings at the top, as they were written.
	head          string
	title, period string
	values        map[string]string
	blocks        []block
	// closing is the Markdown after the last block.
	closing string
}

// block is a fenced block to run.
type block struct {
	// lead is the Markdown between it and the block before.
	lead       string
	kind, body string
	options    []string
	line       int
	// written is the whole block, with its fences.
	written string
	// doubts are why an answer was doubtful when it was pinned.
	doubts []string
}

// doubtLine is a comment that keeps one of a block's doubts.
var doubtLine = regexp.MustCompile(`(?m)^-- doubt: (.*)\n`)

// The kinds of block.
const (
	sqlBlock      = "sql"
	whyBlock      = "why"
	overviewBlock = "overview"
)

// The options that may follow a block's kind.
const (
	noChart     = "chart=none"
	noTable     = "table=none"
	wasDoubtful = "doubtful"
)

var blockOptions = []string{noChart, "chart=line", "chart=bars", "chart=stacked", noTable, wasDoubtful}

func parseMarkdown(source []byte) ast.Node {
	return parser.New(parser.WithExtensions(extension.NewTableParser(), extension.NewStrikethroughParser())).Parse(source)
}

func parseDocument(text string) (*document, error) {
	if len(text) > MaxBytes {
		return nil, errTooLarge
	}
	text = strings.ReplaceAll(strings.TrimPrefix(text, byteOrderMark), "\r\n", "\n")
	d := &document{values: map[string]string{}}
	body, err := d.readSettings(text)
	if err != nil {
		return nil, err
	}
	d.head = text[:len(text)-len(body)]
	source, done := []byte(body), 0
	linesAbove := strings.Count(d.head, "\n")
	err = ast.Walk(parseMarkdown(source), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		code, isCode := node.(*ast.CodeBlock)
		if !entering || !isCode {
			return ast.WalkContinue, nil
		}
		info := strings.Fields(strings.ToLower(code.Info.Value(source)))
		if len(info) == 0 || !slices.Contains([]string{sqlBlock, whyBlock, overviewBlock}, info[0]) {
			return ast.WalkContinue, nil
		}
		start, end := fenced(source, code)
		b := block{lead: body[done:start], kind: info[0], options: info[1:], body: strings.TrimSpace(code.Value.Str(source))}
		b.written, b.line, done = body[start:end], linesAbove+1+strings.Count(body[:start], "\n"), end
		return ast.WalkContinue, d.add(b)
	})
	d.closing = body[done:]
	return d, err
}

func (d *document) add(b block) error {
	if slices.Contains(b.options, wasDoubtful) {
		for _, line := range doubtLine.FindAllStringSubmatch(b.body, -1) {
			b.doubts = append(b.doubts, line[1])
		}
		b.body = doubtLine.ReplaceAllString(b.body, "")
	}
	if err := b.checkOptions(b.options); err != nil {
		return err
	}
	if d.blocks = append(d.blocks, b); len(d.blocks) > maxBlocks {
		return failure.Invalid("a report has at most %d blocks to run", maxBlocks)
	}
	return nil
}

func (b block) checkOptions(options []string) error {
	for _, option := range options {
		if !slices.Contains(blockOptions, option) {
			return failure.Invalid("line %d: a block's options are %s, not %q", b.line, strings.Join(blockOptions, ", "), option)
		}
	}
	return nil
}

// fenced finds the lines of a code block, with its fences. The closing one may be missing.
func fenced(source []byte, code *ast.CodeBlock) (start, end int) {
	lineEnd := func(at int) int {
		if next := bytes.IndexByte(source[at:], '\n'); next >= 0 {
			return at + next + 1
		}
		return len(source)
	}
	start, end = bytes.LastIndexByte(source[:code.Pos()], '\n')+1, lineEnd(code.Pos())
	for range code.Value.Segments() {
		end = lineEnd(end)
	}
	if next := bytes.Trim(source[end:lineEnd(end)], " \t\n>"); len(next) >= 3 && len(bytes.Trim(next, "`~")) == 0 {
		end = lineEnd(end)
	}
	return start, end
}

// readSettings takes the YAML between two lines of dashes from the top of a file, and gives the rest.
func (d *document) readSettings(text string) (body string, err error) {
	rest, opens := strings.CutPrefix(text, "---\n")
	head, body, closes := strings.Cut(rest, "\n---\n")
	if !opens || !closes {
		return text, nil
	}
	// Nodes keep a value as it was written, so that 007 is not 7.
	var settings struct {
		Title      string                  `yaml:"title"`
		Period     yamlast.Node            `yaml:"period"`
		Parameters map[string]yamlast.Node `yaml:"parameters"`
	}
	if err := yaml.Unmarshal([]byte(head), &settings); err != nil {
		return "", failure.Invalid("the settings at the top of the report: %s", yaml.FormatError(err, false, false))
	}
	if d.title = settings.Title; settings.Period != nil {
		d.period = settings.Period.GetToken().Value
	}
	for name, node := range settings.Parameters {
		switch node.(type) {
		case nil, *yamlast.NullNode:
		case *yamlast.StringNode, *yamlast.IntegerNode, *yamlast.FloatNode, *yamlast.BoolNode:
			d.values[name] = node.GetToken().Value
		default:
			return "", failure.Invalid("the parameter %s must have one value, on one line", name)
		}
	}
	return body, nil
}

// paragraph is a piece of Markdown as plain text. A heading has a level.
type paragraph struct {
	text  string
	level int
}

func paragraphs(markdown string) []paragraph {
	var all []paragraph
	var current paragraph
	source := []byte(markdown)
	_ = ast.Walk(parseMarkdown(source), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			current.add(node, source)
			return ast.WalkContinue, nil
		}
		if _, isBlock := node.(ast.BlockNode); isBlock && current.text != "" {
			all, current = append(all, current), paragraph{}
		}
		return ast.WalkContinue, nil
	})
	return all
}

func (p *paragraph) add(node ast.Node, source []byte) {
	switch node := node.(type) {
	case *ast.Heading:
		p.level = node.Level
	case *ast.ListItem:
		p.text = "• "
	case *ast.CodeBlock:
		p.text += strings.TrimSpace(node.Value.Str(source))
	case *ast.CodeSpan:
		p.text += node.Value.Value(source)
	case *ast.AutoLink:
		p.text += node.Label.Value(source)
	case *ast.Text:
		if p.text += node.Value.Value(source); node.SoftLineBreak() || node.HardLineBreak() {
			p.text += " "
		}
	}
}

// lastHeading is the heading that some Markdown ends under, given the one that it starts under.
func lastHeading(markdown, earlier string) string {
	for _, p := range slices.Backward(paragraphs(markdown)) {
		if p.level > 0 {
			return cmp.Or(p.text, earlier)
		}
	}
	return earlier
}
