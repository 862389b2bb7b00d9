package store

import (
	"errors"
	"strings"
	"testing"
)

func TestTheZoneIsTheFilesElseTheMachines(t *testing.T) {
	for _, test := range []struct{ machine, file, want string }{
		{"Asia/Tokyo", "calendar: {time_zone: Europe/Berlin}", "Europe/Berlin"},
		{"Asia/Tokyo", "calendar: {time_zone: UTC}", "UTC"},
		{"Asia/Tokyo", "calendar: {week_start: sunday}", "Asia/Tokyo"},
		{"Etc/UTC", "context: none", "UTC"},
		{"Nowhere/Land", "context: none", "UTC"},
	} {
		t.Setenv("TZ", test.machine)
		config, err := parseConfig(ConfigName, []byte(test.file))
		if err != nil {
			t.Fatal(err)
		}
		if got := config.Zone().String(); got != test.want {
			t.Errorf("%s on a machine in %s gives %s", test.file, test.machine, got)
		}
	}
}

func TestAnUnknownZoneIsAMistakeWithItsLine(t *testing.T) {
	for _, name := range []string{"Berlin", "Local", "'+01:00'", "../UTC", `"UTC'; --"`} {
		_, err := parseConfig(ConfigName, []byte("calendar:\n  time_zone: "+name))
		if !errors.Is(err, ErrConfig) || !strings.Contains(err.Error(), "line 2") {
			t.Errorf("%s gives %v", name, err)
		}
	}
}
