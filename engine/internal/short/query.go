package short

import (
	"slices"
	"strconv"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
	"joinery/kg"
)

// Query is a short query as a value to edit. Its expressions are text.
type Query struct {
	Distinct bool   `json:"distinct,omitempty"`
	Select   []Item `json:"select"`
	// Where, Having and Qualify are conditions that must all hold.
	Where   []string `json:"where,omitempty"`
	Having  []string `json:"having,omitempty"`
	Qualify []string `json:"qualify,omitempty"`
	OrderBy []Order  `json:"order_by,omitempty"`
	Limit   string   `json:"limit,omitempty"`
	Offset  string   `json:"offset,omitempty"`
}

// Item is one thing that a query selects.
type Item struct {
	Expression string `json:"expression"`
	Alias      string `json:"alias,omitempty"`
}

// Order is one key of an ORDER BY.
type Order struct {
	Expression string `json:"expression"`
	Descending bool   `json:"descending,omitempty"`
	NullsFirst bool   `json:"nulls_first,omitempty"`
}

// Parse takes a short query apart. Its clauses may come in any order, and a GROUP BY that only repeats what is selected is dropped.
// Whether its expressions mean anything is for Compile to say.
func Parse(text string) (_ *Query, err error) {
	defer catch(&err)
	if len(text) > sqlast.MaxBytes {
		return nil, sqlast.ErrTooLarge
	}
	all := phrase(sqlast.Tokenize(text))
	all, _ = all.cutLast(";")
	if len(all) == 0 || !all[0].Is("SELECT") {
		fail(Unclear, "a short query starts with SELECT")
	}
	q := &Query{}
	var groups []phrase
	for _, clause := range all.clauses() {
		if clause[0].Is("GROUP") {
			groups = append(groups, clause[2:].split(isComma)...)
		} else {
			q.read(clause)
		}
	}
	for _, group := range groups {
		q.checkSelected(group)
	}
	q.spellPositions()
	return q, nil
}

func (q *Query) read(clause phrase) {
	keyword, body := strings.ToUpper(clause[0].Text), clause[1:]
	switch {
	case len(body) == 0:
		fail(Unclear, "nothing follows %s", keyword)
	case keyword == "SELECT" && q.Select == nil:
		if q.Distinct = body[0].Is("DISTINCT"); q.Distinct {
			body = body[1:]
		}
		for _, item := range body.split(isComma) {
			q.Select = append(q.Select, item.item())
		}
	case keyword == "WHERE":
		q.Where = append(q.Where, body.conditions()...)
	case keyword == "HAVING":
		q.Having = append(q.Having, body.conditions()...)
	case keyword == "QUALIFY":
		q.Qualify = append(q.Qualify, body.conditions()...)
	case keyword == "ORDER":
		for _, key := range body[1:].split(isComma) {
			q.OrderBy = append(q.OrderBy, key.order())
		}
	case keyword == "LIMIT" && q.Limit == "":
		q.Limit = body.String()
	case keyword == "OFFSET" && q.Offset == "":
		q.Offset = body.String()
	default:
		fail(Unclear, "a short query is one SELECT with no FROM or JOIN: leave out %s", clause)
	}
}

func (q *Query) checkSelected(group phrase) {
	text := group.String()
	selected := slices.ContainsFunc(q.Select, func(item Item) bool {
		return strings.EqualFold(item.Expression, text) || strings.EqualFold(item.Alias, text)
	})
	if !selected && !group[0].Is("ALL") && strings.Trim(text, "0123456789") != "" {
		fail(Unclear, "a short query groups by what it selects: select %s, and leave out GROUP BY", text)
	}
}

// spellPositions makes ORDER BY 2 name its column, so that it means the same after an edit to what is selected.
func (q *Query) spellPositions() {
	for i, key := range q.OrderBy {
		position, err := strconv.Atoi(key.Expression)
		if err != nil || position < 1 || position > len(q.Select) {
			continue
		}
		if item := q.Select[position-1]; item.Alias != "" {
			q.OrderBy[i].Expression = Name(item.Alias)
		} else if !plainNumber.MatchString(item.Expression) {
			q.OrderBy[i].Expression = item.Expression
		}
	}
}

// Clone copies the query, so that either can be edited.
func (q *Query) Clone() *Query {
	clone := *q
	clone.Select, clone.OrderBy = slices.Clone(q.Select), slices.Clone(q.OrderBy)
	clone.Where, clone.Having, clone.Qualify = slices.Clone(q.Where), slices.Clone(q.Having), slices.Clone(q.Qualify)
	return &clone
}

// String is the query on one line.
func (q *Query) String() string {
	items := mapped(q.Select, func(item Item) string {
		if item.Alias == "" {
			return item.Expression
		}
		return item.Expression + " AS " + Name(item.Alias)
	})
	text := "SELECT " + when(q.Distinct, "DISTINCT ") + strings.Join(items, ", ")
	for _, clause := range [][2]string{
		{"WHERE", allOf(q.Where)}, {"HAVING", allOf(q.Having)}, {"QUALIFY", allOf(q.Qualify)},
		{"ORDER BY", strings.Join(mapped(q.OrderBy, Order.String), ", ")}, {"LIMIT", q.Limit}, {"OFFSET", q.Offset},
	} {
		text += when(clause[1] != "", " "+clause[0]+" "+clause[1])
	}
	return text
}

