"""Tests on a cluster of two nodes. `test_ray.py` runs them in a private network."""

import os
import re
import runpy
import signal
import socket
import time
from pathlib import Path

import gridcast
import numpy as np
import pyarrow.parquet as pq
import pytest
import ray
from gridcast import datasets
from gridcast.envs import VectorEnv
from gridcast.tag import Tag
from ray.cluster_utils import Cluster
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

EXAMPLE = Path(__file__).parents[1] / "examples" / "ray_actors.py"
MANUAL = Path(__file__).parents[3] / "docs" / "ray.md"
OBJECT_STORE_BYTES = 200 << 20
PATIENCE_SECONDS = 120


@pytest.fixture(scope="module", autouse=True)
def cluster():
    assert [name for _, name in socket.if_nameindex() if name.startswith(("e", "w"))] == [], "use scripts/offline"
    assert (Path.home() / "ray_bootstrap_config.yaml").exists(), "use scripts/offline"
    node = {"num_cpus": 1, "object_store_memory": OBJECT_STORE_BYTES, "node_ip_address": "127.0.0.1"}
    nodes = Cluster(initialize_head=True, head_node_args=node | {"include_dashboard": False})
    nodes.add_node(**node)
    ray.init(nodes.address)
    nodes.wait_for_nodes()
    yield
    ray.shutdown()
    nodes.shutdown()


def read(folder):
    table = pq.read_table(folder).sort_by("row").combine_chunks()
    columns = {name: table[name].chunk(0) for name in table.column_names}
    return {name: getattr(each, "to_numpy_ndarray", each.to_numpy)() for name, each in columns.items()}


def assert_same(found, expected):
    assert list(found) == list(expected)
    for name, array in expected.items():
        assert (found[name].dtype, found[name].shape) == (array.dtype, array.shape), name
        assert found[name].tobytes() == array.tobytes(), name


def test_views_are_the_same_when_a_worker_is_killed(castle, random, tmp_path):
    nodes = tmp_path / "nodes"
    nodes.mkdir()
    killed = tmp_path / "killed"
    driver = os.getpid()

    class Fatal(gridcast.World):
        """Waits until both nodes are at work, and kills the first worker that has drawn something."""

        def views(self, *arguments, **options):
            views = super().views(*arguments, **options)
            if os.getpid() != driver:
                (nodes / ray.get_runtime_context().get_node_id()).touch()
                deadline = time.monotonic() + PATIENCE_SECONDS
                while len(list(nodes.iterdir())) < 2 and time.monotonic() < deadline:
                    time.sleep(0.1)
                if not killed.exists():
                    killed.touch()
                    os.kill(os.getpid(), signal.SIGKILL)
            return views

    poses = castle.start + random.uniform(-1, 1, (203, 3)) * (0.4, 0.4, 180)
    world = Fatal.from_bytes(castle.to_bytes())
    datasets.write_views(world, poses, tmp_path / "views", (32, 24), depth=True, ids=True, pitch=5, rows_per_file=25)
    assert killed.exists()
    assert len(list(nodes.iterdir())) == 2
    assert len(list((tmp_path / "views").iterdir())) == 9
    expected = {"row": np.arange(203), "pose": poses, **castle.views(poses, (32, 24), pitch=5)._asdict()}
    assert_same(read(tmp_path / "views"), expected)


def test_noisy_scans_of_many_worlds_among_obstacles_are_the_same(random, tmp_path):
    worlds = gridcast.Worlds.from_array(random.random((4, 15, 15)) < 0.1)
    lidar = gridcast.Lidar.circle(30, 10, noise=0.05, dropout=0.1)
    poses = random.uniform(2, 13, (60, 3))
    scene = {"discs": random.uniform(0.2, 13, (6, 3, 3)) * (1, 1, 0.1), "boxes": [[7, 7, 30, 2, 1]], "seed": 5}
    datasets.write_scans(worlds, lidar, poses, tmp_path / "scans", rows_per_file=17, **scene)
    expected = {"row": np.arange(60), "pose": poses, "index": np.repeat(np.arange(4), 15)}
    assert_same(read(tmp_path / "scans"), expected | {"ranges": worlds.scan(lidar, poses, **scene)})
    assert ray.data.read_parquet(tmp_path / "scans").take_batch(60)["ranges"].shape == (60, 30)


def test_a_data_set_is_never_added_to(room, tmp_path):
    datasets.write_views(room, [2.5, 2.5, 0], tmp_path / "views", layout="grey")
    with pytest.raises(FileExistsError, match="already exists"):
        datasets.write_views(room, [3.5, 3.5, 0], tmp_path / "views")
    poses = np.array([[2.5, 2.5, 0]])
    expected = {"row": np.arange(1), "pose": poses, "colour": room.render(poses, layout="grey")}
    assert_same(read(tmp_path / "views"), expected)


def test_the_manuals_lines_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (lines,) = re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    names = {}
    exec(lines.replace("ray.init()", ""), names)
    assert names["ranges"].shape == (10_000, 360)


def test_actors_step_as_one_batch_does_when_one_is_killed():
    team = runpy.run_path(str(EXAMPLE))["Team"](actors=2, envs_each=3, seed=11)
    alone = VectorEnv("Maze", 6, size=9)
    alone.reset(seed=11)
    goals = 0
    for player in team.players:
        rollout = team.play(80)
        observations, rewards, *_ = zip(*[alone.step(alone.expert_actions()) for _ in range(80)], strict=True)
        assert np.array_equal(rollout.observations, observations)
        assert np.array_equal(rollout.rewards, rewards)
        goals += rollout.rewards.sum()
        ray.kill(player, no_restart=False)
    assert goals > 0


def test_tag_goes_on_from_a_pickle_on_each_node():
    @ray.remote
    def play(envs, actions):
        return ray.get_runtime_context().get_node_id(), [envs.step(action)[:4] for action in actions]

    whole = VectorEnv(Tag, 4, max_steps=15, view=(16, 12))
    whole.reset(seed=7)
    actions = np.random.default_rng(0).integers(Tag.actions, size=(40, 4, 4))
    expected = [whole.step(action)[:4] for action in actions]
    nodes = set()
    for first, node in zip((0, 2), ray.nodes(), strict=True):
        half = VectorEnv(Tag, 2, max_steps=15, view=(16, 12))
        half.reset(seed=7 + first)
        there = NodeAffinitySchedulingStrategy(node["NodeID"], soft=False)
        name, steps = ray.get(play.options(scheduling_strategy=there).remote(half, actions[:, first : first + 2]))
        nodes.add(name)
        for found, wanted in zip(steps, expected, strict=True):
            assert all(np.array_equal(own, part[first : first + 2]) for own, part in zip(found, wanted, strict=True))
    assert len(nodes) == 2
