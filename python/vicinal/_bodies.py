"""What a world and a scene do alike."""

import operator
import threading
from abc import abstractmethod
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _core
from ._arrays import Floats, Ints
from ._frustum import Frustum, rows_around
from ._pickling import Pickled

Core = TypeVar("Core", _core.World, _core.Scene)

_MAX_MASK = 2**64 - 1


class Bodies(Pickled, Generic[Core]):
    """Things with ids, whose changes wait for an update."""

    def __init__(self, core: Core) -> None:
        self._core: Core = core
        self._lock = threading.RLock()

    def __len__(self) -> int:
        return len(self._core.ids())

    @property
    def ids(self) -> Ints:
        """The ids in use, sorted."""
        return self._core.ids().astype(np.int64)

    @property
    def pairs(self) -> Ints:
        """The pairs as of the last update: a new array of the shape (n, 2), sorted, with the lower id first."""
        return self._core.pairs().reshape(-1, 2)

    @property
    def began(self) -> Ints:
        """Those of the pairs that are new."""
        return self._core.began().reshape(-1, 2)

    @property
    def ended(self) -> Ints:
        """The pairs that the last update took away."""
        return self._core.ended().reshape(-1, 2)

    def remove(self, ids: ArrayLike) -> None:
        """Removes all of them or none. The next update ends their pairs."""
        with self._lock:
            self._core.remove(_arrays.id_list(ids))

    def set_options(
        self, ids: ArrayLike, *, static: bool = False, group: int = 0, layers: int = 1, ignored_layers: int = 0
    ) -> None:
        """Replaces all the options that `add` gave them."""
        with self._lock:
            self._core.set_options(_arrays.id_list(ids), option_rows(1, static, group, layers, ignored_layers))

    def cull(self, frustum: Frustum, *, layers: int = 0, skip_group: int = 0) -> Ints:
        """The ids of what may be visible, sorted."""
        with self._lock:
            return self._core.cull(rows_around(frustum, self._origin), *filter_of(layers, skip_group))

    @property
    @abstractmethod
    def _origin(self) -> Floats:
        """Where `float` counts from."""


def option_rows(count: int, static: ArrayLike, group: ArrayLike, layers: ArrayLike, ignored: ArrayLike) -> NDArray[Any]:
    given = [("static", static, 1), ("group", group, 2**32 - 1), ("layers", layers, _MAX_MASK)]
    given.append(("ignored_layers", ignored, _MAX_MASK))
    rows = np.empty((count, 4), np.uint64)
    for column, (name, value, largest) in enumerate(given):
        rows[:, column] = _arrays.spread(_arrays.integers(value, name, np.uint64, largest), name, (count,))
    return rows


def filter_of(layers: int, skip_group: int) -> tuple[int, int]:
    mask, group = operator.index(layers), operator.index(skip_group)
    if not (0 <= mask <= _MAX_MASK and 0 <= group < 2**32):
        raise ValueError("`layers` must be a mask of 64 bits, and `skip_group` from 0 to 2**32 - 1.")
    return mask, group
