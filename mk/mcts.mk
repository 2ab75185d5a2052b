RESULTS += results-mcts results-mcts-speed
.PHONY: results-mcts results-mcts-speed

results-mcts:
	$(GO) run ./results/cmd/mcts strength results/mcts.md

results-mcts-speed:
	$(GO) run ./results/cmd/mcts speed results/mcts-speed.md
