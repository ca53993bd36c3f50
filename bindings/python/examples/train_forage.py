"""Trains PPO to forage from pixels, and tests it on layouts that it has never seen.

It needs the ``sb3`` extra and matplotlib, and takes a few minutes on one core.
"""

from __future__ import annotations

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

import gridcast
import numpy as np
import torch
from forage import Forage
from gridcast.envs import VectorEnv
from gridcast.sb3 import VecEnv
from gymnasium.spaces import Box
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter
from numpy.typing import NDArray
from stable_baselines3 import PPO
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor

VIEW = (32, 16)
ENVIRONMENTS = 128
TEST_EPISODES = 500
TEST_SEED = 1_000_000
TESTS = 10
FEATURES = 128

Policy = Callable[[NDArray[np.uint8]], NDArray[Any]]


class Training(Forage):
    """Notes every layout that it plays."""

    layouts: ClassVar[set[bytes]] = set()

    def reset(self, mask: NDArray[np.bool_]) -> None:
        super().reset(mask)
        self.layouts.update(self.world[env].cells.tobytes() for env in np.flatnonzero(mask))


class SmallEyes(BaseFeaturesExtractor):
    """The usual network for pictures needs larger ones than these."""

    def __init__(self, space: Box) -> None:
        super().__init__(space, FEATURES)
        layers = [torch.nn.Conv2d(3, 16, 4, stride=2), torch.nn.ReLU(), torch.nn.Conv2d(16, 16, 3, stride=2)]
        convolutions = torch.nn.Sequential(*layers, torch.nn.ReLU(), torch.nn.Flatten())
        width = convolutions(torch.zeros(1, *space.shape)).shape[1]
        self.network = torch.nn.Sequential(convolutions, torch.nn.Linear(width, FEATURES), torch.nn.ReLU())

    def forward(self, pictures: torch.Tensor) -> torch.Tensor:
        return self.network(4 * pictures - 1)


def score(policy: Policy) -> float:
    """The mean gold of an episode. Every policy gets the same episodes, less any whose layout was trained on."""
    envs = VectorEnv(Forage, TEST_EPISODES, view=VIEW)
    observations, _ = envs.reset(seed=TEST_SEED)
    is_unseen = np.array([world.cells.tobytes() not in Training.layouts for world in envs.task.world])
    is_playing = is_unseen.copy()
    gold = 0.0
    while is_playing.any():
        observations, rewards, terminations, truncations, _ = envs.step(policy(observations))
        gold += rewards[is_playing].sum()
        is_playing &= ~(terminations | truncations)
    return float(gold / is_unseen.sum())


def train(steps: int, seed: int) -> dict[int, float]:
    """Gives the score after each stretch of training, by the steps taken so far."""
    model = PPO(
        "CnnPolicy",
        VecEnv(Training, ENVIRONMENTS, view=VIEW),
        n_steps=32,
        batch_size=512,
        n_epochs=3,
        learning_rate=1e-3,
        gamma=0.95,
        ent_coef=0.01,
        policy_kwargs={"features_extractor_class": SmallEyes},
        seed=seed,
        device="cpu",
    )
    curve = {}
    for test in range(TESTS + 1):
        if test:
            model.learn(steps * test // TESTS - model.num_timesteps, reset_num_timesteps=False)
        curve[model.num_timesteps] = score(lambda observations: model.predict(observations)[0])
        print(f"{model.num_timesteps:>10,} steps: {curve[model.num_timesteps]:.2f} gold", flush=True)
    return curve


def plot(curve: dict[int, float], random: float, path: Path) -> None:
    figure = Figure(figsize=(7, 3.8), layout="constrained")
    axes = figure.subplots()
    axes.plot(list(curve), list(curve.values()), marker="o", markersize=4, label="PPO from pixels")
    axes.axhline(random, color="tab:grey", linestyle="--", label="Random")
    axes.set(title="Foraging on unseen layouts", xlabel="Steps of training", ylabel="Gold of 8 in an episode")
    axes.set(xlim=(0, None), ylim=(0, 8))
    axes.xaxis.set_major_formatter(EngFormatter())
    axes.grid(alpha=0.3)
    axes.legend(loc="upper left")
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1_500_000, help="how long to train")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--plot", type=Path, default=Path("forage.png"), help="where the learning curve goes")
    arguments = parser.parse_args()
    # The network and the batches are too small to gain from more.
    torch.set_num_threads(1)
    gridcast.set_threads(1)
    start = time.perf_counter()
    curve = train(arguments.steps, arguments.seed)
    print(f"Trained and tested in {time.perf_counter() - start:.0f} s, on {len(Training.layouts):,} layouts")
    chance = np.random.default_rng(arguments.seed)
    random = score(lambda observations: chance.integers(Forage.actions, size=len(observations)))
    print(f"A random policy gathers {random:.2f}")
    plot(curve, random, arguments.plot)


if __name__ == "__main__":
    main()
