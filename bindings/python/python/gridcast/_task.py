"""What a user writes for a task of their own."""

from __future__ import annotations

import copy
import inspect
import sys
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import whole
from ._registry import register_as
from ._streams import Streams
from ._things import Things
from ._views import View, views_among
from ._world import World
from ._worlds import Worlds

if TYPE_CHECKING:
    from gymnasium import Space

Observations = NDArray[Any] | dict[str, NDArray[Any]]

MOST_ENVS = 1 << 20
FRAME_SIZE = (256, 256)


class Task:
    """A task of your own, for a batch of environments. Write `setup`, `reset` and `step`.

    Hand the class to ``gridcast.envs.Env``, ``gridcast.envs.VectorEnv``, ``gridcast.parallel.ParallelEnv`` or
    ``gridcast.sb3.VecEnv``. Their further keywords set the attributes that your class has.

    Keep the state in attributes: `Things`, `Worlds`, and arrays whose first axis is the environment. Before each
    `reset`, those environments' things and worlds are put back as `setup` left them.

    Attributes:
        agents: None for one agent. Otherwise their number or their names, and actions, rewards and observations then
            have an axis for them. They are the first things.
        actions: The number of discrete actions that an agent has, or a Discrete, MultiDiscrete or Box space.
        observations: The space of an agent's observations, if it is not to be found from the first of them.
        max_steps: The calls of `step` after which an episode is truncated.
        frame_skip: How often `step` is called for one action. The rewards add up, and only the last state is observed.
        view: The size of the usual observation.
        num_envs: N.
        random: A stream for each environment. Take all chance from it, and a trajectory depends only on its seed and
            actions.
        steps: (N,): the calls of `step` in this episode, the present one included.
        active: (N,) or (N, A): the agents that have not finished. The others' rewards are dropped.
        options: What the latest reset was given; nothing, when the environments are made.
    """

    agents: int | Sequence[str] | None = None
    actions: int | Space[Any]
    observations: Space[Any] | None = None
    max_steps: int | None = None
    frame_skip: int = 1
    view: tuple[int, int] = (64, 64)

    world: World | Worlds
    things: Things

    def __init__(self, num_envs: int = 1, **settings: object) -> None:
        for name, value in settings.items():
            if name.startswith("_") or not is_declared(type(self), name):
                raise TypeError(f"{type(self).__name__} has no setting {name!r}")
            setattr(self, name, value)
        self.num_envs = whole("num_envs", num_envs, 1, MOST_ENVS)
        self.random = Streams(self.num_envs, seed=0)
        self.steps = np.zeros(self.num_envs, np.int64)
        self.active = np.ones((self.num_envs, *np.shape(self.which)), np.bool_)
        self.options: dict[str, Any] = {}
        self.setup()

    @property
    def which(self) -> int | range:
        """The agents' indices among the things."""
        if self.agents is None:
            return 0
        return range(len(self.agents) if isinstance(self.agents, Sequence) else whole("agents", self.agents, 1))

    def setup(self) -> None:
        """Makes `world`, `things` and any other state, once."""

    def reset(self, mask: NDArray[np.bool_]) -> None:
        """Begins an episode in the environments of a mask, and leaves the others alone."""
        raise NotImplementedError(f"{type(self).__name__} needs a reset(self, mask)")

    def step(self, actions: NDArray[Any]) -> tuple[ArrayLike, ...]:
        """Takes a step in all environments, and gives the rewards and terminations, and perhaps truncations.

        Each is a number for all, one for each environment, or one for each agent.
        """
        raise NotImplementedError(f"{type(self).__name__} needs a step(self, actions)")

    def observe(self, envs: NDArray[np.int64] | slice) -> Observations:
        """An array, or a dictionary of arrays, with a row for each of the environments that `envs` indexes.

        Unless you write your own, it is what the agents see.
        """
        return self.world.look(self.things, self.which, self.view, envs=envs)

    def info(self) -> Mapping[str, ArrayLike]:
        """Anything more to report, with a row for each environment."""
        return {}

    def frame(self, env: int) -> NDArray[np.uint8]:
        """A picture of one environment for people to watch; usually the agents' views side by side."""
        views = self.world.look(self.things, np.atleast_1d(self.which), FRAME_SIZE, envs=[env])
        return np.hstack(list(views[0]))

    # NumPy would pickle an attribute that is a view of another as a copy, which then never changes.
    def __getstate__(self) -> tuple[dict[str, Any], dict[str, View]]:
        views = views_among(vars(self))
        return {name: value for name, value in vars(self).items() if name not in views}, views

    def __setstate__(self, state: tuple[dict[str, Any], dict[str, View]]) -> None:
        # Ray hands arrays over read-only.
        attributes, views = copy.deepcopy(state, {id(self): self})
        vars(self).update(attributes, **{name: view.of(attributes) for name, view in views.items()})

    @classmethod
    def register(cls, name: str, **settings: object) -> None:
        """Makes it known to ``gymnasium.make`` and ``gymnasium.make_vec``."""
        # By its name, a spec can be written as JSON.
        is_found = getattr(sys.modules.get(cls.__module__), cls.__qualname__, None) is cls
        register_as(name, {"task": f"{cls.__module__}:{cls.__qualname__}" if is_found else cls, **settings})


def is_declared(kind: type, name: str) -> bool:
    """As an attribute with a value or a type, and not as a method."""
    if hasattr(kind, name):
        return not callable(getattr(kind, name))
    return any(name in inspect.get_annotations(base) for base in kind.__mro__)
