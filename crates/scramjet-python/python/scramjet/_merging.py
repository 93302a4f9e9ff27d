"""Two vectors into one. Items match if they tie in the order, so a NaN matches a NaN."""

from . import _native
from ._arguments import Argument, check_no_gradient, check_same_dtype, check_same_shape, check_vectors
from ._call import Call
from ._types import Array, Keys, Values


def merge(left: Array, right: Array) -> Array:
    """The items of two sorted vectors, sorted. Of ties, those of `left` come first."""
    first, second = Argument("left", left), Argument("right", right)
    with Call(first, second) as call:
        _check_sides(first, second)
        out: Array = call.empty((first.size + second.size,), first.dtype)
        _native.merge(call.place, call.read(first), call.read(second), call.export(out))
        return out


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
    carried, before, after = Argument("keys", keys), Argument("old", old), Argument("new", new)
    with Call(carried, before, after) as call:
        check_vectors(carried, before, after)
        check_same_shape(after, carried)
        check_same_dtype(before, after)
        check_no_gradient(carried, after)
        out_keys, out_values = call.empty(after.shape, carried.dtype), call.empty(after.shape, after.dtype)
        inputs = call.read(carried), call.read(before), call.read(after)
        length = _native.filter_unkept(call.place, *inputs, call.export(out_keys), call.export(out_values))
        return call.trimmed(out_keys, length), call.trimmed(out_values, length)


def _check_sides(left: Argument, right: Argument) -> None:
    check_vectors(left, right)
    check_same_dtype(left, right)
    check_no_gradient(left, right)


def _set_operation(name: str, left: Array, right: Array) -> Array:
    first, second = Argument("left", left), Argument("right", right)
    with Call(first, second) as call:
        _check_sides(first, second)
        most = {"intersection": min(first.size, second.size), "difference": first.size}
        out = call.empty((most.get(name, first.size + second.size),), first.dtype)
        length = _native.set_operation(call.place, call.read(first), call.read(second), call.export(out), name)
        result: Array = call.trimmed(out, length)
        return result
