RESULTS += results-match

.PHONY: results-match
results-match:
	report=$$($(GO) run ./results/cmd/match) && echo "$$report" > results/compare.md

# The pictures of the report pages, which need Chromium. It has no sandbox for root.
SCREENSHOT = chromium --headless $$([ "$$(id -u)" != 0 ] || echo --no-sandbox) \
	--disable-gpu --disable-background-networking --hide-scrollbars --user-data-dir=$$dir/profile

.PHONY: pictures-match
pictures-match:
	dir=$$(mktemp -d) && trap 'rm -rf "$$dir"' EXIT && \
	$(GO) run ./cmd/playout tournament wumpus --mode PVE --games 20k --out $$dir/report.html > /dev/null && \
	$(GO) run ./cmd/playout replay wumpus --mode PVP --bot hunter --bot cautious --bot random --bot hunter --game 2 --out $$dir/game.html && \
	$(GO) run ./cmd/playout tournament wumpus --games 4000 --out $$dir/site/ --title 'King of the cave' > /dev/null && \
	$(SCREENSHOT) --window-size=1000,660 --screenshot=docs/img/site.png file://$$dir/site/index.html && \
	$(SCREENSHOT) --window-size=1050,1200 --screenshot=docs/img/tournament.png file://$$dir/report.html && \
	$(SCREENSHOT) --window-size=1300,715 --screenshot=docs/img/replay.png "file://$$dir/game.html#6"

RESULTS += results-coverage

.PHONY: results-coverage
results-coverage:
	report=$$($(GO) run ./results/cmd/coverage) && echo "$$report" > results/coverage.md

RESULTS += results-contest

.PHONY: results-contest
results-contest:
	dir=$$(mktemp -d) && trap 'rm -rf "$$dir"' EXIT && $(GO) build -o $$dir ./cmd/playout && \
	report=$$($(GO) run ./results/cmd/contest $$dir/playout) && echo "$$report" > results/contest.md
