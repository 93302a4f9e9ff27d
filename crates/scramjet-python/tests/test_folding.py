import numpy as np
import pytest
import scramjet
from support import LENGTHS, SHAPES, SIZES, assert_same, check, mixed, run

UFUNCS = {"sum": np.add, "min": np.minimum, "max": np.maximum}


def terms(rng, shape, dtype):
    """Integers whose sums wrap, or floats whose sums are exact in any grouping, with a few NaNs near the end."""
    if dtype.kind in "biu":
        return mixed(rng, shape, dtype)
    # Terms that mostly cancel keep a sum within the 11 bits of a float16.
    items = np.diff(rng.integers(-500, 500, int(np.prod(shape)) + 1)).reshape(shape).astype(dtype)
    items.reshape(-1)[items.size * 9 // 10 + 1 :: 97] = np.nan if dtype.kind == "f" else "NaT"
    return items


def runs(rng, length, dtype):
    """Keys, and the position at which each of their runs starts."""
    keys = np.repeat(mixed(rng, (length,), dtype), rng.integers(1, 6, length))[:length]
    keys[length // 3 : length // 2] = np.array(7).astype(dtype)
    return keys, np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1]])[:length])


def folded(dtype, op):
    return np.dtype("int64") if (dtype.kind, op) == ("b", "sum") else dtype


def assert_equal_values(actual, expected):
    """The bits of a NaN that arithmetic gives are not fixed."""
    np.testing.assert_array_equal(actual, expected, strict=True)


@pytest.mark.parametrize("op", UFUNCS)
def test_inclusive_scan(on, dtype, op, rng):
    if (dtype.kind, op) == ("M", "sum"):
        with pytest.raises(TypeError, match="^`array` .* dates have no sum"):
            scramjet.inclusive_scan(np.zeros(1, dtype))
        return
    for shape in SHAPES:
        items = terms(rng, shape, dtype)
        expected = UFUNCS[op].accumulate(items, -1).astype(folded(dtype, op))
        assert_equal_values(run(on, scramjet.inclusive_scan, items, op=op), expected)


@pytest.mark.parametrize("value_dtype", SIZES, ids=str)
def test_reduce_by_key(on, dtype, value_dtype, rng):
    for length in LENGTHS:
        (keys, starts), values = runs(rng, length, dtype), terms(rng, length, value_dtype)
        for op, ufunc in UFUNCS.items():
            first_keys, folds = run(on, scramjet.reduce_by_key, keys, values, op=op)
            assert_same(first_keys, keys[starts])
            assert_equal_values(folds, ufunc.reduceat(values, starts, dtype=value_dtype))


@pytest.mark.parametrize("value_dtype", SIZES, ids=str)
def test_unique_by_key(on, dtype, value_dtype, rng):
    for length in LENGTHS:
        (keys, starts), values = runs(rng, length, dtype), mixed(rng, (length,), value_dtype)
        check(on, scramjet.unique_by_key, [keys, values], (keys[starts], values[starts]))


def test_a_dtype_widens_a_sum(on):
    items, sums = np.full(3, 900_000_000, np.int32), np.array([9, 18, 27]) * 10**8
    check(on, scramjet.inclusive_scan, [items], sums.astype(np.int32))
    check(on, scramjet.inclusive_scan, [items], sums, dtype="int64")
    check(on, scramjet.inclusive_scan, [items], sums, dtype=on.array(sums).dtype)
    check(on, scramjet.cumulative_sum, [items], sums)
    check(on, scramjet.reduce_by_key, [items, items], (items[:1], sums[2:]), dtype="int64")


def test_half_floats_are_added_as_float32(on):
    ones = np.ones(5000, np.float16)
    check(on, scramjet.inclusive_scan, [ones], np.arange(1, 5001).astype(np.float16))


@pytest.mark.parametrize("op", UFUNCS)
def test_long_and_short_segments(on, op, rng):
    items = terms(rng, 300_001, np.dtype("i4"))
    offsets = np.unique(np.concatenate([rng.integers(5, 9000, 3000), [200_000, 299_000]]))
    expected = UFUNCS[op].reduceat(items, offsets, dtype=items.dtype)[:-1]
    check(on, scramjet.segment_reduce, [items, offsets], expected, op=op)


@pytest.mark.parametrize(
    ("offsets", "flawed", "sums"), [([0, 3, 2, 4], 2, [7, 0, 8]), ([-1, 2], 0, [3]), ([1, 9, 9], 1, [14, 0])]
)
def test_wrong_offsets(on, offsets, flawed, sums):
    arguments = on.array([1, 2, 4, 8]), on.array(offsets)
    is_on_a_gpu = arguments[0].__dlpack_device__()[0] != 1
    with pytest.raises(ValueError, match=f"^`offsets` must lie from 0 to 4.* item {flawed} does not"):
        scramjet.segment_reduce(*arguments, check=is_on_a_gpu)
    if is_on_a_gpu:
        assert scramjet.segment_reduce(*arguments).tolist() == sums


def test_the_zeros_are_one_run_and_each_nan_is_its_own(on):
    _, kept = run(on, scramjet.unique_by_key, np.array([0.0, -0.0, np.nan, np.nan, 1]), np.arange(5))
    assert kept.tolist() == [0, 2, 3, 4]
