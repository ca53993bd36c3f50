"""Trains PPO to drive to a point by lidar, among people, and tests it on levels that it has never seen.

It needs the ``sb3`` extra and matplotlib, and takes a few minutes on one core.
"""

from __future__ import annotations

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import gridcast
import numpy as np
import torch
from gridcast.sb3 import VecEnv
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter
from numpy.typing import NDArray
from stable_baselines3 import PPO

TRAINING_LEVELS = range(100_000)
TEST_LEVELS = range(100_000, 100_500)
ENVIRONMENTS = 128
STEPS_A_ROLLOUT = 64
TESTS = 12

Policy = Callable[[VecEnv, NDArray[Any]], NDArray[Any]]


class Score(NamedTuple):
    """The share of episodes that reach the goal, and an episode's mean return and steps."""

    success: float
    reward: float
    steps: float


def score(policy: Policy) -> Score:
    """Plays one episode on each test level. Every policy gets the same starts and people."""
    envs = VecEnv("PointNav", len(TEST_LEVELS))
    envs.set_options([{"level": level, "start": level} for level in TEST_LEVELS])
    observations = envs.reset()
    playing = np.ones(envs.num_envs, np.bool_)
    successes = 0
    reward = 0.0
    steps = 0
    while playing.any():
        observations, rewards, dones, infos = envs.step(policy(envs, observations))
        successes += sum(infos[number]["is_success"] for number in np.flatnonzero(playing & dones))
        reward += float(rewards[playing].sum())
        steps += int(playing.sum())
        playing &= ~dones
    return Score(successes / envs.num_envs, reward / envs.num_envs, steps / envs.num_envs)


def train(steps: int, seed: int) -> dict[int, Score]:
    """Gives the score on the test levels after each stretch of training, by the steps taken so far."""
    model = PPO(
        "MlpPolicy",
        VecEnv("PointNav", ENVIRONMENTS, levels=TRAINING_LEVELS),
        n_steps=STEPS_A_ROLLOUT,
        batch_size=1024,
        n_epochs=4,
        learning_rate=1e-3,
        # The usual deviation of 1 would put a third of the actions outside their range.
        policy_kwargs={"net_arch": [128, 128], "log_std_init": -0.5},
        seed=seed,
        device="cpu",
    )

    def learnt(_: VecEnv, observations: NDArray[Any]) -> NDArray[Any]:
        actions: NDArray[Any] = model.predict(observations)[0]
        return actions

    curve = {0: score(learnt)}
    for test in range(1, TESTS + 1):
        model.learn(steps * test // TESTS - model.num_timesteps, reset_num_timesteps=False)
        curve[model.num_timesteps] = score(learnt)
        print(f"{model.num_timesteps:>10,} steps: {curve[model.num_timesteps].success:.1%} succeed", flush=True)
    return curve


def plot(curve: dict[int, Score], baselines: dict[str, Score], path: Path) -> None:
    figure = Figure(figsize=(7, 3.8), layout="constrained")
    axes = figure.subplots()
    axes.plot(list(curve), [each.success for each in curve.values()], marker="o", markersize=4, label="PPO")
    for (name, baseline), colour in zip(baselines.items(), ("tab:green", "tab:grey"), strict=True):
        axes.axhline(baseline.success, color=colour, linestyle="--", label=name)
    axes.set(title=f"PointNav on {len(TEST_LEVELS)} unseen levels", xlabel="Steps of training", ylabel="Goals reached")
    axes.set(xlim=(0, None), ylim=(0, 1.03))
    axes.xaxis.set_major_formatter(EngFormatter())
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
    axes.legend(loc="center right")
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=3_000_000, help="how long to train")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--plot", type=Path, default=Path("ppo.png"), help="where the learning curve goes")
    arguments = parser.parse_args()
    # The network and the batches are too small to gain from more.
    torch.set_num_threads(1)
    gridcast.set_threads(1)

    random = np.random.default_rng(arguments.seed)
    baselines = {
        "Scripted expert": score(lambda envs, _: envs.expert_actions()),
        "Random": score(lambda envs, _: random.uniform(-1, 1, (envs.num_envs, 2))),
    }
    start = time.perf_counter()
    curve = train(arguments.steps, arguments.seed)
    print(f"Trained and tested in {time.perf_counter() - start:.0f} s")
    for name, each in {"PPO": curve[max(curve)], **baselines}.items():
        print(f"{name}: {each.success:.1%} succeed, with a return of {each.reward:.2f} in {each.steps:.0f} steps")
    plot(curve, baselines, arguments.plot)
    print(f"Wrote {arguments.plot}")


if __name__ == "__main__":
    main()
