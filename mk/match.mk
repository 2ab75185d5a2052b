RESULTS += results-match

.PHONY: results-match
results-match:
	report=$$($(GO) run ./results/cmd/match) && echo "$$report" > results/compare.md

RESULTS += results-coverage

.PHONY: results-coverage
results-coverage:
	report=$$($(GO) run ./results/cmd/coverage) && echo "$$report" > results/coverage.md

RESULTS += results-contest

.PHONY: results-contest
results-contest:
	dir=$$(mktemp -d) && trap 'rm -rf "$$dir"' EXIT && $(GO) build -o $$dir ./cmd/playout && \
	report=$$($(GO) run ./results/cmd/contest $$dir/playout) && echo "$$report" > results/contest.md
