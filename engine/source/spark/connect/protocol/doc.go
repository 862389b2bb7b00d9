// Package protocol holds the messages of Spark Connect, generated from spark_connect.proto.
// Generating them again needs protoc and protoc-gen-go on the PATH.
package protocol

//go:generate protoc --go_out=. --go_opt=paths=source_relative spark_connect.proto
