RESULTS += results-speed results-wumpus
.PHONY: results-speed results-wumpus

results-speed: build
	$(GO) run ./internal/results/speed ./playout results/speed.md

results-wumpus:
	$(GO) run ./internal/results/wumpus ../shared/wumpus/rates.csv results/wumpus.md
