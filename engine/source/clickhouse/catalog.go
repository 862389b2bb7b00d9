package clickhouse

import (
	"context"
	"strings"

	"joinery/engine/source"
	"joinery/engine/source/server"
	"joinery/kg"
)

const (
	notSystem = " WHERE lower(database) NOT IN ('system', 'information_schema', '')"
	// Versions differ in their columns, so the tables are read whole and by name.
	tablesQuery = "SELECT *, currentDatabase() AS current FROM system.tables" + notSystem +
		" AND name NOT LIKE '.inner%' ORDER BY database != current, database, name"
	columnsQuery = "SELECT database, table, name, type, comment FROM system.columns" + notSystem + " AND default_kind != 'EPHEMERAL'"
)

// queues lose the rows that are read from them.
var queues = server.NewWords("Kafka RabbitMQ NATS FileLog S3Queue AzureQueue")

// Catalog lists the tables and views with their comments. A ClickHouse primary key only orders rows, so none is declared.
func (s *Source) Catalog(ctx context.Context, request source.CatalogRequest) (*source.Catalog, error) {
	r := s.newReader(nil)
	defer func() { _ = r.Close() }()
	tables, err := r.run(ctx, tablesQuery)
	if err != nil {
		return nil, err
	}
	columns, err := r.readColumns(ctx)
	if err != nil {
		return nil, err
	}
	listing := &server.Listing{Format: "clickhouse", Selection: request.Selection, Narrow: s.database != ""}
	for _, about := range byName(tables) {
		listing.DefaultSchema = about["current"]
		if !listing.Wants(about["database"], about["name"]) {
			continue
		}
		table := listing.NewTable(about["database"], about["name"])
		table.View, table.Rows, table.Meaning = about["engine"] == "View", source.Count(about["total_rows"]), source.Comment(about["comment"])
		table.Columns = columns[[2]string(table.Location.Object)]
		if queues.Has(about["engine"]) {
			listing.Skip(table, "reading a "+about["engine"]+" table would consume its rows")
		} else {
			listing.Keep(table)
		}
	}
	return &listing.Catalog, nil
}

// record is a row of a system table, by the names of its columns.
type record map[string]string

func byName(rows *source.Rows) []record {
	records := make([]record, len(rows.Rows))
	for n, row := range rows.Rows {
		records[n] = record{}
		for i, column := range rows.Columns {
			records[n][column.Name] = source.Text(row[i])
		}
	}
	return records
}

func (r *reader) readColumns(ctx context.Context) (map[[2]string][]*kg.Column, error) {
	rows, err := r.run(ctx, columnsQuery)
	if err != nil {
		return nil, err
	}
	columns := map[[2]string][]*kg.Column{}
	for _, row := range rows.Rows {
		table, t := [2]string{source.Text(row[0]), source.Text(row[1])}, parseType(source.Text(row[3]))
		column := &kg.Column{
			Name: source.Text(row[2]), Type: strings.Join(strings.Fields(t.text), " "), Kind: t.kind(), Fields: t.fields(),
			Nullable: strings.HasPrefix(strings.TrimPrefix(t.text, "LowCardinality("), "Nullable("),
			Meaning:  source.Comment(source.Text(row[4])),
		}
		if strings.HasPrefix(t.base, "Enum") {
			column.Type = t.base
		}
		columns[table] = append(columns[table], column)
	}
	return columns, nil
}
