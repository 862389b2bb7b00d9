package workspace

import (
	"strings"
	"testing"

	"joinery/engine/internal/finding"
	"joinery/engine/source"
)

const silent, note = "no finding", "only the note"

func TestAnswersAboutZonedTimesNameTheZone(t *testing.T) {
	options := zonedFolder(t)
	for zone, cases := range map[string]map[string]string{
		"UTC": {
			"SELECT sum(minutes) FROM calls WHERE began < '2023-07-01'":        "-06:00, and 1 of its 2 rows fall on another day in UTC",
			"SELECT month(b) FROM (SELECT began AS b FROM calls)":              "1 of its 2 rows",
			"SELECT count(*) FROM calls WHERE began >= billed":                 "1 of its 2 rows",
			"SELECT CAST(entered AS DATE) FROM visits":                         "up to 2 of its 2 rows",
			"SELECT * FROM calls":                                              note,
			"SELECT max(began), sum(minutes) / 60 FROM calls":                  note,
			"SELECT (began AT TIME ZONE 'America/Denver')::DATE FROM calls":    note,
			"SELECT year(to_timestamp(id)) FROM plain":                         note,
			"SELECT sum(minutes) FROM calls WHERE billed < DATE '2023-07-01'":  silent,
			"SELECT date_trunc('month', noted), 'began' AS entered FROM plain": silent,
		},
		"America/Denver": {
			"SELECT month(began) FROM calls":    note,
			"SELECT month(entered) FROM visits": note,
			"SELECT month(sent) FROM pings":     note,
		},
		// Its clocks never change, so it matches only the winter half of the visits.
		"America/Phoenix": {
			"SELECT month(began) FROM calls":    note,
			"SELECT month(entered) FROM visits": "fall on another day in America/Phoenix",
		},
	} {
		v := viewIn(t, zone, options)
		for sql, want := range cases {
			bound, err := v.Run(t.Context(), source.Request{SQL: sql, ColumnsOnly: true})
			if err != nil {
				t.Fatal(err)
			}
			if got := gist(v.Circumstances(t.Context(), sql, bound.Columns...), zone); !strings.Contains(got, want) {
				t.Errorf("in %s, %s: want %q, got %q", zone, sql, want, got)
			}
		}
	}
}

// gist is silent, note, or the warning that comes before the note.
func gist(findings []finding.Finding, zone string) string {
	switch {
	case len(findings) == 0:
		return silent
	case !strings.Contains(findings[len(findings)-1].Message, "are in "+zone):
		return "the zone is not named"
	case finding.InDoubt(findings):
		return findings[0].Message
	}
	return note
}
