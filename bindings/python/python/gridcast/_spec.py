"""Settings as JSON can hold them, so that an environment's spec can be written out and made again."""

from __future__ import annotations

import base64
import os
from typing import TYPE_CHECKING, Any

import numpy as np

from ._lidar import Lidar
from ._world import World

if TYPE_CHECKING:
    from gymnasium.envs.registration import EnvSpec


def flattened(value: object) -> object:
    match value:
        case range():
            return {"start": value.start, "stop": value.stop}
        case World():
            return {"archive": base64.b64encode(value.to_bytes()).decode()}
        case Lidar():
            return value._arguments()
        case os.PathLike():
            return os.fspath(value)
        case np.generic() | np.ndarray():
            return value.tolist()
        case tuple() | list():
            return [flattened(item) for item in value]
    return value


def revived(name: str, value: Any) -> object:  # noqa: ANN401
    match name, value:
        case "levels", {"start": start, "stop": stop}:
            return range(start, stop)
        case "map", {"archive": archive}:
            return World.from_bytes(base64.b64decode(archive))
        case "lidar", {"beams": _}:
            return Lidar.circle(**value)
        case "lidar", {"angles": _}:
            return Lidar(**value)
    return value


class PlainSpec:
    """Gymnasium gives an environment a spec that holds the caller's own arguments, and this flattens them."""

    def __setattr__(self, name: str, value: Any) -> None:  # noqa: ANN401
        if name == "spec" and value is not None:
            spec: EnvSpec = value
            spec.kwargs = {key: flattened(argument) for key, argument in spec.kwargs.items()}
        super().__setattr__(name, value)
