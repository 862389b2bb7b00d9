package clickhouse

import (
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestATimeLimitIsNeverRaisedNorPastItsConstraints(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lowest := rapid.IntRange(0, 5).Draw(t, "lowest")
		highest := rapid.IntRange(max(1, lowest), 100).Draw(t, "highest")
		own, left := rapid.IntRange(0, 100).Draw(t, "own"), rapid.IntRange(-5, 100).Draw(t, "left")
		limit := setting{value: strconv.Itoa(own), changeable: true, lowest: strconv.Itoa(lowest), highest: strconv.Itoa(highest)}
		sent := profile{settings: map[string]setting{timeLimitSetting: limit}}.timeLimit(time.Duration(left) * time.Second)
		switch {
		case sent == 0 && own == 0:
			t.Fatal("nothing limits the query")
		case sent == 0:
		case own > 0 && sent > own, sent < lowest, sent > highest, sent < min(left, highest):
			t.Fatalf("sent %d", sent)
		}
	})
}

func TestOnlySettingsThatMayAndMustChangeAreSent(t *testing.T) {
	p := profile{zone: "Etc/UTC", settings: map[string]setting{
		readOnlySetting: {value: "2"}, "final": {value: "1"}, "join_use_nulls": {value: "0", changeable: true},
		"max_query_size": {value: "1000", changeable: true, highest: "5000"}, "cast_keep_nullable": {value: "0"},
	}}
	if got, err := p.changes(time.UTC); err != nil || got.Encode() != "join_use_nulls=1" {
		t.Errorf("got %v, %v", got, err)
	}
}
