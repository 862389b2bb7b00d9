package short

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"joinery/engine/internal/sqlast"
	"joinery/kg"
	"joinery/kg/words"
)

// reading says in words what the query computes.
func (p *plan) reading() string {
	r := &reader{plan: p, explains: true}
	shown := mapped(p.shownItems(), func(it item) *node { return it.node })
	metrics, groups := those(shown, (*node).isComputed), p.shownGroups()
	var parts []string
	switch {
	case p.listed != nil:
		parts = append(parts, r.list(shown)+", "+p.listing())
	case len(metrics) == 0:
		parts = append(parts, "each "+r.list(groups))
	default:
		parts = append(parts, r.list(metrics)+when(len(groups) > 0, " by "+r.list(groups)))
	}
	parts = append(parts, r.rowConditions()...)
	if kept := slices.Concat(p.having, p.qualify); len(kept) > 0 {
		parts = append(parts, map[bool]string{true: "counting", false: "keeping"}[p.counted != nil]+" those where "+r.all(kept))
	}
	if p.limit != "" {
		parts = append(parts, r.limit())
	}
	reading := strings.Join(parts, ", ")
	// A name keeps its own case, so that it can be copied.
	if first, size := utf8.DecodeRuneInString(reading); !strings.Contains(strings.Fields(reading + " .")[0], ".") {
		reading = string(unicode.ToUpper(first)) + reading[size:]
	}
	return strings.Join(append([]string{reading}, distinct(p.remarks, itself)...), "; ")
}

func (p *plan) listing() string {
	if p.distinct || p.groups != nil {
		return "each once"
	}
	return "for each row of " + p.listed.table().Name
}

// remark notes the tables through which another was reached, if there was any other way or this one leads through children.
func (p *plan) remark(from, to place, route path) {
	if len(route) < 2 || len(to.roles) > 0 || route.detour() == 0 && len(p.tightest(from.anchor, to.anchor)) < 2 {
		return
	}
	way := listed(mapped(route[:len(route)-1], func(s step) string { return s.to.Name }), "and")
	p.remarks = append(p.remarks, fmt.Sprintf("%s is reached from %s through %s", to.table().Name, from.table().Name, way))
}

// reader puts expressions into words.
type reader struct {
	*plan
	// explains says that a term's formula is given the first time that it is named.
	explains  bool
	explained []*kg.Term
}

func (p *plan) describe(n *node) string { return (&reader{plan: p}).words(n) }

func (r *reader) list(nodes []*node) string { return listed(mapped(nodes, r.words), "and") }

func (r *reader) all(conditions []*node) string { return r.words(joined("and", conditions)) }

func (r *reader) rowConditions() (parts []string) {
	conditions := r.where
	clock := r.clockOf(conditions)
	if clock != nil {
		selected, rest := r.rangeOf(clock, conditions)
		when := r.calendar.describe(selected)
		if finest := r.finestPeriod(); finest == nil || finest.clock().key() != clock.key() {
			when += " by " + r.words(clock)
		}
		parts, conditions = append(parts, when), rest
	}
	if len(conditions) > 0 {
		parts = append(parts, "where "+r.all(conditions))
	}
	return parts
}

// rangeOf is the range to which conditions limit a date, and the conditions that are left.
func (p *plan) rangeOf(clock *node, conditions []*node) (selected span, rest []*node) {
	ranges, rest := partition(conditions, func(n *node) bool { return n.kind == duringNode && n.args[0].key() == clock.key() })
	for _, n := range ranges {
		selected = selected.intersect(n.span)
	}
	return p.narrow(selected, clock, rest)
}

func (r *reader) limit() string {
	after := when(r.offset != "", " after the first "+r.offset)
	if len(r.order) == 0 {
		return "any " + r.plan.limit + after
	}
	end := map[bool]string{true: "highest", false: "lowest"}[r.order[0].descending]
	count := map[bool]string{true: "one", false: r.plan.limit}[r.plan.limit == "1"]
	return "the " + count + " with the " + end + " " + r.words(r.order[0].node) + after
}

var formulaSigns = strings.NewReplacer(" * ", " × ", " / ", " ÷ ")

