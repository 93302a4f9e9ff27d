"""Parallel sorts, searches, merges, scans, groups and joins on PyTorch, CuPy and NumPy arrays.

A call runs where its arrays are: on all cores, or on their GPU and their library's current stream. It waits for a GPU
only if the length of its result depends on the data. It releases the GIL, leaves its inputs as they are, and returns
arrays of the same library and device.

The order is NumPy's: the two zeros tie, and NaNs and NaTs come last. Items that tie keep their order.
"""

from ._counting import bincount, unique, unique_all, unique_counts, unique_inverse, unique_values
from ._folding import cumulative_sum, group_by, inclusive_scan, reduce_by_key, segment_reduce, unique_by_key
from ._merging import filter_unkept, join, merge, set_difference, set_intersection, set_symmetric_difference, set_union
from ._native import VERSION as _VERSION
from ._searching import isin, mismatch, searchsorted
from ._sorting import argsort, sort, sort_by_key, sort_with_positions, top_k

__version__ = _VERSION

__all__ = [
    "argsort",
    "bincount",
    "cumulative_sum",
    "filter_unkept",
    "group_by",
    "inclusive_scan",
    "isin",
    "join",
    "merge",
    "mismatch",
    "reduce_by_key",
    "searchsorted",
    "segment_reduce",
    "set_difference",
    "set_intersection",
    "set_symmetric_difference",
    "set_union",
    "sort",
    "sort_by_key",
    "sort_with_positions",
    "top_k",
    "unique",
    "unique_all",
    "unique_by_key",
    "unique_counts",
    "unique_inverse",
    "unique_values",
]
