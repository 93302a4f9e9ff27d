from collections.abc import Callable
from typing import Any, TypeAlias, final

_Place: TypeAlias = tuple[int, int, Callable[[int, int], tuple[object, int]]] | None
_Capsule: TypeAlias = object

__all__ = [
    "VERSION",
    "Shortcut",
    "bincount",
    "count_matches",
    "filter_unkept",
    "gather_rows",
    "inclusive_scan",
    "isin",
    "list_matches",
    "merge",
    "mismatch",
    "needed_bins",
    "reduce_by_key",
    "run_lengths",
    "run_numbers",
    "run_starts",
    "searchsorted",
    "segment_reduce",
    "set_operation",
    "sort",
    "sort_by_key",
    "sort_positions",
    "top_k",
    "unique_by_key",
]

VERSION: str

@final
class Shortcut:
    def __new__(
        cls,
        torch: object,
        probes: list[Callable[[], object]],
        has_tangents: Callable[[], bool],
        allocate: Callable[[int, int], tuple[object, int]],
    ) -> Shortcut: ...
    def inclusive_scan(self, array: object, op: object) -> Any: ...
    def searchsorted(self, sorted: object, needles: object, side: object, out: object) -> Any: ...

def bincount(place: _Place, items: _Capsule, out: _Capsule) -> None: ...
def count_matches(place: _Place, low: _Capsule, high: _Capsule, ends: _Capsule, fewest: int) -> int: ...
def filter_unkept(
    place: _Place, keys: _Capsule, old: _Capsule, new: _Capsule, out_keys: _Capsule, out_values: _Capsule
) -> int: ...
def gather_rows(place: _Place, items: _Capsule, positions: _Capsule, out: _Capsule, width: int, taken: int) -> None: ...
def inclusive_scan(place: _Place, items: _Capsule, out: _Capsule, width: int, op: str) -> None: ...
def isin(place: _Place, sorted: _Capsule, needles: _Capsule, out: _Capsule, invert: bool) -> None: ...
def list_matches(
    place: _Place,
    low: _Capsule,
    high: _Capsule,
    ends: _Capsule,
    order: _Capsule,
    out_left: _Capsule,
    out_right: _Capsule,
) -> None: ...
def merge(place: _Place, left: _Capsule, right: _Capsule, out: _Capsule) -> None: ...
def mismatch(place: _Place, left: _Capsule, right: _Capsule) -> int | None: ...
def needed_bins(place: _Place, items: _Capsule, fewest: int) -> int: ...
def reduce_by_key(
    place: _Place, keys: _Capsule, values: _Capsule, out_keys: _Capsule, out_values: _Capsule, op: str, nans_match: bool
) -> int: ...
def run_lengths(place: _Place, starts: _Capsule, out: _Capsule, len: int) -> None: ...
def run_numbers(place: _Place, starts: _Capsule, positions: _Capsule, out: _Capsule) -> None: ...
def run_starts(place: _Place, items: _Capsule, out: _Capsule, starts: _Capsule, nans_match: bool) -> int: ...
def searchsorted(
    place: _Place, sorted: _Capsule, needles: _Capsule, out: _Capsule, sorted_rows: int, needle_rows: int, right: bool
) -> None: ...
def segment_reduce(place: _Place, items: _Capsule, offsets: _Capsule, out: _Capsule, op: str, checks: bool) -> None: ...
def set_operation(place: _Place, left: _Capsule, right: _Capsule, out: _Capsule, name: str) -> int: ...
def sort(place: _Place, items: _Capsule, out: _Capsule, width: int, descending: bool) -> None: ...
def sort_by_key(
    place: _Place,
    keys: _Capsule,
    values: _Capsule,
    out_keys: _Capsule,
    out_values: _Capsule,
    width: int,
    descending: bool,
) -> None: ...
def sort_positions(
    place: _Place, items: _Capsule, positions: _Capsule, out: _Capsule | None, width: int, descending: bool
) -> None: ...
def top_k(place: _Place, items: _Capsule, out: _Capsule, positions: _Capsule, width: int, largest: bool) -> None: ...
def unique_by_key(place: _Place, keys: _Capsule, values: _Capsule, out_keys: _Capsule, out_values: _Capsule) -> int: ...
