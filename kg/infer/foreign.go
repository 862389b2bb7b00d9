package infer

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"joinery/kg"
)

const (
	acceptOdds    = 0.0
	candidateOdds = -2.0
	// Without a name to go by, the best parent must be this much likelier than the next.
	clearMargin = 0.7
	// Each column's likeliest few parents are measured.
	maxParents = 3
	// Below this share of matched rows a link is at best a candidate.
	minMatched = 0.85
)

// Measure gives the share of a link's non-null child rows that find a parent.
type Measure func(kg.Link) (float64, error)

// proposal is a possible link with the log-odds that it is real.
type proposal struct {
	child, parent *end
	odds, name    float64
	reason        string
}

// ForeignKeys infers the relationships among profiled tables, beside those
// already known. It returns those fit for joins, and weaker candidates.
func ForeignKeys(tables []*kg.Table, sketches map[kg.ColumnRef]kg.Sketch, known []*kg.Relationship, measure Measure) (found, candidates []*kg.Relationship, err error) {
	ends := readEnds(tables, sketches)
	parents := slices.DeleteFunc(slices.Clone(ends), func(e *end) bool { return !e.column.Unique || !e.primary && e.column.Distinct < 3 })
	named := namesAreMeaningful(tables, ends)
	settled := map[kg.ColumnRef]bool{}
	for _, r := range known {
		for _, column := range r.Columns {
			settled[kg.ColumnRef{Table: r.Table, Column: column}] = true
		}
	}
	for _, child := range ends {
		if settled[child.ref()] {
			continue
		}
		best, others, err := decide(propose(child, parents, named), measure)
		if err != nil {
			return nil, nil, err
		}
		if best != nil {
			found = append(found, best)
		}
		candidates = append(candidates, others...)
	}
	found, spare := withoutSecondBest(found, known, tables)
	candidates = append(candidates, spare...)
	composite, err := compositeLinks(tables, ends, slices.Concat(known, found), measure)
	if err != nil {
		return nil, nil, err
	}
	found = withoutRepeats(append(found, composite...), known)
	return found, withoutRepeats(candidates, slices.Concat(known, found)), nil
}

func readEnds(tables []*kg.Table, sketches map[kg.ColumnRef]kg.Sketch) []*end {
	var ends []*end
	for _, table := range tables {
		noun := readTableName(table)
		for _, column := range table.Columns {
			if sketch, ok := sketches[kg.ColumnRef{Table: table.Name, Column: column.Name}]; ok {
				ends = append(ends, &end{
					table: table, noun: &noun, column: column, name: readColumnName(column.Name, noun),
					sketch: sketch, primary: slices.Equal(table.PrimaryKey, []string{column.Name}),
				})
			}
		}
	}
	return ends
}

// namesAreMeaningful tells whether the lack of a key word in a name is evidence. In "c1, c2, c3" it is not.
func namesAreMeaningful(tables []*kg.Table, ends []*end) bool {
	telling := map[*kg.Table]bool{}
	for _, e := range ends {
		if e.name.keyLike || e.name.measure || slices.Contains(e.name.subject, "name") {
			telling[e.table] = true
		}
	}
	return len(telling)*4 >= len(tables)
}

// propose ranks the parents that a column's values could be in.
func propose(child *end, parents []*end, named bool) []proposal {
	var proposals []proposal
	for _, parent := range parents {
		if child == parent || !mayOverlap(child, parent) {
			continue
		}
		odds, name, reason := score(child, parent, named)
		if name == 0 {
			odds -= math.Log(math.Max(1, float64(len(parents))/60)) // more parents, more coincidences
		}
		if odds < candidateOdds {
			continue
		}
		if share := estimateContained(child, parent, name); share >= 0.5 {
			proposals = append(proposals, proposal{child, parent, odds - orphanCost(share, name), name, reason})
		}
	}
	slices.SortStableFunc(proposals, func(a, b proposal) int { return cmp.Compare(b.odds, a.odds) })
	return proposals[:min(len(proposals), maxParents)]
}

func mayOverlap(child, parent *end) bool {
	c, p := child.sketch, parent.sketch
	if c.Whole && p.Whole {
		return c.Low <= p.High && p.Low <= c.High
	}
	if child.column.Kind.IsNumber() && parent.column.Kind.IsNumber() || (child.column.Kind == kg.Date) != (parent.column.Kind == kg.Date) {
		return false
	}
	if p.Complete {
		return contained(c, p) > 0
	}
	// Only a pass over both tables could tell, so the pair must look the part.
	isCode := parent.primary || parent.name.keyLike || p.Shape != freeText || child.name.whole != parent.name.whole
	return (child.column.Distinct > 0 || child.column.Kind != kg.Text) && isCode && (c.Whole == p.Whole || child.column.Form == kg.NumberAsText || parent.column.Form == kg.NumberAsText || child.name.keyLike)
}

