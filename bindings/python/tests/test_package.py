"""The wheel as a user gets it. `scripts/test-python` builds it, and sets the variables."""

import importlib.metadata
import inspect
import os
import re
import subprocess
import sys
import venv
from pathlib import Path

import gridcast
import gridcast.envs
import numpy as np
import pytest

CHECKOUT = Path(__file__).parents[3]


def python_blocks(page):
    return re.findall(r"```python\n(.*?)```", (CHECKOUT / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_stubs_match_the_native_module(tmp_path):
    command = [sys.executable, "-m", "mypy.stubtest", "gridcast._native"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert "Success" in result.stdout, result.stdout + result.stderr


def test_everything_public_has_a_docstring():
    classes = [
        gridcast.World,
        gridcast.Worlds,
        gridcast.Lidar,
        gridcast.Streams,
        gridcast.Task,
        gridcast.envs.Env,
        gridcast.envs.VectorEnv,
    ]
    things = [getattr(gridcast, name) for name in gridcast.__all__]
    things += [getattr(kind, name) for kind in classes for name in dir(kind) if not name.startswith("_")]
    things = [thing.fget if isinstance(thing, property) else thing for thing in things]
    ours = [thing for thing in things if getattr(thing, "__module__", "").startswith("gridcast")]
    assert len(ours) > 60
    assert [thing for thing in ours if not inspect.getdoc(thing)] == []


@pytest.fixture
def wheel():
    (wheel,) = Path(os.environ["GRIDCAST_BUILD"]).glob("python/wheels/*-abi3-*.whl")
    return wheel


def test_the_wheel_asks_for_no_newer_c_library_than_its_tag_says(wheel):
    assert "manylinux_2_28" in wheel.name
    assert max(map(int, re.findall(rb"GLIBC_2\.(\d+)", Path(gridcast._native.__file__).read_bytes()))) <= 28


def test_the_lowest_declared_versions_pass_the_tests(wheel, tmp_path):
    declared = importlib.metadata.metadata("gridcast")
    floors = re.findall(r"^(numpy|gymnasium) ?>=([\d.]+)", "\n".join(declared.get_all("Requires-Dist")), re.MULTILINE)
    subprocess.run([os.environ["GRIDCAST_OLDEST_PYTHON"], "-m", "venv", tmp_path], check=True)
    python = tmp_path / "bin" / "python"
    version = subprocess.run([python, "-V"], capture_output=True, text=True, check=True).stdout
    assert version.startswith(f"Python {declared['Requires-Python'].removeprefix('>=')}.")
    assert len(set(floors)) == 2
    subprocess.run([python, "-m", "pip", "install", "--quiet", wheel, "pytest", *map("==".join, floors)], check=True)
    modules = [
        Path(__file__).with_name(f"test_{name}.py")
        for name in ("arrays", "envs", "games", "queries", "things", "worlds")
    ]
    command = [python, "-m", "pytest", "--quiet", "-p", "no:cacheprovider", *modules]
    assert subprocess.run(command, check=False).returncode == 0


def test_a_fresh_environment_runs_the_readmes_lines(wheel, tmp_path):
    venv.create(tmp_path / "fresh", with_pip=True)
    python = tmp_path / "fresh" / "bin" / "python"
    with_numpy_alone, with_gymnasium = python_blocks("README.md")
    for wanted, lines in [(wheel, with_numpy_alone), (f"{wheel}[gymnasium]", with_gymnasium)]:
        subprocess.run([python, "-m", "pip", "install", "--quiet", wanted], check=True)
        assert subprocess.run([python, "-I", "-W", "error", "-c", lines], cwd=tmp_path, check=False).returncode == 0


def test_the_manuals_lines_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    hall = np.pad(np.zeros((98, 158)), 1, constant_values=1)
    gridcast.World.from_array(hall, resolution=0.05).save("hall.toml")
    for page in ("docs/python.md", "docs/height.md", "docs/lidar.md", "docs/environments.md", "docs/tasks.md"):
        blocks = [block for block in python_blocks(page) if "stable_baselines3" not in block]
        assert blocks
        exec("\n".join(blocks), {})
