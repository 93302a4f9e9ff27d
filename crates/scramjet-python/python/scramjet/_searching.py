"""Searches."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING, Any, overload

from . import _native
from ._arguments import Argument, check_choice, check_positions_output, check_same_dtype, check_vectors
from ._call import Call
from ._types import Array, Shape, Side, SupportsDLPack

if TYPE_CHECKING:
    from numpy import int64
    from numpy.typing import NDArray


@overload
def searchsorted(
    sorted: NDArray[Any], needles: NDArray[Any], side: Side = "left", out: None = None
) -> NDArray[int64]: ...
@overload
def searchsorted(sorted: Array, needles: Array, side: Side = "left", out: None = None) -> Array: ...
@overload
def searchsorted(sorted: SupportsDLPack, needles: SupportsDLPack, side: Side, out: Array) -> Array: ...
@overload
def searchsorted(sorted: SupportsDLPack, needles: SupportsDLPack, side: Side = "left", *, out: Array) -> Array: ...
def searchsorted(sorted: Any, needles: Any, side: Side = "left", out: Any = None) -> Any:
    """For each needle, the number of items in its sorted row that come before it; with "right", that are not after it.

    Rows run along the last axis. The other axes of the two must agree, unless one has a single row, which then serves
    for all rows of the other. The result is int64, or is written to `out`, which may be int32 too.
    """
    rows, wanted = Argument("sorted", sorted), Argument("needles", needles)
    given = [] if out is None else [Argument("out", out)]
    with Call(rows, wanted, *given) as call:
        check_same_dtype(rows, wanted)
        check_choice("side", side, ("left", "right"))
        shape = _result_shape(rows, wanted)
        if out is None:
            out = call.empty(shape, "int64")
        else:
            check_positions_output(given[0], shape, rows.width(), rows, wanted)
        if not all(shape):
            return out

        row_count, needle_rows = prod(rows.shape[:-1]), prod(wanted.shape[:-1])
        if row_count == needle_rows > 1 and _repeats_one_row(rows):
            rows, row_count = Argument(rows.name, sorted[(0,) * (len(rows.shape) - 1)]), 1
        flat = out if call.library.is_flat(out) else call.empty(shape, given[0].dtype)
        _native.searchsorted(
            call.place, call.read(rows), row_count, call.read(wanted), needle_rows, call.export(flat), side == "right"
        )
        if flat is not out:
            out[...] = flat
        elif given:
            call.library.note_written(out)
        return out


def mismatch(left: Array, right: Array) -> int | None:
    """The first position at which two vectors differ by `!=`, or None if they agree up to the end of the shorter."""
    first, second = Argument("left", left), Argument("right", right)
    with Call(first, second) as call:
        check_vectors(first, second)
        check_same_dtype(first, second)
        if first.size != second.size:
            # Else all of the longer one would be copied if it is strided.
            shorter = min(first.size, second.size)
            first, second = (Argument(side.name, side.array[:shorter]) for side in (first, second))
        return _native.mismatch(call.place, call.read(first), call.read(second))


def _result_shape(rows: Argument, wanted: Argument) -> Shape:
    rows.width()  # Raises if there is no axis.
    ours, theirs = rows.shape[:-1], wanted.shape[:-1]
    if not ours:
        return wanted.shape
    width = wanted.width()
    if ours == theirs:
        return wanted.shape
    if prod(ours) != 1 and prod(theirs) != 1:
        raise ValueError(
            f"`needles` has shape {wanted.shape}, but `sorted` has shape {rows.shape}: "
            "all axes but the last must agree, unless one of the two has a single row"
        )
    kept = theirs if prod(ours) == 1 else ours
    return (1,) * (max(len(ours), len(theirs)) - len(kept)) + (*kept, width)


def _repeats_one_row(rows: Argument) -> bool:
    """Whether it is one row, broadcast. A flat copy of that could be far larger than the search."""
    if rows.library.is_flat(rows.array):
        return False
    strides = rows.library.strides(rows.array)
    return all(n == 1 or stride == 0 for n, stride in zip(rows.shape[:-1], strides[:-1], strict=True))
