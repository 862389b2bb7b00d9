package exchange

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/kg"
)

// semanticModel is one of dbt's, in either of its YAML forms.
type semanticModel struct {
	name string
	// table is nil if missing says why.
	table   *kg.Table
	missing error
	// date is the name of the time dimension that its measures use, unless they name another.
	date                 string
	primaryEntity        string
	entities, dimensions []node
}

// measure is an aggregate over a semantic model: a measure of the older form, or a simple metric of the newer.
type measure struct {
	node
	model *semanticModel
}

// exprOf is the SQL of an entity, dimension or measure, which by default is its name.
func exprOf(entry node) string { return cmp.Or(entry.text("expr"), entry.text("name")) }

func isEnabled(entry node) bool {
	return entry["enabled"] != false && entry.child("config")["enabled"] != false
}

func (d *dbtReader) readSemanticLayer() {
	var metrics []node
	for _, entry := range d.project.list("semantic_models") {
		metrics = append(metrics, d.readOlderModel(entry)...)
	}
	for _, entry := range d.project.list("models") {
		metrics = append(metrics, d.readNewerModel(entry)...)
	}
	metrics = append(d.project.list("metrics"), metrics...)
	for _, metric := range slices.Backward(metrics) {
		d.metrics[metric.text("name")] = metric
	}
	for _, model := range d.models {
		if model.table != nil {
			d.relateEntities(model)
			d.readDate(model)
		}
	}
	d.defineMetrics(metrics)
	for _, model := range d.models {
		for _, dimension := range model.dimensions {
			d.readDimension(model, dimension)
		}
	}
}

func (d *dbtReader) addModel(model *semanticModel, settings node) {
	if !isEnabled(settings) {
		model.table, model.missing = nil, errors.New("it is not enabled")
	}
	if model.missing != nil {
		d.skip("semantic model "+model.name, model.missing)
	}
	d.models = append(d.models, model)
}

// readOlderModel reads an entry of semantic_models. It gives the metrics that its measures ask for.
func (d *dbtReader) readOlderModel(entry node) (metrics []node) {
	model := &semanticModel{
		name: entry.text("name"), date: entry.child("defaults").text("agg_time_dimension"), primaryEntity: entry.text("primary_entity"),
		entities: entry.list("entities"), dimensions: entry.list("dimensions"),
	}
	model.table, model.missing = d.target(entry.text("model"))
	d.addModel(model, entry)
	if model.table != nil {
		d.note(model.table, nil, d.description(model.table.Name, entry))
	}
	for _, item := range entry.list("measures") {
		name := item.text("name")
		d.measures[name] = measure{item.with(item.child("agg_params")), model}
		if item["create_metric"] == true && named(d.project.list("metrics"), name) == nil {
			metrics = append(metrics, node{"name": name, "type": "simple", "measure": name, "label": item["label"]})
		}
	}
	return metrics
}

// readNewerModel reads the semantic model that is nested in a model. It gives its metrics.
func (d *dbtReader) readNewerModel(entry node) (metrics []node) {
	if entry["semantic_model"] == nil && entry["metrics"] == nil {
		return nil
	}
	settings := entry.child("semantic_model").with()
	if entry["semantic_model"] == false {
		settings["enabled"] = false
	}
	derived := entry.child("derived_semantics")
	model := &semanticModel{
		name: cmp.Or(settings.text("name"), entry.text("name")), date: entry.text("agg_time_dimension"),
		primaryEntity: entry.text("primary_entity"), entities: derived.list("entities"), dimensions: derived.list("dimensions"),
	}
	for _, column := range entry.list("columns") {
		if column["entity"] != nil {
			model.entities = append(model.entities, columnPart(column, "entity"))
		}
		if column["dimension"] != nil {
			model.dimensions = append(model.dimensions, columnPart(column, "dimension"))
		}
	}
	model.table, model.missing = d.modelTable(entry.text("name"), "")
	d.addModel(model, settings)
	for _, metric := range entry.list("metrics") {
		if metric["agg"] != nil {
			// It is its own measure. No measure of the older form has a dot in its name.
			name := model.name + "." + metric.text("name")
			d.measures[name] = measure{metric, model}
			metric = metric.with(node{"type": "simple", "measure": name})
		}
		metrics = append(metrics, metric)
	}
	return metrics
}

// columnPart is a column's entity or dimension, which may be written as its type alone.
func columnPart(column node, key string) node {
	part := node{"name": column["name"], "expr": quoting.Ident(column.text("name")), "granularity": column["granularity"]}
	if kind := column.text(key); kind != "" {
		return part.with(node{"type": kind})
	}
	return part.with(column.child(key))
}

// identifies reports whether each row of its model has another value of the entity.
func identifies(entity node) bool {
	return entity.text("type") == "primary" || entity.text("type") == "unique"
}

// join leads from one semantic model to another by an entity that identifies the other's rows.
type join struct {
	to   *semanticModel
	link kg.Link
}

