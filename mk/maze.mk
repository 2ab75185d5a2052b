RESULTS += results-maze-credit results-maze-training results-maze
.PHONY: results-maze-credit results-maze-training results-maze

# The benchmark ends before the report starts, so that nothing runs beside it.
results-maze:
	timings=$$($(GO) test ./solver/mazesolve -run '^$$' -bench '^Benchmark(Hard|Extreme)$$' -benchtime 2x -cpu 1) && \
	report=$$(echo "$$timings" | $(GO) run ./results/cmd/maze) && \
	echo "$$report" > results/maze.md
	$(GO) run ./cmd/playout maze solve examples/maze/hard.txt --out results/maze.svg > /dev/null

RESULTS += results-maze-difficulty
.PHONY: results-maze-difficulty

results-maze-difficulty:
	$(GO) run ./results/cmd/mazedifficulty

results-maze-credit results-maze-training: results-maze-%:
	bin=$$(mktemp -d) && trap 'rm -rf "$$bin"' EXIT && $(GO) build -o "$$bin/" ./cmd/playout && \
	report=$$(PATH="$$bin:$$PATH" PYTHONPATH=python python3 -B results/cmd/maze/training.py $*) && \
	echo "$$report" > results/maze-$*.md
