package report

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"joinery/engine/internal/display"
	"joinery/engine/internal/failure"
)

// outline is a report file cut into pieces that can be changed one at a time. Put together, they are the file as it was written.
type outline struct {
	*document
	// sections start with the opening, which has the report's title and never a block.
	sections []section
	// mark is the file's byte order mark, if it has one.
	mark   string
	isCRLF bool
}

// section is a heading, a block, and the text before and after the block. Any of them may be missing.
type section struct {
	heading, above, below string
	block                 block
}

const byteOrderMark = "\ufeff"

func parseOutline(text string) (*outline, error) {
	d, err := parseDocument(text)
	if err != nil {
		return nil, err
	}
	o := &outline{document: d, sections: []section{{}}, isCRLF: strings.Contains(text, "\r\n")}
	if strings.HasPrefix(text, byteOrderMark) {
		o.mark = byteOrderMark
	}
	for _, b := range d.blocks {
		o.addProse(b.lead)
		if len(o.sections) == 1 || o.last().block.written != "" {
			o.sections = append(o.sections, section{})
		}
		o.last().block = b
	}
	o.addProse(d.closing)
	return o, nil
}

func (o *outline) last() *section { return &o.sections[len(o.sections)-1] }

var hashHeading = regexp.MustCompile(`^ {0,3}(#{1,6})(?:[ \t].*)?(?:\n|$)`)

// addProse starts a section at each heading that is written with #.
func (o *outline) addProse(markdown string) {
	done := 0
	addText := func(end int) {
		if s := o.last(); s.block.written == "" {
			s.above += markdown[done:end]
		} else {
			s.below += markdown[done:end]
		}
	}
	for node := parseMarkdown([]byte(markdown)).FirstChild(); node != nil; node = node.NextSibling() {
		heading, isHeading := node.(*ast.Heading)
		start := strings.LastIndexByte(markdown[:max(0, node.Pos())], '\n') + 1
		line := hashHeading.FindString(markdown[start:])
		if !isHeading || line == "" || start < done {
			continue
		}
		addText(start)
		done = start + len(line)
		if s := o.last(); len(o.sections) == 1 && heading.Level == 1 && strings.TrimSpace(s.heading+s.above) == "" {
			s.heading, s.above = s.above+line, ""
		} else {
			o.sections = append(o.sections, section{heading: line})
		}
	}
	addText(len(markdown))
}

func (s section) String() string { return s.heading + s.above + s.block.written + s.below }

func (s section) title() string { return lastHeading(s.heading, "") }

// String is the file. A section that has come to stand before another is first given an end to its line.
func (o *outline) String() string {
	text := o.head
	for _, s := range o.sections {
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
		text += s.String()
	}
	if o.isCRLF {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return o.mark + text
}

// checked is the file, unless it would not be read back as it is meant: text can open a code fence that swallows the queries below.
func (o *outline) checked() (string, error) {
	text := o.String()
	again, err := parseOutline(text)
	if err != nil {
		return "", err
	}
	if !slices.Equal(again.bodies(), o.bodies()) || again.period != o.period {
		return "", failure.Invalid("that would change which queries are run, or their period: look for a ``` or a --- in the text")
	}
	return text, nil
}

func (o *outline) bodies() (bodies []string) {
	for _, s := range o.sections {
		if s.block.written != "" {
			bodies = append(bodies, s.block.body)
		}
	}
	return bodies
}

// space ends a section with an empty line, so that what follows it is a paragraph of its own.
func (s *section) space() {
	text, end := s.String(), &s.below
	if s.block.written == "" {
		end = &s.above
	}
	for text != "" && !strings.HasSuffix(text, "\n\n") {
		text, *end = text+"\n", *end+"\n"
	}
}

func (o *outline) add(s section) {
	o.last().space()
	o.sections = append(o.sections, s)
}

func (o *outline) move(from, to int) {
	moved := o.sections[from]
	o.sections = slices.Insert(slices.Delete(o.sections, from, from+1), to, moved)
	for _, at := range []int{from - 1, from, to - 1, to} {
		if at < len(o.sections)-1 {
			o.sections[at].space()
		}
	}
}

// headingLine spells a title, which is plain text, as a heading.
func headingLine(hashes, title string) string {
	if title = oneLine(title); title == "" {
		return ""
	}
	return hashes + " " + display.MarkdownText(title) + "\n"
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// reword rewrites only the parts that differ, so that the rest stay as their author wrote them.
func (s *section) reword(hashes, title, above, below string) {
	if oneLine(title) != s.title() {
		if written := hashHeading.FindStringSubmatch(strings.TrimLeft(s.heading, "\n")); written != nil {
			hashes = written[1]
		}
		s.heading = headingLine(hashes, title)
	}
	for part, text := range map[*string]string{&s.above: above, &s.below: below} {
		if text = trimmed(strings.ReplaceAll(text, "\r\n", "\n")); text != trimmed(*part) {
			*part = "\n"
			if text != "" {
				*part += text + "\n\n"
			}
		}
	}
	if s.heading != "" && !strings.HasSuffix(s.heading, "\n") && s.above+s.below != "" {
		s.heading += "\n"
	}
}

func trimmed(text string) string { return strings.Trim(text, "\n") }

var periodLine = regexp.MustCompile(`(?m)^period[ \t]*:.*\n`)

// setPeriod writes the period among the settings at the top, and leaves the other lines there alone.
func (o *outline) setPeriod(text string) {
	rest := strings.TrimPrefix(cmp.Or(o.head, "---\n---\n"), "---\n")
	o.head, o.period = "---\nperiod: "+text+"\n"+periodLine.ReplaceAllString(rest, ""), text
}

var openingFence = regexp.MustCompile("^(.*?[`~]{3,}[ \t]*\\w+).*")

// setOptions rewrites what follows the block's kind. The reasons for a doubt go when the doubt does.
func (b *block) setOptions(options []string) error {
	if err := b.checkOptions(options); err != nil {
		return err
	}
	first, rest, _ := strings.Cut(b.written, "\n")
	if len(b.doubts) > 0 && !slices.Contains(options, wasDoubtful) {
		rest = doubtLine.ReplaceAllString(rest, "")
	}
	b.written = strings.Join(append([]string{openingFence.ReplaceAllString(first, "$1")}, options...), " ") + "\n" + rest
	return nil
}
