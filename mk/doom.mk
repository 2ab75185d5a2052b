RESULTS += results-doom results-vizdoom
.PHONY: results-doom results-vizdoom lint-doom-fused

results-doom:
	report=$$($(GO) run ./results/cmd/doom ../shared/doom/returns.csv) && echo "$$report" > results/doom.md
	$(GO) run ./cmd/playout replay doom --scenario deadly_corridor --bot clear_and_run --game 2 --out results/doom.gif

# Needs a python3 with numpy, gymnasium and vizdoom. Without the last it leaves the page as it is.
results-vizdoom:
	bin=$$(mktemp -d) && trap 'rm -rf "$$bin"' EXIT && $(GO) build -o "$$bin" ./cmd/playout && \
	PATH="$$bin:$$PATH" PYTHONPATH="$(CURDIR)/python:$$PYTHONPATH" OPENBLAS_NUM_THREADS=1 \
	python3 -B results/cmd/vizdoom/transfer.py results/vizdoom.md

# arm64 rounds x*y+z once where amd64 rounds twice, unless the product is converted explicitly.
lint: lint-doom-fused
lint-doom-fused:
	@assembly=$$(GOOS=linux GOARCH=arm64 $(GO) build -gcflags=-S ./sim/doom 2>&1) && \
	printf '%s\n' "$$assembly" | grep -c FMULD > /dev/null && \
	! printf '%s\n' "$$assembly" | grep -E 'FN?M(ADD|SUB)[DS]'
