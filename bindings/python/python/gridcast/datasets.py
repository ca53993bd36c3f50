"""Data sets of views and scans, made on a Ray cluster and written as Parquet.

Each record has `row`, the number of its pose, then `pose`, among many worlds `index`, and the results as
Arrow tensors. The values are those that one call in one process gives.
"""

from __future__ import annotations

import functools
import math
import os
import secrets
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import ray
from numpy.typing import ArrayLike, NDArray
from ray.data import SaveMode

from ._arguments import LARGEST_SEED, rows, whole
from ._backends import set_threads, threads
from ._lidar import Lidar
from ._obstacles import Obstacles, read_boxes, read_discs
from ._queries import POSE, CameraOptions, Layout
from ._world import World
from ._worlds import Worlds

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["write_scans", "write_views"]

BYTES_A_FILE = 64 << 20

_Columns = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class _Job:
    world: World | Worlds
    poses: NDArray[np.float64]
    index: NDArray[np.int64]
    compute: Callable[[_Job, NDArray[np.int64]], _Columns]

    def table(self, numbers: NDArray[np.int64]) -> pa.Table:
        columns: _Columns = {"row": numbers, "pose": self.poses[numbers]}
        if isinstance(self.world, Worlds):
            columns["index"] = self.index[numbers]
        columns |= self.compute(self, numbers)
        return pa.table({name: _arrow(column) for name, column in columns.items()})


def _arrow(column: NDArray[Any]) -> pa.Array:
    if column.ndim == 1:
        return pa.array(column)
    lists = pa.FixedSizeListArray.from_arrays(column.ravel(), column[0].size)
    return pa.ExtensionArray.from_storage(pa.fixed_shape_tensor(lists.type.value_type, column.shape[1:]), lists)


def _dealt(numbers: NDArray[np.int64], count: int, hands: int) -> NDArray[np.int64]:
    """Who gets each of these rows, when `count` rows are dealt out in equal runs."""
    return numbers // (count // hands)


def _plan(
    world: World | Worlds,
    poses: ArrayLike,
    index: ArrayLike | None,
    metric: bool,
    compute: Callable[[_Job, NDArray[np.int64]], _Columns],
    **obstacles: Any,  # noqa: ANN401
) -> _Job:
    if not isinstance(world, World | Worlds):
        raise TypeError(f"world must be a gridcast.World or Worlds, not {type(world).__name__}")
    poses = rows("poses", poses, POSE)[0]
    if not len(poses):
        raise ValueError("poses is empty")
    # This beam goes nowhere. It finds a bad row before any file is written, and names it by its number in the whole.
    world.scan(Lidar([0], 0), poses, metric=metric, index=index, backend="cpu", **obstacles)
    worlds, chosen = world._chosen(index, len(poses))
    if chosen is None:
        chosen = _dealt(np.arange(len(poses)), len(poses), len(worlds))
    return _Job(world, poses, chosen, compute)


@functools.lru_cache(maxsize=1)
def _fetched(job: ray.ObjectRef[_Job]) -> _Job:
    """A worker keeps its world between tasks, and with it the light and the tables that scans use."""
    return ray.get(job)


def _tables(batch: _Columns, jobs: list[ray.ObjectRef[_Job]], rows_per_file: int) -> Iterator[pa.Table]:
    job = _fetched(jobs[0])
    usual_threads = threads()
    # Ray gives a task one core.
    set_threads(1)
    try:
        for part in batch["id"]:
            yield job.table(np.arange(part * rows_per_file, min((part + 1) * rows_per_file, len(job.poses))))
    finally:
        set_threads(usual_threads)


def _write(job: _Job, path: str | os.PathLike[str], rows_per_file: int | None) -> None:
    one_row_bytes = job.table(np.arange(1)).nbytes
    if rows_per_file is None:
        rows_per_file = max(BYTES_A_FILE // one_row_bytes, 1)
    rows_per_file = whole("rows_per_file", rows_per_file, 1)
    path = os.fspath(path)
    if "://" not in path:
        # The workers have working folders of their own.
        path = os.path.abspath(os.path.expanduser(path))
        if os.path.lexists(path):
            raise FileExistsError(f"{path} already exists; a data set needs a new folder")
    if not ray.is_initialized():
        raise RuntimeError("call ray.init() first, to start a cluster or join one")
    parts = math.ceil(len(job.poses) / rows_per_file)
    tables = ray.data.range(parts, override_num_blocks=parts).map_batches(
        _tables,  # type: ignore[arg-type]
        batch_size=None,
        # Ray would fetch a bare reference anew for every task.
        fn_kwargs={"jobs": [ray.put(job)], "rows_per_file": rows_per_file},
    )
    tables.write_parquet(path, mode=SaveMode.ERROR)


def write_views(
    world: World | Worlds,
    poses: ArrayLike,
    path: str | os.PathLike[str],
    size: tuple[int, int] = (64, 64),
    fov: float = 66.0,
    *,
    depth: bool = False,
    ids: bool = False,
    layout: Layout = "rgb",
    metric: bool = False,
    index: ArrayLike | None = None,
    rows_per_file: int | None = None,
    **camera: Unpack[CameraOptions],
) -> None:
    """Writes the column `colour` as `World.render` draws it, and on request `depth` and `ids`.

    Args:
        path: A new folder that every node can reach, or a URL such as ``s3://bucket/views``.
        rows_per_file: The poses in one task and its file; by default 64 MiB of results.
    """
    options: dict[str, Any] = {"layout": layout, "metric": metric, "backend": "cpu", **camera}
    wanted = ["colour", *["depth"] * bool(depth), *["ids"] * bool(ids)]

    def compute(job: _Job, numbers: NDArray[np.int64]) -> _Columns:
        arguments = (job.poses[numbers], size, fov)
        if wanted == ["colour"]:
            return {"colour": job.world.render(*arguments, index=job.index[numbers], **options)}
        views = job.world.views(*arguments, index=job.index[numbers], **options)
        return {name: getattr(views, name) for name in wanted}

    _write(_plan(world, poses, index, metric, compute), path, rows_per_file)


def _keywords(discs: Obstacles, boxes: Obstacles) -> dict[str, Any]:
    return {"discs": discs.sets, "disc_owners": discs.owners, "boxes": boxes.sets, "box_owners": boxes.owners}


def write_scans(
    world: World | Worlds,
    lidar: Lidar,
    poses: ArrayLike,
    path: str | os.PathLike[str],
    *,
    discs: ArrayLike | None = None,
    boxes: ArrayLike | None = None,
    disc_owners: ArrayLike | None = None,
    box_owners: ArrayLike | None = None,
    metric: bool = False,
    seed: int | None = None,
    index: ArrayLike | None = None,
    rows_per_file: int | None = None,
) -> None:
    """Writes the column `ranges` as `World.scan` gives it. `path` and `rows_per_file` are as for `write_views`."""
    obstacles = read_discs(discs, disc_owners), read_boxes(boxes, box_owners)
    if seed is None:
        seed = secrets.randbelow(LARGEST_SEED)

    def compute(job: _Job, numbers: NDArray[np.int64]) -> _Columns:
        chosen = _keywords(*(kind.of_rows(numbers, len(job.poses)) for kind in obstacles))
        chosen |= {"index": job.index[numbers], "first_row": int(numbers[0])}
        return {"ranges": job.world.scan(lidar, job.poses[numbers], metric=metric, seed=seed, backend="cpu", **chosen)}

    _write(_plan(world, poses, index, metric, compute, **_keywords(*obstacles)), path, rows_per_file)
