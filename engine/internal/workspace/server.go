package workspace

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"joinery/engine/internal/progress"
	"joinery/engine/source"
	"joinery/engine/source/clickhouse"
	"joinery/engine/source/postgres"
	"joinery/engine/source/spark"
)

// A server's graph draws a notice once it is this old.
const oldGraph = 7 * 24 * time.Hour

// serverSource is a source with a URL.
type serverSource interface {
	source.Source
	// Identity is the URL as it may be stored and shown.
	Identity() string
	// In gives the same source with its days and times in a zone.
	In(zone *time.Location) source.Source
}

var urlStart = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.:-]+://`)

func isURL(given string) bool { return urlStart.MatchString(given) }

func newServer(url string) (serverSource, error) {
	switch scheme, _, _ := strings.Cut(url, ":"); scheme {
	case "postgres", "postgresql":
		return postgres.New(url)
	case "sc":
		return spark.New(url)
	case "clickhouse":
		return clickhouse.New(url)
	default:
		return nil, fmt.Errorf("%s is not a kind of server that can be read: use postgres://, sc:// (Spark Connect) or clickhouse://", scheme)
	}
}

// markAge dates a server's graph, and says so if it is old.
func (w *Workspace) markAge(v *View, listener progress.Listener) {
	if w.server == nil {
		return
	}
	v.Graph.DiscoveredAt = v.Snapshot.DiscoveredAt
	if time.Since(v.Graph.DiscoveredAt) > oldGraph {
		listener.Say(progress.Notice, DescribeAge(v.Graph.DiscoveredAt))
	}
}

// DescribeAge says how old a server's graph is, and how to renew it.
func DescribeAge(discovered time.Time) string {
	age := humanize.Time(discovered)
	if age == "now" {
		age = "just now"
	}
	when := discovered.UTC().Format("2006-01-02 15:04")
	return fmt.Sprintf("This server's graph was discovered %s (%s UTC); joinery refresh renews it.", age, when)
}
