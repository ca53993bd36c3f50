"""A grid raycaster for views, lidar, sight and blasts, with the same bytes on every backend.

x runs east and y south. Lengths are in cells, and angles in degrees clockwise from east. With
``metric=True`` they are a robot's map's metres, and radians anticlockwise.
"""

from importlib.util import find_spec

from . import _native, _registry
from ._acting import Routes
from ._backends import Adapter, Backend, adapters, describe, set_threads, threads
from ._fields import AtmosphereFields, LightFields, ObjectFields, SpriteFields, TileFields
from ._lidar import BeamModel, Lidar
from ._overlay import overlay
from ._queries import Layout, Views
from ._spatial import Contacts
from ._streams import Streams
from ._task import Task
from ._things import Things
from ._walking import FlowField
from ._world import Blasts, Hits, MapWarning, World, builtin_level, builtin_textures, load
from ._worlds import Worlds

__all__ = [
    "Adapter",
    "AtmosphereFields",
    "Backend",
    "BeamModel",
    "Blasts",
    "Contacts",
    "FlowField",
    "Hits",
    "Layout",
    "Lidar",
    "LightFields",
    "MapWarning",
    "ObjectFields",
    "Routes",
    "SpriteFields",
    "Streams",
    "Task",
    "Things",
    "TileFields",
    "Views",
    "World",
    "Worlds",
    "adapters",
    "builtin_level",
    "builtin_textures",
    "describe",
    "load",
    "overlay",
    "set_threads",
    "threads",
]
__version__: str = _native.VERSION

if find_spec("gymnasium") is not None:
    _registry.register()
