package link

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"joinery/kg"
	"joinery/kg/words"
)

// Intent is what an English question's wording asks to be computed. For other languages it is empty.
type Intent struct {
	English bool
	// Count says that it asks how many; Counted are the words that follow.
	Count   bool
	Counted []string
	Average bool
	Total   bool
	// Most and Least are superlatives that fix a direction. Extreme is any superlative or rank.
	Most, Least, Extreme bool
	// Negated says that it may negate something, and Excludes that it plainly does.
	Negated, Excludes bool
	// Statistics are those of min, max and avg that it lists together, as in "the minimum and maximum".
	Statistics []string
	// Top is the N of "the top N", or 0. AsksForOne says that it asks which single thing is the most or least.
	Top        int
	AsksForOne bool
	// Singular says that it asks for one thing, by whatever measure.
	Singular bool
	// Either says that it has an "or", and Alternatives that this is no mere "3 or more".
	Either, Alternatives bool
	// Each says that it wants a row for each of something.
	Each bool
	// ForEach says so in as many words.
	ForEach  bool
	Distinct bool
	// Adds says that it asks for something as well.
	Adds bool
	// Share says that it asks for a ratio or percentage.
	Share bool
	// Numbers are those written in digits.
	Numbers []float64
}

var (
	countPattern = regexp.MustCompile(`\b(?:how many|^count(?: the)?(?: number of)?|(?:^(?:what is|what s|what about|how about|find|give|give me|show|return|tell me|list|compute|calculate)|and) the (?:total )?(?:number|count) of) (.*)`)
	// A ranking "by number of" something counts it too, though not as its whole answer.
	countedPattern  = regexp.MustCompile(`\b(?:how many|count(?: the)?(?: number)?(?: of)?|number of) (.*)`)
	boundPattern    = regexp.MustCompile(`\bat (?:the )?(?:least|most) (?:\d|one|two|three|four|five|a\b|once|twice)|\bthan one\b|\b(?:first|last) (?:and (?:middle|last) )?names?\b|\b(?:highest|lowest|largest|smallest|oldest|youngest|most|least) to (?:the )?\w+`)
	mostPattern     = regexp.MustCompile(`\b(?:most|highest|largest|greatest|biggest|maximum|max|longest|heaviest|tallest|latest|newest)\b`)
	leastPattern    = regexp.MustCompile(`\b(?:least|lowest|smallest|fewest|minimum|min|shortest|lightest|cheapest|earliest)\b`)
	extremePattern  = regexp.MustCompile(`\b(?:top|bottom|best|worst|first|last|\w{3,}est|rank\w*|predominant\w*|recent\w*|next|one|single|any|limit)\b`)
	negationPattern = regexp.MustCompile(`\b(?:not|no|never|without|except|excluding|exclude|none|neither|nor|other than|outside|non|besides|lack\w*|missing|absent|zero|nobody|nothing|unsold|unpaid|unknown|inactive|\w+n t|un\w+ed)\b`)
	eachPattern     = regexp.MustCompile(`\b(?:each|per|every|by|different|respective\w*|across|breakdown)\b`)
	topPattern      = regexp.MustCompile(`\b(?:top|bottom|which|first) (\d+|two|three|four|five|ten)\b|\bthe (\d+|two|three|four|five|ten) `)
	onePattern      = regexp.MustCompile(`^(?:which|what|who) (?:\w+ ){0,3}(?:\w+s|had|\w+ed) (?:\w+ )*the (?:most|least|fewest|\w+est)\b`)
	singularPattern = regexp.MustCompile(`^(?:(?:what|who|which) (?:is|was) the|which \w*[^s ]) `)
	// figureOfSpeech has a word that would else ask for a share or an exclusion.
	figureOfSpeech    = regexp.MustCompile(`\bpercent signs?\b|\bnot (?:just|only)\b|\bor not\b`)
	onceEach          = regexp.MustCompile(`\b(?:without|no) (?:any )?(?:duplicat|repe[at])\w+`)
	boundingOr        = regexp.MustCompile(` or (?:more|less|fewer|equal|above|below|higher|lower|later|earlier|after|before|greater|over|under|older|younger|not)\b`)
	statistics        = map[string]string{"minimum": "min", "min": "min", "maximum": "max", "max": "max", "average": "avg", "mean": "avg"}
	statisticsPattern = regexp.MustCompile(`\b(?:min|max|minimum|maximum|average|mean)(?:(?: and)?(?: the)? (?:min|max|minimum|maximum|average|mean)\b)*(?: and)(?: the)? (?:min|max|minimum|maximum|average|mean)\b`)
	numberPattern     = regexp.MustCompile(`\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?`)
)

// NumberWords are the numbers that are read as words, each at its own index.
var NumberWords = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve")

