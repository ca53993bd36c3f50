"""Cost follows work. Each job runs in a process of its own, under caps that quadratic work would be far past."""

import signal
import subprocess
import sys
import textwrap

import pytest

CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
import gridcast, numpy as np
{job}
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10)
"""

JOBS = {
    "200,000 bodies move together": """
        world = gridcast.World.from_array(np.zeros((500, 500)))
        starts = np.indices((500, 400)).reshape(2, -1).T + 0.5
        ends = world.move_together(starts, np.full_like(starts, (0.7, 0)))
        assert np.isclose((ends - starts)[:, 0].min(), 0.6)
    """,
    "every sprite in one place is removed, twice": """
        world = gridcast.World.from_array(np.zeros((9, 9)))
        for order in (1, -1):
            for sprite in [world.add_sprite(0, (4, 4), size=(3, 1)) for _ in range(65_536)][::order]:
                world.remove_sprite(sprite)
        assert not world.sprites
    """,
    "20,000 tiles are like one with 30,000 properties": """
        with open("like.toml", "w", encoding="utf-8") as level:
            level.write("version = 2\\ngrid = '...'\\n[legend.top.properties]\\n")
            level.writelines(f"p{number} = {number}\\n" for number in range(30_000))
            keys = (f"{n // 1000 + 0x100:c}{n % 1000 + 0x100:c}t" for n in range(20_000))
            level.writelines(f"[legend.'{key}']\\nlike = 'top'\\nproperties.own = '{key}'\\n" for key in keys)
        assert gridcast.load("like.toml").size == (1, 1)
    """,
    "a level of 240 MB has too many sprites": """
        with open("huge.toml", "w") as level:
            level.write("version = 2\\ngrid = '.'\\n")
            level.writelines("[[sprites]]\\ntexture = '#ffffff'\\nat = [0.5, 0.5]\\n" * 1000 for _ in range(5000))
        try:
            gridcast.load("huge.toml")
        except ValueError as error:
            assert "limit" in str(error), error
        else:
            raise AssertionError("it opened")
    """,
    "1,000 worlds that share 20 MB of art each replace a texture": """
        world = gridcast.World.from_array(np.zeros((9, 9)))
        world.add_texture(np.zeros((2048, 2048, 3), np.uint8))
        sign = world.add_texture(np.zeros((8, 8, 3), np.uint8))
        world.add_sprite(sign, (3, 4.5))
        worlds = [world.copy() for _ in range(1000)]
        for number, copy in enumerate(worlds):
            copy.replace_texture(sign, np.full((8, 8, 3), number % 256, np.uint8))
        views = gridcast.Worlds(worlds).render([[1.5, 4.5, 0]] * 1000, (8, 8), backend="cpu")
        assert len(np.unique(views[:, 4, 4, 0])) > 100
    """,
}
MOST_MEGABYTES = 600


@pytest.mark.parametrize("name", JOBS)
def test_a_large_job_stays_within_the_caps(name, tmp_path):
    command = [sys.executable, "-c", CAPPED.format(job=textwrap.dedent(JOBS[name]))]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    assert int(result.stdout) < MOST_MEGABYTES


def test_ctrl_c_ends_a_long_move():
    job = """
        import os, signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        world = gridcast.World.from_array(np.zeros((9, 9)))
        starts = np.full((300_000, 2), 4.5)
        threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
        world.move_together(starts, np.zeros_like(starts))
    """
    command = [sys.executable, "-c", CAPPED.format(job=textwrap.dedent(job))]
    assert subprocess.run(command, capture_output=True, check=False).returncode == -signal.SIGINT
