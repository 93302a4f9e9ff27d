"""Running folds, and one result for each run of equal keys."""

from collections.abc import Callable
from typing import get_args

from . import _native
from ._arguments import Argument, check_choice, check_no_gradient, check_same_shape, check_vectors
from ._call import Call
from ._types import Array, Keys, Operator, Values

OPERATORS = get_args(Operator)


def inclusive_scan(array: Array, op: Operator = "sum") -> Array:
    """The running sum, minimum or maximum along the last axis.

    The dtype stays, so sums of integers wrap. From a NaN on, the result is NaN.
    """
    items = Argument("array", array)
    check_choice("op", op, OPERATORS)
    check_no_gradient(items)
    width = items.width()
    with Call(items) as call:
        out: Array = call.empty(items.shape, items.dtype)
        if items.size:
            _native.inclusive_scan(call.place, call.read(items), call.export(out), width, op)
        return out


def reduce_by_key(keys: Keys, values: Values, op: Operator = "sum") -> tuple[Keys, Values]:
    """The first key of each run of adjacent keys that are `==`, and the sum, minimum or maximum of its values.

    The dtype stays, so sums of integers wrap. A run with a NaN among its values gives NaN.
    """
    check_choice("op", op, OPERATORS)
    return _one_for_each_run(_native.reduce_by_key, keys, values, op)


def unique_by_key(keys: Keys, values: Values) -> tuple[Keys, Values]:
    """The first key and the first value of each run of adjacent keys that are `==`."""
    return _one_for_each_run(_native.unique_by_key, keys, values)


def _one_for_each_run(function: Callable[..., int], keys: Keys, values: Values, *options: str) -> tuple[Keys, Values]:
    by, carried = Argument("keys", keys), Argument("values", values)
    with Call(by, carried) as call:
        check_vectors(by, carried)
        check_same_shape(by, carried)
        check_no_gradient(by, carried)
        out_keys, out_values = call.empty(by.shape, by.dtype), call.empty(by.shape, carried.dtype)
        outputs = call.export(out_keys), call.export(out_values)
        length = function(call.place, call.read(by), call.read(carried), *outputs, *options)
        return call.trimmed(out_keys, length), call.trimmed(out_values, length)
