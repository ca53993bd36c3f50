"""On `tests/driver/faulty.rs`, a Vulkan driver that fails on request."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

BEGINNING = """
import gridcast, numpy as np, os, pytest
world = gridcast.World.from_array(np.pad(np.zeros((7, 7)), 1, constant_values=1))
pose = [2.5, 2.5, 30]
expected = world.render(pose, backend="cpu")
"""


@pytest.fixture
def run(tmp_path):
    library = Path(os.environ["GRIDCAST_BUILD"]) / "debug/examples/libfaulty_driver.so"
    manifest = {"file_format_version": "1.0.0", "ICD": {"api_version": "1.3.0", "library_path": str(library)}}
    (tmp_path / "driver.json").write_text(json.dumps(manifest))
    driver = {"VK_ICD_FILENAMES": str(tmp_path / "driver.json"), "WGPU_BACKEND": "vulkan", "FAULT_LOG": "log"}

    def run(lines, **variables):
        command = [sys.executable, "-c", BEGINNING + textwrap.dedent(lines)]
        environment = {**os.environ, **driver, **variables, "XDG_RUNTIME_DIR": ""}
        result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
        assert (result.returncode, result.stderr) == (0, "")

    return run


@pytest.mark.parametrize("fault", ["wait", "submit", "dispatch"])
def test_a_failure_is_an_error_and_the_next_call_opens_the_gpu_afresh(run, fault):
    lines = """
        lidar = gridcast.Lidar.circle(8)
        for call in (lambda: world.render(pose, backend="gpu"), lambda: world.scan(lidar, pose, backend="gpu")):
            sound = call()
            open("now", "w").close()
            with pytest.raises(RuntimeError, match="GPU"):
                call()
            os.remove("now")
            assert np.array_equal(call(), sound)
    """
    run(lines, FAULT=fault, FAULT_WHEN="now")


@pytest.mark.parametrize("fault", ["wait", "submit", "dispatch"])
def test_auto_tries_the_gpu_and_carries_on_without_it(run, fault):
    lines = """
        size = (1024, 1024)
        expected = world.render(pose, size, backend="cpu")
        for _ in range(20_000):
            has_tried = os.path.exists("log")
            assert np.array_equal(world.render(pose, size), expected)
            if has_tried:
                break
        assert has_tried
    """
    run(lines, FAULT=fault)


def test_a_batch_of_lit_worlds_takes_a_few_command_buffers(run):
    lines = """
        world.edit_atmosphere(ambient=(20, 20, 20))
        worlds = [world.copy() for _ in range(700)]
        for number, lit in enumerate(worlds):
            lit.add_light((2 + number / 200, 4), 3)
        views = [gridcast.Worlds(worlds).render([pose] * 700, (8, 8), backend=backend) for backend in ("gpu", "cpu")]
        assert np.array_equal(*views)
        buffers = np.loadtxt("log")
        assert 0 < buffers.sum() < 64, buffers
    """
    run(lines)
