package conformance

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"joinery/engine"
)

// In Berlin, the first of these moments is in February, and the last in April and in summer time.
const (
	winterMoment = "2024-01-31 23:30:00"
	summerMoment = "2024-03-31 22:30:00"
)

// momentsTable selects the table moments, given how an engine spells a time in UTC, and a list of it.
func momentsTable(instant, list string) string {
	row := func(id, moment string) string {
		seen := strings.ReplaceAll(instant, "MOMENT", moment)
		return "SELECT " + id + " AS id, " + seen + " AS seen, " + strings.ReplaceAll(list, "ITEM", seen) + " AS history"
	}
	return row("1", winterMoment) + " UNION ALL " + row("2", summerMoment)
}

func openMoments(t *testing.T, b *backend, zone, store string) *engine.Engine {
	return open(t, b.address, "include: [moments]\ncalendar: {time_zone: "+zone+"}", engine.Options{Store: store})
}

func TestOneZoneGovernsDaysAndOutput(t *testing.T) {
	eachBackend(t, func(t *testing.T, b *backend) {
		e := openMoments(t, b, "Europe/Berlin", "")
		const shown = `"2024-04-01T00:30:00+02:00"`
		for sql, want := range map[string]string{
			"SELECT seen, history FROM moments WHERE id = 2":                                                 "[[" + shown + ",[" + shown + "]]]",
			"SELECT CAST(seen AS DATE) FROM moments ORDER BY id":                                             `[["2024-02-01"],["2024-04-01"]]`,
			"SELECT id FROM moments WHERE seen >= '2024-02-01' AND seen < '2024-04-01'":                      `[[1]]`,
			"SELECT id FROM moments WHERE seen >= DATE '2024-04-01'":                                         `[[2]]`,
			"SELECT id FROM moments WHERE seen = TIMESTAMP '2024-04-01 00:30:00'":                            `[[2]]`,
			"SELECT CAST(date_trunc('month', seen) AS DATE) FROM moments ORDER BY id":                        `[["2024-02-01"],["2024-04-01"]]`,
			"SELECT count(*) FROM moments WHERE EXTRACT(MONTH FROM history[" + b.firstIndex + "]) IN (2, 4)": `[[2]]`,
		} {
			if got := rowsOf(t, e, sql); got != want {
				t.Errorf("%s\n got %s\nwant %s", sql, got, want)
			}
		}
		if got := rowsOf(t, e, "SELECT date_trunc('month', DATE '2024-02-10')"); !strings.HasPrefix(got, `[["2024-02-01`) {
			t.Errorf("February is labelled %s", got)
		}
		path := filepath.Join(t.TempDir(), "moments.csv")
		_, err := e.Export(t.Context(), "SELECT seen FROM moments ORDER BY id", path)
		must(t, err)
		if text, _ := os.ReadFile(path); string(text) != "\uFEFFseen\n2024-02-01 00:30:00+01\n2024-04-01 00:30:00+02\n" {
			t.Errorf("the export is %q", text)
		}
	})
}

// The clocks of these zones are 25 hours apart, so they never share a day.
func TestTodayAndProfilesFollowAChangeOfZone(t *testing.T) {
	eachBackend(t, func(t *testing.T, b *backend) {
		store := t.TempDir()
		var days []string
		for zone, latest := range map[string]string{"Pacific/Kiritimati": "2024-04-01 12:30", "Pacific/Pago_Pago": "2024-03-31 11:30"} {
			e := openMoments(t, b, zone, store)
			g, err := e.Graph(t.Context())
			must(t, err)
			if got := g.Table("moments").Column("seen").Max; !strings.HasPrefix(got, latest) {
				t.Errorf("in %s, the profile ends at %s", zone, got)
			}
			days = append(days, rowsOf(t, e, "SELECT current_date"))
		}
		if days[0] == days[1] {
			t.Errorf("today is %s in both zones", days[0])
		}
	})
}
