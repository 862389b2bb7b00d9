package exchange

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"joinery/kg"
	"joinery/kg/words"
)

// ossieReader reads one semantic model of an Apache Ossie file.
type ossieReader struct {
	*reader
	datasets []*dataset
	metrics  []node
	joins    []datasetJoin
}

type dataset struct {
	node
	// table is nil if the dataset was skipped.
	table *kg.Table
}

type datasetJoin struct {
	from, to *dataset
	link     kg.Link
}

// The keys that any entry may have, none of which changes a figure.
const ossieRemarks = "name description label ai_context custom_extensions datatype tags "

// ReadOssie reads an Apache Ossie file, in YAML or JSON: a list of models under semantic_model, or one model at the top.
func ReadOssie(ctx context.Context, g *kg.Graph, path string) (*Found, error) {
	root, err := readYAML(path, "an Ossie file")
	if err != nil {
		return nil, err
	}
	models := root.list("semantic_model")
	if models == nil {
		models = []node{root}
	}
	if !slices.ContainsFunc(models, func(model node) bool { return model["datasets"] != nil }) {
		return nil, fmt.Errorf("%s lists no datasets, either at the top or under semantic_model", path)
	}
	r := newReader(ctx, g)
	for _, model := range models {
		(&ossieReader{reader: r}).readModel(model)
	}
	return &r.Found, ctx.Err()
}

func (o *ossieReader) readModel(model node) {
	if text := cmp.Or(model.text("ai_context"), model.child("ai_context").text("instructions")); text != "" {
		o.Context = append(o.Context, oneLine(text))
	}
	o.skipExtensions("model", model)
	o.metrics = model.list("metrics")
	for _, entry := range model.list("datasets") {
		o.readDataset(entry)
	}
	for _, entry := range model.list("relationships") {
		if err := o.readRelationship(entry); err != nil {
			o.skip("relationship "+entry.text("name"), err)
		}
	}
	for _, metric := range o.metrics {
		o.readMetric(metric)
	}
	for _, d := range o.datasets {
		o.describe(d)
	}
}

// describe reads what a dataset says of its table. What is said of one role, such as a manager, is not true of all employees.
func (o *ossieReader) describe(d *dataset) {
	if d.table == nil {
		return
	}
	isShared := slices.ContainsFunc(o.datasets, func(other *dataset) bool { return other != d && other.table == d.table })
	if isShared && words.Glued(d.text("name")) != words.Glued(d.table.BareName()) {
		o.skip("descriptions and fields of the dataset "+d.text("name"), "it is one of several roles of "+d.table.Name)
		return
	}
	o.note(d.table, nil, meaningOf(d.node), append(synonymsOf(d.node), d.text("name"))...)
	for _, field := range d.list("fields") {
		o.readField(d, field)
	}
}

func (o *ossieReader) skipExtensions(kind string, entry node) {
	for _, extension := range entry.list("custom_extensions") {
		o.skip(fmt.Sprintf("%s extension of the %s %s", extension.text("vendor_name"), kind, entry.text("name")), "it is for another tool")
	}
}

// meaningOf joins an entry's description and what it tells a model.
func meaningOf(entry node) string {
	return entry.text("description") + " " + cmp.Or(entry.text("ai_context"), entry.child("ai_context").text("instructions"))
}

func synonymsOf(entry node) []string { return entry.child("ai_context").texts("synonyms") }

func (o *ossieReader) readDataset(entry node) {
	d := &dataset{node: entry}
	o.datasets = append(o.datasets, d)
	table, err := o.physicalTable(entry.text("source"))
	if err != nil && strings.Contains(strings.ToLower(oneLine(entry.text("source"))), "select ") {
		err = errors.New("its source is a query, and not a table")
	}
	if err = cmp.Or(err, entry.onlyHas(ossieRemarks+"source primary_key unique_keys fields metrics")); err != nil {
		o.skip("dataset "+entry.text("name"), err)
	} else {
		d.table = table
		o.skipExtensions("dataset", entry)
		o.checkKey(d)
	}
	for _, metric := range entry.list("metrics") {
		o.metrics = append(o.metrics, metric.with(node{"dataset": entry["name"]}))
	}
}

