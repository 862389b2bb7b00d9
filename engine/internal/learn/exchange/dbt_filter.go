package exchange

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/kg"
)

var (
	filterTemplate = regexp.MustCompile(`(?s)\{\{-?\s*(.*?)\s*-?\}\}`)
	// A call is Dimension('customer__country'), Entity('customer') or TimeDimension('metric_time', 'month').
	filterCall = regexp.MustCompile(
		`^(Dimension|TimeDimension|Entity)\(\s*['"](\w+)['"]\s*(?:,\s*['"](\w+)['"]\s*)?\)(?:\.grain\(\s*['"](\w+)['"]\s*\))?$`)
	// Weeks are left out, since they begin on other days in other warehouses.
	timeGrains = []string{"second", "minute", "hour", "day", "month", "quarter", "year"}
)

// condition writes a filter in the graph's names.
func (b *metricBuilder) condition(m measure, filter string) (string, error) {
	// Each template stands as a name of its own until the SQL around it is parsed.
	templates := map[string]string{}
	x, err := parse(b.ctx, filterTemplate.ReplaceAllStringFunc(filter, func(template string) string {
		name := fmt.Sprint("template__", len(templates))
		templates[name] = filterTemplate.FindStringSubmatch(template)[1]
		return name
	}))
	if err != nil {
		return "", err
	}
	sql, err := x.rewrite(func(name *sqlast.Expr) (string, error) {
		if template := templates[name.Path[0]]; template != "" {
			return b.filterValue(m, template)
		}
		return b.qualify(m.model.table, quoting.Ident(name.Path...))
	})
	if strings.Contains(sql, "template__") {
		return "", errors.New("its filter has a template inside a text, which only dbt can fill in")
	}
	return sql, err
}

func (b *metricBuilder) filterValue(m measure, template string) (string, error) {
	call := filterCall.FindStringSubmatch(template)
	if call == nil {
		return "", fmt.Errorf("its filter has %s, which is not a dimension or an entity", template)
	}
	path, grain := strings.Split(call[2], "__"), strings.ToLower(cmp.Or(call[3], call[4]))
	if last := len(path) - 1; last > 0 && slices.Contains(timeGrains, path[last]) && call[1] != "Entity" {
		path, grain = path[:last], path[last]
	}
	if path[0] == "metric_time" {
		path, grain = []string{m.timeDimension()}, cmp.Or(grain, "day")
	}
	parts := func(model *semanticModel) []node { return model.dimensions }
	if call[1] == "Entity" {
		parts = func(model *semanticModel) []node { return model.entities }
	}
	name := path[len(path)-1]
	model, joins := b.follow(m.model, path[:len(path)-1], func(model *semanticModel) bool { return named(parts(model), name) != nil })
	switch {
	case model == nil:
		return "", fmt.Errorf("its filter has %s, which is not in what was imported", call[2])
	case len(joins) > 0 && model.table == m.model.table:
		return "", fmt.Errorf("its filter has %s, which is another row of the same table", call[2])
	}
	b.Joins = append(b.Joins, joins...)
	part := named(parts(model), name)
	sql, err := b.qualify(model.table, exprOf(part))
	if err != nil || part.text("type") != "time" {
		return sql, err
	}
	grain = cmp.Or(grain, part.text("granularity"), part.child("type_params").text("time_granularity"), "day")
	if !slices.Contains(timeGrains, grain) {
		return "", fmt.Errorf("its filter takes %s by %s", name, grain)
	}
	return fmt.Sprintf("date_trunc('%s', %s)", grain, sql), nil
}

// follow goes from a model by a path of entities to one that has what is sought.
func (b *metricBuilder) follow(from *semanticModel, entities []string, has func(*semanticModel) bool) (*semanticModel, []kg.Link) {
	isLocal := len(entities) == 0 || len(entities) == 1 && (entities[0] == from.primaryEntity || identifies(named(from.entities, entities[0])))
	if isLocal && has(from) {
		return from, nil
	}
	if len(entities) == 0 {
		return nil, nil
	}
	entity := named(from.entities, entities[0])
	if entity == nil {
		return nil, nil
	}
	for _, j := range b.joinsBy(from, entity) {
		if model, further := b.follow(j.to, entities[1:], has); model != nil {
			return model, append([]kg.Link{j.link}, further...)
		}
	}
	return nil, nil
}
