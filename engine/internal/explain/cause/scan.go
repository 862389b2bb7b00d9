package cause

import (
	"cmp"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// tally is a residual and its variance, in each signal.
type tally [maxSignals]struct{ sum, variance float64 }

func (t *tally) add(other *tally) {
	for signal := range t {
		t[signal].sum += other[signal].sum
		t[signal].variance += other[signal].variance
	}
}

// scan gives the squared standard score of each usable cell, for each shape and signal. It is quick and rough:
// it takes the leaves to be independent, which they are not if a unit is in several.
func (s *search) scan(m *model, n *noise) [][maxSignals][]float64 {
	leaves := make([]tally, len(s.leaves))
	var all tally
	for leaf := range leaves {
		for signal := range s.signals {
			leaves[leaf][signal].sum, leaves[leaf][signal].variance = m.residuals[signal].leaves[leaf].sum, s.variance(m, n, signal, leaf)
		}
		all.add(&leaves[leaf])
	}
	scores := make([][maxSignals][]float64, len(s.shapes))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, h := range s.shapes {
		workers.Go(func() error {
			scores[i] = h.scores(leaves, all)
			return nil
		})
	}
	_ = workers.Wait()
	return scores
}

func (h *shape) scores(leaves []tally, all tally) (scores [maxSignals][]float64) {
	cells := make([]tally, h.cells)
	for leaf := range leaves {
		cells[h.cell(leaf)].add(&leaves[leaf])
	}
	for signal := range scores {
		scores[signal] = make([]float64, len(h.usable))
		for i, cell := range h.usable {
			own := cells[cell][signal]
			if rest := 1 - quotient(own.variance, all[signal].variance); rest > rounding {
				scores[signal][i] = quotient(own.sum*own.sum, own.variance*rest)
			}
		}
	}
	return scores
}

// shortlisted is how many single values, and how many pairs, are tested in full.
const shortlisted = 6

// shortlist gives the segments that a scan puts first. A shape gives two, since either of two values may be the one that moved.
func (s *search) shortlist(m *model, n *noise) (segments []segment) {
	var kinds [2][]evidence
	byMerit := func(a, b evidence) int { return cmp.Compare(b.merit, a.merit) }
	for i, scores := range s.scan(m, n) {
		h := s.shapes[i]
		inflation := n.inflation[h]
		var best []evidence
		for j, cell := range h.usable {
			score := 0.0
			for signal := range s.signals {
				score = max(score, scores[signal][j]/max(1, inflation[signal]))
			}
			best = append(best, evidence{segment: segment{h, cell}, merit: score/2 - h.rivals})
			slices.SortStableFunc(best, byMerit)
			best = best[:min(len(best), 2)]
		}
		kinds[len(h.groups)-1] = append(kinds[len(h.groups)-1], best...)
	}
	for _, kind := range kinds {
		slices.SortStableFunc(kind, byMerit)
		for _, candidate := range kind[:min(len(kind), shortlisted)] {
			segments = append(segments, candidate.segment)
		}
	}
	return segments
}
