package infer

import (
	"cmp"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"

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
	// link is set once the proposal is measured.
	link *kg.Relationship
}

// ForeignKeys infers the relationships among profiled tables, beside those
// already known. It returns those fit for joins, and weaker candidates.
func ForeignKeys(
	tables []*kg.Table, sketches map[kg.ColumnRef]kg.Sketch, known []*kg.Relationship, measure Measure,
) (found, candidates []*kg.Relationship, err error) {
	entities := readEntities(&kg.Schema{Tables: tables, Relationships: known})
	ends := readEnds(entities, sketches)
	parents := slices.DeleteFunc(slices.Clone(ends), func(e *end) bool { return !e.Unique || !e.primary && e.Distinct < 3 })
	named := namesAreMeaningful(tables, ends)
	byRange := map[*kg.Relationship]proposal{}
	for _, proposals := range proposeAll(ends, parents, named) {
		chosen, others, err := decide(proposals, measure)
		if err != nil {
			return nil, nil, err
		}
		candidates = append(candidates, others...)
		if chosen == nil {
			continue
		}
		found = append(found, chosen.link)
		if named && chosen.isByRangeAlone() {
			byRange[chosen.link] = *chosen
		}
	}
	found, doubted := setAside(found, coincidence(byRange, slices.Concat(known, found)))
	found, spare := setAside(found, echo(slices.Concat(known, found), tables))
	composite, err := compositeLinks(tables, ends, slices.Concat(known, found), measure)
	if err != nil {
		return nil, nil, err
	}
	dates, err := calendarLinks(entities, slices.Concat(known, found), measure)
	if err != nil {
		return nil, nil, err
	}
	found = withoutRepeats(slices.Concat(found, composite, dates), known)
	return found, withoutRepeats(slices.Concat(candidates, doubted, spare), slices.Concat(known, found)), nil
}

func readEnds(entities []*entity, sketches map[kg.ColumnRef]kg.Sketch) []*end {
	var ends []*end
	for _, e := range entities {
		for _, f := range e.fields {
			if sketch, ok := sketches[f.ref()]; ok {
				ends = append(ends, &end{field: f, sketch: sketch, primary: f.inKey() && len(e.PrimaryKey) == 1, numbersLines: numbersLines(f)})
			}
		}
	}
	return ends
}

// namesAreMeaningful tells whether the lack of a key word in a name is evidence. In "c1, c2, c3" it is not.
func namesAreMeaningful(tables []*kg.Table, ends []*end) bool {
	telling := map[*entity]bool{}
	for _, e := range ends {
		if e.keyLike || e.measure || slices.Contains(e.subject, "name") {
			telling[e.of] = true
		}
	}
	return len(telling)*4 >= len(tables)
}

// proposeAll weighs every column that has no parent yet against every unique one. In a large schema that is worth all the cores.
func proposeAll(children, parents []*end, named bool) [][]proposal {
	proposals, workers := make([][]proposal, len(children)), runtime.GOMAXPROCS(0)
	var work sync.WaitGroup
	for worker := range workers {
		work.Go(func() {
			for i := worker; i < len(children); i += workers {
				if children[i].refers == nil {
					proposals[i] = propose(children[i], parents, named)
				}
			}
		})
	}
	work.Wait()
	return proposals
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
			proposals = append(proposals, proposal{child: child, parent: parent, odds: odds - orphanCost(share, name), name: name, reason: reason})
		}
	}
	slices.SortStableFunc(proposals, func(a, b proposal) int { return cmp.Compare(b.odds, a.odds) })
	return slices.Clone(proposals[:min(len(proposals), maxParents)])
}

