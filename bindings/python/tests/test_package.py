"""The wheel as a user gets it. `scripts/test-python` builds it, and says where in GRIDCAST_WHEELS."""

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

CHECKOUT = Path(__file__).parents[3]


def python_blocks(page):
    return re.findall(r"```python\n(.*?)```", (CHECKOUT / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_stubs_match_the_native_module(tmp_path):
    command = [sys.executable, "-m", "mypy.stubtest", "gridcast._native"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert "Success" in result.stdout, result.stdout + result.stderr


def test_everything_public_has_a_docstring():
    classes = [gridcast.World, gridcast.Worlds, gridcast.Lidar, gridcast.envs.Env, gridcast.envs.VectorEnv]
    things = [getattr(gridcast, name) for name in gridcast.__all__]
    things += [getattr(kind, name) for kind in classes for name in dir(kind) if not name.startswith("_")]
    things = [thing.fget if isinstance(thing, property) else thing for thing in things]
    ours = [thing for thing in things if getattr(thing, "__module__", "").startswith("gridcast")]
    assert len(ours) > 60
    assert [thing for thing in ours if not inspect.getdoc(thing)] == []


def test_a_fresh_environment_runs_the_readmes_lines(tmp_path):
    (wheel,) = Path(os.environ["GRIDCAST_WHEELS"]).glob("*-abi3-*.whl")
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
    for page in ("docs/python.md", "docs/lidar.md", "docs/environments.md"):
        blocks = [block for block in python_blocks(page) if "stable_baselines3" not in block]
        assert blocks
        exec("\n".join(blocks), {})
