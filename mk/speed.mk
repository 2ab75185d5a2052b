RESULTS += results-speed results-wumpus
.PHONY: results-speed results-wumpus

results-speed: build
	$(GO) run ./results/cmd/speed ./playout results/speed.md

results-wumpus:
	$(GO) run ./results/cmd/wumpus ../shared/wumpus/rates.csv results/wumpus.md
