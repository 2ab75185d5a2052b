"""Connect Four: drop a piece into a column, and be the first with a line of four.

playout run examples/engines/connect4.py
"""

from __future__ import annotations

from random import Random


class ConnectFour:
    """One game. An action is a column, counted from 0."""

    seats = 2
    score_range = (0, 1)
    hidden = False

    # Settings, as in connect4.py@rows=7,columns=8
    rows = 6
    columns = 7
    line = 4

    def __init__(self, random: Random) -> None:
        """Start with empty columns. There is no chance."""
        self.stacks: list[list[int]] = [[] for _ in range(self.columns)]  # each holds seats, from the bottom up
        self.moves = 0
        self.winner: int | None = None

    def acting(self) -> list[int]:
        """Return the seat on turn, until a line is made or the board is full."""
        if self.winner is not None or self.moves == self.rows * self.columns:
            return []
        return [self.moves % 2]

    def observe(self, seat: int) -> list[list[int]]:
        """Show the rows from the top, with 1 for the seat's own pieces and 2 for its rival's."""
        return [
            [0 if row >= len(stack) else 1 if stack[row] == seat else 2 for stack in self.stacks]
            for row in reversed(range(self.rows))
        ]

    def legal(self, seat: int) -> list[int]:
        """List the columns that have room."""
        return [column for column, stack in enumerate(self.stacks) if len(stack) < self.rows]

    def apply(self, actions: dict[int, int]) -> None:
        """Drop a piece."""
        [(seat, column)] = actions.items()
        row = len(self.stacks[column])
        self.stacks[column].append(seat)
        self.moves += 1
        for across, up in (1, 0), (0, 1), (1, 1), (1, -1):
            if 1 + self.run(column, row, across, up) + self.run(column, row, -across, -up) >= self.line:
                self.winner = seat

    def run(self, column: int, row: int, across: int, up: int) -> int:
        """Count the like pieces that follow one in a direction."""
        seat, count = self.stacks[column][row], 0
        column, row = column + across, row + up
        while 0 <= column < self.columns and 0 <= row < len(self.stacks[column]) and self.stacks[column][row] == seat:
            column, row, count = column + across, row + up, count + 1
        return count

    def scores(self) -> list[float]:
        """Give the winner a point."""
        return [float(seat == self.winner) for seat in range(self.seats)]

    def check(self) -> None:
        """Raise if the board cannot have come about. Only fuzzing calls this."""
        pieces = [seat for stack in self.stacks for seat in stack]
        assert len(pieces) == self.moves, "a piece is missing"
        assert pieces.count(0) - pieces.count(1) in (0, 1), "the seats have not taken turns"
        assert all(len(stack) <= self.rows for stack in self.stacks), "a column is too high"

    def draw(self) -> str:
        """Draw the board for a replay's page."""
        discs = [
            f'<circle cx="{column + 0.5}" cy="{self.rows - row - 0.5}" r="0.4" '
            f'fill="{("#d33", "#fc3")[stack[row]] if row < len(stack) else "#fff"}"/>'
            for column, stack in enumerate(self.stacks)
            for row in range(self.rows)
        ]
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {self.columns} {self.rows}">'
            f'<rect width="{self.columns}" height="{self.rows}" rx="0.2" fill="#25a"/>{"".join(discs)}</svg>'
        )
