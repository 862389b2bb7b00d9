package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/envconfig"
	"golang.org/x/mod/semver"
)

const (
	// ContextTokens is the context asked for. It never varies, since a change makes Ollama reload the model.
	ContextTokens = 8192
	// DefaultTimeout bounds one call, loading the model included.
	DefaultTimeout = 5 * time.Minute

	// defaultMaxTokens bounds a reply whose request does not: to Ollama, 0 means no bound.
	defaultMaxTokens = 1024
	// Servers before this version ignore "truncate", and drop the start of a long prompt without a word.
	honoursTruncate = "v0.13.0"
	// Few texts have fewer bytes for each token.
	leastBytesPerToken = 2

	dialTimeout = 10 * time.Second
	busyRetries = 3
	busyPause   = 300 * time.Millisecond
)

// OllamaOptions choose a server and model. The zero value takes OLLAMA_HOST and the best installed model.
type OllamaOptions struct {
	Host    *url.URL
	Model   string
	Timeout time.Duration
}

// Ollama is a model on an Ollama server. It is safe for concurrent use.
type Ollama struct {
	options OllamaOptions
	client  *api.Client
	shown   atomic.Pointer[shownModel]
}

// NewOllama makes a client. It contacts the server at the first call.
func NewOllama(options OllamaOptions) *Ollama {
	options.Host, options.Timeout = cmp.Or(options.Host, envconfig.Host()), cmp.Or(options.Timeout, DefaultTimeout)
	// No proxy and no redirects: prompts go only to the server that the user named.
	direct := &http.Client{
		Transport:     &http.Transport{DialContext: (&net.Dialer{Timeout: dialTimeout}).DialContext},
		CheckRedirect: func(*http.Request, []*http.Request) error { return errors.New("the server redirected the request") },
	}
	return &Ollama{options: options, client: api.NewClient(options.Host, direct)}
}

// Chat makes one call.
func (o *Ollama) Chat(ctx context.Context, request Request) (Reply, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, o.options.Timeout,
		fmt.Errorf("the model did not finish within %s (see --model-timeout): %w", o.options.Timeout, context.DeadlineExceeded))
	defer cancel()
	info, err := o.Info(ctx)
	if err != nil {
		return Reply{}, err
	}
	if len(request.Tools) > 0 && !info.Tools {
		return Reply{}, ErrNoTools
	}
	if o.mightTruncate(ctx, info, request) {
		return Reply{}, fmt.Errorf("%w, or may not, and this Ollama is too old to tell: upgrade it, or lower --prompt-budget", ErrPromptTooLong)
	}
	for attempt := 1; ; attempt++ {
		reply, err := o.stream(ctx, info, request)
		var status api.StatusError
		if !errors.As(err, &status) || status.StatusCode != http.StatusServiceUnavailable || attempt > busyRetries {
			return reply, o.explain(ctx, info.Name, err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(time.Duration(attempt) * busyPause):
		}
	}
}

func (o *Ollama) mightTruncate(ctx context.Context, info Info, request Request) bool {
	size := 0
	for _, message := range request.Messages {
		size += len(message.Content)
	}
	if size < leastBytesPerToken*info.ContextTokens {
		return false
	}
	version, _ := o.client.Version(ctx)
	// A build from source calls itself 0.0.0.
	return semver.Compare("v"+version, "v0.0.0") > 0 && semver.Compare("v"+version, honoursTruncate) < 0
}
