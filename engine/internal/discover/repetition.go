package discover

import (
	"fmt"
	"slices"
	"strings"

	"joinery/kg"
	"joinery/kg/infer"
)

// Repetition groups a table by a key. All rows are all of them even on a server, since a sample proves nothing constant.
func (p *prober) Repetition(table *kg.Table, key string, columns []string, all bool) []infer.Repetition {
	inner, outer := []string{"count(*) AS n"}, []string{"count(*)"}
	for i, name := range columns {
		value := "t." + p.dialect.Quote(name)
		if kind := table.Column(name).Kind; kind == kg.Boolean || kind == kg.UUID {
			value = p.dialect.Text(value) // PostgreSQL has no min of these
		}
		inner = append(inner, fmt.Sprintf("CASE WHEN min(%[1]s) <> max(%[1]s) THEN 1 ELSE 0 END AS v%[2]d, count(%[1]s) AS f%[2]d", value, i))
		outer = append(outer, fmt.Sprintf("sum(v%[1]d), sum(f%[1]d), %s, %s", i,
			countIf(fmt.Sprintf("f%d > 0", i)), countIf(fmt.Sprintf("f%[1]d > 0 AND f%[1]d < n", i))))
	}
	from := p.dialect.Table(table)
	if !all {
		from = p.head(table, infer.ScreenedRows)
	}
	numbers := p.numbers(fmt.Sprintf("SELECT %s FROM (SELECT %s FROM %s AS t WHERE t.%[4]s IS NOT NULL GROUP BY t.%[4]s) AS things",
		strings.Join(outer, ", "), strings.Join(inner, ", "), from, p.dialect.Quote(key)), 1+4*len(columns), p.allowance(1), table)
	if numbers == nil {
		return nil
	}
	var found []infer.Repetition
	for n := range slices.Chunk(numbers[1:], 4) {
		found = append(found, infer.Repetition{
			Groups: int64(numbers[0]), Varied: int64(n[0]), Repeats: int64(n[1] - n[2]), Filled: int64(n[2]), Gaps: int64(n[3]),
		})
	}
	return found
}

// Dates counts the dates of a table that may hold snapshots.
func (p *prober) Dates(table *kg.Table, date string, others []string) (count int64, repeats bool) {
	from, key := p.dialect.Table(table), append([]string{date}, others...)
	dates := p.numbers(fmt.Sprintf("SELECT count(DISTINCT %s) FROM %s", p.dialect.Quote(date), from), 1, p.allowance(1), table)
	if dates == nil {
		return 0, true
	}
	if table.IsProvedUnique(key) {
		return int64(dates[0]), false
	}
	repeated := p.numbers(fmt.Sprintf("SELECT count(*) FROM (SELECT 1 AS one FROM %s GROUP BY %s HAVING count(*) > 1 LIMIT 1) AS repeated",
		from, p.columnList("", key)), 1, p.allowance(1), table)
	return int64(dates[0]), repeated == nil || repeated[0] > 0
}

// Succession compares the end of each version with the start of the next.
func (p *prober) Succession(table *kg.Table, history kg.History) infer.Succession {
	from, to := p.dialect.Quote(history.From), p.dialect.Quote(history.To)
	// The frame stands for lead, which ClickHouse long lacked.
	const next = "OVER (PARTITION BY %[4]s ORDER BY %[2]s ROWS BETWEEN 1 FOLLOWING AND 1 FOLLOWING)"
	versions := fmt.Sprintf("SELECT %[3]s AS ended, max(%[2]s) "+next+" AS begun, count(*) "+next+" AS later FROM %[1]s",
		p.dialect.Table(table), from, to, p.columnList("", history.Key))
	meet, overlap := countIf("ended = begun"), countIf("ended IS NULL OR ended > begun")
	dayApart := countIf("ended < begun AND ended >= begun - INTERVAL '1' DAY")
	sql := fmt.Sprintf("SELECT count(*), %s, %s, %s FROM (%s) AS versions WHERE later > 0", meet, dayApart, overlap, versions)
	n := p.numbers(sql, 4, p.allowance(1), table)
	if n == nil {
		return infer.Succession{}
	}
	return infer.Succession{Pairs: int64(n[0]), Meet: int64(n[1]), DayApart: int64(n[2]), Overlap: int64(n[3])}
}

func countIf(condition string) string { return "sum(CASE WHEN " + condition + " THEN 1 ELSE 0 END)" }
