RESULTS += results-battleship-rules
.PHONY: results-battleship-rules

results-battleship-rules:
	$(GO) run ./results/cmd/shiprules results
