QEMU ?= qemu-aarch64-static
WINE ?= wine
.PHONY: try-arm64 try-windows

# CASES is a pattern that picks some lines of mk/agree.txt, and EXCEPT one that leaves some out.
try-arm64:
	GO='$(GO)' python3 mk/agree.py --only '$(CASES)' --except '$(EXCEPT)' linux/arm64 $(QEMU)

try-windows:
	WINEDEBUG=-all GOOS=windows GOARCH=amd64 $(GO) test -pgo=off -count 1 -exec '$(WINE)' -run '^Test(Job|Colour)' ./internal/extern ./internal/cmdkit
	WINEDEBUG=-all GO='$(GO)' python3 mk/agree.py --only '$(CASES)' --except '$(EXCEPT)' windows/amd64 $(WINE)
