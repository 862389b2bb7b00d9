package server

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"
)

const (
	// ConnectTimeout bounds reaching a server.
	ConnectTimeout = 10 * time.Second
	// StopTimeout bounds telling a server to stop a query.
	StopTimeout = 3 * time.Second
)

// ParseURL reads a server's URL. Its errors quote none of it, since any part of a malformed one may be a password.
func ParseURL(text string) (*url.URL, error) {
	parsed, err := url.Parse(text)
	if err != nil || strings.Contains(text, "#") || strings.Contains(parsed.EscapedPath()+parsed.RawQuery, "@") ||
		strings.Contains(parsed.Host+parsed.EscapedPath(), "=") {
		return nil, errors.New("the server's URL is malformed; in a password or parameter, write @ / ? # % as %40 %2F %3F %23 %25")
	}
	return parsed, nil
}

// NewClient completes a transport into a client that goes through no proxy and follows no redirect, so
// credentials reach only the named host. It trusts the certificates in a PEM file if one is named, else the system's.
func NewClient(rootCertificates string, transport *http.Transport) (*http.Client, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if rootCertificates != "" {
		pem, err := os.ReadFile(rootCertificates)
		if err != nil {
			return nil, fmt.Errorf("sslrootcert: %w", err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("sslrootcert: %s holds no PEM certificate", rootCertificates)
		}
	}
	transport.DialContext = (&net.Dialer{Timeout: ConnectTimeout}).DialContext
	transport.TLSHandshakeTimeout, transport.TLSClientConfig = ConnectTimeout, config
	return &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport:     transport,
	}, nil
}

// Send makes a request. Its error gives the cause without the URL.
func Send(client *http.Client, request *http.Request) (*http.Response, error) {
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, failure.Err
	}
	return response, err
}

// Redact removes a secret from what a server, or a proxy in front of it, said.
func Redact(message, secret string) string {
	if secret == "" {
		return message
	}
	return strings.ReplaceAll(message, secret, "***")
}
