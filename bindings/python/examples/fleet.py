"""A fleet of lidar robots on a ROS map, in metres: ``python fleet.py map.yaml``.

Each must reach its own dock, and is done when it does. A scripted driver follows its route.
"""

import sys

import gridcast
import numpy as np
from gridcast.envs import VectorEnv
from gymnasium.spaces import Box

ROBOTS = 4
LIDAR = gridcast.Lidar.circle(32, range=8, noise=0.02, miss=8)
METRES_A_STEP = 0.2
RADIANS_A_STEP = 0.5
ARRIVED = 0.5


class Fleet(gridcast.Task):
    agents = ROBOTS
    actions = Box(-1, 1, (2,))
    max_steps = 600
    map = ""

    def setup(self) -> None:
        self.world = gridcast.load(self.map, unknown_solid=True)
        self.things = gridcast.Things(self.num_envs, ROBOTS, metric=True)
        self.things.radius = 0.15
        self.things.solid = True
        # All environments have the same docks, so the way to each is searched once.
        docks = gridcast.Things(1, ROBOTS, metric=True)
        self.world.place(docks, self.which, gridcast.Streams(1, seed=0), gap=1)
        self.docks = docks.position

    def reset(self, mask: np.ndarray) -> None:
        self.world.place(self.things, self.which, self.random, mask, gap=0.5)

    def step(self, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        speed, turn = np.moveaxis(actions * self.active[..., None], -1, 0)
        before = self.world.routes(self.things, self.which, self.docks).distance
        bumped = self.world.drive(self.things, self.which, speed * METRES_A_STEP, 0, turn * RADIANS_A_STEP)
        after = self.world.routes(self.things, self.which, self.docks).distance
        self.things.visible = self.things.solid = after > ARRIVED
        # A robot that is squeezed into a corner may have no route for a while.
        saved = np.subtract(before, after, out=np.zeros_like(after), where=np.isfinite(before + after))
        return saved - 0.1 * bumped, after <= ARRIVED

    def observe(self, envs: np.ndarray | slice) -> dict[str, np.ndarray]:
        ranges = self.world.scan_among(self.things, self.which, LIDAR, self.random, envs=envs)
        return {"ranges": ranges, "turn": self.world.routes(self.things, self.which, self.docks, envs=envs).turn}


def main(path: str) -> None:
    envs = VectorEnv(Fleet, 16, map=path)
    observations, _ = envs.reset(seed=0)
    docked = np.zeros((envs.num_envs, ROBOTS), bool)
    for _ in range(Fleet.max_steps):
        turn = observations["turn"] / RADIANS_A_STEP
        observations, *_, info = envs.step(np.stack([abs(turn) < 1, turn], -1))
        docked |= info["terminations"]
    print(f"{docked.mean():.0%} of the robots docked")


if __name__ == "__main__":
    main(sys.argv[1])