func (o Order) String() string {
	return o.Expression + when(o.Descending, " DESC") + when(o.NullsFirst, " NULLS FIRST")
}

var spelling = &source.Dialect{Quote: source.DoubleQuote, Literal: source.SingleQuote}

// Name spells a name, or a dotted path of names, for a short query.
func Name(path ...string) string { return spelling.Ident(path...) }

// TermName spells a metric or another term for a short query.
func TermName(term kg.Term) string { return Name(strings.ReplaceAll(term.Name, " ", "_")) }

// LabelName spells what a table's rows are called, or gives "". The compiler joins a first and a last name as "name".
func LabelName(table *kg.Table) string {
	switch len(table.Label) {
	case 0:
		return ""
	case 1:
		return Name(append(table.Path(), table.Label[0])...)
	}
	return Name(append(table.Path(), "name")...)
}

func allOf(conditions []string) string {
	return strings.Join(mapped(conditions, func(condition string) string {
		if len(conditions) > 1 && phrase(sqlast.Tokenize(condition)).hasOr() {
			return "(" + condition + ")"
		}
		return condition
	}), " AND ")
}

// phrase is a run of tokens.
type phrase []sqlast.Token

func (p phrase) String() string {
	var text strings.Builder
	for i, token := range p {
		text.WriteString(when(i > 0 && token.Start > p[max(i-1, 0)].End, " ") + token.Text)
	}
	return text.String()
}

func (p phrase) cutLast(words ...string) (phrase, bool) {
	start := len(p) - len(words)
	if start < 1 || !slices.EqualFunc(p[start:], words, func(token sqlast.Token, word string) bool { return token.Is(word) }) {
		return p, false
	}
	return p[:start], true
}

// outermost lists the places of the tokens that are in no bracket or CASE, and are not part of a name.
func (p phrase) outermost() (places []int) {
	cases := 0
	for i, token := range p {
		switch {
		case token.Depth > 0 || i > 0 && p[i-1].Is(".", "AS"):
		case token.Is("CASE"):
			cases++
		case token.Is("END") && cases > 0:
			cases--
		case cases == 0:
			places = append(places, i)
		}
	}
	return places
}

func (p phrase) clauses() (clauses []phrase) {
	start := 0
	for _, i := range p.outermost() {
		opens := p[i].Is("SELECT", "WHERE", "HAVING", "QUALIFY", "WINDOW", "LIMIT", "OFFSET", "UNION", "EXCEPT", "INTERSECT", "JOIN", ";") ||
			p[i].Is("GROUP", "ORDER") && i+1 < len(p) && p[i+1].Is("BY") ||
			p[i].Is("FROM") && (i < 3 || !p[i-1].Is("DISTINCT"))
		if opens && i > 0 {
			clauses, start = append(clauses, p[start:i]), i
		}
	}
	return append(clauses, p[start:])
}

func isComma(token sqlast.Token) bool { return token.Is(",") }

func (p phrase) split(separates func(sqlast.Token) bool) (parts []phrase) {
	start := 0
	for _, i := range p.outermost() {
		if separates(p[i]) {
			parts, start = append(parts, p[start:i]), i+1
		}
	}
	return slices.DeleteFunc(append(parts, p[start:]), func(part phrase) bool { return len(part) == 0 })
}

func (p phrase) hasOr() bool {
	return slices.ContainsFunc(p.outermost(), func(i int) bool { return p[i].Is("OR") })
}

func (p phrase) conditions() []string {
	if p.hasOr() {
		return []string{p.String()}
	}
	inBetween := false
	return mapped(p.split(func(token sqlast.Token) bool {
		separates := token.Is("AND") && !inBetween
		inBetween = token.Is("BETWEEN") || inBetween && !token.Is("AND")
		return separates
	}), phrase.String)
}

func (p phrase) item() Item {
	last := len(p) - 1
	if last < 2 || !p[last-1].Is("AS") {
		return Item{Expression: p.String()}
	}
	alias := p[last].Text
	if quote := alias[:1]; len(alias) > 2 && strings.ContainsAny(quote, "\"'`") {
		alias = strings.ReplaceAll(alias[1:len(alias)-1], quote+quote, quote)
	}
	return Item{Expression: p[:last-1].String(), Alias: alias}
}

func (p phrase) order() (order Order) {
	p, _ = p.cutLast("NULLS", "LAST")
	p, order.NullsFirst = p.cutLast("NULLS", "FIRST")
	p, _ = p.cutLast("ASC")
	p, order.Descending = p.cutLast("DESC")
	order.Expression = p.String()
	return order
}
