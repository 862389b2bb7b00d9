package prompt

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/llm"
)

var (
	fenced = regexp.MustCompile("(?s)```(?:[a-zA-Z]*[ \t]*\r?\n|(?i:sql) )?(.*?)(?:```|$)")
	// A statement starts a line, or follows a colon or backtick. In running text only capitals mark one.
	statementStart = regexp.MustCompile("(?m)(?:^|[:`])[ \t]*(\\(*(?i:select\\s|" +
		"with\\s+(?:recursive\\s+)?\\S+\\s*(?:\\([^)]*\\)\\s*)?as\\s*(?:(?:not\\s+)?materialized\\s*)?\\(|" +
		"insert\\s+into\\s|update\\s+\\S+\\s+set\\s|delete\\s+from\\s|" +
		"(?:drop|alter|create)\\s+(?:table|view)\\s|copy\\s+\\S+\\s+to\\s))|\\b(SELECT\\s)")
	// prose is a line that starts like a sentence.
	prose = regexp.MustCompile(`\n[ \t]*(?:[*#]{1,3} ?\p{Lu}\p{Ll}|\p{Lu}\p{Ll}+[ ,:])`)
	// clauseWord is a word that a line of SQL in sentence case may start with.
	clauseWord = regexp.MustCompile(`(?i)^\s*(select|from|where|join|inner|left|right|full|cross|on|and|or|group|` +
		`having|order|limit|offset|qualify|natural|union|except|intersect|case|when|then|else|end)\b`)
	// unfinished are signs and words that SQL cannot end with.
	unfinished = strings.Fields(", = <> != < > <= >= + - * / || BY DISTINCT AS NOT LIKE ILIKE BETWEEN IS")
)

// ReadSQL takes the statement out of a reply, whatever fences and prose surround it. It is empty if there is none.
func ReadSQL(reply string) string {
	blocks := fenced.FindAllStringSubmatch(reply, -1)
	for _, block := range slices.Backward(blocks) { // a model that corrects itself ends with its answer
		if sql := firstStatement(block[1], false); sql != "" {
			return sql
		}
	}
	unfenced, _, _ := strings.Cut(reply, "```")
	return firstStatement(unfenced, true)
}

func firstStatement(text string, amidProse bool) string {
	at := statementStart.FindStringSubmatchIndex(text)
	if at == nil {
		return ""
	}
	start := max(at[2], at[4])
	inline := start > 0 && text[start-1] == '`'
	if text = text[start:]; inline {
		text, _, _ = strings.Cut(text, "`")
	}
	tokens := sqlast.Tokenize(text)
	for i, token := range tokens {
		if token.Is(";") || amidProse && i > 0 && token.Depth == 0 && startsProse(text, tokens[i-1], token) {
			return strings.TrimSpace(text[:tokens[max(i-1, 0)].End])
		}
	}
	return strings.TrimSpace(text)
}

// startsProse reports whether a token begins a sentence on a new line, after SQL that could end there.
func startsProse(text string, previous, token sqlast.Token) bool {
	gap, rest := text[previous.End:token.Start], text[token.Start:]
	goesOn := previous.Is(unfinished...) || clauseWord.MatchString(previous.Text) && !previous.Is("END")
	if !strings.Contains(gap, "\n") || clauseWord.MatchString(rest) || goesOn {
		return false
	}
	at := prose.FindStringIndex("\n" + rest)
	return at != nil && at[0] == 0
}

var refusal = regexp.MustCompile(`(?s)^\W*CANNOT\b\W*(.*)`)

// ReadRefusal is the reason that a reply gives for not writing SQL, or "" if it is no refusal.
func ReadRefusal(reply string) string {
	if match := refusal.FindStringSubmatch(reply); match != nil {
		return cmp.Or(oneLine(match[1], maxDescriptionRunes), "The model found nothing in the tables for it.")
	}
	return ""
}

// sureEnough is the mean probability of a token below which a query gets a second draft. A mean does not grow stricter
// with the query's length, and it only asks for that draft: what stays in doubt is decided by whether the two agree.
// A follow-up copies most of the query before it, which lifts its mean, so it needs more.
const sureEnough, sureEnoughFollowingOn = 0.84, 0.92

// Sureness is the geometric mean of the probabilities of a reply's tokens. It is 1 for a model that gives none.
func Sureness(reply llm.Reply) float64 {
	total := 0.0
	for _, token := range reply.Tokens {
		total += token.LogProb / float64(len(reply.Tokens))
	}
	return math.Exp(total)
}

// Wavered reports whether the model was unsure of its reply.
func Wavered(reply llm.Reply, followsOn bool) bool {
	return Sureness(reply) < sureEnough || followsOn && Sureness(reply) < sureEnoughFollowingOn
}
