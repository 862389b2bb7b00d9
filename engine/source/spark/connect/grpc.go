package connect

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"google.golang.org/protobuf/proto"

	"joinery/engine/source/server"
)

const (
	service = "/spark.connect.SparkConnectService/"
	// Spark's own limit on a message.
	maxMessageBytes = 128 << 20
)

// Error is a call's failure, as the server reports it.
type Error struct {
	// Code is a gRPC status. Spark reports every error in a query as 13, "internal".
	Code    string
	Message string
}

func (e *Error) Error() string { return e.Message }

// call makes one gRPC call, and hands over each message of the reply.
func (c *Client) call(ctx context.Context, method string, message proto.Message, receive func(reply []byte) error) error {
	body, err := proto.Marshal(message)
	if err != nil {
		return err
	}
	framed := append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(body))), body...)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint+service+method, bytes.NewReader(framed))
	if err != nil {
		return err
	}
	request.Header = c.header.Clone()
	response, err := server.Send(c.http, request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server answered %s", response.Status)
	}
	for {
		reply, err := readMessage(response.Body)
		if errors.Is(err, io.EOF) {
			return c.status(response)
		}
		if err == nil && receive != nil {
			err = receive(reply)
		}
		if err != nil {
			return err
		}
	}
}

func readMessage(body io.Reader) ([]byte, error) {
	var prefix [5]byte
	if _, err := io.ReadFull(body, prefix[:]); err != nil {
		return nil, err
	}
	size := binary.BigEndian.Uint32(prefix[1:])
	if prefix[0] != 0 || size > maxMessageBytes {
		return nil, errors.New("the reply is not Spark Connect's")
	}
	reply := make([]byte, size)
	_, err := io.ReadFull(body, reply)
	return reply, err
}

// status is in the trailer, or in the header of a reply with no messages. Without one, the reply was cut short.
func (c *Client) status(response *http.Response) error {
	for _, header := range []http.Header{response.Trailer, response.Header} {
		if code := header.Get("Grpc-Status"); code == "0" {
			return nil
		} else if code != "" {
			said, _ := url.PathUnescape(header.Get("Grpc-Message"))
			return &Error{code, server.Redact(said, c.token)}
		}
	}
	return io.ErrUnexpectedEOF
}
