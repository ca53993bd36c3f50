"""Tracks a robot on a ROS map with a particle filter, and plots its path beside dead reckoning.

It needs matplotlib. Without a map it makes a small one of an office.
"""

from __future__ import annotations

import argparse
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import gridcast
import numpy as np
from matplotlib.figure import Figure
from matplotlib.image import imsave
from numpy.typing import NDArray

# Lengths are in metres and angles in radians. A move is a distance ahead and a turn to the left.
Floats = NDArray[np.float64]

LIDAR = gridcast.Lidar.fan(61, np.radians(270), range=10, mount=(0.1, 0, 0), noise=0.02, dropout=0.01)
MODEL = gridcast.BeamModel(deviation=0.1)
# Neighbouring beams err together, so each counts for less than the model's product says.
TEMPERATURE = 6
FIRST_DOUBT = (0.4, 0.4, 0.3)
ODOMETRY_BIAS = (0.004, 0.002)
ODOMETRY_NOISE = (0.005, 0.005)
PARTICLE_NOISE = (0.02, 0.02, 0.015)
LONGEST_STRIDE = 0.1
SHARPEST_TURN = 0.2
CLEARANCE = 0.3
WANDER = 0.25
PEOPLE = 12
PERSON_RADIUS = 0.2


class Track(NamedTuple):
    """Each is a pose for every step, but for the last particles."""

    truth: Floats
    estimate: Floats
    odometry: Floats
    particles: Floats


