RESULTS += results-fuzz
.PHONY: results-fuzz

results-fuzz:
	$(GO) run ./results/cmd/fuzzbugs results/fuzz.md
