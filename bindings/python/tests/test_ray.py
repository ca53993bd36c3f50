"""Ray is only ever started by `scripts/offline`, in which these tests run those of `on_two_nodes.py`."""

import subprocess
import sys
from pathlib import Path

import gridcast
import numpy as np
import pytest
from gridcast import datasets

TESTS = Path(__file__).parent
OFFLINE = TESTS.parents[2] / "scripts" / "offline"


def test_two_nodes_give_one_processs_bytes():
    command = [OFFLINE, sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "-W", "default", "on_two_nodes.py"]
    result = subprocess.run(command, cwd=TESTS, capture_output=True, text=True, check=False, timeout=900)
    assert result.returncode == 0, result.stdout + result.stderr


def test_a_cluster_is_never_started_unasked(room, tmp_path):
    with pytest.raises(RuntimeError, match=r"ray\.init"):
        datasets.write_views(room, [[2, 2, 0]], tmp_path / "views")


def test_bad_arguments_are_named_before_anything_is_written(room, tmp_path):
    poses = np.full((1000, 3), 2.5)
    with pytest.raises(ValueError, match="layout"):
        datasets.write_views(room, poses, tmp_path / "out", layout="bgr")
    with pytest.raises(ValueError, match="rows_per_file"):
        datasets.write_views(room, poses, tmp_path / "out", rows_per_file=0)
    with pytest.raises(ValueError, match="poses is empty"):
        datasets.write_views(room, [], tmp_path / "out")
    poses[777, 1] = np.nan
    with pytest.raises(ValueError, match="row 777"):
        datasets.write_scans(room, gridcast.Lidar.circle(8), poses, tmp_path / "out", rows_per_file=10)
    assert list(tmp_path.iterdir()) == []
