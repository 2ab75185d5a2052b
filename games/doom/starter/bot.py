"""A Doom bot to start from. It fires at monsters, runs to items, and steps away from fireballs."""

from __future__ import annotations

import random
from typing import Any


class MyBot:
    """A new instance plays each episode. Keep what it learns on self; print and random are free to use."""

    full_view = False  # True adds obs.state, the true positions, and results then say so

    def __init__(self, settings: Any) -> None:
        """Begin an episode. settings has scenario, buttons, frame_skip, timeout, rewards and more."""
        can_turn = "TURN_LEFT" in settings.buttons
        self.left, self.right = ("TURN_LEFT", "TURN_RIGHT") if can_turn else ("MOVE_LEFT", "MOVE_RIGHT")
        self.search = self.left

    def action(self, obs: Any) -> list[str]:
        """Return the buttons to hold. Those that the scenario lacks are ignored.

        obs has tic, health, ammo, kills, reward and objects. Each object in view has a kind, a distance, and a
        bearing in degrees to the left. The nearest comes first.
        """
        fireballs = [thing for thing in obs.objects if thing.kind == "fireball"]
        targets = [thing for thing in obs.objects if thing.kind not in ("fireball", "rocket")]
        if fireballs and obs.ammo == 0:
            return ["MOVE_RIGHT" if fireballs[0].bearing > 0 else "MOVE_LEFT"]
        if not targets:
            if random.random() < 0.02:
                self.search = random.choice([self.left, self.right])
            return [self.search, "MOVE_FORWARD"]

        target = targets[0]
        if abs(target.bearing) > 3:
            return [self.left if target.bearing > 0 else self.right]
        if target.kind in ("medkit", "vest"):
            return ["MOVE_FORWARD"]
        return ["ATTACK"] if obs.tic > 0 else []  # the rocket launcher needs a fresh press
