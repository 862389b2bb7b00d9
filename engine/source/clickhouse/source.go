// Package clickhouse reads a ClickHouse server through its HTTP interface.
package clickhouse

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"joinery/engine/source"
	"joinery/engine/source/server"
	"joinery/kg"
)

var escapeName = strings.NewReplacer(`\`, `\\`, "`", "\\`")

var syntax = &server.Syntax{
	Backslashes:    true,
	Quote:          func(name string) string { return "`" + escapeName.Replace(name) + "`" },
	Comments:       []string{"#", "//"},
	TableFunctions: server.NewWords("numbers generate_series"),
	Implied:        server.NewWords("final"),
}

var errURL = errors.New("a ClickHouse URL is clickhouse://user:password@host:port/database, " +
	"with at most the parameters secure=true and sslrootcert=FILE")

// Source is one server.
type Source struct {
	server.OnDemand
	identity, endpoint       string
	user, password, database string
	rootCertificates         string
	zone                     *time.Location
}

// New makes a source from clickhouse://user:password@host:port/database?secure=true.
// CLICKHOUSE_USER and CLICKHOUSE_PASSWORD stand in for what it leaves out. It does not connect.
func New(address string) (*Source, error) {
	parsed, err := server.ParseURL(address)
	if err != nil {
		return nil, err
	}
	parameters := parsed.Query()
	password, _ := parsed.User.Password()
	s := &Source{
		user:     cmp.Or(parsed.User.Username(), parameters.Get("user"), os.Getenv("CLICKHOUSE_USER"), "default"),
		password: cmp.Or(password, parameters.Get("password"), os.Getenv("CLICKHOUSE_PASSWORD")),
		database: strings.Trim(parsed.Path, "/"), rootCertificates: parameters.Get("sslrootcert"), zone: time.UTC,
	}
	impliesTLS := parameters.Has("secure") || s.rootCertificates != "" || parsed.Port() == "8443"
	secure, err := strconv.ParseBool(cmp.Or(parameters.Get("secure"), strconv.FormatBool(impliesTLS)))
	for _, known := range []string{"user", "password", "secure", "sslrootcert"} {
		parameters.Del(known)
	}
	if err != nil || len(parameters) > 0 || parsed.Hostname() == "" {
		return nil, errURL
	}
	scheme, port := "http", "8123"
	if secure {
		scheme, port = "https", "8443"
		parameters.Set("secure", "true")
	}
	if s.rootCertificates != "" {
		parameters.Set("sslrootcert", s.rootCertificates)
	}
	host := net.JoinHostPort(parsed.Hostname(), cmp.Or(parsed.Port(), port))
	s.endpoint = scheme + "://" + host + "/"
	public := url.URL{Scheme: "clickhouse", User: url.User(s.user), Host: host, Path: "/" + s.database, RawQuery: parameters.Encode()}
	s.identity = public.String()
	return s, nil
}

// In gives the same source with its days and times in a zone.
func (s *Source) In(zone *time.Location) source.Source {
	zoned := *s
	zoned.zone = zone
	return &zoned
}

// Identity is the URL without its password.
func (s *Source) Identity() string { return s.identity }

// Dialect is ClickHouse's.
func (s *Source) Dialect() *source.Dialect { return Dialect }

// Open gives a reader of the tables.
func (s *Source) Open(tables []*kg.Table) source.Reader { return s.newReader(tables) }
