"""Pairs of particles within a cutoff, in a cell that may wrap around."""

import functools
import math
import threading
import warnings
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, ParamSpec, Protocol, cast, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _calls, _core
from ._arrays import Floats, Ints
from ._pickling import Pickled

# About how many pairs a particle has, to weigh a search against other builds.
_USUAL_PAIRS = 10


class _Frame(NamedTuple):
    """Always in 3D."""

    positions: Floats
    radii: Floats
    vectors: Floats
    is_periodic: NDArray[np.bool_]
    dimensions: int


def _read_frame(positions: Any, cell: ArrayLike | None, pbc: ArrayLike | None, radii: ArrayLike | None) -> _Frame:
    if all(hasattr(positions, name) for name in ("positions", "cell", "pbc")):
        cell, pbc = positions.cell if cell is None else cell, positions.pbc if pbc is None else pbc
        positions = positions.positions
    points = _arrays.table(positions, "positions", 3, 2)
    count, dimensions = points.shape
    if cell is not None and pbc is None:
        warnings.warn("The `cell` has no effect without `pbc`. Say pbc=True to wrap, or pbc=False.", stacklevel=4)
    is_periodic = np.zeros(3, bool)
    flags = _arrays.integers(False if pbc is None else pbc, "pbc", np.uint8, 1)
    is_periodic[:dimensions] = _arrays.spread(flags, "pbc", (dimensions,))
    vectors = np.zeros((3, 3))
    if cell is not None:
        given = _arrays.floats(cell, "cell")
        if given.shape not in ((), (dimensions,), (dimensions, dimensions)):
            raise ValueError(f"`cell` must be {dimensions} lengths or {dimensions} vectors, not {given.shape}.")
        vectors[:dimensions, :dimensions] = given if given.ndim == 2 else np.diag(np.resize(given, dimensions))
    elif is_periodic.any():
        raise ValueError("A periodic axis needs a `cell`.")
    sizes = np.empty(0) if radii is None else _arrays.floats(radii, "radii")
    if radii is not None and sizes.shape not in ((), (count,)):
        raise ValueError(f"The radii have the shape {sizes.shape}, but there are {count} particles.")
    sizes = sizes if sizes.ndim else np.full(count, sizes)
    points = points if dimensions == 3 else np.column_stack([points, np.zeros(count)])
    return _Frame(points, sizes, vectors, is_periodic, dimensions)


class NeighborList(Pickled):
    """A neighbour list that follows particles from frame to frame.

    Two are a pair if they are nearer than `cutoff` plus their radii, or with `inclusive` no farther than that.
    A half list has each pair once, with i <= j; a `full` one has it both ways. A `skin` changes no result: the
    list searches that much farther, and then again only when particles have moved by half of it.
    With `events`, it tells which pairs began and ended. This is not the interface of ASE's class of that name.
    """

    def __init__(
        self,
        cutoff: float,
        *,
        skin: float = 0,
        full: bool = False,
        events: bool = False,
        inclusive: bool = False,
        workers: int = 1,
    ) -> None:
        if np.ndim(cutoff):
            raise TypeError("`cutoff` is one distance. Unlike ASE's, this list takes radii in `update(radii=)`.")
        self._options: dict[str, Any] = {
            "cutoff": _arrays.length(cutoff, "cutoff"),
            "skin": _arrays.length(skin, "skin"),
            "full": bool(full),
            "events": bool(events),
            "inclusive": bool(inclusive),
            "workers": workers,
        }
        reach = float(cutoff) if inclusive or cutoff == math.inf else math.nextafter(cutoff, 0)
        self._core = _core.NeighborList(reach, float(skin), bool(full), bool(events), _calls.thread_count(workers))
        self._lock = threading.RLock()
        self._frames: list[_Frame] = []  # Those that the pairs and the events follow from.

    def _save(self) -> dict[str, Any]:
        with self._lock:
            return {"options": self._options, "frames": [tuple(frame) for frame in self._frames]}

    def _load(self, state: dict[str, Any]) -> None:
        NeighborList.__init__(self, **state["options"])
        for frame in state["frames"]:
            self._apply(_Frame(*frame))

    def __len__(self) -> int:
        """The number of pairs."""
        return self._core.size()

    def update(
        self,
        positions: Any,
        cell: ArrayLike | None = None,
        pbc: ArrayLike | None = None,
        radii: ArrayLike | None = None,
    ) -> bool:
        """Takes a frame, as `neighbor_list` does, and says whether it had to search anew."""
        return self._apply(_read_frame(positions, cell, pbc, radii))

    def get(self, quantities: str = "ijS") -> Any:
        """An array for each letter, as `neighbor_list` gives them."""
        if not quantities or set(quantities) - set("ijSDd"):
            raise ValueError(f"`quantities` must be some of the letters i, j, S, D and d, not {quantities!r}.")
        with self._lock:
            dimensions = self._frames[-1].dimensions if self._frames else 3
            size = {letter: len(self) if letter in quantities else 0 for letter in "ijSDd"}
            i, j, shifts = (np.empty(shape, np.int64) for shape in (size["i"], size["j"], (size["S"], 3)))
            vectors, distances = np.empty((size["D"], 3)), np.empty(size["d"])
            self._core.read(i, j, shifts, vectors, distances)
        found = {"i": i, "j": j, "S": shifts[:, :dimensions], "D": vectors[:, :dimensions], "d": distances}
        return _picked(found, quantities)

    @property
    def began(self) -> Ints:
        """The particles that the last update brought within reach, as a sorted array of the shape (n, 2)."""
        return self._events(True)

    @property
    def ended(self) -> Ints:
        """Those that it took out of reach."""
        return self._events(False)

    def _events(self, have_begun: bool) -> Ints:
        if not self._options["events"]:
            raise ValueError("This list finds no events. Create it with `events=True`.")
        return self._core.events(have_begun).reshape(-1, 2)

    def _apply(self, frame: _Frame) -> bool:
        # The library's bound is inclusive, so radii shrink by enough to lower their sum.
        radii = frame.radii if self._options["inclusive"] else frame.radii * (1 - 2**-52)
        with self._lock:
            was_rebuilt = self._core.update(frame.positions, radii, frame.vectors, frame.is_periodic)
            self._frames = [*self._frames[-1:], frame] if self._options["events"] else [frame]
            return was_rebuilt


