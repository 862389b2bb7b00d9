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

	"google.golang.org/protobuf/encoding/protowire"

	"joinery/engine/source/server"
)

// Spark's own limit on a message.
const maxMessageBytes = 128 << 20

// message is an encoded protocol buffer. The field numbers in this package are those of spark/connect/base.proto.
type message []byte

func (m message) with(field protowire.Number, value []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), value)
}

func (m message) withText(field protowire.Number, value string) message {
	return m.with(field, []byte(value))
}

func (m message) withNumber(field protowire.Number, value uint64) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), value)
}

// get is the value of a field that holds bytes, text or a message, or nil.
func (m message) get(field protowire.Number) message {
	for len(m) > 0 {
		number, kind, size := protowire.ConsumeField(m)
		if size < 0 {
			break
		}
		if number == field && kind == protowire.BytesType {
			value, _ := protowire.ConsumeBytes(m[protowire.SizeTag(number):])
			return value
		}
		m = m[size:]
	}
	return nil
}

// Error is a call's failure, as the server reports it.
type Error struct {
	// Code is a gRPC status. Spark reports every error in a query as 13, "internal".
	Code    string
	Message string
}

func (e *Error) Error() string { return e.Message }

// call makes one gRPC call, and hands over each message of the reply.
func (c *Client) call(ctx context.Context, method string, body message, receive func(message) error) error {
	framed := append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(body))), body...)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint+"/spark.connect.SparkConnectService/"+method, bytes.NewReader(framed))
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

func readMessage(body io.Reader) (message, error) {
	var prefix [5]byte
	if _, err := io.ReadFull(body, prefix[:]); err != nil {
		return nil, err
	}
	size := binary.BigEndian.Uint32(prefix[1:])
	if prefix[0] != 0 || size > maxMessageBytes {
		return nil, errors.New("the reply is not Spark Connect's")
	}
	reply := make(message, size)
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
