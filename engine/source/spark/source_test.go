package spark

import (
	"errors"
	"io"
	"net"
	"strings"
	"testing"

	"joinery/engine/source"
	"joinery/engine/source/spark/connect"
)

func TestAServerThatFallsSilentIsNoticedByAPing(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	go func() {
		conn, err := listener.Accept()
		_ = listener.Close() // so that ending the session is refused at once
		if err == nil {
			_, _ = io.Copy(io.Discard, conn)
			_ = conn.Close()
		}
	}()
	cluster, err := New("sc://" + listener.Addr().String() + "/;grpc_keepalive_time_ms=20;grpc_keepalive_timeout_ms=20")
	if err != nil || len(cluster.options.Headers) > 0 {
		t.Fatalf("got %+v, %v", cluster, err)
	}
	reader := cluster.Open(nil)
	defer func() { _ = reader.Close() }()
	_, err = reader.Query(t.Context(), source.Request{SQL: "SELECT 1"})
	if !errors.Is(err, source.ErrUnavailable) || !strings.Contains(err.Error(), "connection lost") {
		t.Errorf("got %v", err)
	}
}

func TestAClustersFaultIsNotTheSQLs(t *testing.T) {
	const mistake, exhausted, unavailable = "mistake", "exhausted", "unavailable"
	const aborted = "Job aborted due to stage failure: Task 0 in stage 9.0 failed 1 times, most recent failure: Lost task 0.0: "
	for message, want := range map[string]string{
		"[UNRESOLVED_COLUMN.WITH_SUGGESTION] `OutOfMemoryError` cannot be resolved. SQLSTATE: 42703": mistake,
		"[FAILED_READ_FILE.FILE_NOT_EXIST] Encountered error while reading file. SQLSTATE: KD001":    mistake,
		"java.lang.ClassNotFoundException: Failed to find the data source: delta":                    mistake,
		aborted + "[DIVIDE_BY_ZERO] Division by zero. SQLSTATE: 22012":                               mistake,
		aborted + "[UNABLE_TO_ACQUIRE_MEMORY] Unable to acquire 65536 bytes. SQLSTATE: 53200":        exhausted,
		aborted + "java.lang.OutOfMemoryError: Java heap space":                                      exhausted,
		aborted + "ExecutorLostFailure (executor 2 exited caused by one of the running tasks)":       unavailable,
		"[OPERATION_CANCELED] Operation has been canceled. SQLSTATE: HY008":                          unavailable,
		"Cannot call methods on a stopped SparkContext.":                                             unavailable,
	} {
		err, got := new(reader).classify(t.Context(), &connect.Error{Code: "13", Message: message}), mistake
		if errors.Is(err, source.ErrExhausted) {
			got = exhausted
		} else if errors.Is(err, source.ErrUnavailable) {
			got = unavailable
		}
		if got != want {
			t.Errorf("%s is taken for %s", message, got)
		}
	}
}
