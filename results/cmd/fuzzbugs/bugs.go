package main

// An example is an engine's file, with any settings, and the engine that fuzzing compares it with where a bug needs that.
type example struct{ file, against, settings string }

var (
	connect4   = example{file: "examples/engines/connect4.py", settings: "@rows=3,columns=4"} // a board that soon fills
	liars      = example{file: "internal/outside/starter/python/game.py"}
	fastC      = example{file: "examples/engines/connect4.c", against: connect4.file}
	wumpus     = example{file: "examples/engines/wumpus_controller.py", against: "wumpus"}
	battleship = example{file: "examples/engines/battleship_controller.py", against: "battleship"}
)

// A bug is one replacement in an example, with a pattern for what fuzzing must say of it.
type bug struct {
	name string
	example
	right, wrong, told string
}

var bugs = []bug{
	{"an index runs off the board", connect4, "0 <= column < self.columns and", "0 <= column and", `(?s)connect4.py", line \d+, in run.*IndexError`},
	{"a loop never ends", connect4, "column + across, row + up, count + 1", "column + across, row, count + 1", `hangs`},
	{"a full column stays legal", connect4, "if len(stack) < self.rows]", "if len(stack) <= self.rows]", `(?s)invariant is broken.*too high`},
	{"a full board does not end the game", connect4, " or self.moves == self.rows * self.columns", "", `must act, but has no legal action`},
	{"copies share the board", connect4, "    def acting(", "    def __deepcopy__(self, memo):\n        return __import__('copy').copy(self)\n\n    def acting(", `copies share state`},
	{"a cache outlives its game", connect4, "def legal(self, seat: int) -> list[int]:", "def legal(self, seat, known={}):\n        return known.setdefault(self.moves, self.fresh_legal())\n\n    def fresh_legal(self):", `copies share state, perhaps through`},
	{"a deal is reused by the next game", liars, "self.hands = [self.roll(random) for _ in range(self.seats)]", "self.hands = globals().setdefault('dealt', [self.roll(random), self.roll(random)])[:]", `State survives from an earlier game`},
	{"a call does not end the game", liars, "self.called = True", "self.bids = []", `has not ended after`},
	{"a score is not a number", liars, "int(seat == winner)", `int(seat == winner) * (1 if count < 6 else float("inf"))`, `list of finite numbers`},
	{"a score is out of range", liars, "int(seat == winner)", "int(seat == winner) * (1 + (count == 1))", `scores 2, outside the score_range`},
	{"dice come from the random module", liars, "sorted(random.randint(", "sorted(__import__('random').randint(", `(?s)in roll.*chance from outside the seed`},
	{"dice come from a generator of their own", liars, "sorted(random.randint(", "sorted(Random().random() + random.randint(", `chance from outside the seed`},
	{"the bids are a class attribute", liars, "self.bids: list[list[int]] = []", "LiarsDice.bids = []", `copies share state|State survives`},
	{"the observation shows the rival's dice", liars, `"hand": self.hands[seat]`, `"hand": self.hands[0]`, `leaks.*seat 1's observation\["hand"\]\[\d\] is \d in the game, but \d`},
	{"the legal actions give the rival's dice away", liars, `["liar"] if self.bids else`, `["liar"] if self.bids and (last[0] > 5 or last[1] not in self.hands[1 - seat]) else`, `leaks.*may play "liar"`},
	{"observing changes the game", liars, `        return {"hand"`, "        self.hands[seat].reverse()\n" + `        return {"hand"`, `asking changes the answer`},
	{"lines wrap around the board", fastC, "STRIDE = ROWS + 1", "STRIDE = ROWS", `the game is over in exec:.*, but seat \d acts in`},
	{"one diagonal is missed", fastC, "STRIDE + 1, STRIDE - 1}", "STRIDE + 1}", `seat \d acts in exec:.*, but the game is over in`},
	{"the top row is never played", fastC, "cell(column, ROWS - 1)", "cell(column, ROWS - 2)", `seat \d may play \d in .*connect4.py, but not in exec:`},
	{"the loser gets the point", fastC, "seat, 1 - seat);", "1 - seat, seat);", `seat 0 scores [01] in exec:.*, but [01] in`},
	{"the program crashes on a full column", fastC, "    return count;", "    if (count < COLUMNS) abort();\n    return count;", `its process ended without an answer`},
	{"players are sensed only one tunnel away", wumpus, "p.room in near", "p.room in exits", `observation\["others"\] is true in wumpus, but false in`},
	{"crewmates hurt crewmates", wumpus, `self.mode == "PVP" or shooter.impostor or p.impostor`, "True", `after step \d+, `},
	{"a spysub's bonus lasts", battleship, "+ side.bonus, 0", "+ side.bonus, side.bonus", `observation\["shots_left"\] is \d+ in battleship, but \d+ in`},
}
