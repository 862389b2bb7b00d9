// Package conformance is the one suite of tests that every source must pass.
//
// DuckDB is always tested. A server is tested if its JOINERY_TEST_* variable
// holds a URL, as under make test-engines. The tests write to that server.
package conformance
