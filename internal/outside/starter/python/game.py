"""Liar's Dice for two. Each seat sees only its own dice, and must raise the bid or call it a lie.

A bid of [count, face] says that the two seats together have at least that many dice with that face.
"""

from __future__ import annotations

from random import Random
from typing import Any


class LiarsDice:
    """A new instance plays each game. Observations and actions are JSON values."""

    seats = 2
    score_range = (0, 1)

    # Other class attributes are settings, as in game.py@dice=5
    dice = 3
    faces = 6

    def __init__(self, random: Random) -> None:
        """Deal. All chance must come from this generator, so keep it if the game needs it later."""
        self.hands = [self.roll(random) for _ in range(self.seats)]
        self.bids: list[list[int]] = []
        self.called = False

    def roll(self, random: Random) -> list[int]:
        """Return one seat's dice."""
        return sorted(random.randint(1, self.faces) for _ in range(self.dice))

    def acting(self) -> list[int]:
        """Return the seats that must choose now, which are none once the game is over."""
        return [] if self.called else [len(self.bids) % 2]

    def observe(self, seat: int) -> dict[str, Any]:
        """Return what the seat knows, and nothing more."""
        return {"hand": self.hands[seat], "bids": self.bids}

    def legal(self, seat: int) -> list[list[int] | str]:
        """List the seat's actions: the call, if there is a bid, and each higher bid."""
        last = self.bids[-1] if self.bids else [0, 0]
        bids = [[count, face] for count in range(1, 2 * self.dice + 1) for face in range(1, self.faces + 1)]
        calls: list[list[int] | str] = ["liar"] if self.bids else []
        return calls + [bid for bid in bids if bid > last]

    def apply(self, actions: dict[int, list[int] | str]) -> None:
        """Play one step. Only legal actions arrive."""
        [action] = actions.values()
        if isinstance(action, str):
            self.called = True
        else:
            self.bids.append(action)

    def scores(self) -> list[int]:
        """Give the point to the last bidder if the bid was true, and else to the caller."""
        count, face = self.bids[-1]
        caller = len(self.bids) % 2
        is_true = sum(hand.count(face) for hand in self.hands) >= count
        winner = 1 - caller if is_true else caller
        return [int(seat == winner) for seat in range(self.seats)]

    def resample(self, seat: int, random: Random) -> None:
        """Redraw what the seat cannot know. This gives the game the bot mcts, and lets fuzzing look for leaks."""
        self.hands[1 - seat] = self.roll(random)

    def check(self) -> None:
        """Raise if the state cannot have come about. Fuzzing calls this after each step."""
        assert all(len(hand) == self.dice for hand in self.hands), "a die is missing"
        assert all(low < high for low, high in zip(self.bids, self.bids[1:])), "the bids do not rise"

    def draw(self) -> str:
        """Draw the true state, for a replay's page."""
        lines = [f"seat {seat}: {' '.join(map(str, hand))}" for seat, hand in enumerate(self.hands)]
        lines.append("bid: {} of face {}".format(*self.bids[-1]) if self.bids else "no bid")
        texts = "".join(f'<text x="10" y="{30 * row + 30}">{line}</text>' for row, line in enumerate(lines))
        return (
            '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 240 110" font-size="16">'
            f'<rect width="240" height="110" fill="#efe"/>{texts}</svg>'
        )
