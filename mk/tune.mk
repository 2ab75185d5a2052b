RESULTS += results-tune
.PHONY: results-tune

results-tune:
	$(GO) run ./results/cmd/tune results/tune.md
