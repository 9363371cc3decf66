"""Whatever the caller passes, as the arrays that the library takes.

Each is a packed copy, so no other thread can change it between the library's checks and its work.
"""

import operator
from numbers import Integral
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import at_index

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

MAX_ID = 2**32 - 2


def refuse_any(is_bad: NDArray[np.bool_], message: str) -> None:
    """Raises ValueError for the first row that has a true item. `message` has a place for its position."""
    if is_bad.any():
        index = int(np.argwhere(np.atleast_1d(is_bad))[0, 0])
        raise at_index(ValueError(message.format(index)), index)


def _numbers(value: ArrayLike, name: str) -> NDArray[Any]:
    if type(value) is not np.ndarray and np.ma.is_masked(value):
        raise ValueError(f"`{name}` has masked items. Fill or drop them first.")
    array = np.asarray(value)
    if array.dtype.kind in "biuf":
        return array
    if array.dtype.kind != "O" or not all(hasattr(item, "__float__") for item in array.flat):
        raise TypeError(f"`{name}` must hold real numbers, not {array.dtype}.")
    return array


def floats(value: ArrayLike, name: str) -> Floats:
    """Integers that `float64` would round, such as nanoseconds since 1970, are refused."""
    array = _numbers(value, name)
    converted = np.array(array, np.float64, order="C")
    is_list = isinstance(value, list | tuple)
    if (array.dtype.kind in "iuO" or is_list) and array.size and np.abs(converted).max() >= 2**53:
        exact = np.array(value if is_list else array, object)
        is_rounded = np.frompyfunc(lambda x: isinstance(x, Integral) and int(float(x)) != int(x), 1, 1)(exact)
        refuse_any(
            np.asarray(is_rounded, bool),
            f"Item {{}} of `{name}` is an integer that float64 would round. Subtract an offset first.",
        )
    return converted


def rows(value: ArrayLike, name: str, *widths: int) -> tuple[Floats, tuple[int, ...]]:
    """The value as a table with one of these widths, and the shape of its other axes."""
    array = floats(value, name)
    if array.shape == (0,):
        array = array.reshape(0, widths[0])
    elif array.ndim == 0 and 1 in widths:
        array = array.reshape(1)
    if array.ndim == 0 or array.shape[-1] not in widths:
        wanted = " or ".join(f"(..., {width})" for width in widths)
        raise ValueError(f"`{name}` must have the shape {wanted}, not {array.shape}.")
    return array.reshape(-1, array.shape[-1]), array.shape[:-1]


def table(value: ArrayLike, name: str, *widths: int) -> Floats:
    """The same for one row or a list of them."""
    array, shape = rows(value, name, *widths)
    if len(shape) > 1:
        raise ValueError(f"`{name}` must have two axes, not the shape {(*shape, array.shape[1])}.")
    return array


def integers(value: ArrayLike, name: str, dtype: type[np.integer[Any]], largest: int) -> NDArray[Any]:
    """Whole numbers from 0 to `largest`, whatever type they come in."""
    array = _numbers(value, name)
    if array.dtype.kind == "f" and not isinstance(value, np.ndarray):
        array = np.array(value, object)  # numpy rounds a list that mixes signed and unsigned 64 bits.
    array = array.copy()
    message = f"Item {{}} of `{name}` is no whole number from 0 to {largest}."
    if array.dtype.kind in "fO":
        wide = array.astype(np.float64)
        refuse_any(~((wide == np.floor(wide)) & np.isfinite(wide)), message)
    if array.size and (array.min() < 0 or int(array.max()) > largest):
        exact = array.astype(object)
        refuse_any(np.asarray((exact < 0) | (exact > largest)), message)
    return np.asarray(array, dtype, order="C")


def id_list(value: ArrayLike, count: int | None = None, *, is_wide: bool = False) -> NDArray[Any]:
    if np.asarray(value).dtype == bool:
        raise TypeError("`ids` must be numbers, not a mask. np.flatnonzero gives the positions of one.")
    ids = integers(value, "ids", np.uint64, 2**63 - 1) if is_wide else integers(value, "ids", np.uint32, MAX_ID)
    if ids.ndim > 1:
        raise ValueError(f"`ids` must have one axis, not the shape {ids.shape}.")
    if count is not None and ids.size != count:
        raise ValueError(f"There are {ids.size} ids for {count} items.")
    return ids.reshape(-1)


def spread(array: NDArray[Any], name: str, shape: tuple[int, ...]) -> NDArray[Any]:
    """One value for all, or one each."""
    try:
        return array if array.shape == shape else np.broadcast_to(array, shape).copy()
    except ValueError:
        raise ValueError(f"`{name}` has the shape {array.shape}, which does not fit {shape}.") from None


def length(value: float, name: str) -> float:
    if not hasattr(value, "__float__") or getattr(value, "shape", ()) != ():
        raise TypeError(f"`{name}` must be one number, not {type(value)}.")
    if not value >= 0:
        raise ValueError(f"`{name}` must be 0 or more, not {value}.")
    return float(value)


def positive_count(value: SupportsIndex, name: str) -> int:
    count = operator.index(value)
    if count < 1:
        raise ValueError(f"`{name}` must be 1 or more, not {count}.")
    return count


def boxes_3d(boxes: Floats) -> Floats:
    """Gives boxes in 2D a z of 0."""
    if boxes.shape[1] == 6:
        return boxes
    wide = np.zeros((len(boxes), 6))
    wide[:, 0:2], wide[:, 3:5] = boxes[:, :2], boxes[:, 2:]
    return wide


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array
