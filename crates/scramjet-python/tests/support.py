"""Inputs for the tests, and the comparison of results."""

import numpy as np

DTYPES = [
    np.dtype(name)
    for name in ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", "M8[s]", "m8[ms]"]
]
# One of each size, for values that are only moved.
SIZES = [np.dtype(name) for name in ["u1", "f2", "f4", "i8"]]
# The last is many tiles on a GPU, and enough for several threads on the CPU.
LENGTHS = [0, 1, 2, 700, 300_001]
SHAPES = [(n,) for n in LENGTHS] + [(1, 9), (9, 1), (0, 3), (3, 0), (300, 70), (3, 20_001), (2, 2, 30_001)]


def awkward(dtype):
    if dtype.kind == "b":
        return np.array([False, True])
    if dtype.kind != "f":
        signed = np.iinfo(f"i{dtype.itemsize}")
        return np.array([signed.min, signed.min + 1, signed.max, 0, -1], signed.dtype).view(dtype)
    finfo = np.finfo(dtype)
    positive = np.array([0.0, np.nan, np.nan, np.inf, finfo.max, finfo.smallest_subnormal], dtype)
    positive[2:3].view(f"i{dtype.itemsize}")[0] += 5
    return np.concatenate([positive, -positive])


def mixed(rng, shape, dtype):
    """Items with many ties, among them the extremes, both zeros, and NaNs of both signs and two payloads."""
    size = int(np.prod(shape))
    if dtype.kind == "b":
        return rng.integers(0, 2, shape).astype(bool)
    any_bits = np.frombuffer(rng.bytes(dtype.itemsize * (size // 8 + 1)), dtype)
    kinds = [awkward(dtype), any_bits[~np.isnan(any_bits)], np.arange(-20, 20).astype(dtype)]
    pool = np.concatenate([np.resize(kind, 40 + size // 8) for kind in kinds])
    return rng.choice(pool, size).reshape(shape)


def in_order(items):
    """Sorted along the last axis, with the bits of each item kept."""
    return np.take_along_axis(items, np.argsort(items, kind="stable"), -1)


def ranks(items):
    """Small integers in the order of the items, which are equal where the items tie."""
    return np.searchsorted(np.sort(items, axis=None), items)


def assert_same(actual, expected):
    """In dtype, shape and bits."""
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    bits = f"i{expected.itemsize}"
    np.testing.assert_array_equal(actual.view(bits), expected.view(bits))


def run(on, function, *inputs, **options):
    """The result of a function on NumPy arrays that are taken to `on` and back. It checks that they do not change."""
    arrays = [on.array(items) for items in inputs]
    result = function(*arrays, **options)
    for array, items in zip(arrays, inputs, strict=True):
        assert_same(on.numpy(array), items)
    if result is None or isinstance(result, int):
        return result
    return tuple(map(on.numpy, result)) if isinstance(result, tuple) else on.numpy(result)


def check(on, function, inputs, expected, **options):
    result = run(on, function, *inputs, **options)
    pairs = zip(result, expected, strict=True) if isinstance(expected, tuple) else [(result, expected)]
    for actual, wanted in pairs:
        assert_same(actual, wanted)