func mayOverlap(child, parent *end) bool {
	c, p := &child.sketch, &parent.sketch
	if c.Whole && p.Whole {
		return c.Low <= p.High && p.Low <= c.High
	}
	if child.Kind.IsNumber() && parent.Kind.IsNumber() || (child.Kind == kg.Date) != (parent.Kind == kg.Date) {
		return false
	}
	if p.Complete {
		return contained(child.sketch, parent.sketch) > 0
	}
	// Only a pass over both tables could tell, so the pair must look the part.
	isCode := parent.primary || parent.keyLike || p.Shape != freeText || child.whole != parent.whole
	sameSort := c.Whole == p.Whole || child.Form == kg.NumberAsText || parent.Form == kg.NumberAsText || child.keyLike
	return (child.Distinct > 0 || child.Kind != kg.Text) && isCode && sameSort
}

// estimateContained guesses, without reading any rows, the share of the child's distinct values in the parent.
func estimateContained(child, parent *end, name float64) float64 {
	c, p := child.sketch, parent.sketch
	switch {
	case p.Complete:
		return contained(c, p)
	case name >= 0.5:
		return 1 // worth measuring
	case float64(child.Distinct) > 1.3*float64(parent.Distinct):
		return 0
	case c.Whole && p.Whole:
		return (float64(min(c.High, p.High)) - float64(max(c.Low, p.Low)) + 1) / child.span()
	case c.Whole == p.Whole && c.Shape == p.Shape && (name > 0 || child.keyLike || parent.primary):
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
func decide(proposals []proposal, measure Measure) (chosen *proposal, candidates []*kg.Relationship, err error) {
	for i, p := range proposals {
		if p.odds < candidateOdds {
			break
		}
		p.link = p.relationship()
		if !p.certainlyContained() {
			if p.link.Matched, err = measure(p.link.Link); err != nil {
				return nil, nil, err
			}
		}
		if !p.parent.sketch.Complete {
			p.odds -= orphanCost(p.link.Matched, p.name)
		}
		p.link.Confidence = confidence(p.odds)
		rivalled := p.name == 0 && (len(candidates) > 0 || p.hasCloseRival(proposals[i+1:]))
		if p.holds() && !rivalled {
			return &p, candidates, nil
		}
		if p.odds >= candidateOdds && p.link.Matched >= 0.5 {
			candidates = append(candidates, p.link)
		}
	}
	return nil, candidates, nil
}

func (p proposal) holds() bool {
	return p.odds >= acceptOdds && (p.link.Matched >= minMatched || p.name >= 0.85 && p.link.Matched >= 0.7)
}

func (p proposal) hasCloseRival(rest []proposal) bool {
	return len(rest) > 0 && rest[0].odds > p.odds-clearMargin && rest[0].certainlyContained()
}

// isSettledByRange reports whether the lowest and highest values alone tell if every child has a parent.
func (p proposal) isSettledByRange() bool {
	return p.parent.gapless() && p.child.Kind == kg.Integer && p.child.sketch.Whole && !p.child.of.Sampled
}

func (p proposal) certainlyContained() bool {
	c, parent := p.child.sketch, p.parent.sketch
	if p.isSettledByRange() {
		return parent.Low <= c.Low && c.High <= parent.High
	}
	return c.Complete && len(c.Hashes) <= sketchSize && parent.Complete && contained(c, parent) == 1
}

func (p proposal) relationship() *kg.Relationship {
	r := &kg.Relationship{
		Table: p.child.of.Name, Columns: []string{p.child.Name},
		RefTable: p.parent.of.Name, RefColumns: []string{p.parent.Name},
		Origin: kg.Inferred, Matched: 1, Complete: p.isSettledByRange() && p.certainlyContained() && p.child.Nulls == 0,
	}
	r.Cardinality = Cardinality(r.Link, p.child.of.Table, p.parent.of.Table)
	if p.reason != "" {
		r.Evidence = append(r.Evidence, p.reason)
	}
	if used := p.child.Distinct; used > 0 {
		share := math.Min(1, float64(used)/float64(p.parent.Distinct))
		r.Evidence = append(r.Evidence, fmt.Sprintf("uses %.0f%% of the parent's values", 100*share))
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
