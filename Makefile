.PHONY: build test lint

build:
	go build -ldflags '-s -w' -o bin/joinery ./cmd/joinery

test:
	go test ./...

lint:
	golangci-lint run ./...
