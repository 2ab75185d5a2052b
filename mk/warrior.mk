RESULTS += results-warrior
.PHONY: results-warrior

results-warrior:
	$(GO) run ./results/cmd/warrior results/warrior.md