// joinsBy lists the models that an entity leads to, as far as both ends are plain columns.
func (d *dbtReader) joinsBy(from *semanticModel, entity node) (joins []join) {
	column := plainColumn(from.table, exprOf(entity))
	for _, to := range d.models {
		key := named(to.entities, entity.text("name"))
		if to.table == nil || to == from || !identifies(key) || column == nil {
			continue
		}
		if refColumn := plainColumn(to.table, exprOf(key)); refColumn != nil {
			link := kg.Link{Table: from.table.Name, Columns: []string{column.Name}, RefTable: to.table.Name, RefColumns: []string{refColumn.Name}}
			joins = append(joins, join{to, link})
		}
	}
	return joins
}

func (d *dbtReader) relateEntities(model *semanticModel) {
	for _, entity := range model.entities {
		joins := d.joinsBy(model, entity)
		if len(joins) == 0 && !identifies(entity) {
			d.skip("entity "+model.name+"."+entity.text("name"), "it is not a plain column that leads to another model's key")
		}
		for _, j := range joins {
			// Between two keys, the primary one is the parent.
			isChild := entity.text("type") != "primary" || named(j.to.entities, entity.text("name")).text("type") == "primary"
			isItself := j.link.Table == j.link.RefTable && slices.Equal(j.link.Columns, j.link.RefColumns)
			if isChild && !isItself {
				d.link(model.table, j.link.Columns, j.to.table, j.link.RefColumns)
			}
		}
	}
}

// A time dimension is often a column with its time of day cut off.
var dayOfColumn = regexp.MustCompile(
	`(?i)^(?:date_trunc\(\s*'day'\s*,\s*(\w+)\s*\)|cast\(\s*(\w+)\s+as\s+date\s*\)|date\(\s*(\w+)\s*\)|(\w+)\s*::\s*date)$`)

// dateColumn is the column behind a time dimension.
func (m *semanticModel) dateColumn(name string) (*kg.Column, error) {
	sql := cmp.Or(exprOf(named(m.dimensions, name)), name)
	column := plainColumn(m.table, dayOfColumn.ReplaceAllString(sql, "$1$2$3$4"))
	if column == nil {
		return nil, fmt.Errorf("its time dimension %s is not a plain column of %s", name, m.table.Name)
	}
	return column, nil
}

// readDate dates a table as its semantic model does. A table of snapshots keeps the date that its balances hold at.
func (d *dbtReader) readDate(model *semanticModel) {
	column, err := model.dateColumn(model.date)
	if err != nil || len(model.table.Balances) > 0 || !column.CanDate() {
		return // each metric that depends on it says so
	}
	notes := d.Tables[model.table.Name]
	notes.Date = cmp.Or(notes.Date, column.Name)
	d.Tables[model.table.Name] = notes
}

func (d *dbtReader) readDimension(model *semanticModel, dimension node) {
	if model.table == nil {
		return
	}
	name := dimension.text("name")
	description := d.description(model.name+"."+name, dimension)
	column := plainColumn(model.table, exprOf(dimension))
	if dimension.text("type") == "time" {
		column, _ = model.dateColumn(name)
	}
	if column != nil {
		d.note(model.table, column, description, name, dimension.text("label"))
		return
	}
	term := kg.Term{Name: name, Synonyms: []string{dimension.text("label")}, Meaning: description, Table: model.table.Name}
	var err error
	term.SQL, err = d.qualify(model.table, exprOf(dimension))
	d.defineField("dimension", term, err)
}

// qualify spells each column of SQL with its table, so that no term or other table can claim the name.
func (r *reader) qualify(table *kg.Table, sql string) (string, error) {
	x, err := parse(r.ctx, sql)
	if err != nil {
		return "", err
	}
	return x.rewrite(func(name *sqlast.Expr) (string, error) {
		column, err := findColumn(table, name.Path[0])
		if err != nil {
			return "", err
		}
		return quoting.Ident(slices.Concat(table.Path(), []string{column.Name}, name.Path[1:])...), nil
	})
}

func (d *dbtReader) defineMetrics(metrics []node) {
	used := map[string]bool{}
	for _, metric := range metrics {
		name := metric.text("name")
		b := &metricBuilder{dbtReader: d, used: used}
		sql, err := b.metric(metric, nil)
		b.Term = kg.Term{Name: name, Synonyms: []string{metric.text("label")}, SQL: sql, Meaning: d.description(name, metric)}
		// A metric that is just its measure may leave the describing to that.
		if b.Meaning == "" && !strings.Contains(sql, "filtered(") {
			b.Meaning = d.description(name, d.measures[metric.with(metric.child("type_params")).child("measure").text("name")].node)
		}
		d.define("metric", b.Definition, err)
	}
	for _, name := range slices.Sorted(maps.Keys(d.measures)) {
		if !used[name] && d.measures[name].text("type") == "" {
			d.skip("measure "+name, "no metric that could be read uses it")
		}
	}
}