// checkKey lists a key that discovery did not find. Keys are measured, and not taken on trust.
func (o *ossieReader) checkKey(d *dataset) {
	if key := d.columnNames(d.texts("primary_key")); len(key) > 0 && !d.table.IsUnique(key) {
		o.skip("primary key of "+d.text("name"), "discovery did not find it to be unique")
	}
}

// columnNames gives the columns behind names that may be those of fields.
func (d *dataset) columnNames(names []string) []string {
	columns := slices.Clone(names)
	for i, name := range names {
		sql, _ := sqlOf(d.field(name))
		if column := cmp.Or(d.plainColumn(sql), d.table.Column(name)); column != nil {
			columns[i] = column.Name
		}
	}
	return columns
}

func (d *dataset) plainColumn(sql string) *kg.Column {
	return plainColumn(d.table, strings.TrimPrefix(sql, d.text("name")+"."))
}

// calledAlike finds an entry regardless of case, as SQL would.
func calledAlike(entries []node, name string) node {
	for _, entry := range entries {
		if strings.EqualFold(entry.text("name"), name) {
			return entry
		}
	}
	return nil
}

func (d *dataset) field(name string) node { return calledAlike(d.list("fields"), name) }

func (o *ossieReader) dataset(name string) (*dataset, error) {
	at := slices.IndexFunc(o.datasets, func(d *dataset) bool { return strings.EqualFold(d.text("name"), name) })
	switch {
	case at < 0:
		return nil, fmt.Errorf("there is no dataset %s", name)
	case o.datasets[at].table == nil:
		return nil, fmt.Errorf("the dataset %s was skipped", name)
	}
	return o.datasets[at], nil
}

func (o *ossieReader) readRelationship(entry node) error {
	from, fromErr := o.dataset(entry.text("from"))
	to, toErr := o.dataset(entry.text("to"))
	if err := cmp.Or(fromErr, toErr, entry.onlyHas(ossieRemarks+"from to from_columns to_columns")); err != nil {
		return err
	}
	link, ok := o.link(from.table, from.columnNames(entry.texts("from_columns")), to.table, to.columnNames(entry.texts("to_columns")))
	if ok {
		o.joins = append(o.joins, datasetJoin{from, to, link})
	}
	return nil
}

// sqlOf gives an entry's expression in portable SQL. Another dialect's function of the same name may do something else.
func sqlOf(entry node) (string, error) {
	expression := entry.child("expression")
	if sql := cmp.Or(entry.text("expression"), expression.text("sql")); sql != "" {
		return sql, nil
	}
	var others []string
	for _, version := range expression.list("dialects") {
		dialect := strings.ToUpper(cmp.Or(version.text("dialect"), ansiSQL))
		if dialect == ansiSQL || strings.HasPrefix(dialect, "OSSIE_SQL") {
			return cmp.Or(version.text("expression"), version.text("sql")), nil
		}
		others = append(others, dialect)
	}
	if others == nil {
		return "", errors.New("it has no expression")
	}
	return "", fmt.Errorf("it is written only in %s, and not in %s", strings.Join(others, " and "), ansiSQL)
}

func (o *ossieReader) readField(d *dataset, field node) {
	name := field.text("name")
	o.skipExtensions("field", field)
	sql, _ := sqlOf(field)
	if column := d.plainColumn(sql); column != nil {
		o.note(d.table, column, meaningOf(field), append(synonymsOf(field), name)...)
		return
	}
	term := kg.Term{Name: name, Synonyms: synonymsOf(field), Meaning: meaningOf(field), Table: d.table.Name}
	var err error
	term.SQL, err = (&ossieExpansion{ossieReader: o}).field(d, name)
	o.defineField("field", term, err)
}

func (o *ossieReader) readMetric(metric node) {
	o.skipExtensions("metric", metric)
	x := &ossieExpansion{ossieReader: o}
	sql, err := x.metric(metric)
	if err == nil {
		err = checkGrain(o.ctx, o.graph, sql)
	}
	definition := Definition{Name: metric.text("name"), Synonyms: synonymsOf(metric), Meaning: meaningOf(metric), SQL: sql}
	for _, j := range o.joins {
		if x.rivalOf(j.from) == nil && x.rivalOf(j.to) == nil {
			definition.Joins = append(definition.Joins, j.link)
		}
	}
	o.define("metric", definition, err)
}
