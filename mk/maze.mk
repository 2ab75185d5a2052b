RESULTS += results-maze
.PHONY: results-maze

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
