package exchange

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"joinery/kg"
)

// dbtReader reads a dbt project.
type dbtReader struct {
	*reader
	// project is all the files as one.
	project node
	// docs are the texts of the project's docs blocks.
	docs map[string]string
	// otherTests counts, by kind, the tests that say nothing about a relationship.
	otherTests map[string]int

	models   []*semanticModel
	measures map[string]measure
	metrics  map[string]node
}

// ReadDBT reads the descriptions, relationships, semantic models and metrics of a dbt file, or of all in a project's folder.
func ReadDBT(ctx context.Context, g *kg.Graph, path string) (*Found, error) {
	d := &dbtReader{
		reader: newReader(ctx, g), project: node{}, docs: map[string]string{}, otherTests: map[string]int{},
		measures: map[string]measure{}, metrics: map[string]node{},
	}
	if err := d.load(path); err != nil {
		return nil, err
	}
	if len(d.project.list("models", "seeds", "snapshots", "sources", "semantic_models", "metrics")) == 0 {
		return nil, fmt.Errorf("%s lists no models, seeds, snapshots, sources or metrics", path)
	}
	for _, model := range d.project.list("models", "seeds", "snapshots") {
		table, err := d.modelTable(model.text("name"), "")
		d.readTable(model, table, err)
	}
	for _, source := range d.project.list("sources") {
		for _, entry := range source.list("tables") {
			table, err := d.sourceTable(source.text("name"), entry.text("name"))
			d.readTable(entry, table, err)
		}
	}
	d.readSemanticLayer()
	for _, kind := range slices.Sorted(maps.Keys(d.otherTests)) {
		d.skip(fmt.Sprintf("%s (%d)", kind, d.otherTests[kind]), "only tests and constraints of relationships are imported")
	}
	for _, query := range d.project.list("saved_queries") {
		d.skip("saved query "+query.text("name"), "write it as a short query, and save that with `joinery learn verified`")
	}
	return &d.Found, ctx.Err()
}

// dbt writes these folders, or fills them with other people's projects.
var dbtOutput = []string{"target", "dbt_packages", "dbt_internal_packages", "logs"}

var docsBlock = regexp.MustCompile(`(?s)\{%-?\s*docs\s+(\w+)\s*-?%\}(.*?)\{%-?\s*enddocs`)

func (d *dbtReader) load(root string) error {
	info, err := os.Stat(root)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return d.loadYAML(root)
	}
	return fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		path, extension := filepath.Join(root, name), filepath.Ext(name)
		isOthers := strings.HasPrefix(entry.Name(), ".") || slices.Contains(dbtOutput, name)
		switch {
		case entry.IsDir() && isOthers:
			return fs.SkipDir
		case entry.IsDir() || isOthers || entry.Name() == "dbt_project.yml" || entry.Name() == "profiles.yml":
		case extension == ".md":
			err = d.loadDocs(path)
		case extension == ".yml" || extension == ".yaml":
			err = d.loadYAML(path)
		}
		if err != nil {
			d.skip(name, err)
		}
		return nil
	})
}

func (d *dbtReader) loadYAML(path string) error {
	file, err := readYAML(path, "a dbt schema file")
	for key, value := range file {
		if list, isList := value.([]any); isList {
			d.project[key] = append(asList(d.project[key]), list...)
		}
	}
	return err
}

func (d *dbtReader) loadDocs(path string) error {
	text, err := readText(path)
	for _, block := range docsBlock.FindAllSubmatch(text, -1) {
		d.docs[string(block[1])] = string(block[2])
	}
	return err
}

var docCall = regexp.MustCompile(`\{\{-?\s*doc\(\s*['"](\w+)['"]\s*\)\s*-?\}\}`)

func (d *dbtReader) description(subject string, entry node) string {
	text := docCall.ReplaceAllStringFunc(entry.text("description"), func(call string) string {
		return cmp.Or(d.docs[docCall.FindStringSubmatch(call)[1]], call)
	})
	if strings.Contains(text, "{{") || strings.Contains(text, "{%") {
		d.skip("description of "+subject, "it is a template; a doc() is found only if the project's folder is imported")
		return ""
	}
	return text
}

func named(entries []node, name string) node {
	for _, entry := range entries {
		if entry.text("name") == name {
			return entry
		}
	}
	return nil
}

// modelTable finds the table that dbt builds for a model. Without a version, that is the latest.
func (d *dbtReader) modelTable(name, version string) (*kg.Table, error) {
	model := named(d.project.list("models", "seeds", "snapshots"), name)
	config := model.with(model.child("config"))
	version = cmp.Or(version, model.text("latest_version"))
	versions := model.list("versions")
	if version == "" && len(versions) > 0 {
		version = versions[len(versions)-1].text("v")
	}
	var names []string
	for _, entry := range versions {
		if entry.text("v") == version {
			names = append(names, entry.child("config").text("alias"))
		}
	}
	if version != "" {
		names = append(names, name+"_v"+version)
	}
	return d.table(config.text("schema"), append(names, config.text("alias"), name)...)
}

