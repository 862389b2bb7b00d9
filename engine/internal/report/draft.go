package report

import (
	"cmp"
	"slices"
	"strings"

	"joinery/engine/internal/display"
	"joinery/engine/internal/failure"
	"joinery/engine/internal/period"
	"joinery/engine/internal/workspace"
)

// Draft is a report file, taken apart for a person to arrange.
type Draft struct {
	Name string `json:"name"`
	Path string `json:"path"`
	// Text is the whole file. Version changes whenever that does, and is empty once the file is deleted.
	Text    string `json:"text"`
	Version string `json:"version"`
	// Settings are the lines at the top of the file, on which every block's figures depend.
	Settings string `json:"settings"`
	// Period is the report's own, if it has one. Earlier and Later are its neighbours, as a request spells them.
	Period  *period.Period `json:"period,omitempty"`
	Earlier string         `json:"earlier,omitempty"`
	Later   string         `json:"later,omitempty"`
	// Sections start with the opening, which has the report's title.
	Sections []Section `json:"sections"`
	// Problem says why the file cannot be run as it is.
	Problem string `json:"problem,omitempty"`
}

// Wording is the words of a section. Title is plain text, and Above and Below are the Markdown around its block.
type Wording struct {
	Title string `json:"title"`
	Above string `json:"above"`
	Below string `json:"below"`
}

// Section is a heading, with up to one block and the text around it.
type Section struct {
	Wording
	// Shown has the parameters filled in, and its Above and Below are HTML.
	Shown Wording `json:"shown"`
	// Block counts the blocks from 1, and is 0 for a section that is only text.
	Block   int      `json:"block"`
	Kind    string   `json:"kind"`
	Body    string   `json:"body"`
	Options []string `json:"options"`
}

// Open reads a report.
func (f Folder) Open(v *workspace.View, name string) (*Draft, error) {
	file, err := f.read(name)
	if err != nil {
		return nil, err
	}
	if file.version == "" {
		return nil, failure.Invalid("there is no report %q in %s", name, f.Path)
	}
	return f.draft(v, name, file), nil
}

// draft gives even a file that cannot be read as a report, so that it can be mended.
func (f Folder) draft(v *workspace.View, name string, file stored) *Draft {
	d := &Draft{Name: name, Path: f.pathOf(name), Text: file.text, Version: file.version, Sections: []Section{}}
	if err := d.describe(v); err != nil {
		d.Problem = err.Error()
	}
	return d
}

func (d *Draft) describe(v *workspace.View) error {
	o, err := parseOutline(d.Text)
	if err != nil {
		return err
	}
	own, badPeriod := periodOf(v, o.period)
	if d.Settings, d.Period = o.head, own; own != nil {
		d.Earlier, d.Later = own.Back(1).String(), own.Back(-1).String()
	}
	p, err := newParameters(own, o.values, v.Dialect)
	if err != nil {
		return err
	}
	// A placeholder with no value stays as it is. Running the report names it.
	var prose []string
	blocks := 0
	for i, s := range o.sections {
		described := Section{
			Wording: Wording{s.title(), trimmed(s.above), trimmed(s.below)},
			Kind:    s.block.kind, Body: s.block.body, Options: workspace.OrEmpty(s.block.options),
		}
		title := described.Title
		if i == 0 {
			title = cmp.Or(title, o.title, d.Name)
		}
		described.Shown.Title, _ = p.fill(title, strings.Clone)
		if s.block.written != "" {
			blocks++
			described.Block = blocks
		}
		for _, markdown := range []string{s.above, s.below} {
			filled, _ := p.fill(markdown, display.MarkdownText)
			prose = append(prose, filled)
		}
		d.Sections = append(d.Sections, described)
	}
	rendered, err := proseAsHTML(prose)
	for i, pair := range slices.Collect(slices.Chunk(rendered, 2)) {
		d.Sections[i].Shown.Above, d.Sections[i].Shown.Below = strings.TrimSpace(string(pair[0])), strings.TrimSpace(string(pair[1]))
	}
	return cmp.Or(err, badPeriod)
}

// Change is one change to a report file. All else in the file stays as it was written.
type Change struct {
	Name    string `json:"name"`
	Version string `json:"version" jsonschema:"the version that was read, or empty to make a new file; any other is refused as stale"`
	Action  string `json:"action" jsonschema:"write, delete, period, add, reword, options, move or remove"`
	Text    string `json:"text,omitempty" jsonschema:"for write, the whole file; for period, such as 2024-06 or last month"`
	Section int    `json:"section,omitempty" jsonschema:"counted from 0, which is the opening"`
	To      int    `json:"to,omitempty" jsonschema:"for move, the section's new place"`
	// Wording is for add and reword.
	Wording Wording  `json:"wording,omitzero"`
	Options []string `json:"options,omitempty" jsonschema:"all of a block's options, such as chart=none"`
}

// Change changes a report, unless its file is newer than the version that the change was made to.
func (f Folder) Change(v *workspace.View, c Change) (*Draft, error) {
	file, err := f.change(c.Name, func(old stored) (stored, error) {
		switch {
		case old.version != c.Version && c.Version == "":
			return old, failure.Invalid("there is already a report called %q", c.Name)
		case old.version != c.Version:
			return old, &failure.Failure{Code: CodeStale, Message: f.pathOf(c.Name) + " has changed since it was read, so nothing was saved"}
		case c.Action == "delete":
			return stored{}, nil
		case c.Action == "write":
			return storedAs(c.Text), nil
		}
		return revised(c.Name, old, func(o *outline) error { return c.applyTo(v, o) })
	})
	if err != nil {
		return nil, err
	}
	return f.draft(v, c.Name, file), nil
}

// revised is a file after an edit. One that does not exist yet starts with its name for a title.
func revised(name string, old stored, edit func(*outline) error) (stored, error) {
	if old.version == "" {
		old.text = headingLine("#", literal(name))
	}
	o, err := parseOutline(old.text)
	if err == nil {
		err = edit(o)
	}
	if err != nil {
		return old, err
	}
	text, err := o.checked()
	return storedAs(text), err
}

func (c Change) applyTo(v *workspace.View, o *outline) error {
	isItem := func(at int) bool { return at > 0 && at < len(o.sections) }
	switch w := c.Wording; {
	case c.Action == "period":
		if _, err := parserOf(v).Parse(c.Text); err != nil {
			return err
		}
		o.setPeriod(oneLine(c.Text))
	case c.Action == "add":
		o.add(section{})
		o.last().reword("##", w.Title, w.Above, "")
	case c.Action == "reword" && c.Section == 0:
		o.sections[0].reword("#", w.Title, w.Above, "")
	case !slices.Contains([]string{"reword", "options", "move", "remove"}, c.Action):
		return failure.Invalid("the action is write, delete, period, add, reword, options, move or remove, and not %q", c.Action)
	case !isItem(c.Section) || c.Action == "move" && !isItem(c.To):
		return failure.Invalid("after its opening, the report has the sections 1 to %d", len(o.sections)-1)
	case c.Action == "reword":
		o.sections[c.Section].reword("##", w.Title, w.Above, w.Below)
	case c.Action == "move":
		o.move(c.Section, c.To)
	case c.Action == "remove":
		o.sections = slices.Delete(o.sections, c.Section, c.Section+1)
	case o.sections[c.Section].block.written == "":
		return failure.Invalid("section %d has no block to give options to", c.Section)
	default:
		return o.sections[c.Section].block.setOptions(c.Options)
	}
	return nil
}
