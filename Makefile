GO ?= go
FUZZTIME ?= 30s
PYTHON_FILES = $(shell git ls-files '*.py')

.DEFAULT_GOAL := build
.PHONY: build test race lint fuzz results

build:
	$(GO) build -o . ./cmd/...

# go test hides what a passing package skipped, so the tests list that in a file.
test:
	@skips=$$(mktemp); PLAYOUT_SKIP_LOG=$$skips $(GO) test ./...; status=$$?; sort $$skips; rm -f $$skips; exit $$status

race:
	$(GO) test -race -short ./...

lint:
	$(GO) vet ./...
	golangci-lint run
	ruff check .
	rubocop

# Runs each native fuzz target for FUZZTIME. FUZZ is a pattern that picks some of them.
fuzz:
	@$(GO) test -list '^Fuzz' ./... | awk '/^Fuzz/ { names[n++] = $$1 } /^ok/ { while (n) print $$2, names[--n] }' | \
	grep -E '$(FUZZ)' | while read -r package target; do \
		echo "$$package $$target"; \
		$(GO) test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) $$package || exit 1; \
	done

include $(wildcard mk/*.mk)

# One at a time, since some of them are benchmarks.
results:
	@for target in $(RESULTS); do $(MAKE) $$target || exit 1; done
