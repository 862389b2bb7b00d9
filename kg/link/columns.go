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
var command = regexp.MustCompile(`(?i)(^|[.?!] +)(?:(?:please|also|now|only|just|can you|could you),? )*(?:show|list|order|return|rank|sort|count|display|report|state|name) (the|all|me|each|every|them|their|its|th[eo]se|just|only|also|by)\b`)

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
	for _, mention := range q.Values {
		if phrase := words.Stems(mention.Phrase); mention.Sure || !mention.Ordinary && mention.Values[0].Kind == kg.WholeValue {
			for at := range n.stems {
				if slices.Equal(n.stems[at:min(len(n.stems), at+len(phrase))], phrase) {
					clear(n.stems[at : at+len(phrase)])
				}
			}
		}
	}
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
			stems := words.Stems(spelling)
			// In customer_name, "customer" may go unsaid or be said elsewhere.
			own := slices.DeleteFunc(slices.Clone(stems), func(stem string) bool { return slices.Contains(noun, stem) })
			isReference := n.graph.Reference(kg.ColumnRef{Table: table.Name, Column: column.Name}) != nil
			if len(own) == 0 || isReference && (!slices.Contains(stems, "id") || !n.Stems["id"]) {
				continue
			}
			n.claimInFull(Name{Table: table, Column: column}, stems, nearness, isReference)
			first := len(n.claims)
			n.claim(Name{Table: table, Column: column}, own, stems, nearness)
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
				// "Shared" is a verb, unless the column is called just so.
				if word := n.said[c.at]; len(stems) == 1 && strings.HasSuffix(word, "ed") && !slices.Contains(words.OfName(spelling), word) && !words.HasSuffix(spelling, "ing") {
					c.fit = 0
				}
			}
		}
	}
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

// ownership favours a column whose table is mentioned right before it, as in "customer name", or after it, as in "name of the customer", or else first of all.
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
	for start := 0; start < len(n.stems); start++ {
		c, found := claim{Name: name}, map[string]bool{}
		for at := start; at < len(n.stems) && !found[n.stems[at]]; at++ {
			if at+1 < len(n.stems) && len(needed) == 1 && n.stems[at] != "" && n.stems[at+1] != "" && words.Stem(n.stems[at]+n.stems[at+1]) == glued {
				c.positions, found[glued] = append(c.positions, at, at+1), true
				break
			}
			if slices.Contains(needed, n.stems[at]) {
				c.positions, found[n.stems[at]] = append(c.positions, at), true
			} else if len(c.positions) == 0 || !slices.Contains(optional, n.stems[at]) {
				break
			}
		}
		whole := share(needed, found)
		telling := slices.ContainsFunc(needed, func(stem string) bool { return found[stem] && !words.IsRequest(stem) && !words.HasDigit(stem) })
		if name.Column == nil && whole < 1 {
			// Half of a table's name tells only if no other table has that half.
			telling = slices.ContainsFunc(needed, func(stem string) bool { return found[stem] && !words.IsRequest(stem) && n.tablesCalled[stem] == 1 })
		}
		if whole >= 0.5 && telling || whole == 1 && (name.Column == nil || len(needed) > 1 || glued == "name" || glued == "id") {
			c.at, c.fit = c.positions[0], nearness+2*whole+0.7*float64(len(c.positions))
			n.claims = append(n.claims, c)
		}
	}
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

// After is the thing that the question names right after one of the words, or nil.
func (q *Question) After(triggers ...string) *Name {
	said := words.OfName(q.Text)
	for at, word := range said {
		if !slices.Contains(triggers, word) {
			continue
		}
		var following []string
		for _, next := range said[at+1:] {
			if words.IsFiller(next) && len(following) > 0 || len(following) == 3 {
				break
			} else if !words.IsFiller(next) {
				following = append(following, next)
			}
		}
		phrase := map[string]bool{}
		for _, stem := range words.Stems(strings.Join(following, " ")) {
			phrase[stem] = true
		}
		var best *Name
		for i, name := range q.Named {
			if fit := share(words.Stems(name.Spelling()), phrase); fit >= 0.5 && (best == nil || name.Column != nil && fit >= share(words.Stems(best.Spelling()), phrase)) {
				best = &q.Named[i]
			}
		}
		if best != nil {
			return best
		}
	}
	return nil
}
