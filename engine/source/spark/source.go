// Package spark reads a Spark cluster through Spark Connect.
package spark

import (
	"cmp"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"joinery/engine/source"
	"joinery/engine/source/server"
	"joinery/engine/source/spark/connect"
	"joinery/kg"
)

var syntax = &server.Syntax{
	Backslashes:    true,
	Quote:          source.Backtick,
	TableFunctions: server.NewWords("explode explode_outer posexplode posexplode_outer inline inline_outer stack range"),
}

var settings = map[string]string{
	"spark.sql.runSQLOnFiles":                "false",
	"spark.sql.variable.substitute":          "false",
	"spark.sql.parser.escapedStringLiterals": "false",
	// Otherwise an overflow or a failed cast gives a wrong number, and no error.
	"spark.sql.ansi.enabled": "true",
	// The gate reads plans, which must be whole.
	"spark.sql.maxPlanStringLength": "2147483632",
}

var errURL = errors.New("a Spark URL is sc://host:port/;name=value;name=value, with parameters such as token, use_ssl=true and database")

// Source is one cluster.
type Source struct {
	server.OnDemand
	identity          string
	options           connect.Options
	catalog, database string
	zone              *time.Location
}

// New makes a source from a Spark Connect URL. SPARK_CONNECT_AUTHENTICATE_TOKEN
// and SPARK_USER stand in for what it leaves out. It does not connect.
func New(address string) (*Source, error) {
	base, list, _ := strings.Cut(address, "/;")
	parsed, err := server.ParseURL(base)
	if err != nil || parsed.Hostname() == "" || parsed.User != nil || strings.Trim(parsed.Path, "/")+parsed.RawQuery != "" {
		return nil, errURL
	}
	parameters := map[string]string{}
	for pair := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ';' }) {
		name, value, paired := strings.Cut(pair, "=")
		if parameters[name], err = url.PathUnescape(value); err != nil || !paired {
			return nil, errURL
		}
	}
	host := net.JoinHostPort(parsed.Hostname(), cmp.Or(parsed.Port(), "15002"))
	s := &Source{identity: "sc://" + host + "/", zone: time.UTC}
	take := func(name string) string {
		value := parameters[name]
		if delete(parameters, name); value != "" && name != "token" {
			s.identity += ";" + name + "=" + url.PathEscape(value)
		}
		return value
	}
	s.catalog, s.database = take("catalog"), take("database")
	s.options = connect.Options{
		Host: host, RootCertificates: take("sslrootcert"),
		User:  cmp.Or(take("user_id"), os.Getenv("SPARK_USER"), os.Getenv("USER"), "joinery"),
		Token: cmp.Or(take("token"), os.Getenv("SPARK_CONNECT_AUTHENTICATE_TOKEN")),
	}
	if s.options.TLS, err = strconv.ParseBool(cmp.Or(take("use_ssl"), "false")); err != nil {
		return nil, errURL
	}
	if s.options.KeepAlive, err = takeKeepAlive(parameters); err != nil {
		return nil, errURL
	}
	// As in Spark's own clients, a token leaves this machine only encrypted, and other parameters are headers.
	s.options.TLS = s.options.TLS || s.options.RootCertificates != "" || s.options.Token != "" && !isLoopback(parsed.Hostname())
	s.options.Headers = parameters
	return s, nil
}

// takeKeepAlive reads and removes the parameters with which Spark's own clients time their pings.
// By default a ping waits 5 minutes, because older servers hang up on a client that pings more often.
func takeKeepAlive(parameters map[string]string) (connect.KeepAlive, error) {
	take := func(name, standard string) string {
		value := cmp.Or(parameters["grpc_keepalive_"+name], standard)
		delete(parameters, "grpc_keepalive_"+name)
		return value
	}
	enabled, badSwitch := strconv.ParseBool(take("enabled", "true"))
	after, badTime := time.ParseDuration(take("time_ms", "300000") + "ms")
	timeout, badTimeout := time.ParseDuration(take("timeout_ms", "20000") + "ms")
	if !enabled {
		after = 0
	}
	return connect.KeepAlive{After: after, Timeout: timeout}, errors.Join(badSwitch, badTime, badTimeout)
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && address.IsLoopback()
}

// In gives the same source with its days and times in a zone.
func (s *Source) In(zone *time.Location) source.Source {
	zoned := *s
	zoned.zone = zone
	return &zoned
}

// Identity is the URL without its token and headers.
func (s *Source) Identity() string { return s.identity }

// Dialect is Spark's.
func (s *Source) Dialect() *source.Dialect { return Dialect }

// Open gives a reader of the tables.
func (s *Source) Open(tables []*kg.Table) source.Reader { return s.newReader(tables) }
