RESULTS += results-doom results-doom-python
.PHONY: results-doom results-doom-python lint-doom-fused

results-doom:
	report=$$($(GO) run ./results/cmd/doom ../shared/doom/returns.csv) && echo "$$report" > results/doom.md
	$(GO) run ./cmd/playout replay doom --scenario deadly_corridor --bot clear_and_run --game 2 --out results/doom.gif

# Needs a python3 with numpy and gymnasium.
results-doom-python:
	bin=$$(mktemp -d) && trap 'rm -rf "$$bin"' EXIT && $(GO) build -o "$$bin" ./cmd/playout && \
	report=$$(PATH="$$bin:$$PATH" PYTHONPATH=python python3 -B results/cmd/doom/python_speed.py) && \
	echo "$$report" > results/doom-python.md

# arm64 rounds x*y+z once where amd64 rounds twice, unless the product is converted explicitly.
lint: lint-doom-fused
lint-doom-fused:
	@assembly=$$(GOOS=linux GOARCH=arm64 $(GO) build -gcflags=-S ./sim/doom 2>&1) && \
	printf '%s\n' "$$assembly" | grep -c FMULD > /dev/null && \
	! printf '%s\n' "$$assembly" | grep -E 'FN?M(ADD|SUB)[DS]'
