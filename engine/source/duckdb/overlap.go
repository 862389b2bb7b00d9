package duckdb

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"joinery/engine/source"
	"joinery/engine/source/files"
	"joinery/kg"
)

var (
	keyName      = regexp.MustCompile(`(?i:^|[_ ])(?i:id|key|code|sku|no|nr|number)$|[a-z]I[dD]$`)
	periodName   = regexp.MustCompile(`(?i)(^|[_ ])(date|day|week|month|quarter|year|period)$`)
	snapshotName = regexp.MustCompile(`(?i)snapshot|as.?of|export|extract|load|dump|updated|modified`)
)

// compareFiles looks for rows that a stack would count twice. A series that has them is set apart.
// Partitions are one table by their writer's word, and get a caution.
func compareFiles(ctx context.Context, db session, from string, columns []source.Column, location kg.Location, loaded *load) error {
	if !files.IsSeries(location) {
		return comparePartitions(ctx, db, from, columns, files.PartitionKeys(location), loaded)
	}
	// When a row was exported says nothing of which row it is.
	columns = slices.DeleteFunc(slices.Clone(columns), func(column source.Column) bool {
		return column.Name == files.FileColumn || snapshotName.MatchString(column.Name) && isPeriod(column)
	})
	if len(columns) == 0 {
		return nil
	}
	return seriesRows{db, from, columns}.compare(ctx, loaded)
}

func comparePartitions(ctx context.Context, db session, from string, columns []source.Column, keys []string, loaded *load) error {
	names := slices.DeleteFunc(columnNames(columns), func(name string) bool { return slices.Contains(keys, name) })
	for _, column := range columns {
		if !slices.Contains(keys, column.Name) || len(names) < 2 || !isPeriod(column) && !snapshotName.MatchString(column.Name) {
			continue
		}
		// Two partitions tell as much as all of them.
		var repeat bool
		err := db.QueryRowContext(ctx, fmt.Sprintf(`SELECT coalesce(avg((low <> high)::INT) > 0.3, false) FROM (
			SELECT min(%[1]s) AS low, max(%[1]s) AS high FROM %[2]s
			WHERE %[1]s IN (SELECT DISTINCT %[1]s FROM %[2]s ORDER BY 1 DESC LIMIT 2) GROUP BY hash(%[3]s))`,
			source.DoubleQuote(column.Name), from, quoteList(names))).Scan(&repeat)
		if repeat {
			message := "its partitions repeat each other's rows, as snapshots do, so a total needs one value of " + column.Name +
				"; under files in joinery.yaml, latest: [KEY] keeps the latest row for each key, and stack: true ends this warning"
			loaded.Notes = append(loaded.Notes, kg.Note{Caution: true, Message: message})
		}
		if repeat || err != nil {
			return err
		}
	}
	return nil
}

// seriesRows are the rows of all the files of a series, with the columns that are compared.
type seriesRows struct {
	db      session
	from    string
	columns []source.Column
}

// compare says in the load why stacking the files could count something twice, if it could.
func (s seriesRows) compare(ctx context.Context, loaded *load) error {
	var repeated int64
	err := s.db.QueryRowContext(ctx, fmt.Sprintf(
		"SELECT count(*) FROM (SELECT 1 FROM %s GROUP BY hash(%s) HAVING min(hash(%s)) <> max(hash(%[3]s)))",
		s.from, quoteList(columnNames(s.columns)), files.FileColumn)).Scan(&repeated)
	if err != nil {
		return err
	}
	separating := ""
	if repeated == 0 {
		separating, err = s.separatingPeriod(ctx)
	}
	if err != nil || separating != "" && len(s.dates()) < 2 {
		return err
	}
	r, err := s.recurringKey(ctx)
	key := strings.Join(r.key, " and ")
	switch {
	case repeated > 0:
		loaded.Apart, loaded.Key = fmt.Sprintf("they repeat each other's rows (%d in all)", repeated), r.key
	case r.key != nil && separating == "":
		loaded.Key = r.key
		loaded.Apart = fmt.Sprintf("they list the same values of %s again (%d in all), as overlapping exports and snapshots do", key, r.recurring)
	case r.key != nil && r.sameDate >= half:
		// The files may be of when a row changed, and not of when it began.
		loaded.Notes = append(loaded.Notes, kg.Note{Caution: true, Message: fmt.Sprintf(
			"%d values of %s are in several of its files with a later %s but another date the same, so a total may count them twice; "+
				"under files in joinery.yaml, latest: [%s] keeps the latest row for each, and stack: true ends this warning",
			r.recurring, key, separating, strings.Join(r.key, ", "))})
	}
	return err
}

const half = 0.5

func (s seriesRows) dates() []string {
	isOther := func(column source.Column) bool { return !scalarKind(column.Type).IsTime() }
	return columnNames(slices.DeleteFunc(slices.Clone(s.columns), isOther))
}