def _picked(found: Mapping[str, NDArray[Any]], quantities: str) -> Any:
    return found[quantities] if len(quantities) == 1 else tuple(found[letter] for letter in quantities)


_Own = ParamSpec("_Own")
_Ase = ParamSpec("_Ase")


class _EitherForm(Protocol[_Own, _Ase]):
    @overload
    def __call__(self, *arguments: _Own.args, **options: _Own.kwargs) -> Any: ...

    @overload
    def __call__(self, *arguments: _Ase.args, **options: _Ase.kwargs) -> Any: ...


def _or_in_ase_form(as_ase: Callable[_Ase, Any]) -> Callable[[Callable[_Own, Any]], _EitherForm[_Own, _Ase]]:
    """Hands the calls of a function that start with letters to `as_ase`."""

    def decorate(own: Callable[_Own, Any]) -> _EitherForm[_Own, _Ase]:
        as_ase.__qualname__ = own.__qualname__  # For Python's own messages about wrong arguments.

        @functools.wraps(own)
        def call(*arguments: Any, **options: Any) -> Any:
            first = arguments[0] if arguments else options["quantities"] if "a" in options else None
            return as_ase(*arguments, **options) if isinstance(first, str) else own(*arguments, **options)

        return cast("_EitherForm[_Own, _Ase]", call)

    return decorate


def _as_ase(
    quantities: str,
    a: Any,
    cutoff: ArrayLike | Mapping[Any, float],
    self_interaction: bool = False,
    max_nbins: float = 1e6,
    *,
    workers: int = 1,
) -> Any:
    if not isinstance(cutoff, Mapping) and not self_interaction:
        return neighbor_list(a, cutoff, full=True, quantities=quantities, workers=workers)
    letters = quantities + "ijd"
    reach = max(cutoff.values(), default=0) if isinstance(cutoff, Mapping) else cutoff
    arrays = neighbor_list(a, reach, full=True, quantities=letters, workers=workers)
    found = dict(zip(letters, arrays, strict=True))
    if self_interaction:
        own = np.arange(len(a))
        starts = np.searchsorted(found["i"], own)
        found = {key: np.insert(array, starts, own if key in "ij" else 0, axis=0) for key, array in found.items()}
    if isinstance(cutoff, Mapping):
        is_near = found["d"] < _cutoffs_by_element(a, cutoff, found["i"], found["j"])
        found = {key: array[is_near] for key, array in found.items()}
    return _picked(found, quantities)


@_or_in_ase_form(_as_ase)
def neighbor_list(
    positions: Any,
    cutoff: ArrayLike,
    cell: ArrayLike | None = None,
    pbc: ArrayLike | None = None,
    full: bool = False,
    *,
    quantities: str = "ijS",
    inclusive: bool = False,
    workers: int = 1,
) -> Any:
    """The pairs of particles that are nearer than a cutoff, sorted by i, then j, then shift.

        i, j, shifts = neighbor_list(positions, cutoff, cell=None, pbc=False, full=False)
        i, j, d = neighbor_list("ijd", atoms, cutoff)     # as ASE's, which is a full list

    `positions` has the shape (n, 3) or (n, 2) and need not be wrapped, or it is an ASE `Atoms`. `cutoff` is a
    distance, or a radius for each particle. `cell` is lengths, or a vector in each row, and `pbc` says whether
    all axes wrap, or which. A half list has each pair once, with i <= j; a `full` one has it both ways.
    `inclusive=True` also lists the pairs at exactly the cutoff.

    `quantities`, by default "ijS", has a letter for each array to return:

        i, j   the two indices
        S      the shift of j, in cell vectors
        D      the vector `positions[j] - positions[i] + S @ cell`
        d      its length
    """
    if isinstance(cutoff, Mapping):
        raise TypeError("Cutoffs by element need ASE's form of the call: neighbor_list('ij', atoms, cutoff).")
    reach = _arrays.floats(cutoff, "cutoff")
    near = NeighborList(0 if reach.ndim else float(reach), full=full, inclusive=inclusive, workers=workers)
    frame = _read_frame(positions, cell, pbc, reach if reach.ndim else None)

    def search() -> Any:
        near._apply(frame)
        return near.get(quantities)

    return _calls.interruptibly(_USUAL_PAIRS * len(frame.positions), search)


def _cutoffs_by_element(atoms: Any, cutoffs: Mapping[Any, float], i: Ints, j: Ints) -> Floats:
    symbols = np.array(atoms.get_chemical_symbols(), str)
    each = np.zeros(len(i))
    for elements, cutoff in cutoffs.items():
        is_a, is_b = ((symbols if isinstance(element, str) else atoms.numbers) == element for element in elements)
        each[(is_a[i] & is_b[j]) | (is_b[i] & is_a[j])] = cutoff
    return each