func readIntent(text string) Intent {
	folded := onceEach.ReplaceAllString(figureOfSpeech.ReplaceAllString(words.Fold(text), ""), "distinct")
	unbounded := boundPattern.ReplaceAllString(folded, "")
	has := func(list ...string) bool {
		return slices.ContainsFunc(strings.Fields(folded), func(word string) bool { return slices.Contains(list, word) })
	}
	intent := Intent{
		English: has("the", "what", "which", "who", "how", "show", "list", "find", "of", "are", "is", "give"),
		Average: has("average", "avg", "mean"), Total: has("total", "sum"), Either: has("or", "either"),
		Most: mostPattern.MatchString(unbounded), Least: leastPattern.MatchString(unbounded),
		Excludes: has("not", "never", "without", "except", "excluding", "t", "non"), Negated: negationPattern.MatchString(folded), Each: eachPattern.MatchString(folded),
		Distinct: has("distinct", "different", "unique", "kinds"), Share: has("ratio", "percentage", "percent", "proportion", "fraction"), Numbers: Numbers(text),
	}
	intent.Extreme = intent.Most || intent.Least || extremePattern.MatchString(unbounded)
	if match := topPattern.FindStringSubmatch(folded); match != nil {
		intent.Top, _ = strconv.Atoi(match[1] + match[2])
		intent.Top = max(intent.Top, slices.Index(NumberWords, match[1]+match[2]))
	}
	intent.Alternatives = strings.Contains(boundingOr.ReplaceAllString(folded, ""), " or ")
	for word := range strings.FieldsSeq(statisticsPattern.FindString(folded)) {
		if function := statistics[word]; function != "" {
			intent.Statistics = append(intent.Statistics, function)
		}
	}
	intent.AsksForOne, intent.Singular = onePattern.MatchString(folded), singularPattern.MatchString(folded)
	intent.ForEach, intent.Adds = has("each", "per", "every", "corresponding"), has("also", "too")
	intent.Count = countPattern.MatchString(folded)
	if match := countedPattern.FindStringSubmatch(folded); match != nil {
		for word := range strings.FieldsSeq(match[1]) {
			if words.IsFiller(word) && len(intent.Counted) > 0 {
				break
			}
			intent.Counted = append(intent.Counted, word)
		}
	}
	return intent
}

// Numbers lists the numbers written in digits in a text.
func Numbers(text string) []float64 {
	var numbers []float64
	for _, digits := range numberPattern.FindAllString(text, -1) {
		number, _ := strconv.ParseFloat(strings.ReplaceAll(digits, ",", ""), 64)
		numbers = append(numbers, number)
	}
	return numbers
}

// HasNumber reports whether the question, or what is given with it, has a number in digits or as a word.
func (q *Question) HasNumber(number float64) bool {
	spelt := slices.ContainsFunc(words.Split(words.Lower(q.Text)), func(word string) bool { return float64(slices.Index(NumberWords, word)) == number })
	return spelt || slices.Contains(q.Numbers, number) || slices.Contains(Numbers(q.Given), number)
}

// HasText reports whether the question, or what is given with it, has a value's words, in any form that linking accepts.
func (q *Question) HasText(value string) bool {
	folded := words.Fold(value)
	if strings.Contains(" "+words.Fold(q.Text+" "+q.Given)+" ", " "+folded+" ") || share(words.Stems(value), q.Stems) == 1 {
		return true
	}
	return q.MentionOf(value) != nil
}

// MentionOf is the mention whose phrase or stored value is the text, or nil.
func (q *Question) MentionOf(text string) *Mention {
	folded := words.Fold(text)
	for i, mention := range q.Values {
		if words.Fold(mention.Phrase) == folded || slices.ContainsFunc(mention.Values, func(v kg.Value) bool { return words.Fold(v.Value) == folded }) {
			return &q.Values[i]
		}
	}
	return nil
}

// Flagged is the value that means yes, if a column holds yes or no and the question puts its name before its table's: "active customers".
func (q *Question) Flagged(table *kg.Table, column *kg.Column) string {
	at := slices.IndexFunc(column.Values, words.IsYes)
	adjective := slices.DeleteFunc(words.OfName(column.Name), func(word string) bool { return words.IsFiller(word) || word == "flag" })
	if at < 0 || column.Kind != kg.Boolean && column.Form != kg.Flag || len(adjective) == 0 {
		return ""
	}
	said := words.OfName(q.Text)
	end := slices.Index(said, adjective[len(adjective)-1])
	if end < 0 || !q.Names(strings.Join(adjective, " ")) || q.SaysTable(table) < 1 || q.Each {
		return ""
	}
	return column.Values[at]
}

var bounds = []struct {
	operator string
	before   *regexp.Regexp
	after    *regexp.Regexp
}{
	{">=", regexp.MustCompile(`(?:at least|no (?:less|fewer) than|not (?:less|fewer) than|minimum of)$`), regexp.MustCompile(`^(?:\w+ )?(?:or|and) (?:more|above|higher|later|after|greater|over|older)\b`)},
	{"<=", regexp.MustCompile(`(?:at most|no more than|not more than|maximum of)$`), regexp.MustCompile(`^(?:\w+ )?(?:or|and) (?:less|fewer|below|lower|earlier|before|under|younger)\b`)},
	{">", regexp.MustCompile(`(?:(?:more|greater|higher|larger|bigger) than|over|above|after)$`), nil},
	{"<", regexp.MustCompile(`(?:(?:less|fewer|lower|smaller) than|under|below|before)$`), nil},
}

// Bound is the comparison that the question puts on a whole number that it has once, as ">=" for "at least 3", or "".
func (q *Question) Bound(number int) string {
	said := words.Split(words.Lower(q.Text))
	isNumber := func(word string) bool {
		return word == strconv.Itoa(number) || slices.Index(NumberWords, word) == number
	}
	at := slices.IndexFunc(said, isNumber)
	if at < 0 || slices.ContainsFunc(said[at+1:], isNumber) || strings.Contains(strings.Join(said[:at], " "), "equal") {
		return ""
	}
	for _, bound := range bounds {
		if bound.before.MatchString(strings.Join(said[:at], " ")) || bound.after != nil && bound.after.MatchString(strings.Join(said[at+1:], " ")) {
			return bound.operator
		}
	}
	return ""
}
