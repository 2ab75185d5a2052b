"""Noughts and crosses as a user would write it. Run as a program, it plays itself at random in a plain loop."""

from __future__ import annotations

import sys
from random import Random

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class Noughts:
    """One game. An action is a cell from 0 to 8."""

    seats = 2
    score_range = (0, 1)
    hidden = False

    def __init__(self, random: Random) -> None:
        """Start with an empty board."""
        self.board = [-1] * 9
        self.turn = 0
        self.winner = -1

    def acting(self) -> list[int]:
        """Return the seat on turn."""
        return [self.turn] if self.winner < 0 and -1 in self.board else []

    def observe(self, seat: int) -> list[int]:
        """Show the board."""
        return list(self.board)

    def legal(self, seat: int) -> list[int]:
        """List the empty cells."""
        return [cell for cell in range(9) if self.board[cell] < 0]

    def apply(self, actions: dict[int, int]) -> None:
        """Mark a cell."""
        board, seat = self.board, self.turn
        board[actions[seat]] = seat
        if any(board[a] == board[b] == board[c] == seat for a, b, c in LINES):
            self.winner = seat
        self.turn = 1 - seat

    def scores(self) -> list[float]:
        """Give the winner a point, or each seat a half."""
        return [0.5, 0.5] if self.winner < 0 else [float(self.winner == 0), float(self.winner == 1)]


def plain_loop(games: int) -> int:
    """Return how many games the first seat wins."""
    wins, chooser = 0, Random(1)
    for number in range(games):
        game = Noughts(Random(number))
        while acting := game.acting():
            for seat in acting:
                game.observe(seat)
            game.apply({seat: chooser.choice(game.legal(seat)) for seat in acting})
        wins += game.scores()[0] == 1
    return wins


if __name__ == "__main__":
    sys.stdout.write(str(plain_loop(int(sys.argv[1]))))
