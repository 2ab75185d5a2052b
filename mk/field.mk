RESULTS += results-field

.PHONY: results-field
results-field:
	dir=$$(mktemp -d) && trap 'rm -rf "$$dir"' EXIT && $(GO) build -o $$dir ./cmd/playout && \
	report=$$($(GO) run ./results/cmd/field $$dir/playout) && echo "$$report" > results/field.md
