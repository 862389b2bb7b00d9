package report

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"joinery/engine/internal/failure"
	"joinery/engine/internal/period"
	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
	"joinery/kg/link"
)

var (
	// placeholder is a name in braces. Doubled braces stand for single ones.
	placeholder = regexp.MustCompile(`\{\{[A-Za-z_][\w:+-]*\}\}|\{[A-Za-z_][\w:+-]*\}`)
	plainNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?$`)
	// unclearQuoting is SQL in which engines disagree about where a string or a comment ends.
	unclearQuoting = regexp.MustCompile(`(?s)\\['"{]|\$\w*\$|/\*.*/\*|#|\b[rR]'`)
)

const periodName = "period"

// parameters fill the placeholders of a report. A value only ever becomes a string, a number or plain text.
type parameters struct {
	period *period.Period
	values map[string]string
	// escapes says that a backslash in one of the engine's strings is not plain text.
	escapes bool
	// used are the names of the values that have been put in.
	used map[string]bool
}

func newParameters(p *period.Period, values map[string]string, dialect *source.Dialect) (*parameters, error) {
	for name, value := range values {
		if isOfPeriod("{" + name + "}") {
			return nil, failure.Invalid("{%s} comes from the period, and cannot be set", name)
		}
		if strings.ContainsFunc(value, unicode.IsControl) {
			return nil, failure.Invalid("the value of %s has a line break or another control character", name)
		}
	}
	return &parameters{period: p, values: values, escapes: dialect.Literal(`\`) != `'\'`, used: map[string]bool{}}, nil
}

func isOfPeriod(mark string) bool {
	return mark == "{"+periodName+"}" || link.Redate(mark, []link.Period{{}}) != mark
}

// value is what a placeholder stands for.
func (p *parameters) value(mark string) (string, error) {
	name := mark[1 : len(mark)-1]
	value, isSet := p.values[name]
	switch {
	case name[0] == '{':
		return name, nil
	case isSet:
		p.used[name] = true
		return value, nil
	case !isOfPeriod(mark):
		return "", failure.Invalid("%s has no value: give one with --set %s=VALUE, or write {%[1]s} to keep the braces", mark, name)
	case p.period == nil:
		return "", failure.Invalid("%s needs a period: give one with --period, such as 2024-06", mark)
	case name == periodName:
		return p.period.Name, nil
	}
	return link.Redate(mark, []link.Period{{Start: p.period.Start, End: p.period.End}}), nil
}

// fill puts values into text that is not SQL. Braces around anything that is not a parameter are the author's own, and stay.
func (p *parameters) fill(text string, escape func(string) string) (filled string, err error) {
	filled = placeholder.ReplaceAllStringFunc(text, func(mark string) string {
		value, unknown := p.value(mark)
		if unknown == nil {
			return escape(strings.TrimSpace(value))
		}
		if isOfPeriod(mark) {
			err = unknown
		}
		return mark
	})
	return filled, err
}

// query fills SQL, and reports whether it uses the period.
func (p *parameters) query(sql string) (filled string, isDated bool, err error) {
	tokens := sqlast.Tokenize(sql)
	var edits []sqlast.Edit
	for _, at := range placeholder.FindAllStringIndex(sql, -1) {
		span, mark := sqlast.Span{Start: at[0], End: at[1]}, sql[at[0]:at[1]]
		i := sqlast.TokenAt(tokens, span.Start)
		if i == len(tokens) || tokens[i].Start > span.Start {
			continue // it is in a comment
		}
		text, err := p.spell(mark, tokens[i], unclearQuoting.MatchString(sql))
		if err != nil {
			return "", false, err
		}
		if isBare := tokens[i].Is("{"); isBare && i > 0 && tokens[i-1].End == span.Start && text[0] != '{' {
			text = " " + text
		}
		edits, isDated = append(edits, sqlast.Edit{Span: span, Text: text}), isDated || isOfPeriod(mark)
	}
	return sqlast.Apply(sql, edits...), isDated, nil
}

// spell gives the SQL for a placeholder that starts in a token.
func (p *parameters) spell(mark string, token sqlast.Token, isUnclear bool) (string, error) {
	isBare, isInString := token.Is("{"), token.Text[0] == '\''
	if isStruct := isBare && mark[1] != '{' && strings.Contains(mark, ":"); isStruct && !isOfPeriod(mark) {
		return mark, nil
	}
	value, err := p.value(mark)
	switch {
	case err != nil || mark[1] == '{':
		return value, err
	case !isBare && !isInString:
		return "", failure.Invalid("%s is a value, so it stands alone or within single quotes", mark)
	case isBare && mark == "{"+periodName+"}":
		return "(" + p.period.Condition() + ")", nil
	case isBare && plainNumber.MatchString(value) && value[0] == '-':
		return "(" + value + ")", nil // or a minus before it would start a comment
	case isBare && plainNumber.MatchString(value):
		return value, nil
	case p.escapes && strings.Contains(value, `\`):
		return "", failure.Invalid("the value of %s has a backslash, which this engine would not read as text", mark)
	case isUnclear && !isOfPeriod(mark) && (isBare || strings.ContainsAny(value, "'\"`\\$*")):
		return "", failure.Invalid("%s cannot safely be given that value in a query with backslashes, dollar quotes or # in it", mark)
	case isBare:
		return source.SingleQuote(value), nil
	}
	return strings.ReplaceAll(value, "'", "''"), nil
}

// checkUsed refuses a value that went nowhere, since a misspelt name would leave the default in force.
func (p *parameters) checkUsed(given map[string]string) error {
	var unused []string
	for name := range given {
		if !p.used[name] {
			unused = append(unused, name)
		}
	}
	if len(unused) > 0 {
		return failure.Invalid("the report has no {%s} to set", slices.Min(unused))
	}
	return nil
}

// literal doubles the braces of text that is to be put in a report file, so that it has no placeholders.
func literal(text string) string { return placeholder.ReplaceAllString(text, "{$0}") }