func isPeriod(column source.Column) bool {
	return scalarKind(column.Type).IsTime() || periodName.MatchString(column.Name)
}

// separatingPeriod names a date of which each file covers a range that no other reaches into, if there is one.
func (s seriesRows) separatingPeriod(ctx context.Context) (string, error) {
	periods := slices.DeleteFunc(slices.Clone(s.columns), func(column source.Column) bool { return !isPeriod(column) })
	for _, column := range periods {
		var separate bool
		err := s.db.QueryRowContext(ctx, fmt.Sprintf(`SELECT coalesce(bool_and(earlier < low), false) FROM (
			SELECT low, lag(high) OVER (ORDER BY low) AS earlier FROM (SELECT min(%[1]s) AS low, max(%[1]s) AS high FROM %[2]s GROUP BY %[3]s))`,
			source.DoubleQuote(column.Name), s.from, files.FileColumn)).Scan(&separate)
		if separate || err != nil {
			return column.Name, err
		}
	}
	return "", nil
}

// maxKeyWidth is the most leading columns that are tried together as a key.
const maxKeyWidth = 3

// candidateKeys are the sets of columns that may identify a row, likeliest first. Exports put the key first, in any language.
func (s seriesRows) candidateKeys() [][]string {
	names := columnNames(s.columns)
	named := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !keyName.MatchString(name) })
	keys := slices.Collect(slices.Chunk(named, 1))
	add := func(key []string) {
		if len(key) > 0 && !slices.ContainsFunc(keys, func(known []string) bool { return slices.Equal(known, key) }) {
			keys = append(keys, key)
		}
	}
	add(names[:1])
	add(named)
	for width := 2; width <= maxKeyWidth && width < len(names); width++ {
		add(names[:width])
	}
	return keys
}

// recurringKey finds the key that identifies a row within each file.
// It gives nothing unless its values stand for the same things in several.
func (s seriesRows) recurringKey(ctx context.Context) (recurrence, error) {
	var suspect recurrence
	for _, key := range s.candidateKeys() {
		isID := keyName.MatchString(key[0])
		if suspect.key != nil && (!isID || len(key) > 1) {
			break
		}
		r, err := s.measure(ctx, key)
		switch mostlyRecurs := len(key) == 1 && r.recurring*5 >= r.values; {
		case err != nil:
			return r, err
		case !r.identifies:
		case r.recurring == 0: // every row has an id of its own, so one that recurs is only what the rows refer to
			return recurrence{}, nil
		case suspect.key != nil:
		case r.agreement >= half: // as when only a status has moved on
			return r, nil
		case isID || mostlyRecurs || slices.Contains(s.dates(), key[0]):
			suspect = r
		default:
			return recurrence{}, nil
		}
	}
	return suspect, nil
}

// recurrence is how the values of a key occur in the files.
type recurrence struct {
	key []string
	// identifies says that hardly a value occurs twice in one file.
	identifies bool
	// recurring counts the values that are in several files.
	values, recurring int64
	// agreement is the share of the other columns in which the rows of such a value agree,
	// and sameDate the share of such values whose rows agree in a date.
	agreement, sameDate float64
}

const recurrenceQuery = `SELECT coalesce(count(*) > 0 AND sum(files) >= 0.99 * sum(n), false), count(*), count(*) FILTER (files > 1),
		coalesce(avg(agreeing) FILTER (files > 1), 0) / %d, coalesce(avg(same_date::INT) FILTER (files > 1), 0)
	FROM (SELECT count(*) AS n, count(DISTINCT %s) AS files, %s AS agreeing, %s AS same_date FROM %s WHERE %s IS NOT NULL GROUP BY hash(%s))`

func (s seriesRows) measure(ctx context.Context, key []string) (recurrence, error) {
	agreeing, sameDate := []string{"0"}, []string{"false"}
	for _, name := range slices.DeleteFunc(columnNames(s.columns), func(name string) bool { return slices.Contains(key, name) }) {
		agreeing = append(agreeing, fmt.Sprintf("(min(hash(%s)) = max(hash(%[1]s)))::INT", source.DoubleQuote(name)))
	}
	for _, name := range s.dates() {
		sameDate = append(sameDate, fmt.Sprintf("count(%s) > 1 AND min(%[1]s) = max(%[1]s)", source.DoubleQuote(name)))
	}
	query := fmt.Sprintf(recurrenceQuery, max(len(agreeing)-1, 1), files.FileColumn, "list_sum(["+strings.Join(agreeing, ", ")+"])",
		strings.Join(sameDate, " OR "), s.from, source.DoubleQuote(key[0]), quoteList(key))
	r := recurrence{key: key}
	err := s.db.QueryRowContext(ctx, query).Scan(&r.identifies, &r.values, &r.recurring, &r.agreement, &r.sameDate)
	return r, err
}
