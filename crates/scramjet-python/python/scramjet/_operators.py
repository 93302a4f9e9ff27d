"""What the functions do once their arguments are checked. Rows run along the last axis.

Each operator makes its results and has `_native` fill them, all through a `Call`. So the same code gives PyTorch the
shapes of the results, when it runs with a call that fills nothing. An `out` is flat, and of the result's shape.
"""

from math import prod
from typing import Any

from . import _native
from ._call import Call
from ._types import Shape

Pair = tuple[Any, Any]


def sort(call: Call, array: Any, descending: bool, out: Any = None) -> Any:
    out = call.empty_like(array, array.dtype) if out is None else out
    call.fill(_native.sort, (array,), (out,), array.shape[-1], descending)
    return out


def argsort(call: Call, array: Any, descending: bool, out: Any = None) -> Any:
    out = call.empty_like(array, call.int64) if out is None else out
    call.fill(_native.sort_positions, (array,), (out,), None, array.shape[-1], descending)
    return out


def sort_with_positions(call: Call, array: Any, descending: bool) -> Pair:
    items, positions = call.empty_like(array, array.dtype), call.empty_like(array, call.int64)
    call.fill(_native.sort_positions, (array,), (positions, items), array.shape[-1], descending)
    return items, positions


def sort_by_key(call: Call, keys: Any, values: Any, descending: bool) -> Pair:
    outs = call.empty_like(keys, keys.dtype), call.empty_like(keys, values.dtype)
    call.fill(_native.sort_by_key, (keys, values), outs, keys.shape[-1], descending)
    return outs


def top_k(call: Call, array: Any, k: int, largest: bool) -> Pair:
    shape = (*array.shape[:-1], k)
    outs = call.empty(array, shape, array.dtype), call.empty(array, shape, call.int64)
    call.fill(_native.top_k, (array,), outs, array.shape[-1], largest)
    return outs


def inclusive_scan(call: Call, array: Any, op: str, out: Any = None) -> Any:
    out = call.empty_like(array, array.dtype) if out is None else out
    call.fill(_native.inclusive_scan, (array,), (out,), array.shape[-1], op)
    return out


def search_shape(rows: Shape, needles: Shape) -> Shape:
    """Of a search in sorted rows of one shape for needles of another."""
    if len(rows) == 1 or (len(rows) == len(needles) > 1 and rows[:-1] == needles[:-1]):
        return needles
    if not rows or not needles:
        raise ValueError(f"`{'needles' if rows else 'sorted'}` must have at least one axis")
    ours, theirs = rows[:-1], needles[:-1]
    if prod(ours) != 1 and prod(theirs) != 1:
        raise ValueError(
            f"`needles` has shape {tuple(needles)}, but `sorted` has shape {tuple(rows)}: "
            "all axes but the last must agree, unless one of the two has a single row"
        )
    kept = theirs if prod(ours) == 1 else ours
    return (1,) * (max(len(ours), len(theirs)) - len(kept)) + (*kept, needles[-1])


def searchsorted(call: Call, sorted: Any, needles: Any, right: bool, out: Any = None) -> Any:
    # Slices of a plain tuple are quicker than those of a library's shape.
    rows, wanted = tuple(sorted.shape), tuple(needles.shape)
    if out is None:
        out = call.empty(sorted, search_shape(rows, wanted), call.int64)
    row_count, needle_rows = prod(rows[:-1]), prod(wanted[:-1])
    # A flat copy of a broadcast row could be far larger than the search.
    if call.repeats_one_row(sorted) and row_count == needle_rows:
        sorted, row_count = sorted[(0,) * (len(rows) - 1)], 1
    call.fill(_native.searchsorted, (sorted, needles), (out,), row_count, needle_rows, right)
    return out


def isin(call: Call, array: Any, candidates: Any, invert: bool, out: Any = None) -> Any:
    out = call.empty_like(array, call.bool) if out is None else out
    call.fill(_native.isin, (sort(call, candidates, False), array), (out,), invert)
    return out


def merge(call: Call, left: Any, right: Any, out: Any = None) -> Any:
    out = call.empty(left, (left.shape[0] + right.shape[0],), left.dtype) if out is None else out
    call.fill(_native.merge, (left, right), (out,))
    return out


