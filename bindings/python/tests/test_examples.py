import re
import subprocess
import sys
from pathlib import Path

from matplotlib.image import imread

EXAMPLES = Path(__file__).parents[1] / "examples"


def test_the_particle_filter_keeps_a_robot_that_odometry_loses(tmp_path):
    command = [sys.executable, EXAMPLES / "particle_filter.py", "--steps=300", "--particles=500"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    driven, filtered, reckoned = map(float, re.findall(r"([\d.]+) m\b", printed))
    assert driven > 20
    assert filtered < 0.05
    assert reckoned > 0.5
    assert imread(tmp_path / "particle-filter.png").std() > 0.1
