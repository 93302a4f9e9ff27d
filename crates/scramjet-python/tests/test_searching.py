import numpy as np
import pytest
import scramjet
from support import LENGTHS, assert_same, awkward, check, in_order, mixed, run

# The shapes of the sorted rows, the needles and the result.
SEARCHES = [
    ((0,), (5,), (5,)),
    ((5,), (0,), (0,)),
    ((9,), (), ()),
    ((700,), (4, 5, 6), (4, 5, 6)),
    ((300_001,), (600_001,), (600_001,)),
    ((3000, 30), (3000, 50), (3000, 50)),
    ((2, 3, 20_001), (2, 3, 999), (2, 3, 999)),
    ((40, 9), (7,), (40, 7)),
    ((4, 10, 9), (1, 7), (4, 10, 7)),
    ((1, 9), (40, 7), (40, 7)),
    ((1, 1, 9), (40, 7), (1, 40, 7)),
    ((1, 9), (7,), (1, 7)),
    ((3, 0), (3, 2), (3, 2)),
    ((0, 3), (0, 2), (0, 2)),
    ((0, 3), (2,), (0, 2)),
]


def model(rows, needles, side, shape):
    if rows.ndim == 1:
        return np.asarray(np.searchsorted(rows, needles, side))
    rows, needles = (np.broadcast_to(each, (*shape[:-1], each.shape[-1])) for each in (rows, needles))
    positions = np.empty(shape, np.int64)
    for row in np.ndindex(shape[:-1]):
        positions[row] = np.searchsorted(rows[row], needles[row], side)
    return positions


@pytest.mark.parametrize("side", ["left", "right"])
def test_searchsorted(on, dtype, side, rng):
    for rows_shape, needles_shape, shape in SEARCHES:
        rows, needles = in_order(mixed(rng, rows_shape, dtype)), mixed(rng, needles_shape, dtype)
        expected = model(rows, needles, side, shape)
        check(on, scramjet.searchsorted, [rows, needles], expected, side=side)
        for out_dtype in (np.int32, np.int64):
            out = on.array(np.full(shape, -1, out_dtype))
            assert scramjet.searchsorted(on.array(rows), on.array(needles), side, out) is out
            assert_same(on.numpy(out), expected.astype(out_dtype))


def test_searchsorted_writes_only_the_items_of_a_strided_output(on):
    rows, needles = on.array([[1, 3, 3, 8], [0, 2, 4, 6]]), on.array([[3, 9], [-1, 4]])
    table = on.array(np.full((2, 4), -1))
    scramjet.searchsorted(rows, needles, out=table[:, ::2].T)
    assert on.numpy(table).tolist() == [[1, -1, 0, -1], [4, -1, 2, -1]]


def test_searchsorted_does_not_copy_a_broadcast_row():
    rows = np.broadcast_to(np.arange(10**6), (10**6, 10**6))
    needles = np.arange(10**6)[::-1, None]
    assert_same(scramjet.searchsorted(rows, needles), needles)
    assert scramjet.searchsorted(rows[:2, :9], np.array([4])).tolist() == [[4], [4]]


@pytest.mark.parametrize("side", ["left", "right"])
def test_scalar_needles(on, dtype, side):
    if dtype.kind in "mM":
        rows = np.array([1, 2, 2, "NaT"], dtype)
        assert [scramjet.searchsorted(rows, each, side) for each in rows] == np.searchsorted(rows, rows, side).tolist()
        with pytest.raises(TypeError, match="^`needles` "):
            scramjet.searchsorted(rows, dtype.type(1, "ns"))
        return
    rows = in_order(np.concatenate([awkward(dtype), np.array([1, 2, 2, 4]).astype(dtype)]))
    numbers = rows[~np.isnan(rows)].tolist()
    for needle in 2, 2.0, 2.5, -0.5, True, np.float32(2.5), np.uint8(4), 2**64 - 1, -(10**400), 10**400, np.inf:
        plain = needle.item() if isinstance(needle, np.generic) else needle
        found = scramjet.searchsorted(on.array(rows), needle, side)
        assert found.shape == () and int(found) == sum(x < plain or (side == "right" and x == plain) for x in numbers)
    assert int(scramjet.searchsorted(on.array(rows), np.nan, side)) == (len(rows) if side == "right" else len(numbers))


def test_mismatch(on, dtype, rng):
    for length in LENGTHS:
        left = rng.integers(0, 2, length).astype(dtype)
        assert run(on, scramjet.mismatch, left, left) is None
        assert run(on, scramjet.mismatch, left, left[: length // 2]) is None
        for first in {0, length // 2, length - 1} if length else ():
            right = left.copy()
            right[first::7] = (1 - left[first::7].astype(int)).astype(dtype)
            assert run(on, scramjet.mismatch, left, right) == first


def test_mismatch_does_not_copy_what_lies_past_the_shorter():
    assert scramjet.mismatch(np.broadcast_to(7, 10**13), np.array([7, 7, 8])) == 2


def test_mismatch_compares_values_and_not_bits(on, dtype):
    if dtype.kind == "f":
        assert run(on, scramjet.mismatch, np.array([0.0, np.nan], dtype), np.array([-0.0, np.nan], dtype)) == 1
    elif dtype.kind in "mM":
        assert run(on, scramjet.mismatch, *[np.array([0, "NaT"], dtype)] * 2) == 1
    elif dtype.kind == "i":
        lowest = np.iinfo(dtype).min
        assert run(on, scramjet.mismatch, np.array([-1, 0], dtype), np.array([-1, lowest], dtype)) == 1
