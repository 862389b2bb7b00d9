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
	tables := map[string]*kg.Table{}
	for _, table := range r.snapshot.Tables {
		tables[strings.ToLower(table.Name)] = table
	}
	find := func(name string) *kg.Table { return tables[strings.ToLower(name)] }
	measure := func(link kg.Link) (float64, error) {
		share, err := r.matched(ctx, link, find(link.Table), find(link.RefTable))
		if errors.Is(err, errOutOfTime) {
			r.note(link.String(), "this possible relationship could not be measured in time, so it is not used (see --discovery-budget)")
			return 0, nil
		}
		return share, err
	}
	measureAll := func(links []kg.Link, origin kg.Origin, skip []*kg.Relationship) ([]*kg.Relationship, error) {
		var measured []*kg.Relationship
		for _, link := range links {
			link, ok := link.Resolve(find)
			if !ok || slices.ContainsFunc(slices.Concat(skip, measured), func(other *kg.Relationship) bool { return other.ID() == link.ID() }) {
				continue
			}
			var evidence []string
			matched, err := r.matched(ctx, link, find(link.Table), find(link.RefTable))
			if errors.Is(err, errOutOfTime) {
				matched, evidence = 1, []string{"taken on trust, since it could not be measured in time"}
			} else if err != nil {
				return nil, err
			}
			measured = append(measured, &kg.Relationship{
				Link: link, Origin: origin, Confidence: 1, Matched: matched, Evidence: evidence,
				Cardinality: infer.Cardinality(link, find(link.Table), find(link.RefTable)),
			})
		}
		return measured, nil
	}
	known, err := measureAll(declared, kg.Declared, nil)
	if err != nil {
		return err
	}
	found, candidates, err := infer.ForeignKeys(r.snapshot.Tables, r.snapshot.Evidence.Sketches, known, measure)
	if err != nil {
		return err
	}
	// People's links wait among the candidates, so that they lapse when their entry is deleted.
	confirmed, err := measureAll(r.Confirmed, kg.User, slices.Concat(known, found, candidates))
	r.snapshot.Relationships, r.snapshot.Candidates = slices.Concat(known, found), slices.Concat(candidates, confirmed)
	return err
}

// matched is the share of the child's non-null rows that find a parent.
func (r *run) matched(ctx context.Context, link kg.Link, child, parent *kg.Table) (float64, error) {
	key := link.String() + "@" + child.Fingerprint + "@" + parent.Fingerprint
	share, measured := r.Reusable.Evidence.Matched[key]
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
	}
	r.snapshot.Evidence.Matched[key] = share
	return share, nil
}

func (r *run) matchedSQL(link kg.Link, children string, child, parent *kg.Table) string {
	var keys, equal, filled []string
	for i, name := range link.Columns {
		keys = append(keys, r.dialect.Quote(link.RefColumns[i]))
		equal = append(equal, r.dialect.Equal("c", child.Column(name), "p", parent.Column(link.RefColumns[i])))
		filled = append(filled, "c."+r.dialect.Quote(name)+" IS NOT NULL")
	}
	parents := r.dialect.Table(parent)
	if !parent.IsUnique(link.RefColumns) {
		parents = fmt.Sprintf("(SELECT DISTINCT %s FROM %s)", strings.Join(keys, ", "), parents)
	}
	return fmt.Sprintf("SELECT count(*), count(p.%s) FROM %s LEFT JOIN %s AS p ON %s WHERE %s",
		keys[0], children, parents, strings.Join(equal, " AND "), strings.Join(filled, " AND "))
}
