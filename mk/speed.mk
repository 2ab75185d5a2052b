RESULTS += results-speed results-build results-wumpus
.PHONY: results-speed results-build results-wumpus

results-speed: build
	$(GO) run ./results/cmd/speed ./playout results/speed.md

results-build:
	report=$$($(GO) run ./results/cmd/build) && echo "$$report" > results/build.md

results-wumpus:
	$(GO) run ./results/cmd/wumpus ../shared/wumpus/rates.csv results/wumpus.md
