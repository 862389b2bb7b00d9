package link

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"joinery/kg"
	"joinery/kg/words"
)

// Columns are sought among the tables that the question needs and this many runners-up.
const runnersUp = 3

// Name is a table, or a column of it, that a question refers to.
type Name struct {
	Table *kg.Table
	// Column is nil for the table itself.
	Column *kg.Column
	// Phrase is the question's words for it.
	Phrase string
	// at is the place of its first word in the question.
	at int
}

// claim is a run of a question's words that could mean a name.
type claim struct {
	Name
	positions []int
	fit       float64
}

// naming gives each word of a question to the table or column that it names best.
type naming struct {
	*Question
	// said are the words that carry meaning, in order. The stems of a value are blank.
	said, stems []string
	// afterOf marks the words that follow "of" or "for".
	afterOf map[int]bool
	// tablesCalled counts the tables whose names have a stem.
	tablesCalled map[string]int
	taken        map[int]bool
	claims       []claim
}

// command is the verb that opens a request, which a table may happen to be called.
var command = regexp.MustCompile(`(?i)(^|[.?!] +)(?:(?:please|also|now|only|just|can you|could you),? )*` +
	`(?:show|list|order|return|rank|sort|count|display|report|state|name) ` +
	`(the|all|me|each|every|them|their|its|th[eo]se|just|only|also|by)\b`)

// sortOrder is an order that is no purchase.
var sortOrder = regexp.MustCompile(`(?i)\b((?:asc|desc)ending|(?:in|de)creasing|alphabetical|chronological|reverse) order\b`)

func (q *Question) nameThings() []Name {
	text := sortOrder.ReplaceAllString(command.ReplaceAllString(q.Text, "${1}give $2"), "$1")
	n := &naming{Question: q, stems: words.Stems(text), afterOf: map[int]bool{}, tablesCalled: map[string]int{}, taken: map[int]bool{}}
	for _, word := range words.OfName(text) {
		if word == "of" || word == "for" {
			n.afterOf[len(n.said)] = true
		} else if !words.IsFiller(word) {
			n.said = append(n.said, word)
		}
	}
	n.blankValues()
	candidates := q.Tables[:min(len(q.Tables), q.Core+runnersUp)]
	for _, table := range candidates {
		_, noun := table.SplitName()
		for _, stem := range words.Stems(noun) {
			n.tablesCalled[stem]++
		}
	}
	for rank, table := range candidates {
		_, noun := table.SplitName()
		for _, spelling := range append([]string{noun}, table.Synonyms...) {
			n.claim(Name{Table: table}, words.Stems(spelling), nil, n.nearness(rank)+0.2)
		}
	}
	mentioned := n.settle()
	clear(n.taken)
	for rank, table := range candidates {
		n.claimColumns(table, n.nearness(rank), mentioned)
	}
	n.claims = append(n.claims, mentioned...)
	var names []Name
	for _, c := range n.settle() {
		at := slices.IndexFunc(names, func(other Name) bool { return other.Table == c.Table && other.Column == c.Column })
		if at < 0 {
			at, names = len(names), append(names, c.Name)
		}
		for _, position := range c.positions {
			names[at].Phrase = strings.TrimSpace(names[at].Phrase + " " + n.said[position])
		}
	}
	return names
}

// blankValues keeps the words of a stored value from naming anything else.
func (n *naming) blankValues() {
	for _, mention := range n.Values {
		isValue := mention.Sure || !mention.Ordinary && mention.Values[0].Kind == kg.WholeValue
		if !isValue {
			continue
		}
		phrase := words.Stems(mention.Phrase)
		for at := range n.stems {
			if slices.Equal(n.stems[at:min(len(n.stems), at+len(phrase))], phrase) {
				clear(n.stems[at : at+len(phrase)])
			}
		}
	}
}

func (n *naming) nearness(rank int) float64 {
	if rank >= n.Core {
		return -0.5 - float64(rank)/50
	}
	return -float64(rank) / 50
}

func (n *naming) claimColumns(table *kg.Table, nearness float64, mentioned []claim) {
	noun := words.Stems(table.Noun())
	for _, column := range table.Columns {
		for _, spelling := range append([]string{words.Unremarked(column.Name)}, column.Synonyms...) {
			n.claimSpelling(Name{Table: table, Column: column}, spelling, noun, nearness, mentioned)
		}
	}
}

func (n *naming) claimSpelling(name Name, spelling string, noun []string, nearness float64, mentioned []claim) {
	stems := words.Stems(spelling)
	// In customer_name, "customer" may go unsaid or be said elsewhere.
	own := slices.DeleteFunc(slices.Clone(stems), func(stem string) bool { return slices.Contains(noun, stem) })
	isReference := n.graph.Reference(kg.ColumnRef{Table: name.Table.Name, Column: name.Column.Name}) != nil
	asksForID := slices.Contains(stems, "id") && n.Stems["id"]
	if len(own) == 0 || isReference && !asksForID {
		return
	}
	n.claimInFull(name, stems, nearness, isReference)
	first := len(n.claims)
	n.claim(name, own, stems, nearness)
	for i := range n.claims[first:] {
		c := &n.claims[first+i]
		if owned := n.ownership(*c, mentioned); owned > 0 {
			c.fit += owned - nearness*0.95
		} else if len(own) == 1 && words.IsRequest(own[0]) && len(mentioned) > 0 {
			c.fit = 0 // "name" alone could be any table's
		}
		if isReference {
			c.fit--
		}
		if len(stems) == 1 && isVerbOf(n.said[c.at], spelling) {
			c.fit = 0
		}
	}
}

