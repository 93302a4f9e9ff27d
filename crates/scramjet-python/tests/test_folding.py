import numpy as np
import pytest
import scramjet
from support import DTYPES, LENGTHS, SHAPES, assert_same, check, mixed, run

UFUNCS = {"sum": np.add, "min": np.minimum, "max": np.maximum}


def terms(rng, shape, dtype):
    """Integers whose sums wrap, or floats whose sums are exact in any grouping, with a few NaNs near the end."""
    if dtype.kind == "i":
        return rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype)
    items = rng.integers(-999, 1000, shape).astype(dtype)
    items.reshape(-1)[items.size * 9 // 10 + 1 :: 97] = np.nan
    return items


def runs(rng, length, dtype):
    """Keys, and the position at which each of their runs starts."""
    keys = np.repeat(mixed(rng, (length,), dtype), rng.integers(1, 6, length))[:length]
    keys[length // 3 : length // 2] = 7
    return keys, np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1]])[:length])


def assert_equal_values(actual, expected):
    """The bits of a NaN that arithmetic gives are not fixed."""
    np.testing.assert_array_equal(actual, expected, strict=True)


@pytest.mark.parametrize("op", UFUNCS)
def test_inclusive_scan(on, dtype, op, rng):
    for shape in SHAPES:
        items = terms(rng, shape, dtype)
        assert_equal_values(run(on, scramjet.inclusive_scan, items, op=op), UFUNCS[op].accumulate(items, -1, dtype))


@pytest.mark.parametrize("value_dtype", DTYPES, ids=str)
def test_reduce_by_key(on, dtype, value_dtype, rng):
    for length in LENGTHS:
        (keys, starts), values = runs(rng, length, dtype), terms(rng, length, value_dtype)
        for op, ufunc in UFUNCS.items():
            first_keys, folds = run(on, scramjet.reduce_by_key, keys, values, op=op)
            assert_same(first_keys, keys[starts])
            assert_equal_values(folds, ufunc.reduceat(values, starts, dtype=value_dtype))


@pytest.mark.parametrize("value_dtype", DTYPES, ids=str)
def test_unique_by_key(on, dtype, value_dtype, rng):
    for length in LENGTHS:
        (keys, starts), values = runs(rng, length, dtype), mixed(rng, (length,), value_dtype)
        check(on, scramjet.unique_by_key, [keys, values], (keys[starts], values[starts]))


def test_the_zeros_are_one_run_and_each_nan_is_its_own(on):
    _, kept = run(on, scramjet.unique_by_key, np.array([0.0, -0.0, np.nan, np.nan, 1]), np.arange(5))
    assert kept.tolist() == [0, 2, 3, 4]
