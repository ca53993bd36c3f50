"""The discs and boxes that a scan meets."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import LARGEST_COUNT, blame, numbers, plain, sets_of_rows

DISC = "x, y, radius"
BOX = "x, y, yaw, length, width"
NOBODY = -1


class Obstacles(NamedTuple):
    """Of shape (sets, K, parts) and (sets, K)."""

    sets: NDArray[np.float64]
    owners: NDArray[np.int64] | None

    def of_rows(self, rows: NDArray[np.int64], count: int) -> Obstacles:
        """The same obstacles for a run of the `count` poses, as a batch of its own."""
        if len(self.sets) <= 1:
            if self.owners is None:
                return self
            owners = self.owners - rows[0]
            return Obstacles(self.sets, np.where((owners >= 0) & (owners < len(rows)), owners, NOBODY))
        dealt, places = np.divmod(rows, count // len(self.sets))
        if self.owners is None:
            return Obstacles(self.sets[dealt], None)
        return Obstacles(self.sets[dealt], np.where(self.owners[dealt] == places[:, np.newaxis], 0, NOBODY))


NO_DISCS = Obstacles(np.empty((1, 0, 3)), None)
NO_BOXES = Obstacles(np.empty((1, 0, 5)), None)


def read_discs(discs: ArrayLike | None, owners: ArrayLike | None) -> Obstacles:
    found = NO_DISCS if discs is None else Obstacles(sets_of_rows("discs", discs, DISC), None)
    return found if owners is None else owned("disc_owners", found.sets, owners)


def read_boxes(boxes: ArrayLike | None, owners: ArrayLike | None) -> Obstacles:
    found = NO_BOXES if boxes is None else Obstacles(sets_of_rows("boxes", boxes, BOX), None)
    return found if owners is None else owned("box_owners", found.sets, owners)


def owned(name: str, sets: NDArray[np.float64], owners: ArrayLike) -> Obstacles:
    owners = numbers(name, owners)
    shape = sets.shape[:2]
    if owners.shape not in ((), shape[1:], shape):
        raise ValueError(f"{name} has shape {owners.shape}, but must be {shape[1:]} or {shape}: one for each obstacle")
    if owners.dtype.kind == "b":
        raise TypeError(f"{name} must hold the numbers of poses, not True and False")
    is_bad = (owners < NOBODY) | (owners > LARGEST_COUNT) | (owners != np.floor(owners))
    if is_bad.any():
        raise ValueError(f"{blame(name, owners, is_bad)}, but must be the number of a pose, or {NOBODY}")
    return Obstacles(sets, plain(np.broadcast_to(owners, shape), np.int64))
