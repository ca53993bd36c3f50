"""Steps mazes on Ray actors, a batch to each, and carries on from saved states when an actor dies.

It needs the ``ray`` and ``gymnasium`` extras. RAY_ADDRESS names a cluster; without it Ray starts one here.
"""

from __future__ import annotations

import argparse
from typing import Any, NamedTuple

import gridcast
import numpy as np
import ray
from gridcast.envs import VectorEnv
from numpy.typing import NDArray

States = NDArray[np.uint8]


class Rollout(NamedTuple):
    """Both arrays are indexed by step, then environment. `states` is where the next rollout begins."""

    observations: NDArray[np.uint8]
    rewards: NDArray[np.float64]
    states: States


class Player:
    """Every call brings the states to start from, so a restarted actor has lost nothing."""

    def __init__(self, count: int) -> None:
        gridcast.set_threads(1)
        self.envs = VectorEnv("Maze", count, size=9)

    def begin(self, first_seed: int) -> States:
        self.envs.reset(seed=first_seed)
        return self.envs.get_state()

    def play(self, states: States, steps: int) -> Rollout:
        self.envs.set_state(states)
        # A policy's actions would go here.
        outcomes = [self.envs.step(self.envs.expert_actions())[:2] for _ in range(steps)]
        observations, rewards = zip(*outcomes, strict=True)
        return Rollout(np.stack(observations), np.stack(rewards), self.envs.get_state())


class Team:
    """Actors whose environments are together those of one batch with the same seed."""

    def __init__(self, actors: int, envs_each: int, seed: int) -> None:
        remote: Any = ray.remote(num_cpus=1, max_restarts=-1, max_task_retries=-1)(Player)
        self.players = [remote.remote(envs_each) for _ in range(actors)]
        starts = [player.begin.remote(seed + number * envs_each) for number, player in enumerate(self.players)]
        self.states = np.concatenate(ray.get(starts))

    def play(self, steps: int) -> Rollout:
        shares = zip(self.players, np.split(self.states, len(self.players)), strict=True)
        observations, rewards, states = zip(
            *ray.get([each.play.remote(own, steps) for each, own in shares]), strict=True
        )
        self.states = np.concatenate(states)
        return Rollout(np.concatenate(observations, axis=1), np.concatenate(rewards, axis=1), self.states)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--envs", type=int, default=64, help="for each actor")
    parser.add_argument("--rollouts", type=int, default=5)
    parser.add_argument("--steps", type=int, default=64, help="in each rollout")
    arguments = parser.parse_args()

    ray.init()
    team = Team(int(ray.cluster_resources()["CPU"]), arguments.envs, seed=0)
    for _ in range(arguments.rollouts):
        rollout = team.play(arguments.steps)
        print(f"Observations of shape {rollout.observations.shape}; {rollout.rewards.sum():.0f} goals reached")


if __name__ == "__main__":
    main()
