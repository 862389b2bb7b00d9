VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PREFIX ?= $(HOME)/.local
GOLANGCI_LINT ?= golangci-lint
FUZZTIME ?= 20s

.PHONY: build install test lint portable fuzz demo dist bench

build:
	go build -ldflags '-s -w -X joinery/cmd/joinery/internal/cli.version=$(VERSION)' -o bin/joinery$(shell go env GOEXE) ./cmd/joinery

install: build
	install -d '$(DESTDIR)$(PREFIX)/bin'
	install bin/joinery '$(DESTDIR)$(PREFIX)/bin/joinery'
	@command -v joinery >/dev/null || echo 'Add $(PREFIX)/bin to your PATH.'

test:
	go test ./...

lint:
	go vet ./...
	$(GOLANGCI_LINT) run ./...

portable:
	scripts/portable.sh

fuzz:
	scripts/fuzz.sh $(FUZZTIME)

demo: build
	@scripts/demo.sh

dist: build
	scripts/dist.sh '$(VERSION)'

bench: build
	go run ./cmd/bench -joinery bin/joinery $(BENCH)
