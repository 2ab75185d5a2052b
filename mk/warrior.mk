RESULTS += results-warrior
.PHONY: results-warrior

results-warrior:
	$(GO) run ./internal/results/warrior results/warrior.md
