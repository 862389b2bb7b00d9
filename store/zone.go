package store

import (
	"time"
	_ "time/tzdata" // Windows and small containers have no zone files

	"github.com/thlib/go-timezone-local/tzlocal"
)

// Zone is the time zone in which days begin: the file's, else this machine's, else UTC.
// It has an IANA name, which every engine understands.
func (c *Config) Zone() *time.Location {
	name := c.Calendar.TimeZone
	if name == "" {
		name, _ = tzlocal.RuntimeTZ()
	}
	zone, known := zoneNamed(name)
	if !known || name == "Etc/UTC" {
		return time.UTC
	}
	return zone
}

func zoneNamed(name string) (zone *time.Location, known bool) {
	zone, err := time.LoadLocation(name)
	return zone, err == nil && zone != time.Local // only Go knows the name "Local"
}

func (c *Config) validateZone() error {
	if _, known := zoneNamed(c.Calendar.TimeZone); !known {
		return c.Mistake("$.calendar.time_zone", "write a time zone's IANA name, such as Europe/Berlin, America/New_York or UTC")
	}
	return nil
}
