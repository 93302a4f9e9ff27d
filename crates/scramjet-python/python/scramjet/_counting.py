"""The distinct items of an array, and how often each occurs."""

from typing import Any, NamedTuple, SupportsIndex

from . import _operators
from ._arguments import Argument, check_integers, check_no_gradient, check_same_shape, check_vectors, flag, integer
from ._call import run
from ._folding import terms
from ._types import Array, SupportsDLPack


class UniqueCounts(NamedTuple):
    values: Any
    counts: Any


class UniqueInverse(NamedTuple):
    values: Any
    inverse_indices: Any


class UniqueAll(NamedTuple):
    values: Any
    indices: Any
    inverse_indices: Any
    counts: Any


def unique(
    array: SupportsDLPack,
    *,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    equal_nan: bool = True,
) -> Any:
    """The distinct items of the whole array, in order, as `numpy.unique` gives them.

    If more is asked for, it is a tuple: of those, of where each first occurs in the flattened array, of the position
    among them of each item of the array, and of how often each occurs.
    """
    wanted = (
        flag("return_index", return_index),
        flag("return_inverse", return_inverse),
        flag("return_counts", return_counts),
    )
    values, *others = _unique(array, flag("equal_nan", equal_nan), *wanted)
    return (values, *[others[i] for i in range(3) if wanted[i]]) if any(wanted) else values


def unique_values(array: Array) -> Array:
    """The array API's distinct items. They are in order, and each NaN is distinct."""
    values: Array = _unique(array, False, False, False, False).values
    return values


def unique_counts(array: SupportsDLPack) -> UniqueCounts:
    """As `unique_values`, with how often each occurs."""
    found = _unique(array, False, False, False, True)
    return UniqueCounts(found.values, found.counts)


def unique_inverse(array: SupportsDLPack) -> UniqueInverse:
    """As `unique_values`, with the position among them of each item of the array."""
    found = _unique(array, False, False, True, False)
    return UniqueInverse(found.values, found.inverse_indices)


def unique_all(array: SupportsDLPack) -> UniqueAll:
    """As `unique_values`, with where each first occurs in the flattened array, the inverse and the counts."""
    return _unique(array, False, True, True, True)


def _unique(array: Any, equal_nan: bool, with_indices: bool, with_inverse: bool, with_counts: bool) -> UniqueAll:
    items = Argument("array", array)
    check_no_gradient(items)
    values, indices, inverse, counts = run(
        _operators.unique, (items.flattened(),), equal_nan, with_indices, with_inverse, with_counts
    )
    return UniqueAll(values, indices, inverse.reshape(items.shape) if with_inverse else inverse, counts)


def bincount(
    array: Array,
    weights: Array | None = None,
    *,
    minlength: SupportsIndex = 0,
    length: SupportsIndex | None = None,
    dtype: object = None,
) -> Array:
    """How often each of 0, 1, 2 and so on occurs in a vector of integers, as int64, or the sum of its weights.

    The result reaches the greatest item, and has at least `minlength` bins. A negative item is an error. If the
    `length` is given, a GPU is not waited for, and items that have no bin are left out. A `dtype` is that of the sums.
    """
    items = Argument("array", array)
    check_vectors(items)
    if items.dtype != "bool":
        check_integers(items)
    bins = _bins("minlength", minlength)
    if length is not None and bins:
        raise ValueError("`minlength` cannot be given with a `length`")
    options = (bins, True) if length is None else (_bins("length", length), False)
    result: Array
    if weights is None:
        if dtype is not None:
            raise ValueError("`dtype` is that of the sums of `weights`, which are not given")
        result = run(_operators.bincount, (items if items.dtype == "int32" else items.converted("int64"),), *options)
    else:
        carried = Argument("weights", weights, items)
        check_same_shape(items, carried)
        check_no_gradient(carried)
        result = run(_operators.weighted_bincount, (items.converted("int64"), terms(carried, "sum", dtype)), *options)
    return result


def _bins(name: str, given: SupportsIndex) -> int:
    count = integer(name, given)
    if not 0 <= count < 2**59:
        raise ValueError(f"`{name}` is {count}, which is no number of bins")
    return count
