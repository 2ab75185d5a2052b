RESULTS += results-battleship
.PHONY: results-battleship train-battleship

results-battleship:
	$(GO) run ./results/cmd/battleship results

# Improves the weights of the master bot, in solver/shipodds/master.json, for about ten minutes.
train-battleship:
	$(GO) test ./solver/shipodds -run '^TestMasterStrength$$' -v -timeout 0 -train 60
