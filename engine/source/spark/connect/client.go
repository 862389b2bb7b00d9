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
	"time"
	"uuid"

	"google.golang.org/protobuf/proto"

	"joinery/engine/source/server"
	"joinery/engine/source/spark/connect/protocol"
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
	Settings  map[string]string
	KeepAlive KeepAlive
}

// KeepAlive says after how much silence the server is pinged, if ever, and how long it has to answer.
type KeepAlive struct{ After, Timeout time.Duration }

// idleTimeout keeps the connection while a model writes the next query.
const idleTimeout = 90 * time.Second

// Client is one session. It runs whatever it is given, and is safe for concurrent use.
type Client struct {
	http            *http.Client
	endpoint, token string
	header          http.Header
	user            *protocol.UserContext
	settings        *protocol.ConfigRequest_Operation

	mu      sync.Mutex
	session string
}

// New makes a client. It does not connect.
func New(options Options) (*Client, error) {
	c := &Client{
		endpoint: "http://" + options.Host, token: options.Token, user: &protocol.UserContext{UserId: options.User},
		settings: &protocol.ConfigRequest_Operation{Set: &protocol.ConfigRequest_Set{}},
		header:   http.Header{"Content-Type": {"application/grpc"}, "Te": {"trailers"}},
	}
	for name, value := range options.Headers {
		c.header.Set(name, value)
	}
	if options.Token != "" {
		c.header.Set("Authorization", "Bearer "+options.Token)
	}
	for name, value := range options.Settings {
		c.settings.Set.Pairs = append(c.settings.Set.Pairs, &protocol.KeyValue{Key: name, Value: &value})
	}
	protocols := new(http.Protocols)
	protocols.SetUnencryptedHTTP2(!options.TLS)
	protocols.SetHTTP2(options.TLS)
	if options.TLS {
		c.endpoint = "https://" + options.Host
	}
	var err error
	c.http, err = server.NewClient(options.RootCertificates, &http.Transport{
		Protocols: protocols, IdleConnTimeout: idleTimeout,
		HTTP2: &http.HTTP2Config{SendPingTimeout: options.KeepAlive.After, PingTimeout: options.KeepAlive.Timeout},
	})
	return c, err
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
		err = c.call(ctx, "Config", &protocol.ConfigRequest{SessionId: session, UserContext: c.user, Operation: c.settings}, nil)
		if failure, ok := errors.AsType[*Error](err); !ok || !strings.Contains(failure.Message, "INVALID_HANDLE.SESSION") {
			break // else it was idle for too long
		}
	}
	return session, err
}

func plan(sql string) *protocol.Plan {
	return &protocol.Plan{Root: &protocol.Relation{Sql: &protocol.SQL{Query: sql}}}
}

// Execute runs SQL and hands over each batch of its result, as an Arrow stream. If it fails or is cancelled, the job is stopped.
func (c *Client) Execute(ctx context.Context, sql string, receive func(batch []byte) error) error {
	session, err := c.prepare(ctx)
	if err != nil {
		return err
	}
	operation := uuid.New().String()
	request := &protocol.ExecutePlanRequest{SessionId: session, UserContext: c.user, Plan: plan(sql), OperationId: &operation}
	err = c.call(ctx, "ExecutePlan", request, func(reply []byte) error {
		var response protocol.ExecutePlanResponse
		if err := proto.Unmarshal(reply, &response); err != nil || response.ArrowBatch == nil {
			return err
		}
		return receive(response.ArrowBatch.Data)
	})
	if _, ended := errors.AsType[*Error](err); err != nil && !ended {
		c.tidy(ctx, "Interrupt", &protocol.InterruptRequest{
			SessionId: session, UserContext: c.user,
			InterruptType: protocol.InterruptRequest_INTERRUPT_TYPE_OPERATION_ID, OperationId: operation,
		})
	}
	return err
}

// Explain gives the plans of a query, from parsed to physical. It runs no query, but would run a command.
func (c *Client) Explain(ctx context.Context, sql string) (plans string, err error) {
	session, err := c.prepare(ctx)
	if err != nil {
		return "", err
	}
	explain := &protocol.AnalyzePlanRequest_Explain{Plan: plan(sql), ExplainMode: protocol.AnalyzePlanRequest_Explain_EXPLAIN_MODE_EXTENDED}
	request := &protocol.AnalyzePlanRequest{SessionId: session, UserContext: c.user, Explain: explain}
	var response protocol.AnalyzePlanResponse
	err = c.call(ctx, "AnalyzePlan", request, func(reply []byte) error { return proto.Unmarshal(reply, &response) })
	return response.GetExplain().GetExplainString(), err
}

// tidy makes a call that must go out even after the caller has given up, and whose failure changes nothing.
func (c *Client) tidy(ctx context.Context, method string, request proto.Message) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), server.StopTimeout)
	defer cancel()
	_ = c.call(ctx, method, request, nil)
}

// Close ends the session.
func (c *Client) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.session != "" {
		c.tidy(context.Background(), "ReleaseSession", &protocol.ReleaseSessionRequest{SessionId: c.session, UserContext: c.user})
	}
	c.http.CloseIdleConnections()
}
