RESULTS += results-cluster
.PHONY: results-cluster

# Needs Linux, temporal on PATH and an idle machine.
CLUSTER_TIME ?= 80s
results-cluster:
	programs=$$(mktemp -d) && trap 'rm -rf $$programs' EXIT && \
	$(GO) build -o $$programs ./cmd/... ./results/cmd/cluster && \
	$$programs/cluster -programs $$programs -time $(CLUSTER_TIME)