// isVerbOf reports whether a word such as "shared" is a verb, and not what the column is called.
func isVerbOf(word, spelling string) bool {
	return strings.HasSuffix(word, "ed") && !slices.Contains(words.OfName(spelling), word) && !words.HasSuffix(spelling, "ing")
}

// claimInFull claims each place where a name of several words is said word for word.
func (n *naming) claimInFull(name Name, stems []string, nearness float64, isReference bool) {
	for at := 0; len(stems) > 1 && at+len(stems) <= len(n.stems); at++ {
		if !slices.Equal(n.stems[at:at+len(stems)], stems) {
			continue
		}
		c := claim{Name: name, fit: nearness/4 + 3.1 + 0.7*float64(len(stems))}
		if c.at = at; isReference {
			c.fit-- // the table that it points at says more
		}
		for i := range stems {
			c.positions = append(c.positions, at+i)
		}
		n.claims = append(n.claims, c)
	}
}

// ownership favours a column whose table is mentioned right before it, as in "customer name",
// or after it, as in "name of the customer", or else first of all.
func (n *naming) ownership(column claim, mentioned []claim) float64 {
	best := 0.0
	for order, table := range mentioned {
		if table.Table != column.Table {
			continue
		}
		switch gap := column.at - table.positions[len(table.positions)-1]; {
		case gap == 1:
			best = max(best, 1)
		case gap < 0 && (n.afterOf[table.at] || n.afterOf[table.at-1]):
			best = max(best, 0.9+float64(max(gap, -10))/20)
		default:
			best = max(best, 0.65-float64(min(order, 4))/10)
		}
	}
	return best
}

// claim adds a claim for each run of words that spells at least half of the needed stems, and may include the optional ones.
func (n *naming) claim(name Name, needed, optional []string, nearness float64) {
	glued := strings.Join(needed, "")
	standsAlone := name.Column == nil || len(needed) > 1 || glued == "name" || glued == "id"
	for start := range n.stems {
		positions, found := n.runFrom(start, needed, optional)
		whole := share(needed, found)
		telling := slices.ContainsFunc(needed, func(stem string) bool {
			if !found[stem] || words.IsRequest(stem) {
				return false
			}
			if name.Column == nil && whole < 1 {
				return n.tablesCalled[stem] == 1 // half of a table's name tells only if no other table has that half
			}
			return !words.HasDigit(stem)
		})
		if whole >= 0.5 && telling || whole == 1 && standsAlone {
			c := claim{Name: name, positions: positions, fit: nearness + 2*whole + 0.7*float64(len(positions))}
			c.at = positions[0]
			n.claims = append(n.claims, c)
		}
	}
}

// runFrom gives the places and stems of the needed words in the run that begins at start.
func (n *naming) runFrom(start int, needed, optional []string) (positions []int, found map[string]bool) {
	found = map[string]bool{}
	for at := start; at < len(n.stems) && !found[n.stems[at]]; at++ {
		if len(needed) == 1 && n.gluesInto(at, needed[0]) {
			found[needed[0]] = true
			return append(positions, at, at+1), found
		}
		if slices.Contains(needed, n.stems[at]) {
			positions, found[n.stems[at]] = append(positions, at), true
		} else if len(positions) == 0 || !slices.Contains(optional, n.stems[at]) {
			break
		}
	}
	return positions, found
}

// gluesInto reports whether a word and the next spell one stem.
func (n *naming) gluesInto(at int, stem string) bool {
	hasPair := at+1 < len(n.stems) && n.stems[at] != "" && n.stems[at+1] != ""
	return hasPair && words.Stem(n.stems[at]+n.stems[at+1]) == stem
}

// settle grants the best claims to words that are still free, and gives them in the question's order.
func (n *naming) settle() []claim {
	slices.SortStableFunc(n.claims, func(a, b claim) int { return cmp.Compare(b.fit, a.fit) })
	var granted []claim
	for _, c := range n.claims {
		if c.fit > 0 && !slices.ContainsFunc(c.positions, func(at int) bool { return n.taken[at] }) {
			granted = append(granted, c)
			for _, at := range c.positions {
				n.taken[at] = true
			}
		}
	}
	n.claims = nil
	slices.SortFunc(granted, func(a, b claim) int { return a.at - b.at })
	return granted
}

// Spelling is the name of the column, or else what the table's rows are called.
func (n Name) Spelling() string {
	if n.Column == nil {
		return n.Table.Noun()
	}
	return words.Unremarked(n.Column.Name)
}

func (n Name) String() string {
	if n.Column == nil {
		return n.Table.Name
	}
	return n.Table.Name + "." + n.Column.Name
}
