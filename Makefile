GO ?= go
FUZZTIME ?= 30s
RACE ?= ./...
PYTHON_SOURCE = $(shell git ls-files '*.py' | grep -vE '(^|/)(tests|testdata)/')

.DEFAULT_GOAL := build
.PHONY: build test race lint fuzz results

build:
	$(GO) build -o . ./cmd/...

# go test hides what a passing package skipped, so the tests list that in a file.
test:
	@skips=$$(mktemp); PLAYOUT_SKIP_LOG=$$skips $(GO) test -pgo=off ./...; status=$$?; sort $$skips; rm -f $$skips; exit $$status

race:
	$(GO) test -pgo=off -race -short $(RACE)

lint:
	$(GO) vet -pgo=off ./...
	golangci-lint run
	ruff check .
	@# A folder at a time, since bots in different folders share file names.
	for folder in $(sort $(dir $(PYTHON_SOURCE))); do MYPYPATH=python:internal/extern/python mypy --strict $$folder*.py || exit 1; done
	rubocop

# Runs each native fuzz target for FUZZTIME. FUZZ is a pattern that picks some of them.
fuzz:
	@$(GO) test -pgo=off -list '^Fuzz' ./... | awk '/^Fuzz/ { names[n++] = $$1 } /^ok/ { while (n) print $$2, names[--n] }' | \
	grep -E '$(FUZZ)' | while read -r package target; do \
		echo "$$package $$target"; \
		$(GO) test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) $$package || exit 1; \
	done

include $(wildcard mk/*.mk)

# One at a time, since some of them are benchmarks.
results:
	@for target in $(RESULTS); do $(MAKE) $$target || exit 1; done
