VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PREFIX ?= $(HOME)/.local
GOLANGCI_LINT ?= golangci-lint
FUZZTIME ?= 20s
# The seed of the property tests; 0 picks a new one.
RAPID_SEED ?= 1

.PHONY: build install test test-browser pictures test-engines check-page lint portable fuzz demo dist bench

build:
	go build -ldflags '-s -w -X joinery/cmd/joinery/internal/cli.version=$(VERSION)' -o bin/joinery$(shell go env GOEXE) ./cmd/joinery

install: build
	install -d '$(DESTDIR)$(PREFIX)/bin'
	install bin/joinery '$(DESTDIR)$(PREFIX)/bin/joinery'
	@command -v joinery >/dev/null || echo 'Add $(PREFIX)/bin to your PATH.'

test:
	RAPID_SEED=$(RAPID_SEED) go test ./...

# What the page is checked with. None of it is built into joinery.
.cache/page/installed: Makefile
	npm install --silent --no-save --prefix .cache/page typescript@7.1.2 preact@11.3.0 htm@3.1.1 chart.js@4.6.5 axe-core@4.14.2
	touch $@

test-browser: .cache/page/installed
	go test -tags browser -run Page ./cmd/joinery/internal/web

pictures:
	JOINERY_PICTURES='$(CURDIR)/docs' go test -count 1 -tags browser -run Pictures ./cmd/joinery/internal/web

check-page: .cache/page/installed
	.cache/page/node_modules/.bin/tsc -p cmd/joinery/internal/web

test-engines:
	scripts/test-engines.sh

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
	go build -ldflags '-s -w' -o bin/ ./cmd/bench ./cmd/bench/plainduck
	@bin/bench $(BENCH)
