package duckdb

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"joinery/engine/source"
	"joinery/engine/source/files"
	"joinery/kg"
)

var (
	keyName      = regexp.MustCompile(`(?i:^|[_ ])(?i:id|key|code|sku|no|number)$|[a-z]I[dD]$`)
	periodName   = regexp.MustCompile(`(?i)(^|[_ ])(date|day|week|month|quarter|year|period)$`)
	snapshotName = regexp.MustCompile(`(?i)snapshot|as.?of|export|extract|load|dump|updated|modified`)
)

// compareFiles looks for rows that a stack would count twice. A series that has them is set apart. Partitions are one table by their writer's word, and get a caution.
func compareFiles(ctx context.Context, db session, from string, location kg.Location, loaded *load) (err error) {
	if files.IsSeries(location) {
		loaded.Apart, err = whyApart(ctx, db, from, loaded.Columns)
		return err
	}
	keys := files.PartitionKeys(location)
	var names []string
	for _, column := range loaded.Columns {
		if !slices.Contains(keys, column.Name) {
			names = append(names, column.Name)
		}
	}
	for _, column := range loaded.Columns {
		if !slices.Contains(keys, column.Name) || len(names) < 2 || !isPeriod(column) && !snapshotName.MatchString(column.Name) {
			continue
		}
		// Two partitions tell as much as all of them.
		var repeat bool
		err := db.QueryRowContext(ctx, fmt.Sprintf(`SELECT coalesce(avg((low <> high)::INT) > 0.3, false) FROM (SELECT min(%[1]s) AS low, max(%[1]s) AS high FROM %[2]s
			WHERE %[1]s IN (SELECT DISTINCT %[1]s FROM %[2]s ORDER BY 1 DESC LIMIT 2) GROUP BY hash(%[3]s))`, source.DoubleQuote(column.Name), from, quoteList(names))).Scan(&repeat)
		if repeat {
			loaded.Notes = append(loaded.Notes, kg.Note{Caution: true, Message: fmt.Sprintf(
				"its partitions repeat each other's rows, as snapshots do, so a total needs one value of %s; stack: true under files in joinery.yaml ends this warning", column.Name)})
		}
		if repeat || err != nil {
			return err
		}
	}
	return nil
}

// whyApart compares the files of a series, and says why stacking them could count something twice. It is empty if not.
func whyApart(ctx context.Context, db session, from string, columns []source.Column) (string, error) {
	columns = slices.DeleteFunc(slices.Clone(columns), func(column source.Column) bool { return column.Name == files.FileColumn })
	var names []string
	for _, column := range columns {
		if !snapshotName.MatchString(column.Name) || !isPeriod(column) {
			names = append(names, column.Name)
		}
	}
	if len(names) == 0 {
		return "", nil
	}
	var repeated int64
	err := db.QueryRowContext(ctx, fmt.Sprintf("SELECT count(*) FROM (SELECT 1 FROM %s GROUP BY hash(%s) HAVING min(hash(%s)) <> max(hash(%[3]s)))",
		from, quoteList(names), files.FileColumn)).Scan(&repeated)
	if err != nil || repeated > 0 {
		return fmt.Sprintf("they repeat each other's rows (%d in all)", repeated), err
	}
	for _, column := range columns {
		if isPeriod(column) && !snapshotName.MatchString(column.Name) {
			if separate, err := separatesFiles(ctx, db, from, column.Name); separate || err != nil {
				return "", err
			}
		}
	}
	key := names[max(0, slices.IndexFunc(names, keyName.MatchString))]
	var recurring bool
	err = db.QueryRowContext(ctx, fmt.Sprintf(`SELECT coalesce(max(most) = 1 AND count(*) FILTER (files > 1) * 5 >= count(*), false) FROM (
		SELECT max(n) AS most, count(*) AS files FROM (SELECT %[1]s AS k, count(*) AS n FROM %[2]s WHERE %[1]s IS NOT NULL GROUP BY %[1]s, %[3]s) GROUP BY k)`,
		source.DoubleQuote(key), from, files.FileColumn)).Scan(&recurring)
	if recurring {
		return fmt.Sprintf("each lists the same values of %s again, as snapshots do", key), err
	}
	return "", err
}

func isPeriod(column source.Column) bool {
	return scalarKind(column.Type).IsTime() || periodName.MatchString(column.Name)
}

// separatesFiles reports whether each file covers a range of the column that no other reaches into.
func separatesFiles(ctx context.Context, db session, from, column string) (separate bool, err error) {
	err = db.QueryRowContext(ctx, fmt.Sprintf(`SELECT coalesce(bool_and(earlier < low), false) FROM (
		SELECT low, lag(high) OVER (ORDER BY low) AS earlier FROM (SELECT min(%[1]s) AS low, max(%[1]s) AS high FROM %[2]s GROUP BY %[3]s))`,
		source.DoubleQuote(column), from, files.FileColumn)).Scan(&separate)
	return separate, err
}
