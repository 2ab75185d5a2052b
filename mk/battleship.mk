RESULTS += results-battleship
.PHONY: results-battleship train-battleship

results-battleship:
	$(GO) run ./results/cmd/battleship results

# Improves the weights of the master bot, in solver/shipodds/master.json, for about ten minutes.
train-battleship:
	$(GO) test ./solver/shipodds -run '^TestMasterStrength$$' -v -timeout 0 -train 60

RESULTS += results-wary
.PHONY: results-wary train-wary

results-wary:
	$(GO) run ./results/cmd/shipwary results

# Goes on fitting wary, and then cunning against it, in internal/shipwary, for about five minutes. That changes their play.
train-wary:
	$(GO) run ./results/cmd/shipwary -fit-wary 26 internal/shipwary
	$(GO) run ./results/cmd/shipwary -fit-cunning 20 internal/shipwary
