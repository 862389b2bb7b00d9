package exchange

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/sqlast"
)

// ossieExpansion writes out the fields and metrics that one expression names.
type ossieExpansion struct {
	*ossieReader
	nesting
	used []*dataset
}

// rivalOf is another dataset in use that has the same table, as a manager's is an employee's.
func (x *ossieExpansion) rivalOf(d *dataset) *dataset {
	for _, other := range x.used {
		if other != d && other.table == d.table {
			return other
		}
	}
	return nil
}

// open parses an entry's expression. The caller leaves it when it is written out.
func (x *ossieExpansion) open(name string, entry node) (expression, error) {
	sql, err := sqlOf(entry)
	if err = cmp.Or(err, entry.onlyHas(ossieRemarks+"expression dimension dataset"), x.enter(name)); err != nil {
		return expression{}, err
	}
	return parse(x.ctx, sql)
}

func (x *ossieExpansion) use(d *dataset) error {
	if rival := x.rivalOf(d); rival != nil {
		return fmt.Errorf("it reads %s twice, as %s and as %s", d.table.Name, rival.text("name"), d.text("name"))
	}
	if !slices.Contains(x.used, d) {
		x.used = append(x.used, d)
	}
	return nil
}

// field writes out a dataset's field, or else names its table's column.
func (x *ossieExpansion) field(d *dataset, name string) (string, error) {
	if err := x.use(d); err != nil {
		return "", err
	}
	entry := d.field(name)
	if entry == nil {
		return x.qualify(d.table, quoting.Ident(name))
	}
	parsed, err := x.open(d.text("name")+"."+entry.text("name"), entry)
	if err != nil {
		return "", err
	}
	defer x.leave()
	return parsed.rewrite(func(e *sqlast.Expr) (string, error) {
		path := e.Path
		if len(path) > 1 && strings.EqualFold(path[0], d.text("name")) {
			path = path[1:]
		}
		// A field is written over its table's columns, and may have the name of one.
		if len(path) == 1 && d.table.Column(path[0]) == nil {
			return x.field(d, path[0])
		}
		return x.qualify(d.table, quoting.Ident(path...))
	})
}

func (x *ossieExpansion) metric(entry node) (string, error) {
	parsed, err := x.open(entry.text("name"), entry)
	if err != nil {
		return "", err
	}
	defer x.leave()
	if !parsed.root.Contains(func(e *sqlast.Expr) bool { return e.IsAggregate() || x.namedMetric(e) != nil }) {
		return "", errors.New("it has no aggregate that joinery knows")
	}
	counts, err := x.countedRows(entry, parsed)
	if err != nil {
		return "", err
	}
	return parsed.rewrite(func(e *sqlast.Expr) (string, error) {
		if other := x.namedMetric(e); other != nil && !parsed.isAggregated(e) {
			return x.metric(other)
		}
		d, err := x.owner(entry, e.Path)
		if err != nil {
			return "", err
		}
		return x.field(d, e.Path[len(e.Path)-1])
	}, counts...)
}

func (x *ossieExpansion) namedMetric(e *sqlast.Expr) node {
	if e.Kind != sqlast.ColumnExpr || len(e.Path) > 1 {
		return nil
	}
	return calledAlike(x.metrics, e.Path[0])
}

// isAggregated reports whether e stands inside an aggregate.
func (x expression) isAggregated(e *sqlast.Expr) bool {
	return x.root.Contains(func(outer *sqlast.Expr) bool {
		return outer.IsAggregate() && outer.Contains(func(inner *sqlast.Expr) bool { return inner == e })
	})
}

// owner finds the dataset of a name in a metric.
func (x *ossieExpansion) owner(metric node, path []string) (*dataset, error) {
	if len(path) > 1 {
		return x.dataset(strings.Join(path[:len(path)-1], "."))
	}
	if name := metric.text("dataset"); name != "" {
		return x.dataset(name)
	}
	owners := slices.DeleteFunc(slices.Clone(x.datasets), func(d *dataset) bool {
		return d.field(path[0]) == nil && (d.table == nil || d.table.Column(path[0]) == nil)
	})
	if len(owners) != 1 {
		return nil, fmt.Errorf("%d datasets have %s", len(owners), path[0])
	}
	return x.dataset(owners[0].text("name"))
}

// countedRows says whose rows each COUNT(*) counts: those of the only dataset that the metric could be about.
func (x *ossieExpansion) countedRows(metric node, parsed expression) (edits []sqlast.Edit, err error) {
	spans := parsed.rowCounts()
	if spans == nil {
		return nil, nil
	}
	candidates := map[*dataset]bool{}
	for e := range parsed.root.All() {
		if isName(e) && parsed.isAggregated(e) {
			d, _ := x.owner(metric, e.Path)
			candidates[d] = true
		}
	}
	name := metric.text("dataset")
	for _, d := range x.datasets {
		if len(x.datasets) == 1 || len(candidates) == 1 && candidates[d] {
			name = cmp.Or(name, d.text("name"))
		}
	}
	if name == "" {
		return nil, errors.New("it does not say whose rows COUNT(*) counts")
	}
	d, err := x.dataset(name)
	if err != nil {
		return nil, err
	}
	for _, span := range spans {
		edits = append(edits, sqlast.Edit{Span: span, Text: spellTable(d.table)})
	}
	return edits, x.use(d)
}