def write_office(folder: Path) -> Path:
    """A ring of corridor, with rooms outside it and desks in them, as map_server would save it."""
    walls = np.pad(np.zeros((274, 434), bool), 3, constant_values=True)
    walls[118:162, 110:330] = True
    walls[[70, 71, 208, 209], :] = True
    for left in range(0, 440, 110):
        walls[:70, left : left + 2] = walls[210:, left : left + 2] = True
        walls[70:72, left + 15 : left + 45] = walls[208:210, left + 65 : left + 95] = False
        walls[3:20, left + 55 : left + 95] = walls[255:, left + 10 : left + 40 + left // 15] = True
    imsave(folder / "office.png", ~walls, cmap="gray")
    settings = "resolution: 0.05\norigin: [-11, -7, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
    (folder / "office.yaml").write_text(f"image: office.png\n{settings}")
    return folder / "office.yaml"


def moved(poses: Floats, move: Floats) -> Floats:
    yaws = poses[..., 2] + move[1]
    return np.stack([poses[..., 0] + move[0] * np.cos(yaws), poses[..., 1] + move[0] * np.sin(yaws), yaws], axis=-1)


def drive(world: gridcast.World, pose: Floats, random: np.random.Generator) -> Floats:
    """Heads for open space. The robot is simulated, so this may look at the truth."""
    feelers = gridcast.Lidar.fan(91, np.pi, range=4)
    ranges = np.minimum(world.scan(feelers, pose, metric=True), feelers.range)
    # How far the robot's whole width can go along each beam.
    apart = feelers.angles[:, np.newaxis] - feelers.angles
    is_in_way = (np.abs(np.sin(apart)) * ranges < CLEARANCE) & (np.cos(apart) > 0.3)
    free = np.where(is_in_way, np.cos(apart) * ranges, np.inf).min(axis=1)
    ahead = free[len(free) // 2]
    if ahead < CLEARANCE + LONGEST_STRIDE:
        return np.array([0, SHARPEST_TURN])
    heading = feelers.angles[np.argmax(free - 0.5 * np.abs(feelers.angles - random.normal(0, WANDER)))]
    return np.array([LONGEST_STRIDE, np.clip(heading / 2, -SHARPEST_TURN, SHARPEST_TURN)])


def mean_pose(particles: Floats, weights: Floats) -> Floats:
    return np.array([*weights @ particles[:, :2], np.angle(weights @ np.exp(1j * particles[:, 2]))])


def track(world: gridcast.World, start: Floats, steps: int, count: int, seed: int) -> Track:
    random = np.random.default_rng(seed)
    pose = reckoned = start
    particles = start + random.normal(0, FIRST_DOUBT, (count, 3))
    people = start[:2] + random.uniform(-8, 8, (PEOPLE, 2))
    history = []
    for step in range(steps):
        move = drive(world, pose, random)
        pose = moved(pose, move)
        people += random.normal(0, 0.05, people.shape)
        discs = np.column_stack([people, np.full(PEOPLE, PERSON_RADIUS)])
        measured = world.scan(LIDAR, pose, discs, metric=True, seed=seed * steps + step)
        odometry = move + random.normal(ODOMETRY_BIAS, ODOMETRY_NOISE)
        reckoned = moved(reckoned, odometry)

        # The filter knows the map, the odometry and the scan, but not the people.
        particles = moved(particles, odometry) + random.normal(0, PARTICLE_NOISE, particles.shape)
        scores = world.log_likelihood(LIDAR, particles, measured, MODEL, metric=True, lenient=True)
        weights = np.exp((scores - scores.max()) / TEMPERATURE)
        weights /= weights.sum()
        history.append((pose, mean_pose(particles, weights), reckoned))
        particles = particles[np.searchsorted(np.cumsum(weights)[:-1], (np.arange(count) + random.random()) / count)]
    truth, estimate, reckoning = np.array(history).swapaxes(0, 1)
    return Track(truth, estimate, reckoning, particles)


def errors(poses: Floats, truth: Floats) -> Floats:
    return np.hypot(*(poses - truth)[:, :2].T)


def plot(world: gridcast.World, run: Track, path: Path) -> None:
    figure = Figure(figsize=(10, 4.2), layout="constrained")
    above, chart = figure.subplots(1, 2, width_ratios=(3, 2))
    width, height = world.size
    above.imshow(world.solid, cmap="Greys", vmax=1.3, extent=(0, width, height, 0))
    for name, poses, style in [
        ("Truth", run.truth, {"color": "tab:green", "linewidth": 4, "alpha": 0.4}),
        ("Dead reckoning", run.odometry, {"color": "tab:orange", "linewidth": 1}),
        ("Particle filter", run.estimate, {"color": "tab:blue", "linewidth": 1}),
    ]:
        above.plot(*world.from_metric(poses)[:, :2].T, label=name, **style)
        if poses is not run.truth:
            chart.semilogy(errors(poses, run.truth), **style)
    above.scatter(*world.from_metric(run.particles)[:, :2].T, s=2, color="tab:red", label="Last particles", zorder=3)
    above.set_axis_off()
    chart.set(xlabel="Step", ylabel="Error in metres")
    chart.grid(alpha=0.3)
    figure.legend(loc="outside upper center", ncols=4, frameon=False, markerscale=4)
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("map", nargs="?", type=Path, help="a ROS map's .yaml")
    parser.add_argument("--start", type=float, nargs=3, metavar=("X", "Y", "YAW"), help="in metres and radians")
    parser.add_argument("--steps", type=int, default=600)
    parser.add_argument("--particles", type=int, default=4000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--plot", type=Path, default=Path("particle-filter.png"), help="where the picture goes")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        world = gridcast.load(arguments.map or write_office(Path(folder)), unknown_solid=True)
    start = np.array(arguments.start) if arguments.start else world.to_metric(world.start)
    began = time.perf_counter()
    run = track(world, start, arguments.steps, arguments.particles, arguments.seed)
    rate = arguments.steps / (time.perf_counter() - began)
    print(f"Drove {errors(run.truth[1:], run.truth[:-1]).sum():.0f} m, at {rate:.0f} updates a second")
    print(f"Mean error of the filter: {errors(run.estimate, run.truth).mean():.3f} m")
    print(f"Mean error of dead reckoning: {errors(run.odometry, run.truth).mean():.3f} m")
    plot(world, run, arguments.plot)
    print(f"Wrote {arguments.plot}")


if __name__ == "__main__":
    main()
