"""Tag for two teams of two, in a new maze each time: ``gridcast/Tag-v0``. It is also an example to copy."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

import gridcast

# Rows of forward, side and turn.
MOVES = np.array([[0.2, 0, 0], [0, 0, -15], [0, 0, 15], [-0.1, 0, 0], [0, -0.15, 0], [0, 0.15, 0], [0, 0, 0]])
SHOOT = 6
TEAMS = np.array([0, 0, 1, 1])
IS_RIVAL = TEAMS[:, None] != TEAMS
COLOURS = np.array([[255, 70, 70], [90, 140, 255]])


class Tag(gridcast.Task):
    """Tag a rival from up to `reach` away, for 1. One who is tagged loses 1 and is out. The last team in play wins."""

    agents = ("red_0", "red_1", "blue_0", "blue_1")
    actions = len(MOVES)
    max_steps = 500
    size = 11
    reach = 2.0
    world: gridcast.Worlds

    def setup(self) -> None:
        arena = gridcast.World.from_array(np.ones((self.size, self.size)))
        self.things = gridcast.Things(self.num_envs, len(TEAMS))
        self.things.texture = arena.add_texture("guard")
        self.things.tint = COLOURS[TEAMS]
        self.things.label = TEAMS
        self.things.size = 0.75
        self.things.solid = True
        self.world = gridcast.Worlds.copies(arena, self.num_envs)

    def reset(self, mask: NDArray[np.bool_]) -> None:
        self.world.set_layouts(self.random.mazes(self.size, loops=4 * self.size, envs=mask), mask)
        self.world.place(self.things, self.which, self.random, mask, gap=self.reach)

    def step(self, actions: NDArray[Any]) -> tuple[ArrayLike, ...]:
        forward, side, turn = np.moveaxis(MOVES[actions] * self.active[..., None], -1, 0)
        self.world.drive(self.things, self.which, forward, side, turn)
        targets = self.world.shoot(self.things, self.which, self.reach)
        targets[(actions != SHOOT) | ~self.active] = -1
        # By environment, shooter and target.
        tags = (targets[..., None] == self.which) & IS_RIVAL
        is_out = tags.any(1)
        self.things.visible &= ~is_out
        self.things.solid = self.things.visible
        has_won = ~(self.things.visible[:, None] & IS_RIVAL).any(2)
        return tags.sum(2) - is_out, is_out | has_won
