"""Parallel sorts, searches, merges and scans on PyTorch, CuPy and NumPy arrays of int32, int64, float32 or float64.

A call runs where its arrays are: on all cores, or on their GPU and their library's current stream. It releases the GIL,
leaves its inputs as they are, and returns arrays of the same library and device.

The order is NumPy's: the two zeros tie, and NaNs come last. Items that tie keep their order.
"""

from ._folding import inclusive_scan, reduce_by_key, unique_by_key
from ._merging import filter_unkept, merge, set_difference, set_intersection, set_symmetric_difference, set_union
from ._native import VERSION as _VERSION
from ._searching import mismatch, searchsorted
from ._sorting import argsort, sort, sort_by_key, top_k

__version__ = _VERSION

__all__ = [
    "argsort",
    "filter_unkept",
    "inclusive_scan",
    "merge",
    "mismatch",
    "reduce_by_key",
    "searchsorted",
    "set_difference",
    "set_intersection",
    "set_symmetric_difference",
    "set_union",
    "sort",
    "sort_by_key",
    "top_k",
    "unique_by_key",
]
