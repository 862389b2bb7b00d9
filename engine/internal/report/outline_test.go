package report

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// handWritten makes files of the things that people write, some of which only look like headings and blocks.
var handWritten = rapid.Custom(func(t *rapid.T) string {
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{
		"# Title\n", "## Part *one*\n", "###   Deep ##\n", "Underlined\n---\n", "Text,  spaced\n", "\n", "<!-- a remark -->\n", "> ## Quoted\n",
		"```sql\nSELECT 1\n```\n", "~~~~ SQL chart=none\n# not a heading\n~~~~\n", "```text\n## Shown\n```\n",
		"```why\nrevenue\n```\n", "- item\n",
	}), 0, 12).Draw(t, "pieces")
	text := rapid.SampledFrom([]string{"", "---\n# mine\ntitle:   T\nperiod: 2024\n---\n"}).Draw(t, "head") + strings.Join(pieces, "")
	if rapid.Bool().Draw(t, "cut") && len(pieces) > 0 {
		text = strings.TrimSuffix(text, "\n")
	}
	if rapid.Bool().Draw(t, "windows") {
		text = byteOrderMark + strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
})

func linesOf(text string) []string {
	isBreak := func(r rune) bool { return strings.ContainsRune("\r\n"+byteOrderMark, r) }
	return slices.Sorted(strings.FieldsFuncSeq(text, isBreak))
}

func TestArrangingKeepsWhatWasWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := handWritten.Draw(t, "text")
		o, err := parseOutline(text)
		if err != nil {
			t.Fatal(err)
		}
		for i := range o.sections {
			s := &o.sections[i]
			s.reword("##", s.title(), s.above, s.below)
		}
		if o.String() != text {
			t.Fatalf("with no change, the file is %q", o.String())
		}
		if len(o.sections) < 2 {
			return
		}
		place := rapid.IntRange(1, len(o.sections)-1)
		o.move(place.Draw(t, "from"), place.Draw(t, "to"))
		if moved, err := o.checked(); err != nil || !slices.Equal(linesOf(moved), linesOf(text)) {
			t.Fatalf("after a move, the file is %q (%v)", moved, err)
		}
	})
}

func TestEditsTouchOnlyTheirOwnLines(t *testing.T) {
	const file = "---\n# mine\nperiod: 2024\n---\n# A\n\n###  B\nabove\n~~~sql doubtful\n-- doubt: odd\n-- mine\nSELECT 1\n~~~\nbelow  \n"
	for want, edit := range map[string]func(*outline){
		strings.Replace(file, "# mine\nperiod: 2024", "period: last month\n# mine", 1): func(o *outline) { o.setPeriod("last month") },
		strings.Replace(file, "###  B", `### \<b\> {period}`, 1): func(o *outline) {
			o.sections[1].reword("##", "<b>\n{period}", "above", "below  ")
		},
		strings.Replace(file, "\nabove\n", "\n\n*new*\n\n", 1): func(o *outline) { o.sections[1].reword("##", "B", "*new*", "below  ") },
		strings.Replace(file, " doubtful\n-- doubt: odd", " chart=none", 1): func(o *outline) {
			_ = o.sections[1].block.setOptions([]string{noChart})
		},
	} {
		o, _ := parseOutline(file)
		edit(o)
		if got, err := o.checked(); got != want {
			t.Errorf("got %q (%v), want %q", got, err, want)
		}
	}
	o, _ := parseOutline(file)
	o.sections[1].reword("##", "B", "````", "")
	if got, err := o.checked(); err == nil {
		t.Errorf("an open fence swallowed the query: %q", got)
	}
}
