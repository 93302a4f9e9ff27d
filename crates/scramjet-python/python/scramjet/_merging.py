"""Two vectors into one. Items match if they tie in the order, so a NaN matches a NaN."""

from typing import Any, Literal

from . import _operators
from ._arguments import (
    Argument,
    check_choice,
    check_no_gradient,
    check_output,
    check_same_dtype,
    check_same_shape,
    check_vectors,
)
from ._call import run
from ._types import Array, Keys, SupportsDLPack, Values


def merge(left: Array, right: Array, *, out: Array | None = None) -> Array:
    """The items of two sorted vectors, sorted. Of ties, those of `left` come first."""
    first, second = sides = _sides(left, right)
    check_no_gradient(*sides)
    if out is not None:
        check_output(out, (first.shape[0] + second.shape[0],), (first.dtype,), *sides)
    result: Array = run(_operators.merge, sides, out=out)
    return result


def set_union(left: Array, right: Array) -> Array:
    """Of two sorted vectors: an item that is m times in `left` and n times in `right` comes max(m, n) times."""
    return _set_operation("union", left, right)


def set_intersection(left: Array, right: Array) -> Array:
    """Of two sorted vectors: an item that is m times in `left` and n times in `right` comes min(m, n) times."""
    return _set_operation("intersection", left, right)


def set_difference(left: Array, right: Array) -> Array:
    """Of two sorted vectors: an item that is m times in `left` and n times in `right` comes max(m - n, 0) times."""
    return _set_operation("difference", left, right)


def set_symmetric_difference(left: Array, right: Array) -> Array:
    """Of two sorted vectors: an item that is m times in `left` and n times in `right` comes abs(m - n) times."""
    return _set_operation("symmetric_difference", left, right)


def filter_unkept(keys: Keys, old: Values, new: Values) -> tuple[Keys, Values]:
    """The keys and values of `new` that are left when each item of `old` has cancelled one equal value.

    `keys` goes with `new`, and is never compared. The vectors may be in any order; the result is sorted by value. A
    value that is m times in `new` and n times in `old` keeps its last max(m - n, 0) copies.
    """
    carried = Argument("keys", keys)
    before, after = Argument("old", old, carried), Argument("new", new, carried)
    check_vectors(carried, before, after)
    check_same_shape(after, carried)
    check_same_dtype(before, after)
    check_no_gradient(carried, after)
    result: tuple[Keys, Values] = run(_operators.filter_unkept, (carried, before, after))
    return result


def join(left: SupportsDLPack, right: SupportsDLPack, *, how: Literal["inner", "left"] = "inner") -> tuple[Any, Any]:
    """The positions in `left` and in `right` of each pair of keys that match, as int64, in the order of those.

    The vectors may be in any order. With `how="left"`, a key of `left` that has no match is paired with -1.
    """
    sides = _sides(left, right)
    check_choice("how", how, ("inner", "left"))
    result: tuple[Any, Any] = run(_operators.join, sides, how == "left")
    return result


def _sides(left: Any, right: Any) -> tuple[Argument, Argument]:
    first = Argument("left", left)
    second = Argument("right", right, first)
    check_vectors(first, second)
    check_same_dtype(first, second)
    return first, second


def _set_operation(name: str, left: Array, right: Array) -> Array:
    sides = _sides(left, right)
    check_no_gradient(*sides)
    result: Array = run(_operators.set_operation, sides, name)
    return result