func (r *reader) term(n *node) string {
	term := n.term
	if !r.explains || slices.Contains(r.explained, term) {
		return term.Name
	}
	r.explained = append(r.explained, term)
	var notes []string
	for inner := range within(n) {
		if inner.term == nil || inner.term.Origin != kg.Proposed || inner != n && slices.Contains(r.explained, inner.term) {
			continue
		}
		r.explained = append(r.explained, inner.term)
		notes = append(notes, when(inner != n, inner.term.Name+" is ")+formulaSigns.Replace(formula(inner))+", a proposed definition")
	}
	// A grouping that is one column is a preference among columns of that name.
	if n.kind == fieldNode {
		notes = append(notes, n.field.String())
	}
	return term.Name + when(len(notes) > 0, " ("+strings.Join(notes, "; ")+")")
}

// formula is a term's SQL, less the sum around it.
func formula(n *node) string {
	tokens := phrase(sqlast.Tokenize(n.term.SQL))
	if n.op == "sum" && n.args[0].kind == callNode && tokens[0].Is("sum") && sqlast.Closing(tokens, 1) == len(tokens)-1 {
		tokens = tokens[2 : len(tokens)-1]
	}
	return tokens.String()
}

func (f field) words() string { return strings.Join(append(f.names(), f.Name), ".") }

func (r *reader) words(n *node) string {
	if n.term != nil {
		return r.term(n)
	}
	switch n.kind {
	case fieldNode:
		if r.isPlain {
			return reached(n).Plainly(r.graph)
		}
		return n.field.words()
	case dayNode:
		return n.span.from.Format(time.DateOnly)
	case momentNode:
		return r.date(n)
	case periodNode:
		return strings.ReplaceAll(strings.Replace(unit(n.op).word(), "date", "day", 1), "_", " ") + " of " + r.words(n.args[0])
	case duringNode:
		return r.words(n.args[0]) + " is " + r.calendar.describe(n.span)
	case aggregateNode:
		return r.aggregate(n) + when(len(n.filters) > 0, " where "+r.words(call("and", n.filters...)))
	case analysisNode:
		return r.analysis(n)
	case callNode:
		return r.call(n)
	case templateNode, windowNode:
		return r.template(n)
	}
	return n.op
}

func (r *reader) date(n *node) string {
	if !n.isOwnDate() {
		return r.words(n.args[0])
	}
	homes := those(r.homes, func(at place) bool { return len(r.datedTables(at.table())) == 1 })
	return listed(distinct(mapped(homes, func(at place) string { return r.words(r.ownDate(at)) }), itself), "or")
}

func (r *reader) template(n *node) string {
	var text strings.Builder
	for i, part := range n.parts {
		// The SQL of a subquery is too long to read, and a short one has a reading of its own.
		if start := slices.IndexFunc(sqlast.Tokenize(part), func(t sqlast.Token) bool { return t.Is("SELECT", "WITH") }); start >= 0 {
			return strings.TrimSpace(text.String() + strings.TrimRight(part[:sqlast.Tokenize(part)[start].Start], "( \n") + " (a subquery)")
		}
		text.WriteString(part)
		if i < len(n.args) {
			text.WriteString(r.words(n.args[i]))
		}
	}
	return text.String()
}

func (r *reader) aggregate(n *node) string {
	switch {
	case len(n.args) == 0 && r.isPlain:
		return "number of " + n.home.plainPlural()
	case len(n.args) == 0:
		return "number of " + n.home.plural()
	case n.op == "count" && n.distinct:
		return "number of different " + r.list(n.args)
	case n.op == "count":
		return "number of " + n.home.plural() + " that have " + r.list(n.args)
	}
	perThing := (n.home.thing != nil || r.explains && r.isRestrictedByChildren(n)) && !n.ignoresRepeats()
	return cmp.Or(aggregateWords[n.op], n.op) + when(n.distinct, " of the different") + " " + r.operand(n.args[0], atomic) +
		when(perThing, " (once for each "+words.Noun(n.home.name())+")") + when(n.isBalance(), " (at the last date of the period)")
}

// isRestrictedByChildren reports whether a reader might expect a row to count once for each child that meets WHERE.
func (r *reader) isRestrictedByChildren(aggregate *node) bool {
	return slices.ContainsFunc(r.where, func(condition *node) bool { return r.fansOut(aggregate.home.place, condition) })
}

