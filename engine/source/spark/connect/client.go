// Package connect speaks the five calls of Spark Connect that running SQL
// needs, over net/http. Spark's own Go client would add gRPC and the whole
// protocol to the start of every process, and does not stop a cancelled job.
package connect

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"uuid"

	"joinery/engine/source/server"
)

// Options say where a server is, and who is calling.
type Options struct {
	// Host includes the port.
	Host             string
	TLS              bool
	RootCertificates string
	User, Token      string
	// Headers go with every call.
	Headers map[string]string
	// Settings hold for every query.
	Settings map[string]string
}

// Client is one session. It runs whatever it is given, and is safe for concurrent use.
type Client struct {
	http            *http.Client
	endpoint, token string
	header          http.Header
	user, settings  message

	mu      sync.Mutex
	session string
}

// New makes a client. It does not connect.
func New(options Options) (*Client, error) {
	c := &Client{
		endpoint: "http://" + options.Host, token: options.Token, user: message{}.withText(1, options.User),
		header: http.Header{"Content-Type": {"application/grpc"}, "Te": {"trailers"}},
	}
	for name, value := range options.Headers {
		c.header.Set(name, value)
	}
	if options.Token != "" {
		c.header.Set("Authorization", "Bearer "+options.Token)
	}
	for name, value := range options.Settings {
		c.settings = c.settings.with(1, message{}.withText(1, name).withText(2, value))
	}
	protocols := new(http.Protocols)
	protocols.SetUnencryptedHTTP2(!options.TLS)
	if protocols.SetHTTP2(options.TLS); options.TLS {
		c.endpoint = "https://" + options.Host
	}
	var err error
	c.http, err = server.NewClient(options.RootCertificates, protocols)
	return c, err
}

func (c *Client) request(session string) message {
	return message{}.withText(1, session).with(2, c.user)
}

// prepare gives a session that has the settings. They are sent before every query, because a
// server that has restarted starts a session of the same name without them, and says nothing.
func (c *Client) prepare(ctx context.Context) (session string, err error) {
	for range 2 {
		c.mu.Lock()
		if c.session == session { // there is none yet, or it has ended
			c.session = uuid.New().String()
		}
		session = c.session
		c.mu.Unlock()
		err = c.call(ctx, "Config", c.request(session).with(3, message{}.with(1, c.settings)), nil)
		if failure, ok := errors.AsType[*Error](err); !ok || !strings.Contains(failure.Message, "INVALID_HANDLE.SESSION") {
			break // else it was idle for too long
		}
	}
	return session, err
}

func plan(sql string) message {
	return message{}.with(1, message{}.with(10, message{}.withText(1, sql)))
}

// Execute runs SQL and hands over each batch of its result, as an Arrow stream. If it fails or is cancelled, the job is stopped.
func (c *Client) Execute(ctx context.Context, sql string, receive func(batch []byte) error) error {
	session, err := c.prepare(ctx)
	if err != nil {
		return err
	}
	operation := uuid.New().String()
	err = c.call(ctx, "ExecutePlan", c.request(session).with(3, plan(sql)).withText(6, operation), func(reply message) error {
		if batch := reply.get(2).get(2); batch != nil {
			return receive(batch)
		}
		return nil
	})
	if _, ended := errors.AsType[*Error](err); err != nil && !ended {
		const byOperation = 3
		c.tidy(ctx, "Interrupt", c.request(session).withNumber(4, byOperation).withText(6, operation))
	}
	return err
}

// Explain gives the plans of a query, from parsed to physical. It runs no query, but would run a command.
func (c *Client) Explain(ctx context.Context, sql string) (plans string, err error) {
	session, err := c.prepare(ctx)
	if err != nil {
		return "", err
	}
	const extended = 2
	err = c.call(ctx, "AnalyzePlan", c.request(session).with(5, message{}.with(1, plan(sql)).withNumber(2, extended)), func(reply message) error {
		plans = string(reply.get(3).get(1))
		return nil
	})
	return plans, err
}

// tidy makes a call that must go out even after the caller has given up, and whose failure changes nothing.
func (c *Client) tidy(ctx context.Context, method string, body message) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), server.StopTimeout)
	defer cancel()
	_ = c.call(ctx, method, body, nil)
}

// Close ends the session.
func (c *Client) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.session != "" {
		c.tidy(context.Background(), "ReleaseSession", c.request(c.session))
	}
	c.http.CloseIdleConnections()
}
