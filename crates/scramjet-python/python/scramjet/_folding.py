"""Sums, minima and maxima: running ones, and those of runs, groups and segments.

A result has the dtype of its terms, so sums of integers wrap, but a sum of bool is int64. A `dtype` converts the terms
first. Floats of 16 bits are added as float32. A NaN or a NaT among the terms is the result.
"""

from typing import Any, SupportsIndex, get_args

from . import _operators
from ._arguments import (
    Argument,
    check_choice,
    check_integers,
    check_no_gradient,
    check_output,
    check_same_shape,
    check_vectors,
    flag,
)
from ._call import run
from ._library import CPU, INTEGERS, shortcut_for
from ._types import Array, Keys, Operator, SupportsDLPack, Values

OPERATORS = get_args(Operator)


def inclusive_scan(
    array: Array, op: Operator = "sum", *, axis: SupportsIndex = -1, dtype: object = None, out: Array | None = None
) -> Array:
    """The running sum, minimum or maximum along the axis."""
    result: Array | None = None
    if dtype is None and out is None and type(axis) is int and axis == -1 and (shortcut := shortcut_for(array)):
        result = shortcut.inclusive_scan(array, op)
    return _scan(Argument("array", array), op, axis, dtype, out) if result is None else result


def cumulative_sum(
    array: Array, *, axis: SupportsIndex | None = None, dtype: object = None, include_initial: bool = False
) -> Array:
    """The array API's running sum. Unless there is a `dtype`, integers are added in 64 bits.

    Only a vector needs no `axis`. With `include_initial=True`, each row starts with a 0, and so is one longer.
    """
    items, has_initial = Argument("array", array), flag("include_initial", include_initial)
    if axis is None and len(items.shape) > 1:
        raise ValueError(f"`axis` must be given, since `array` has shape {tuple(items.shape)}")
    axis = items.axis(-1 if axis is None else axis)
    if dtype is None and items.dtype in INTEGERS:
        dtype = "uint64" if items.dtype.startswith("u") and "uint64" in items.library.dtypes else "int64"
    sums: Array = _scan(items, "sum", axis, dtype, None)
    return items.library.after_a_zero(sums, axis) if has_initial else sums


def _scan(items: Argument, op: str, axis: Any, dtype: object, out: Any) -> Any:
    axis, summed = items.axis(axis), terms(items, op, dtype)
    if op != "sum":
        check_no_gradient(items)
    if out is not None:
        check_output(out, items.shape, (summed.dtype,), items)
    return run(_operators.inclusive_scan, (summed,), op, axis=axis, out=out, has_gradient=True)


def terms(items: Argument, op: str, dtype: object) -> Argument:
    """The items in the dtype in which they are folded."""
    check_choice("op", op, OPERATORS)
    if dtype is not None:
        items = items.converted(dtype)
        if op == "sum" and items.dtype == "bool":
            raise TypeError("`dtype` is bool, which cannot hold a sum")
    elif op == "sum" and items.dtype == "bool":
        return items.converted("int64")
    if op == "sum" and items.dtype.startswith("datetime"):
        raise TypeError(f"`{items.name}` has dtype {items.dtype}, and dates have no sum")
    return items


def reduce_by_key(keys: Keys, values: Values, op: Operator = "sum", *, dtype: object = None) -> tuple[Keys, Values]:
    """The first key of each run of adjacent keys that are `==`, and the sum, minimum or maximum of its values."""
    by, carried = _pairs(keys, values)
    result: tuple[Keys, Values] = run(_operators.reduce_by_key, (by, terms(carried, op, dtype)), op)
    return result


def group_by(keys: Keys, values: Values, op: Operator = "sum", *, dtype: object = None) -> tuple[Keys, Values]:
    """The distinct keys in order, and the sum, minimum or maximum of the values of each. All NaNs are one key."""
    by, carried = _pairs(keys, values)
    result: tuple[Keys, Values] = run(_operators.group_by, (by, terms(carried, op, dtype)), op)
    return result


def unique_by_key(keys: Keys, values: Values) -> tuple[Keys, Values]:
    """The first key and the first value of each run of adjacent keys that are `==`."""
    result: tuple[Keys, Values] = run(_operators.unique_by_key, _pairs(keys, values))
    return result


def _pairs(keys: Any, values: Any) -> tuple[Argument, Argument]:
    by = Argument("keys", keys)
    carried = Argument("values", values, by)
    check_vectors(by, carried)
    check_same_shape(by, carried)
    check_no_gradient(by, carried)
    return by, carried


def segment_reduce(
    array: Array,
    offsets: SupportsDLPack,
    op: Operator = "sum",
    *,
    dtype: object = None,
    check: bool = False,
    out: Array | None = None,
) -> Array:
    """The sum, minimum or maximum of `array[offsets[i]:offsets[i + 1]]`, for each `i`.

    An empty segment gives 0, the greatest value or the least. Offsets that fall or lie outside the array are an error
    on the CPU. On a GPU finding that out takes a wait, so it needs `check=True`. Without it, each such offset counts as
    the nearest that would be right.
    """
    items = Argument("array", array)
    cuts = Argument("offsets", offsets, items)
    check_vectors(items, cuts)
    check_integers(cuts)
    check_no_gradient(items)
    if cuts.shape[0] == 0:
        raise ValueError("`offsets` is empty, but must have one more item than there are segments")
    summed, checks = terms(items, op, dtype), flag("check", check) or items.device == CPU
    if out is not None:
        check_output(out, (cuts.shape[0] - 1,), (summed.dtype,), items, cuts)
    result: Array = run(_operators.segment_reduce, (summed, cuts.converted("int64")), op, checks, out=out)
    return result
