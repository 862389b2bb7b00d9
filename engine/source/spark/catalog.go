package spark

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"joinery/engine/source"
	"joinery/engine/source/server"
	"joinery/kg"
)

const describedAtOnce = 4

var rowStatistic = regexp.MustCompile(`(\d+) rows`)

// Catalog lists the tables and views of one catalog, with their comments. Spark has no information_schema, so each is described in turn.
func (s *Source) Catalog(ctx context.Context, request source.CatalogRequest) (*source.Catalog, error) {
	r := s.newReader(nil)
	defer func() { _ = r.Close() }()
	current, err := r.run(ctx, "SELECT current_catalog(), current_database()")
	if err != nil {
		return nil, err
	}
	listing := &server.Listing{
		Format: "spark", Selection: request.Selection, Narrow: s.database != "",
		DefaultSchema: cmp.Or(s.database, source.Text(current.Rows[0][1])),
	}
	tables, err := r.listTables(ctx, cmp.Or(s.catalog, source.Text(current.Rows[0][0])), listing)
	if err != nil {
		return nil, err
	}
	failures := make([]error, len(tables))
	work, ctx := errgroup.WithContext(ctx)
	work.SetLimit(describedAtOnce)
	for i, table := range tables {
		work.Go(func() error {
			if failures[i] = r.describe(ctx, table); errors.As(failures[i], new(*source.QueryError)) {
				return nil
			}
			return failures[i]
		})
	}
	if err := work.Wait(); err != nil {
		return nil, err
	}
	for i, table := range tables {
		if failures[i] != nil {
			listing.Skip(table, failures[i].Error())
		} else {
			listing.Keep(table)
		}
	}
	return &listing.Catalog, nil
}

func (r *reader) listTables(ctx context.Context, catalog string, listing *server.Listing) ([]*kg.Table, error) {
	schemas, err := r.run(ctx, "SHOW NAMESPACES IN "+source.Backtick(catalog))
	if err != nil {
		return nil, err
	}
	var tables []*kg.Table
	found := !listing.Narrow
	for _, row := range schemas.Rows {
		schema := strings.Trim(source.Text(row[0]), "`")
		if strings.EqualFold(schema, listing.DefaultSchema) {
			listing.DefaultSchema, found = schema, true
		}
		if !listing.MayWant(schema) || schema == "information_schema" {
			continue
		}
		listed, err := r.run(ctx, "SHOW TABLES IN "+syntax.QuotePath([]string{catalog, schema}))
		if err != nil {
			return nil, err
		}
		for _, row := range listed.Rows {
			if name, temporary := source.Text(row[1]), row[2] == true; !temporary && listing.Wants(schema, name) {
				tables = append(tables, listing.NewTable(catalog, schema, name))
			}
		}
	}
	if !found {
		return nil, fmt.Errorf("%w: %s: there is no database %s", source.ErrUnavailable, r.name, listing.DefaultSchema)
	}
	slices.SortStableFunc(tables, func(a, b *kg.Table) int { return strings.Compare(a.Schema, b.Schema) })
	return tables, nil
}

// describe takes the types from an empty result, where they are exact, and the rest from DESCRIBE.
func (r *reader) describe(ctx context.Context, table *kg.Table) error {
	name := syntax.QuotePath(table.Location.Object)
	fields, err := r.stream(ctx, "SELECT * FROM "+name+" LIMIT 0", &source.Collector{})
	if err != nil {
		return err
	}
	described, err := r.run(ctx, "DESCRIBE TABLE EXTENDED "+name)
	if err != nil {
		return err
	}
	for i, from := range fields {
		field := newField(from)
		column := &kg.Column{Name: field.Name, Type: field.Type, Kind: field.Kind, Fields: field.Fields, Nullable: from.Nullable}
		if i < len(described.Rows) {
			column.Meaning = source.Comment(source.Text(described.Rows[i][2]))
		}
		table.Columns = append(table.Columns, column)
	}
	details := slices.IndexFunc(described.Rows, func(row []any) bool { return row[0] == "# Detailed Table Information" })
	for _, row := range described.Rows[details+1:] {
		switch value := source.Text(row[1]); row[0] {
		case "Comment":
			table.Meaning = source.Comment(value)
		case "Type":
			table.View = value == "VIEW"
		case "Statistics":
			if match := rowStatistic.FindStringSubmatch(value); match != nil {
				table.Rows = source.Count(match[1])
			}
		}
	}
	return nil
}
