"""Threads, signals, forks and machines without a GPU."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import gridcast
import numpy as np
import pytest

# Only a hang takes this long.
PATIENCE = 120


def run(tmp_path, script, **environment):
    (tmp_path / "script.py").write_text(script)
    command = [sys.executable, "script.py"]
    return subprocess.check_output(command, cwd=tmp_path, env=os.environ | environment, text=True, timeout=PATIENCE)


def test_other_threads_run_and_edit_during_a_call(room):
    """Only this thread can end the wait below, so seeing the call half done shows that it let go of the GIL."""
    poses = np.full((4000, 3), 4.5)
    expected = room.render(poses[0], backend="reference")
    out = np.zeros((4000, 64, 64, 3), np.uint8)
    worker = threading.Thread(target=room.render, args=[poses], kwargs={"backend": "reference", "out": out})
    worker.start()
    while worker.is_alive() and not out[0].any():
        pass
    was_half_done = not out[-1].any()
    room.set_cells([5, 4], 1)
    worker.join()
    assert was_half_done
    assert (out == expected).all()


def test_calls_from_many_threads_at_any_thread_count(castle):
    poses = np.random.default_rng(0).random((64, 3)) * (*castle.size, 360)
    expected = castle.render(poses, backend="reference")
    before = gridcast.threads()
    try:
        for count in (1, 3):
            gridcast.set_threads(count)
            assert f"{count} thread" in gridcast.describe("cpu")
            with ThreadPoolExecutor(4) as pool:
                assert all(np.array_equal(views, expected) for views in pool.map(castle.render, [poses] * 8))
    finally:
        gridcast.set_threads(before)


INTERRUPTED = """
import _thread, signal, threading, numpy as np, gridcast
# A shell starts background jobs with this signal ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
world = gridcast.World.from_array(np.zeros((4000, 4000)))
lidar = gridcast.Lidar.circle(2000, 9000)
threading.Timer(0.5, _thread.interrupt_main).start()
try:
    # This would take hours.
    poses = np.full((10**6, 3), 2000.0)
    world.log_likelihood(lidar, poses, np.ones(2000), gridcast.BeamModel(1), backend="cpu")
except KeyboardInterrupt:
    print("interrupted", world.scan(lidar, [1, 1, 0]).shape)
"""


def test_ctrl_c_ends_a_long_call(tmp_path):
    assert run(tmp_path, INTERRUPTED) == "interrupted (2000,)\n"


INTERRUPTED_SEARCH = """
import _thread, os, signal, threading, numpy as np, gridcast
def interrupt(*_):
    raise TimeoutError
signal.signal(signal.SIGINT, interrupt)
world = gridcast.World.from_array(np.pad(np.pad([[0]], 1, constant_values=1), 2000))
threading.Timer(0.2, _thread.interrupt_main).start()
try:
    # Left alone, it would end in a ValueError at the limit on places.
    eval(os.environ["SEARCH"])
except TimeoutError as error:
    print("interrupted", error.__context__)
"""


@pytest.mark.parametrize("search", ["world.path((5, 5), (2001.5, 2001.5))", "world.flow((5, 5))"])
def test_ctrl_c_ends_a_long_search(tmp_path, search):
    assert run(tmp_path, INTERRUPTED_SEARCH, SEARCH=search) == "interrupted None\n"


CHILDREN = """
import multiprocessing, os, gymnasium, numpy as np, gridcast
def work(world, envs):
    return world.render([world.start] * 200).tobytes(), envs.step(np.zeros(200, int))[0].tobytes()
if __name__ == "__main__":
    gridcast.set_threads(2)
    world = gridcast.builtin_level()
    envs = gymnasium.make_vec("gridcast/KeyDoor-v0", 200)
    work(world, envs)
    with multiprocessing.get_context(os.environ["METHOD"]).Pool(2) as pool:
        print(pool.starmap(work, [(world, envs)] * 2) == [work(world, envs)] * 2)
"""


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_children_work_after_their_parent_has(tmp_path, method):
    assert run(tmp_path, CHILDREN, METHOD=method) == "True\n"


FORKED_GPU = """
import os, gridcast
gridcast.describe("gpu")
if os.fork() == 0:
    try:
        gridcast.describe("gpu")
    except RuntimeError as error:
        print(error)
    os._exit(0)
os.wait()
"""


def test_a_fork_cannot_use_its_parents_gpu_and_says_so(tmp_path):
    assert "spawn" in run(tmp_path, FORKED_GPU, PYTHONUNBUFFERED="1")


NO_DRIVER = """
import gridcast
world = gridcast.builtin_level()
print(world.render(world.start).shape, gridcast.adapters())
try:
    world.render(world.start, backend="gpu")
except RuntimeError as error:
    print(error)
"""


def test_it_runs_with_no_driver_and_the_gpu_backend_never_falls_back(tmp_path):
    printed = run(tmp_path, NO_DRIVER, WGPU_BACKEND="vulkan", VK_ICD_FILENAMES="none", VK_DRIVER_FILES="none")
    assert printed.startswith("(64, 64, 3) []\nno usable GPU adapter")
