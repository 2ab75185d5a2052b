# The manual's pictures of report pages, which need Chromium. It has no sandbox for root.
SCREENSHOT = chromium --headless $$([ "$$(id -u)" != 0 ] || echo --no-sandbox) \
	--disable-gpu --disable-background-networking --hide-scrollbars --user-data-dir=$$dir/profile

.PHONY: pictures
pictures:
	dir=$$(mktemp -d) && trap 'rm -rf "$$dir"' EXIT && $(GO) build -pgo=off -o $$dir ./cmd/playout && ( cd $$dir && \
	./playout tournament wumpus --mode PVE --games 20k --out tournament.html && \
	./playout replay wumpus --mode PVP --bot hunter --bot cautious --bot random --bot hunter --game 2 --out replay.html && \
	./playout tournament wumpus --games 4000 --out site/ --title 'King of the cave' && \
	./playout tune wumpus --bot hunter@return_rounds=60 --param pit_risk=0:1 --param return_rounds=0:100 --games 20000 --out tune.html && \
	./playout run wumpus --bot hunter --sweep pits=0:10 --games 1000 --out sweep.html ) > /dev/null && \
	$(SCREENSHOT) --window-size=1050,1160 --screenshot=docs/img/tournament.png file://$$dir/tournament.html && \
	$(SCREENSHOT) --window-size=1300,690 --screenshot=docs/img/replay.png "file://$$dir/replay.html#6" && \
	$(SCREENSHOT) --window-size=1000,720 --screenshot=docs/img/site.png file://$$dir/site/index.html && \
	$(SCREENSHOT) --window-size=920,1325 --screenshot=docs/img/tune.png file://$$dir/tune.html && \
	$(SCREENSHOT) --window-size=920,500 --screenshot=docs/img/sweep.png file://$$dir/sweep.html
