RESULTS += results-doom
.PHONY: results-doom lint-doom-fused

results-doom:
	report=$$($(GO) run ./results/cmd/doom ../shared/doom/returns.csv) && echo "$$report" > results/doom.md
	$(GO) run ./cmd/playout replay doom --scenario deadly_corridor --bot clear_and_run --game 2 --out results/doom.gif

# arm64 rounds x*y+z once where amd64 rounds twice, unless the product is converted explicitly.
lint: lint-doom-fused
lint-doom-fused:
	@assembly=$$(GOOS=linux GOARCH=arm64 $(GO) build -gcflags=-S ./sim/doom 2>&1) && \
	printf '%s\n' "$$assembly" | grep -c FMULD > /dev/null && \
	! printf '%s\n' "$$assembly" | grep -E 'FN?M(ADD|SUB)[DS]'
