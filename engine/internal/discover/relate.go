package discover

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/infer"
)

// relate measures the declared and confirmed relationships, and infers the rest.
func (r *run) relate(ctx context.Context, declared []kg.Link) error {
	known, err := r.measureGiven(ctx, declared, kg.Declared, nil)
	if err != nil {
		return err
	}
	found, candidates, err := infer.ForeignKeys(r.snapshot.Tables, r.snapshot.Evidence.Sketches, known, r.measurer(ctx))
	if err != nil {
		return err
	}
	// People's links wait among the candidates, so that they lapse when their entry is deleted.
	confirmed, err := r.measureGiven(ctx, r.Confirmed, kg.User, slices.Concat(known, found, candidates))
	r.snapshot.Relationships, r.snapshot.Candidates = slices.Concat(known, found), slices.Concat(candidates, confirmed)
	for _, found := range slices.Concat(r.snapshot.Relationships, r.snapshot.Candidates) {
		found.Complete = found.Complete || r.snapshot.Evidence.Matched[r.evidenceKey(found.Link)+completeSuffix] == 1
	}
	return err
}

// measurer measures links that are only guessed, and takes one that is too slow to measure as not holding.
func (r *run) measurer(ctx context.Context) infer.Measure {
	return func(link kg.Link) (float64, error) {
		share, err := r.matched(ctx, link)
		if errors.Is(err, errOutOfTime) {
			r.note(link.String(), "this possible relationship could not be measured in time, so it is not used (see --discovery-budget)")
			return 0, nil
		}
		return share, err
	}
}

// measureGiven measures links that a database or a person vouches for, apart from those to skip.
func (r *run) measureGiven(ctx context.Context, links []kg.Link, origin kg.Origin, skip []*kg.Relationship) ([]*kg.Relationship, error) {
	seen := map[string]bool{}
	for _, other := range skip {
		seen[other.ID()] = true
	}
	var measured []*kg.Relationship
	for _, link := range links {
		link, ok := link.Resolve(r.table)
		if !ok || seen[link.ID()] {
			continue
		}
		seen[link.ID()] = true
		var evidence []string
		matched, err := r.matched(ctx, link)
		if errors.Is(err, errOutOfTime) {
			matched, evidence = 1, []string{"taken on trust, since it could not be measured in time"}
		} else if err != nil {
			return nil, err
		}
		measured = append(measured, &kg.Relationship{
			Link: link, Origin: origin, Confidence: 1, Matched: matched, Evidence: evidence,
			Cardinality: infer.Cardinality(link, r.table(link.Table), r.table(link.RefTable)),
		})
	}
	return measured, nil
}

// completeSuffix follows a link's evidence key in the entry that is 1 if every row of the child has a parent.
const completeSuffix = " complete"

func (r *run) evidenceKey(link kg.Link) string {
	return link.String() + "@" + r.table(link.Table).Fingerprint + "@" + r.table(link.RefTable).Fingerprint
}

// matched is the share of the child's non-null rows that find a parent.
func (r *run) matched(ctx context.Context, link kg.Link) (float64, error) {
	child, parent := r.table(link.Table), r.table(link.RefTable)
	key := r.evidenceKey(link)
	share, measured := r.Reusable.Evidence.Matched[key]
	complete := r.Reusable.Evidence.Matched[key+completeSuffix] == 1
	if !measured || r.fresh[child.Name] || r.fresh[parent.Name] {
		r.Progress("Checking "+link.String(), 0, 0)
		rows, err := r.queryWithin(ctx, r.allowance(1), r.matchedSQL(link, r.rowsOf(child, "c"), child, parent), child, parent)
		if errors.Is(err, errOutOfTime) {
			firstRows := r.head(child, sampleRows) + " AS c"
			rows, err = r.queryWithin(ctx, max(r.allowance(1), lastChance), r.matchedSQL(link, firstRows, child, parent), child, parent)
		}
		var incomparable *source.QueryError
		switch {
		case errors.As(err, &incomparable):
			share = 0
		case err != nil:
			return 0, err
		case source.Count(rows[0][0]) == 0:
			share = 1
		default:
			share = float64(source.Count(rows[0][1])) / float64(source.Count(rows[0][0]))
		}
		hasNulls := slices.ContainsFunc(link.Columns, func(name string) bool { return child.Column(name).Nulls > 0 })
		complete = share == 1 && !hasNulls && !child.Sampled && source.Count(rows[0][1]) == child.Rows
	}
	if complete {
		r.snapshot.Evidence.Matched[key+completeSuffix] = 1
	}
	r.snapshot.Evidence.Matched[key] = share
	return share, nil
}

func (r *run) matchedSQL(link kg.Link, children string, child, parent *kg.Table) string {
	var filled []string
	for _, name := range link.Columns {
		filled = append(filled, "c."+r.dialect.Quote(name)+" IS NOT NULL")
	}
	parents := r.dialect.Table(parent)
	if !parent.IsUnique(link.RefColumns) {
		parents = fmt.Sprintf("(SELECT DISTINCT %s FROM %s)", r.columnList("", link.RefColumns), parents)
	}
	return fmt.Sprintf("SELECT count(*), count(p.%s) FROM %s LEFT JOIN %s AS p ON %s WHERE %s",
		r.dialect.Quote(link.RefColumns[0]), children, parents, r.joinCondition(link, child, parent, "p"), strings.Join(filled, " AND "))
}