def set_operation(call: Call, left: Any, right: Any, name: str) -> Any:
    lefts, rights = left.shape[0], right.shape[0]
    most = min(lefts, rights) if name == "intersection" else lefts if name == "difference" else lefts + rights
    out = call.empty(left, (most,), left.dtype)
    return call.trimmed(out, call.count(_native.set_operation, (left, right), (out,), name))


def filter_unkept(call: Call, keys: Any, old: Any, new: Any) -> Pair:
    return _pairs(call, _native.filter_unkept, (keys, old, new), (keys.dtype, new.dtype))


def unique_by_key(call: Call, keys: Any, values: Any) -> Pair:
    return _pairs(call, _native.unique_by_key, (keys, values), (keys.dtype, values.dtype))


def reduce_by_key(call: Call, keys: Any, values: Any, op: str) -> Pair:
    return _pairs(call, _native.reduce_by_key, (keys, values), (keys.dtype, values.dtype), op, False)


def group_by(call: Call, keys: Any, values: Any, op: str) -> Pair:
    pairs = sort_by_key(call, keys, values, False)
    return _pairs(call, _native.reduce_by_key, pairs, (keys.dtype, values.dtype), op, True)


def _pairs(call: Call, function: Any, inputs: tuple[Any, ...], dtypes: Pair, *options: object) -> Pair:
    """Two vectors, as long as the function says. That is no longer than the first input."""
    first, second = (call.empty_like(inputs[0], dtype) for dtype in dtypes)
    length = call.count(function, inputs, (first, second), *options)
    return call.trimmed(first, length), call.trimmed(second, length)


def segment_reduce(call: Call, array: Any, offsets: Any, op: str, checks: bool, out: Any = None) -> Any:
    out = call.empty(array, (offsets.shape[0] - 1,), array.dtype) if out is None else out
    call.fill(_native.segment_reduce, (array, offsets), (out,), op, checks)
    return out


def unique(
    call: Call, array: Any, equal_nan: bool, with_indices: bool, with_inverse: bool, with_counts: bool
) -> tuple[Any, Any, Any, Any]:
    """The values, their first positions, the inverse and the counts. Those that are not asked for are empty."""
    has_positions = with_indices or with_inverse
    items, positions = sort_with_positions(call, array, False) if has_positions else (sort(call, array, False), None)
    values, starts = _pairs(call, _native.run_starts, (items,), (array.dtype, call.int64), equal_nan)
    length, runs = array.shape[0], starts.shape[0]
    indices, inverse, counts = (
        call.empty(array, (size if is_wanted else 0,), call.int64)
        for is_wanted, size in ((with_indices, runs), (with_inverse, length), (with_counts, runs))
    )
    call.fill(_native.gather_rows, (positions, starts), (indices,), length, runs)
    call.fill(_native.run_numbers, (starts, positions), (inverse,))
    call.fill(_native.run_lengths, (starts,), (counts,), length)
    return values, indices, inverse, counts


def bincount(call: Call, array: Any, bins: int, grows: bool) -> Any:
    out = call.empty(array, (call.count(_native.needed_bins, (array,), (), bins) if grows else bins,), call.int64)
    call.fill(_native.bincount, (array,), (out,))
    return out


def weighted_bincount(call: Call, array: Any, weights: Any, bins: int, grows: bool) -> Any:
    """Each bin's weights are added in their order, so the sums repeat."""
    bins = call.count(_native.needed_bins, (array,), (), bins) if grows else bins
    items, weights = sort_by_key(call, array, weights, False)
    offsets = searchsorted(call, items, call.library.arange(array, bins + 1), False)
    return segment_reduce(call, weights, offsets, "sum", False)


def join(call: Call, left: Any, right: Any, keeps_unmatched: bool) -> Pair:
    keys, order = sort_with_positions(call, right, False)
    bounds = searchsorted(call, keys, left, False), searchsorted(call, keys, left, True)
    ends = call.empty_like(left, call.int64)
    count = call.count(_native.count_matches, bounds, (ends,), int(keeps_unmatched))
    outs = call.empty(left, (count,), call.int64), call.empty(left, (count,), call.int64)
    call.fill(_native.list_matches, (*bounds, ends, order), outs)
    return outs


def mismatch(call: Call, left: Any, right: Any) -> int | None:
    position: int | None = call.count(_native.mismatch, (left, right), ())
    return position
