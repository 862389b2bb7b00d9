// Package postgres reads a PostgreSQL database.
package postgres

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"
	"github.com/jackc/pgx/v5/pgxpool"

	"joinery/engine/source"
	"joinery/engine/source/server"
	"joinery/kg"
)

var syntax = &server.Syntax{
	Quote: source.DoubleQuote,
	TableFunctions: server.NewWords(`unnest generate_series generate_subscripts string_to_table regexp_split_to_table regexp_matches
		json_each json_each_text json_array_elements json_array_elements_text json_object_keys
		jsonb_each jsonb_each_text jsonb_array_elements jsonb_array_elements_text jsonb_object_keys jsonb_path_query`),
}

// publicParameters are those of a URL that may be stored and shown.
var publicParameters = server.NewWords(`sslmode sslrootcert sslcert sslkey sslnegotiation channel_binding passfile service search_path
	target_session_attrs connect_timeout application_name`)

// Source is one database.
type Source struct {
	server.OnDemand
	config   *pgxpool.Config
	identity string
	zone     *time.Location
}

// New makes a source from a libpq URL, completed from the PG… variables and ~/.pgpass. It does not connect.
func New(address string) (*Source, error) {
	parsed, err := server.ParseURL(address)
	if err != nil {
		return nil, err
	}
	config, err := pgxpool.ParseConfig(address)
	if err != nil {
		// The driver's message quotes the URL before the cause.
		message := err.Error()
		return nil, errors.New("cannot use the PostgreSQL URL: " + strings.TrimLeft(message[strings.LastIndex(message, "`")+1:], ": "))
	}
	conn := config.ConnConfig
	conn.ConnectTimeout = cmp.Or(conn.ConnectTimeout, server.ConnectTimeout)
	conn.RuntimeParams["application_name"] = cmp.Or(conn.RuntimeParams["application_name"], "joinery")
	conn.RuntimeParams["client_encoding"] = "UTF8"
	conn.DefaultQueryExecMode = pgx.QueryExecModeExec
	conn.BuildContextWatcherHandler = func(c *pgconn.PgConn) ctxwatch.Handler {
		return &pgconn.CancelRequestContextWatcherHandler{Conn: c, DeadlineDelay: server.StopTimeout}
	}
	return &Source{config: config, identity: identity(&conn.Config, parsed.Query()), zone: time.UTC}, nil
}

// identity names what the environment may have chosen, so that two databases never share a graph.
func identity(config *pgconn.Config, parameters url.Values) string {
	maps.DeleteFunc(parameters, func(name string, _ []string) bool { return !publicParameters.Has(name) })
	hosts := []string{net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port)))}
	for _, other := range config.Fallbacks {
		hosts = append(hosts, net.JoinHostPort(other.Host, strconv.Itoa(int(other.Port))))
	}
	database := cmp.Or(config.Database, config.User)
	named := url.URL{Scheme: "postgres", User: url.User(config.User), Host: strings.Join(slices.Compact(hosts), ","), Path: "/" + database}
	if strings.HasPrefix(config.Host, "/") {
		named.Host, parameters["host"], parameters["port"] = "", []string{config.Host}, []string{fmt.Sprint(config.Port)}
	}
	named.RawQuery = parameters.Encode()
	return named.String()
}

// In gives the same source with its days and times in a zone.
func (s *Source) In(zone *time.Location) source.Source {
	zoned := *s
	zoned.zone = zone
	return &zoned
}

// Identity is the URL without its secrets.
func (s *Source) Identity() string { return s.identity }

// Dialect is PostgreSQL's.
func (s *Source) Dialect() *source.Dialect { return Dialect }

// Open gives a reader of the tables.
func (s *Source) Open(tables []*kg.Table) source.Reader { return s.newReader(tables) }
