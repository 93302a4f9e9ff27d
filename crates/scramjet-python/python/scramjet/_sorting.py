"""Stable sorts along the last axis."""

from __future__ import annotations

import operator
from collections.abc import Callable
from math import prod
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeVar, overload

from . import _native
from ._arguments import Argument, check_no_gradient, check_same_shape
from ._call import Call
from ._types import Array, Keys, Values

if TYPE_CHECKING:
    from numpy import generic, int64
    from numpy.typing import NDArray

Scalar = TypeVar("Scalar", bound="generic")

LONG_ROW = 2**20
"""From this length on, a call for each row is faster than one merge sort of them all."""


def sort(array: Array) -> Array:
    """A copy with each row in ascending order."""
    items = Argument("array", array)
    check_no_gradient(items)
    with Call(items) as call:
        out: Array
        if _goes_row_by_row(items):
            out = call.empty(items.shape, items.dtype)
            _for_each_row(call, _native.sort, [call.flat(array), out])
        else:
            out = _take(call, items, _argsort_rows(call, items))
        return out


@overload
def argsort(array: NDArray[Any]) -> NDArray[int64]: ...
@overload
def argsort(array: Array) -> Array: ...
def argsort(array: Any) -> Any:
    """For each row, the positions of its items in ascending order, as int64."""
    items = Argument("array", array)
    with Call(items) as call:
        if not _goes_row_by_row(items):
            return _argsort_rows(call, items)
        out = call.empty(items.shape, "int64")
        _for_each_row(call, _native.argsort, [call.flat(array), out])
        return out


def sort_by_key(keys: Keys, values: Values) -> tuple[Keys, Values]:
    """Copies of both, with each row of `keys` in ascending order, and each value where its key went."""
    by, carried = Argument("keys", keys), Argument("values", values)
    with Call(by, carried) as call:
        check_same_shape(by, carried)
        check_no_gradient(by, carried)
        if not _goes_row_by_row(by):
            order = _argsort_rows(call, by)
            return _take(call, by, order), _take(call, carried, order)
        outs = call.empty(by.shape, by.dtype), call.empty(by.shape, carried.dtype)
        _for_each_row(call, _native.sort_by_key, [call.flat(keys), call.flat(values), *outs])
        return outs


@overload
def top_k(
    array: NDArray[Scalar], k: SupportsIndex, *, largest: bool = True
) -> tuple[NDArray[Scalar], NDArray[int64]]: ...
@overload
def top_k(array: Array, k: SupportsIndex, *, largest: bool = True) -> tuple[Array, Array]: ...
def top_k(array: Any, k: SupportsIndex, *, largest: bool = True) -> tuple[Any, Any]:
    """The `k` largest items of each row, the largest first, and their positions as int64. NaN is the largest.

    With `largest=False` they are the smallest, the smallest first. Either way, of ties the earlier comes first.
    """
    items = Argument("array", array)
    check_no_gradient(items)
    try:
        count = operator.index(k)
    except TypeError:
        raise TypeError(f"`k` must be an integer, not {k!r}") from None
    if not 0 <= count <= items.width():
        raise ValueError(f"`k` is {count}, but must be from 0 to {items.width()}, the length of a row of `array`")
    with Call(items) as call:
        if _goes_row_by_row(items):
            positions = call.empty((*items.shape[:-1], count), "int64")
            _for_each_row(call, _native.top_k, [call.flat(array), positions], bool(largest))
        else:
            positions = call.flat(_argsort_rows(call, items, descending=bool(largest))[..., :count])
        return _take(call, items, positions), positions


def _goes_row_by_row(items: Argument) -> bool:
    return items.width() == items.size or items.width() >= LONG_ROW


def _for_each_row(call: Call, function: Callable[..., None], arrays: list[Any], *options: bool) -> None:
    """Calls a function for one row on the rows of flat arrays."""
    count = prod(arrays[0].shape[:-1])
    rows = [arrays] if count == 1 else zip(*(array.reshape(count, array.shape[-1]) for array in arrays), strict=True)
    for row in rows:
        function(call.place, *map(call.export, row), *options)


def _argsort_rows(call: Call, items: Argument, descending: bool = False) -> Any:
    out = call.empty(items.shape, "int64")
    if items.size:
        _native.argsort_rows(call.place, call.read(items), call.export(out), items.width(), descending)
    return out


def _take(call: Call, items: Argument, positions: Any) -> Any:
    """From each row, the items at that row's positions."""
    shape = tuple(positions.shape)
    out = call.empty(shape, items.dtype)
    if all(shape):
        _native.gather_rows(
            call.place, call.read(items), call.export(positions), call.export(out), items.width(), shape[-1]
        )
    return out
