VERSION ?= $(shell git describe --tags --always --dirty)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
.PHONY: dist try-dist pgo

dist:
	GO='$(GO)' mk/dist.sh '$(VERSION)' $(PLATFORMS)

try-dist:
	mk/try-dist.sh

# Both commands get the same profile, so that a cluster's workers are as fast as a local run.
pgo:
	GO='$(GO)' mk/pgo.sh cmd/playout/default.pgo
	cp cmd/playout/default.pgo cmd/playout-cluster/default.pgo