// estimateContained guesses, without reading any rows, the share of the child's distinct values in the parent.
func estimateContained(child, parent *end, name float64) float64 {
	c, p := child.sketch, parent.sketch
	switch {
	case p.Complete:
		return contained(c, p)
	case name >= 0.5:
		return 1 // worth measuring
	case float64(child.column.Distinct) > 1.3*float64(parent.column.Distinct):
		return 0
	case c.Whole && p.Whole:
		return (float64(min(c.High, p.High)) - float64(max(c.Low, p.Low)) + 1) / child.span()
	case c.Whole == p.Whole && c.Shape == p.Shape && (name > 0 || child.name.keyLike || parent.primary):
		return 1
	}
	return 0
}

// orphanCost is the doubt raised by values with no parent. A plain name forgives more of them.
func orphanCost(matched, name float64) float64 {
	if matched >= 1 {
		return 0
	}
	return (1 - 0.75*name) * (1.5 + 20*(1-matched))
}

// decide measures a column's proposals, likeliest first, until one holds.
func decide(proposals []proposal, measure Measure) (best *kg.Relationship, candidates []*kg.Relationship, err error) {
	for i, p := range proposals {
		if p.odds < candidateOdds || best != nil {
			break
		}
		r := p.relationship()
		if !p.certainlyContained() {
			if r.Matched, err = measure(r.Link); err != nil {
				return nil, nil, err
			}
		}
		if !p.parent.sketch.Complete {
			p.odds -= orphanCost(r.Matched, p.name)
		}
		r.Confidence = confidence(p.odds)
		rivalled := p.name == 0 && (len(candidates) > 0 || i+1 < len(proposals) && proposals[i+1].odds > p.odds-clearMargin && proposals[i+1].certainlyContained())
		switch {
		case p.odds >= acceptOdds && !rivalled && (r.Matched >= minMatched || p.name >= 0.85 && r.Matched >= 0.7):
			best = r
		case p.odds >= candidateOdds && r.Matched >= 0.5:
			candidates = append(candidates, r)
		}
	}
	return best, candidates, nil
}

func (p proposal) certainlyContained() bool {
	c, parent := p.child.sketch, p.parent.sketch
	if p.parent.gapless() && p.child.column.Kind == kg.Integer && c.Whole && !p.child.table.Sampled {
		return parent.Low <= c.Low && c.High <= parent.High
	}
	return c.Complete && len(c.Hashes) <= sketchSize && parent.Complete && contained(c, parent) == 1
}

func (p proposal) relationship() *kg.Relationship {
	r := &kg.Relationship{
		Table: p.child.table.Name, Columns: []string{p.child.column.Name},
		RefTable: p.parent.table.Name, RefColumns: []string{p.parent.column.Name},
		Origin: kg.Inferred, Matched: 1,
	}
	r.Cardinality = Cardinality(r.Link, p.child.table, p.parent.table)
	if p.reason != "" {
		r.Evidence = append(r.Evidence, p.reason)
	}
	if used := p.child.column.Distinct; used > 0 {
		r.Evidence = append(r.Evidence, fmt.Sprintf("uses %.0f%% of the parent's values", 100*math.Min(1, float64(used)/float64(p.parent.column.Distinct))))
	}
	return r
}

// Cardinality reads a link's cardinality from the profiles of its tables.
func Cardinality(link kg.Link, child, parent *kg.Table) kg.Cardinality {
	switch {
	case parent.Rows > 0 && !parent.IsUnique(link.RefColumns):
		return kg.ManyToMany
	case child.IsUnique(link.Columns):
		return kg.OneToOne
	}
	return kg.ManyToOne
}

func confidence(odds float64) float64 { return math.Min(0.99, math.Round(100/(1+math.Exp(-odds)))/100) }

// withoutSecondBest sets aside links that only echo a proper key between the same
// tables, such as an address copied from the customer onto each invoice.
func withoutSecondBest(found, known []*kg.Relationship, tables []*kg.Table) (kept, spare []*kg.Relationship) {
	primary := map[string][]string{}
	for _, table := range tables {
		primary[table.Name] = table.PrimaryKey
	}
	proper := func(r *kg.Relationship) bool {
		return slices.Equal(r.RefColumns, primary[r.RefTable]) && !slices.Contains(r.Evidence, sharedKey)
	}
	joined := map[[2]string]bool{}
	for _, r := range slices.Concat(known, found) {
		if proper(r) {
			joined[[2]string{r.Table, r.RefTable}], joined[[2]string{r.RefTable, r.Table}] = true, true
		}
	}
	for _, r := range found {
		if !proper(r) && joined[[2]string{r.Table, r.RefTable}] {
			r.Confidence, spare = min(r.Confidence, 0.4), append(spare, r)
		} else {
			kept = append(kept, r)
		}
	}
	return kept, spare
}

// withoutRepeats drops links that are already known, and the weaker direction of a pair that holds both ways.
func withoutRepeats(found, known []*kg.Relationship) []*kg.Relationship {
	best := map[string]*kg.Relationship{}
	for _, r := range found {
		if other := best[r.ID()]; other == nil || r.Confidence > other.Confidence {
			best[r.ID()] = r
		}
	}
	for _, r := range known {
		best[r.ID()] = r
	}
	return slices.DeleteFunc(found, func(r *kg.Relationship) bool { return best[r.ID()] != r })
}