func (r *reader) analysis(n *node) string {
	metric, rest := r.operand(n.args[0], atomic), n.args[1:]
	switch n.op {
	case "filtered":
		return metric + " (only where " + r.words(rest[0]) + ")"
	case "share_where":
		return "percent of " + metric + " where " + r.words(rest[0])
	case "share":
		return "percent of " + map[bool]string{true: "all " + metric, false: metric + " within " + r.list(rest)}[len(rest) == 0]
	case "rank_in":
		return "rank by " + metric + when(len(rest) > 0, " within "+r.list(rest))
	case "running":
		return "running " + metric
	case "moving_average":
		return rest[0].op + "-period moving average of " + metric
	case "previous":
		return metric + " in " + r.before(n)
	case "change":
		return "change in " + metric + " from " + r.before(n)
	}
	return "percent growth of " + metric + " from " + r.before(n)
}

func (r *reader) before(n *node) string {
	t := &r.time
	switch {
	case t.unit == "" && t.selected.isClosed():
		earlier := t.selected.moved(r.lagOf(n).times(-1))
		return cmp.Or(r.calendar.name(earlier), "the period "+r.calendar.describe(earlier))
	case len(n.args) > 1 && n.args[1].kind == numberNode:
		return "the period " + n.args[1].op + " earlier"
	case len(n.args) > 1:
		return "the same period a " + n.args[1].unit().word() + " earlier"
	}
	return "the " + cmp.Or(strings.NewReplacer("date", "day", "_", " ").Replace(t.unit.word()), "period") + " before"
}

var operatorPhrases = map[string]string{
	"=": "is", "<>": "is not", ">": "is over", ">=": "is at least", "<": "is under", "<=": "is at most", "*": "×", "/": "÷",
	"like": "is like", "ilike": "is like", "not like": "is not like", "not ilike": "is not like", "||": "+",
	"is not distinct from": "is", "compare_distinct_from": "differs from", "is null": "is missing", "is not null": "is present",
}

func (r *reader) operand(n *node, needed int) string {
	if level, isOperator := precedence[n.op]; n.kind == callNode && n.term == nil && isOperator && level < needed {
		return "(" + r.words(n) + ")"
	}
	return r.words(n)
}

func (r *reader) call(n *node) string {
	level, isOperator := precedence[n.op]
	switch {
	case n.calls("interval"):
		return strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(r.spell(n), "INTERVAL "), "'", "")) + "s"
	case n.calls("label") || n.calls("||") && isOneLabel(n):
		return strings.Join(mapped(namesIn(n), r.words), " + ")
	case n.calls("date_diff"):
		return words.Plural(n.args[0].op) + " from " + r.words(n.args[1]) + " to " + r.words(n.args[2])
	case n.calls("same", "read number"):
		return r.words(n.args[0])
	case n.calls("case"):
		return r.cases(n.args)
	case !isOperator:
		return strings.TrimPrefix(n.op, "cast ") + "(" + strings.Join(mapped(n.args, r.words), ", ") + ")"
	}
	args := mapped(n.args, func(arg *node) string { return r.operand(arg, level+1) })
	switch phrase := cmp.Or(operatorPhrases[n.op], n.op); {
	case n.calls("not"):
		return "not (" + r.words(n.args[0]) + ")"
	case n.calls("in", "not in"):
		return args[0] + " is " + when(n.op != "in", "not ") + listed(args[1:], "or")
	case n.calls("between"):
		return args[0] + " is from " + args[1] + " to " + args[2]
	case n.calls("-") && len(args) == 1:
		return "-" + args[0]
	case n.calls("is null", "is not null"):
		return args[0] + " " + phrase
	default:
		return strings.Join(args, " "+phrase+" ")
	}
}

func (r *reader) cases(args []*node) string {
	var choices []string
	for ; len(args) > 1; args = args[2:] {
		choices = append(choices, r.words(args[1])+" if "+r.words(args[0]))
	}
	return "(" + strings.Join(choices, ", ") + when(args[0].op != "NULL", ", else "+r.words(args[0])) + ")"
}
