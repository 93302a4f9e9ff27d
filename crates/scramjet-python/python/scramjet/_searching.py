"""Searches."""

from __future__ import annotations

import math
import sys
from typing import TYPE_CHECKING, Any, overload

from . import _operators
from ._arguments import Argument, check_choice, check_output, check_same_dtype, check_vectors, flag
from ._call import run
from ._library import library_of, shortcut_for
from ._types import Array, Side, SupportsDLPack

if TYPE_CHECKING:
    from numpy import bool_, generic, int64
    from numpy.typing import NDArray

GREATEST_FLOATS = {
    "float16": 65504.0,
    "bfloat16": 255 * 2.0**120,
    "float32": (2**24 - 1) * 2.0**104,
    "float64": sys.float_info.max,
}


@overload
def searchsorted(
    sorted: NDArray[Any], needles: NDArray[Any], side: Side = "left", out: None = None
) -> NDArray[int64]: ...
@overload
def searchsorted(sorted: NDArray[Any], needles: float | generic, side: Side = "left", out: None = None) -> Any: ...
@overload
def searchsorted(sorted: Array, needles: Array | float, side: Side = "left", out: None = None) -> Array: ...
@overload
def searchsorted(sorted: SupportsDLPack, needles: SupportsDLPack | float, side: Side, out: Array) -> Array: ...
@overload
def searchsorted(
    sorted: SupportsDLPack, needles: SupportsDLPack | float, side: Side = "left", *, out: Array
) -> Array: ...
def searchsorted(sorted: Any, needles: Any, side: Side = "left", out: Any = None) -> Any:
    """For each needle, the number of items in its sorted row that come before it; with "right", that are not after it.

    Rows run along the last axis. The other axes of the two must agree, unless one has a single row, which then serves
    for all rows of the other. A scalar is sought in a single row. The result is int64, or is written to `out`, which
    may be int32 too.
    """
    shortcut = shortcut_for(sorted)
    if shortcut is not None and (positions := shortcut.searchsorted(sorted, needles, side, out)) is not None:
        if out is not None and (library := library_of(out)):
            library.note_written(out)
        return positions
    rows = Argument("sorted", sorted)
    check_choice("side", side, ("left", "right"))
    is_right, is_scalar = side == "right", type(needles) is not type(sorted) and _is_scalar(needles)
    if is_scalar:
        value, is_right = _as_item(needles, rows, is_right)
        needles = rows.library.scalar(rows.array, value)
    wanted = Argument("needles", needles, rows)
    check_same_dtype(rows, wanted)
    if out is not None or rows.is_traced:
        # Otherwise the operator finds a wrong shape.
        shape = _operators.search_shape(rows.shape, wanted.shape)
        if out is not None:
            check_output(out, shape, ("int32", "int64"), rows, wanted)
            if out.itemsize == 4 and rows.shape[-1] >= 2**31:
                raise ValueError(f"`out` has dtype int32, which cannot hold the position {rows.shape[-1]}")
    positions = run(_operators.searchsorted, (rows, wanted), is_right, out=out)
    return positions[()] if is_scalar and out is None and rows.library.name == "NumPy" else positions


def _is_scalar(needles: object) -> bool:
    numpy = sys.modules.get("numpy")
    return isinstance(needles, (int, float)) or (numpy is not None and isinstance(needles, numpy.generic))


def _as_item(needle: Any, rows: Argument, is_right: bool) -> tuple[object, bool]:
    """A value that the dtype of the rows can hold, and the side on which it falls where the needle does."""
    if rows.dtype.startswith(("datetime", "timedelta")):
        if type(needle) is rows.array.dtype.type and rows.library.module.can_cast(needle.dtype, rows.array.dtype):
            return needle, is_right
    elif isinstance(needle, (int, float)):
        return _as_number(needle, rows.dtype, is_right)
    elif needle.dtype.kind in "biuf":
        return _as_number(float(needle) if needle.dtype.kind == "f" else int(needle), rows.dtype, is_right)
    raise TypeError(f"`needles` is {needle!r}, which the dtype of `sorted`, {rows.dtype}, cannot hold")


def _as_number(needle: float, dtype: str, is_right: bool) -> tuple[object, bool]:
    if dtype in GREATEST_FLOATS:
        if GREATEST_FLOATS[dtype] < abs(needle) < math.inf:
            return (math.inf, False) if needle > 0 else (-math.inf, True)
        return float(needle), is_right
    bits = 1 if dtype == "bool" else int(dtype.partition("int")[2])
    least = -(2 ** (bits - 1)) if dtype.startswith("int") else 0
    if needle < least:
        return least, False
    # A NaN comes last.
    if not needle <= least + 2**bits - 1:
        return least + 2**bits - 1, True
    return math.floor(needle) if is_right else math.ceil(needle), is_right


@overload
def isin(
    array: NDArray[Any], candidates: NDArray[Any], *, invert: bool = False, out: NDArray[bool_] | None = None
) -> NDArray[bool_]: ...
@overload
def isin(array: Array, candidates: Array, *, invert: bool = False, out: Array | None = None) -> Array: ...
def isin(array: Any, candidates: Any, *, invert: bool = False, out: Any = None) -> Any:
    """For each item, whether it is `==` to one of the candidates, which may have any shape and order."""
    items = Argument("array", array)
    others = Argument("candidates", candidates, items)
    check_same_dtype(items, others)
    if out is not None:
        check_output(out, items.shape, ("bool",), items, others)
    return run(_operators.isin, (items, others.flattened()), flag("invert", invert), out=out)


def mismatch(left: Array, right: Array) -> int | None:
    """The first position at which two vectors differ by `!=`, or None if they agree up to the end of the shorter."""
    library = library_of(left)
    if library is not None:
        library.check_not_recording()
    first = Argument("left", left, may_be_traced=False)
    second = Argument("right", right, first, may_be_traced=False)
    check_vectors(first, second)
    check_same_dtype(first, second)
    # Else all of the longer one would be copied if it is strided.
    shorter = min(first.shape[0], second.shape[0])
    first.array, second.array = first.array[:shorter], second.array[:shorter]
    position: int | None = run(_operators.mismatch, (first, second))
    return position
