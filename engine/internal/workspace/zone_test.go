package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"joinery/engine/source"
)

// zonedFolder has calls written in Denver's summer time, visits in its summer and winter time, and pings in UTC.
func zonedFolder(t *testing.T) Options {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"calls.csv":  "id,began,minutes,billed\n1,2023-06-30T22:15:00-06:00,7,2023-07-01\n2,2023-06-12T09:00:00-06:00,30,2023-06-13\n",
		"visits.csv": "id,entered\n1,2023-06-30T00:15:00-06:00\n2,2023-12-31T23:15:00-07:00\n",
		"pings.csv":  "id,sent\n1,2023-06-30T23:15:00Z\n2,2023-07-01T01:00:00Z\n",
		"plain.csv":  "id,noted\n1,2023-06-30 22:15:00\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Options{Sources: []string{dir}, Store: t.TempDir()}
}

// viewIn opens the sources on a machine in a zone.
func viewIn(t *testing.T, zone string, options Options) *View {
	t.Setenv("TZ", zone)
	w, _, err := Open(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	v, err := w.Acquire(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(v.Release)
	return v
}

func TestTheZoneGovernsDaysProfilesAndToday(t *testing.T) {
	options := zonedFolder(t)
	for _, test := range []struct{ zone, minutes, latest string }{
		{"America/Denver", "37", "2023-06-30 22:15:00-06"},
		{"Pacific/Kiritimati", "30", "2023-07-01 18:15:00+14"},
		{"UTC", "30", "2023-07-01 04:15:00+00"},
	} {
		v := viewIn(t, test.zone, options)
		rows, err := v.Run(t.Context(), source.Request{SQL: "SELECT sum(minutes), current_date FROM calls WHERE began < '2023-07-01'"})
		if err != nil {
			t.Fatal(err)
		}
		if got := source.Text(rows.Rows[0][0]); got != test.minutes {
			t.Errorf("in %s, June has %s minutes", test.zone, got)
		}
		if got := v.Graph.Table("calls").Column("began").Max; got != test.latest {
			t.Errorf("in %s, the profile ends at %s", test.zone, got)
		}
		isMidnight := v.Today().Format("15:04") == "00:00"
		if v.Today().Location().String() != test.zone || !isMidnight && v.Today().Format(time.DateOnly) != rows.Rows[0][1] {
			t.Errorf("in %s, today is %s, and to the engine %s", test.zone, v.Today(), rows.Rows[0][1])
		}
	}
}

func TestOnlyZonedTablesAreProfiledAgainInAnotherZone(t *testing.T) {
	options := zonedFolder(t)
	viewIn(t, "UTC", options)
	t.Setenv("TZ", "Asia/Tokyo")
	w, _, err := Open(options)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	for _, want := range [][]string{{"calls", "pings", "visits"}, {}} {
		report, err := w.Refresh(t.Context(), RefreshRequest{})
		if err != nil || !slices.Equal(report.Profiled, want) {
			t.Errorf("want %v profiled, got %+v, %v", want, report, err)
		}
	}
}