func (d *dbtReader) sourceTable(sourceName, name string) (*kg.Table, error) {
	schema, identifier := sourceName, ""
	for _, source := range d.project.list("sources") {
		if entry := named(source.list("tables"), name); entry != nil && source.text("name") == sourceName {
			schema, identifier = cmp.Or(source.text("schema"), sourceName), entry.text("identifier")
		}
	}
	return d.table(schema, identifier, name)
}

var (
	// A reference is ref('orders'), ref('shop', 'orders', v=2) or source('raw', 'orders').
	dbtReference = regexp.MustCompile(
		`\b(ref|source)\(\s*(?:['"]([^'"]+)['"]\s*,\s*)?['"]([^'"]+)['"]\s*(?:,\s*(?:v|version)\s*=\s*['"]?([\w.]+)['"]?\s*)?\)`)
	// A constraint's expression is its table, then its columns in brackets.
	constraintTarget = regexp.MustCompile(`^(.*?)\s*\(([^()]*)\)$`)
)

// target finds the table of a reference, or of a plain name.
func (d *dbtReader) target(reference string) (*kg.Table, error) {
	switch call := dbtReference.FindStringSubmatch(reference); {
	case reference == "":
		return nil, errors.New("it names no table")
	case call == nil:
		return d.physicalTable(reference)
	case call[1] == "source":
		return d.sourceTable(call[2], call[3])
	default:
		return d.modelTable(call[3], call[4])
	}
}

// physicalTable finds a table that is written as database.schema.table, or as the end of that.
func (r *reader) physicalTable(path string) (*kg.Table, error) {
	path = strings.NewReplacer(`""`, `"`, `"`, "", "`", "").Replace(path)
	if table := r.graph.Table(path); table != nil {
		return table, nil
	}
	parts := append([]string{""}, strings.Split(path, ".")...)
	return r.table(parts[len(parts)-2], parts[len(parts)-1])
}

func (d *dbtReader) readTable(entry node, table *kg.Table, err error) {
	if err != nil {
		d.skip(entry.text("name"), err)
		return
	}
	d.note(table, nil, d.description(table.Name, entry))
	d.readChecks(table, entry, nil)
	for _, item := range entry.list("columns") {
		column, err := findColumn(table, item.text("name"))
		if err != nil {
			d.skip(entry.text("name")+"."+item.text("name"), err)
			continue
		}
		d.note(table, column, d.description(table.Name+"."+column.Name, item))
		d.readChecks(table, item, []string{column.Name})
	}
	for _, version := range entry.list("versions") {
		if version["columns"] != nil {
			d.skip(fmt.Sprintf("columns of %s version %s", entry.text("name"), version.text("v")), "only those of the model itself are imported")
		}
	}
}

// readChecks reads the tests and constraints of a table, or of the given columns.
func (d *dbtReader) readChecks(table *kg.Table, entry node, columns []string) {
	for _, test := range entry.list("tests", "data_tests") {
		kind, settings := readTest(test)
		switch {
		case kind != "relationships":
			d.otherTests[kind+" tests"]++
		case settings["enabled"] == false:
			d.skip("a relationship test of "+table.Name, "it is not enabled")
		case settings.text("where") != "":
			d.skip("a relationship test of "+table.Name, "it holds only where "+settings.text("where"))
		default:
			d.relate(table, firstList(settings.texts("column_name"), columns), settings.text("to"), settings.texts("field"))
		}
	}
	for _, constraint := range entry.list("constraints") {
		if constraint.text("type") != "foreign_key" {
			d.otherTests[constraint.text("type")+" constraints"]++
			continue
		}
		to, toColumns := constraint.text("to"), constraint.texts("to_columns")
		if written := constraintTarget.FindStringSubmatch(constraint.text("expression")); to == "" && written != nil {
			to, toColumns = written[1], strings.Split(strings.ReplaceAll(written[2], " ", ""), ",")
		}
		d.relate(table, firstList(constraint.texts("columns"), columns), to, toColumns)
	}
}

// readTest reads a test that is a name, a name with its settings beneath it, or settings with a test_name.
func readTest(test node) (kind string, settings node) {
	kind, settings = test.text("test_name"), test
	if kind == "" {
		for key := range test {
			kind, settings = key, test.child(key)
		}
		kind = cmp.Or(test.text("name"), kind)
	}
	return kind, settings.with(settings.child("arguments"), settings.child("config"))
}

func firstList(first, second []string) []string {
	if len(first) > 0 {
		return first
	}
	return second
}

func (d *dbtReader) relate(table *kg.Table, columns []string, to string, toColumns []string) {
	parent, err := d.target(to)
	if err != nil {
		d.skip(fmt.Sprintf("relationship %s.%s -> %s", table.Name, strings.Join(columns, ","), to), err)
		return
	}
	d.link(table, columns, parent, toColumns)
}
