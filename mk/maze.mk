RESULTS += results-maze
.PHONY: results-maze

# The benchmark ends before the report starts, so that nothing runs beside it.
results-maze:
	timings=$$($(GO) test ./solver/mazesolve -run '^$$' -bench '^BenchmarkHard$$' -benchtime 2x -cpu 1) && \
	report=$$(echo "$$timings" | $(GO) run ./results/cmd/maze) && \
	echo "$$report" > results/maze.md
	$(GO) run ./cmd/playout maze solve examples/maze/hard.txt --out results/maze.svg > /dev/null
