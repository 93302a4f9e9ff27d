"""Stable sorts along an axis. With `descending=True` NaNs come first, and items that tie still keep their order."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, SupportsIndex, TypeVar, overload

from . import _operators
from ._arguments import Argument, check_output, check_same_shape, flag, integer
from ._call import run
from ._types import Array, Keys, Values

if TYPE_CHECKING:
    from numpy import generic, int64
    from numpy.typing import NDArray

Scalar = TypeVar("Scalar", bound="generic")


def sort(
    array: Array, *, axis: SupportsIndex = -1, descending: bool = False, stable: bool = True, out: Array | None = None
) -> Array:
    """The items of each row along the axis, in order. It is stable whatever `stable` says."""
    items = Argument("array", array)
    axis, descending, _ = items.axis(axis), flag("descending", descending), flag("stable", stable)
    if out is None and items.library.needs_gradient(items.array):
        # The gradient needs the positions, and would sort again for them.
        return sort_with_positions(array, axis=axis, descending=descending)[0]
    if out is not None:
        check_output(out, items.shape, (items.dtype,), items)
    result: Array = run(_operators.sort, (items,), descending, axis=axis, out=out, has_gradient=True)
    return result


@overload
def argsort(
    array: NDArray[Any],
    *,
    axis: SupportsIndex = -1,
    descending: bool = False,
    stable: bool = True,
    out: NDArray[int64] | None = None,
) -> NDArray[int64]: ...
@overload
def argsort(
    array: Array, *, axis: SupportsIndex = -1, descending: bool = False, stable: bool = True, out: Array | None = None
) -> Array: ...
def argsort(
    array: Any, *, axis: SupportsIndex = -1, descending: bool = False, stable: bool = True, out: Any = None
) -> Any:
    """For each row along the axis, the positions of its items in order, as int64."""
    items = Argument("array", array)
    axis, descending, _ = items.axis(axis), flag("descending", descending), flag("stable", stable)
    if out is not None:
        check_output(out, items.shape, ("int64",), items)
    return run(_operators.argsort, (items,), descending, axis=axis, out=out)


@overload
def sort_with_positions(
    array: NDArray[Scalar], *, axis: SupportsIndex = -1, descending: bool = False
) -> tuple[NDArray[Scalar], NDArray[int64]]: ...
@overload
def sort_with_positions(array: Array, *, axis: SupportsIndex = -1, descending: bool = False) -> tuple[Array, Array]: ...
def sort_with_positions(array: Any, *, axis: SupportsIndex = -1, descending: bool = False) -> Any:
    """The results of `sort` and `argsort`, from one sort."""
    items = Argument("array", array)
    axis, descending = items.axis(axis), flag("descending", descending)
    return run(_operators.sort_with_positions, (items,), descending, axis=axis, has_gradient=True)


def sort_by_key(
    keys: Keys, values: Values, *, axis: SupportsIndex = -1, descending: bool = False
) -> tuple[Keys, Values]:
    """Copies of both, with each row of `keys` along the axis in order, and each value where its key went."""
    by = Argument("keys", keys)
    carried = Argument("values", values, by)
    check_same_shape(by, carried)
    axis, descending = by.axis(axis), flag("descending", descending)
    result: tuple[Keys, Values] = run(_operators.sort_by_key, (by, carried), descending, axis=axis, has_gradient=True)
    return result


@overload
def top_k(
    array: NDArray[Scalar], k: SupportsIndex, *, largest: bool = True, axis: SupportsIndex = -1
) -> tuple[NDArray[Scalar], NDArray[int64]]: ...
@overload
def top_k(array: Array, k: SupportsIndex, *, largest: bool = True, axis: SupportsIndex = -1) -> tuple[Array, Array]: ...
def top_k(array: Any, k: SupportsIndex, *, largest: bool = True, axis: SupportsIndex = -1) -> Any:
    """The `k` largest items of each row along the axis, the largest first, and their positions as int64.

    NaN is the largest. With `largest=False` they are the smallest, the smallest first. Either way, of ties the earlier
    comes first.
    """
    items = Argument("array", array)
    count, axis = integer("k", k), items.axis(axis)
    if not 0 <= count <= items.shape[axis]:
        raise ValueError(f"`k` is {count}, but must be from 0 to {items.shape[axis]}, the length of a row of `array`")
    return run(_operators.top_k, (items,), count, bool(largest), axis=axis, has_gradient=True)
