import re
import subprocess
import sys
from pathlib import Path

import numpy as np
from matplotlib.image import imread, imsave

EXAMPLES = Path(__file__).parents[1] / "examples"


def test_the_particle_filter_keeps_a_robot_that_odometry_loses(tmp_path):
    command = [sys.executable, EXAMPLES / "particle_filter.py", "--steps=300", "--particles=500"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    driven, filtered, reckoned = map(float, re.findall(r"([\d.]+) m\b", printed))
    assert driven > 20
    assert filtered < 0.05
    assert reckoned > 0.5
    assert imread(tmp_path / "particle-filter.png").std() > 0.1


def test_the_fleet_docks_on_a_robots_map(tmp_path):
    plan = np.full((120, 160), 254, np.uint8)
    plan[[0, -1]] = plan[:, [0, -1]] = plan[:80, 80] = 0
    plan[:40, :40] = 205
    imsave(tmp_path / "plan.png", plan, cmap="gray", vmin=0, vmax=255)
    keys = (
        "image: plan.png\nresolution: 0.05\norigin: [-3, 2, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
    )
    (tmp_path / "plan.yaml").write_text(keys)
    command = [sys.executable, EXAMPLES / "fleet.py", tmp_path / "plan.yaml"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert int(printed.partition("%")[0]) >= 90
