"""Range scanners, and the model of their errors."""

from __future__ import annotations

import math
import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import blame, numbers, one_row, real, whole

if TYPE_CHECKING:
    from typing_extensions import Unpack

Stops = Literal["movement", "sight"]

# A full turn in radians, rounded up.
LARGEST_RADIANS = 7.0


class LidarOptions(TypedDict, total=False):
    mount: ArrayLike
    stops: Stops
    noise: float
    dropout: float
    miss: float


class Lidar:
    """A range scanner. Its numbers are in the units of the scan that uses it.

    Args:
        angles: Each beam's angle from the heading, in any order.
        range: How far a beam reaches.
        mount: The sensor's x, y and yaw on a body that stands at the origin.
        stops: "movement" is stopped by glass, and "sight" is not.
        noise: The standard deviation of the Gaussian that is added to each return.
        dropout: The chance that a beam does not return.
        miss: The range of a beam that does not return.
    """

    def __init__(
        self,
        angles: ArrayLike,
        range: float = 30.0,
        *,
        mount: ArrayLike = (0.0, 0.0, 0.0),
        stops: Stops = "movement",
        noise: float = 0.0,
        dropout: float = 0.0,
        miss: float = math.inf,
    ) -> None:
        self._angles: NDArray[np.float64] = numbers("angles", angles).astype(np.float64)
        if self._angles.ndim != 1:
            raise ValueError(f"angles has shape {self._angles.shape}, but must be (beams,)")
        if not np.isfinite(self._angles).all():
            raise ValueError(f"{blame('angles', self._angles, ~np.isfinite(self._angles))}, but must be finite")
        self._range = real("range", range)
        self._mount = one_row("mount", mount, "x, y, yaw")
        self._stops = stops
        self._faults = (real("noise", noise), real("dropout", dropout), real("miss", miss))
        self._is_circle = False
        self._natives: dict[bool, _native.Lidar] = {}
        self._make(metric=False)

    @classmethod
    def fan(cls, beams: int, fov: float, range: float = 30.0, **options: Unpack[LidarOptions]) -> Lidar:
        """Beams at equal angles from −fov/2 to fov/2, both included."""
        gaps = whole("beams", beams, 1, _native.BEAMS) - 1
        return cls(real("fov", fov) * (np.arange(beams) - gaps / 2) / max(gaps, 1), range, **options)

    @classmethod
    def circle(cls, beams: int, range: float = 30.0, **options: Unpack[LidarOptions]) -> Lidar:
        """Beams at equal angles all the way round, in either units. The last stops short of the first."""
        lidar = cls(np.arange(whole("beams", beams, 1, _native.BEAMS)) * 360.0 / beams, range, **options)
        lidar._is_circle = True
        return lidar

    @property
    def angles(self) -> NDArray[np.float64]:
        """A copy of the beams' angles, as they were given; for a circle, in degrees."""
        return self._angles.copy()

    @property
    def range(self) -> float:
        """How far a beam reaches."""
        return self._range

    def __len__(self) -> int:
        return len(self._angles)

    def __repr__(self) -> str:
        return f"<gridcast.Lidar: {len(self)} beams, range {self._range:g}>"

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_natives": {}}

    def _arguments(self) -> dict[str, object]:
        """What `circle`, or else the constructor, would make it from."""
        beams: dict[str, object] = {"beams": len(self)} if self._is_circle else {"angles": self._angles.tolist()}
        faults = dict(zip(("noise", "dropout", "miss"), self._faults, strict=True))
        # JSON has no infinity, which is the usual miss.
        finite = {name: value for name, value in faults.items() if value != math.inf}
        return {**beams, "range": self._range, "mount": self._mount, "stops": self._stops, **finite}

    def _make(self, metric: bool) -> _native.Lidar:
        angles = np.radians(self._angles) if metric and self._is_circle else self._angles
        return _native.Lidar(angles, self._range, self._mount, self._stops, self._faults, metric)

    def _in_units(self, metric: bool) -> _native.Lidar:
        if metric not in self._natives:
            widest = 0.0 if self._is_circle else float(np.abs(self._angles).max())
            if metric and max(widest, abs(self._mount[2])) > LARGEST_RADIANS:
                warnings.warn("the lidar's angles look like degrees, but here are read as radians", stacklevel=4)
            elif not metric and self._angles.size > 1 and 0 < widest <= LARGEST_RADIANS and not widest.is_integer():
                warnings.warn("the lidar's angles look like radians, but here are read as degrees", stacklevel=4)
            self._natives[metric] = self._make(metric)
        return self._natives[metric]


@dataclass(frozen=True)
class BeamModel:
    """The chance of measuring z where the map gives e, with a miss counting as the lidar's range R.

    It is ``hit × N(z; e, deviation) + short × rate × exp(−rate × z) [z < e] + miss [z = R] + random / R [z < R]``,
    where rate is `short_rate`, and the four weights are scaled to add up to 1.
    """

    deviation: float
    hit: float = 0.8
    short: float = 0.05
    miss: float = 0.05
    random: float = 0.1
    short_rate: float = 0.1
