RESULTS += results-learning
.PHONY: results-learning

# Needs a python3 with numpy and gymnasium.
results-learning:
	bin=$$(mktemp -d) && trap 'rm -rf "$$bin"' EXIT && $(GO) build -o "$$bin" ./cmd/playout && \
	report=$$(PATH="$$bin:$$PATH" PYTHONPATH="$(CURDIR)/python" python3 -B results/cmd/learning/speed.py) && \
	echo "$$report" > results/learning.md
