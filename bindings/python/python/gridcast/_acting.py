"""The calls on things, in one world that the environments share or in one for each."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Literal, NamedTuple, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import Envs, Result, frame_size, numbers, plain, real
from ._backends import Backend
from ._lidar import Lidar
from ._queries import Layout, view_shape, warn_if
from ._streams import Streams
from ._things import Call, Things, checked_things

Plane = Literal["colour", "depth", "thing", "label"]
PLANES: dict[str, type[np.generic]] = {"colour": np.uint8, "depth": np.float32, "thing": np.int32, "label": np.int32}


class Routes(NamedTuple):
    """The length of each shortest way, infinite if there is none; and the turn that would face along it."""

    distance: NDArray[np.float64]
    turn: NDArray[np.float64]


class Acting(ABC):
    """Calls over all the environments of some `Things`.

    `which` lists things by their index, and results have the axes (N, A) for the environments and for those. With a
    single index there is no second axis. `envs` takes a mask, or indices in rising order, and the results then have
    only those environments. A call that fails changes nothing.
    """

    # Whether a way may lead through a door that is shut.
    _opens_doors: ClassVar[bool]

    @abstractmethod
    def _natives(self) -> Sequence[_native.World]: ...

    def _call(self, things: Things, which: ArrayLike, envs: Envs) -> Call:
        return Call(things, self._natives(), which, envs)

    def drive(
        self,
        things: Things,
        which: ArrayLike,
        forward: ArrayLike = 0.0,
        side: ArrayLike = 0.0,
        turn: ArrayLike = 0.0,
        *,
        gravity: float = _native.GRAVITY,
        envs: Envs = None,
    ) -> NDArray[np.bool_]:
        """Turns the things, moves them, and lets them fall for one tick. Gives whether each was hindered.

        They slide along walls, walk up steps and stay within the map. Solid things stop each other. All move at once,
        so none is favoured for its index.

        Args:
            forward: How far each goes ahead: (N, A) or a number, as are the next two.
            side: How far to the right, or in metres to the left.
            turn: What is added to its yaw: degrees to the right, or in metres radians to the left.
            gravity: In lengths a tick squared.
        """
        call = self._call(things, which, envs)
        drives = call.columns(forward=forward, side=side, turn=turn)
        return call.shaped(_native.drive(call.native, drives, real("gravity", gravity)))

    @overload
    def look(
        self,
        things: Things,
        which: ArrayLike,
        size: tuple[int, int] = ...,
        fov: ArrayLike = ...,
        backend: Backend = ...,
        *,
        pitch: ArrayLike = ...,
        eye: ArrayLike | None = ...,
        layout: Layout = ...,
        planes: None = ...,
        envs: Envs = ...,
        out: NDArray[np.uint8] | None = ...,
    ) -> NDArray[np.uint8]: ...
    @overload
    def look(
        self,
        things: Things,
        which: ArrayLike,
        size: tuple[int, int] = ...,
        fov: ArrayLike = ...,
        backend: Backend = ...,
        *,
        pitch: ArrayLike = ...,
        eye: ArrayLike | None = ...,
        layout: Layout = ...,
        planes: Sequence[Plane],
        envs: Envs = ...,
        out: NDArray[np.uint8] | None = ...,
    ) -> dict[str, NDArray[Any]]: ...
    def look(
        self,
        things: Things,
        which: ArrayLike,
        size: tuple[int, int] = (64, 64),
        fov: ArrayLike = 90.0,
        backend: Backend = "auto",
        *,
        pitch: ArrayLike = 0.0,
        eye: ArrayLike | None = None,
        layout: Layout = "rgb",
        planes: Sequence[Plane] | None = None,
        envs: Envs = None,
        out: NDArray[np.uint8] | None = None,
    ) -> NDArray[np.uint8] | dict[str, NDArray[Any]]:
        """What each sees, as uint8 (N, A, h, w, 3). None sees its own picture, except in a mirror.

        Args:
            fov: In degrees: (N, A) or a number, as are the next two.
            pitch: Degrees above the horizontal.
            eye: Its height above the feet; the world's eye height unless given.
            planes: Gives a dictionary of these instead: "colour", and of shape (N, A, h, w) "depth", "thing" (its
                index) and "label". Where a pixel shows no thing, the last two have -1.
            out: Takes the colours.
        """
        call = self._call(things, which, envs)
        size = frame_size("size", size)
        wanted = ["colour"] if planes is None else list(planes)
        if not wanted or isinstance(planes, str) or not set(wanted) <= PLANES.keys():
            raise ValueError(f"planes is {planes!r}, but must list some of {', '.join(PLANES)}")
        eyes = call.columns(fov=fov, pitch=pitch, eye=0.0 if eye is None else eye)
        shapes = {name: call.shape + view_shape(size, layout if name == "colour" else "grey") for name in wanted}
        given = None if out is None or "colour" not in wanted else Result(out, shapes["colour"], np.uint8)
        arrays: dict[str, NDArray[Any]] = {
            name: given.array if given and name == "colour" else things._empty(name, shape, PLANES[name])
            for name, shape in shapes.items()
        }
        targets = arrays.get("colour"), arrays.get("depth"), arrays.get("thing"), arrays.get("label")
        warn_if(_native.look(call.native, (eyes, eye is not None), (size, layout), backend, targets))
        if given:
            arrays["colour"] = given.finish()
        return arrays["colour"] if planes is None else arrays

    def shoot(
        self, things: Things, which: ArrayLike, range: float = math.inf, *, eye: float | None = None, envs: Envs = None
    ) -> NDArray[np.int64]:
        """The nearest visible thing that each faces; -1 if there is none, or what blocks movement is nearer.

        The shot is level, at `eye` above the feet, or else at the world's eye height.
        """
        call = self._call(things, which, envs)
        return call.shaped(_native.shoot(call.native, real("range", range), None if eye is None else real("eye", eye)))

    def in_sight(
        self,
        things: Things,
        which: ArrayLike,
        fov: float = 360.0,
        range: float = math.inf,
        *,
        envs: Envs = None,
    ) -> NDArray[np.bool_]:
        """(N, A, K): the visible others whose middle or top each sees, within `fov` degrees and a range."""
        call = self._call(things, which, envs)
        return call.shaped(_native.in_sight(call.native, real("fov", fov), real("range", range)), things.shape[1])

    def scan_among(
        self,
        things: Things,
        which: ArrayLike,
        lidar: Lidar,
        random: Streams | None = None,
        *,
        backend: Backend = "auto",
        envs: Envs = None,
    ) -> NDArray[np.float32]:
        """(N, A, beams): a scan from each, of the floor that it is on and the other visible things there.

        A lidar with noise or dropouts draws them from `random`.
        """
        call = self._call(things, which, envs)
        if not isinstance(lidar, Lidar):
            raise TypeError(f"lidar must be a gridcast.Lidar, not {type(lidar).__name__}")
        streams = checked_streams(random, call) if any(lidar._faults[:2]) else None
        states = None if streams is None else streams._states[call.envs]
        ranges = np.empty((*call.shape, len(lidar)), np.float32)
        _native.scan_things(call.native, lidar._in_units(things.metric), states, backend, ranges)
        if streams is not None and states is not None:
            streams._states[call.envs] = states
        return ranges

    def place(
        self, things: Things, which: ArrayLike, random: Streams, where: ArrayLike = True, *, gap: float = 0.0
    ) -> None:
        """Stands things at random free places, with random yaws.

        The places can be walked to from the world's start, and back. In a map of one level floor and walls, with no
        start set in the open, they are its largest part. None is in a doorway, or in a robot's unexplored cells. Those
        behind a shut door count only among `Worlds`, where doors can open.

        Args:
            where: Which of them are placed: a mask of environments, (N,), or of rows, (N, A).
            gap: The least room between the cylinder of each and that of any visible, solid or newly placed other.
        """
        wanted = numbers("where", where)
        if wanted.dtype.kind != "b":
            raise TypeError(f"where must be a mask of the type bool, not {wanted.dtype}")
        count = checked_things(things).shape[0]
        if wanted.ndim and len(wanted) != count:
            raise ValueError(f"where has shape {wanted.shape}, but there are {count} environments")
        call = self._call(things, which, None if wanted.ndim == 0 else wanted if wanted.ndim == 1 else wanted.any(1))
        rows = np.ones(call.shape, np.uint8) if wanted.ndim == 1 else plain(call.rows("where", wanted), np.uint8)
        states = checked_streams(random, call)._states[call.envs]
        _native.place(call.native, rows, real("gap", gap), self._opens_doors, states)
        random._states[call.envs] = states

    def routes(
        self,
        things: Things,
        which: ArrayLike,
        goals: ArrayLike,
        range: float = math.inf,
        *,
        envs: Envs = None,
    ) -> Routes:
        """The shortest way from each thing to its goal, past the walls but not the other things.

        The first call for a goal searches all within `range` of it, and the world keeps that until it changes. Ways
        lead through shut doors only among `Worlds`.

        Args:
            goals: (N, A, 2), or one x and y for all. A third number is its height, or else it is on floor 0.
        """
        call = self._call(things, which, envs)
        parts = 3 if numbers("goals", goals).shape[-1:] == (3,) else 2
        points = np.zeros((*call.shape, 3))
        points[..., :parts] = call.rows("goals", goals, parts)
        results = np.empty((*call.shape, 2))
        _native.routes(call.native, (points, parts == 3), real("range", range), self._opens_doors, results)
        return Routes(results[..., 0], results[..., 1])

    def underfoot(self, things: Things, which: ArrayLike, *, envs: Envs = None) -> NDArray[np.int64]:
        """The id of the tile that each stands on; -1 where a further floor has nothing."""
        call = self._call(things, which, envs)
        return call.shaped(_native.underfoot(call.native))

    def facing(self, things: Things, which: ArrayLike, reach: float = 1.0, *, envs: Envs = None) -> NDArray[np.int64]:
        """(N, A, 3): the x, y and floor of the door that each stands in, or else of what it faces; or -1s."""
        call = self._call(things, which, envs)
        return call.shaped(_native.facing(call.native, real("reach", reach)), 3)


def checked_streams(random: object, call: Call) -> Streams:
    if not isinstance(random, Streams):
        raise TypeError(f"random must be a gridcast.Streams, such as a task's own, not {type(random).__name__}")
    if len(random) != call.count:
        raise ValueError(f"random has {len(random)} streams, but there are {call.count} environments")
    return random
