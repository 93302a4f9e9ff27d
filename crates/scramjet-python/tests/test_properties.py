"""Each function against NumPy or PyTorch, on arrays of any dtype, shape and strides."""

import numpy as np
import pytest
import scramjet
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes
from support import DTYPES, assert_same, mixed, ranks

UFUNCS = {"sum": np.add, "min": np.minimum, "max": np.maximum}
SHAPES = array_shapes(max_dims=3, min_side=0, max_side=9) | st.tuples(st.integers(1, 3), st.integers(0, 6000))
VECTORS = st.tuples(st.integers(0, 30) | st.integers(0, 6000))
OPERATORS = st.sampled_from(list(UFUNCS))


class Drawn:
    """Draws NumPy arrays, and takes them to a library with strides that are drawn too."""

    def __init__(self, on, data):
        self.on, self.draw = on, data.draw
        self.rng = np.random.default_rng(data.draw(st.integers(0, 2**32)))

    def dtype(self, kinds="biufmM"):
        return self.draw(st.sampled_from([each for each in DTYPES if each.kind in kinds and self.on.has(each)]))

    def items(self, shapes=SHAPES, dtype=None):
        return mixed(self.rng, self.draw(shapes), dtype or self.dtype())

    def terms(self, shape, op):
        """Items whose folds do not depend on the grouping."""
        dtype = self.dtype("biufm" if op == "sum" else "biufmM")
        if op == "sum" and dtype.kind in "fm":
            return self.rng.integers(-3, 4, shape).astype(dtype)
        return mixed(self.rng, shape, dtype)

    def axis(self, items):
        return self.draw(st.integers(-items.ndim, items.ndim - 1))

    def strided(self, items):
        axis, step, start = self.axis(items), self.draw(st.integers(1, 2)), self.draw(st.integers(0, 1))
        swapped = items.swapaxes(axis, -1)
        spread = np.zeros((*swapped.shape[:-1], start + step * swapped.shape[-1]), items.dtype)
        spread[..., start::step] = swapped
        return self.on.array(spread)[..., start::step].swapaxes(axis, -1)

    def run(self, function, *inputs, **options):
        result = function(*map(self.strided, inputs), **options)
        return [self.on.numpy(each) for each in result] if isinstance(result, tuple) else self.on.numpy(result)


def assert_all_same(results, *expected):
    for actual, wanted in zip(results, expected, strict=True):
        assert_same(actual, wanted)


def assert_equal_folds(actual, expected):
    np.testing.assert_array_equal(actual, expected, strict=True)


def folds(terms, op, groups):
    """The fold of the terms at each of some lists of positions, none of which is empty."""
    dtype = np.dtype("int64") if (terms.dtype.kind, op) == ("b", "sum") else terms.dtype
    return np.array([UFUNCS[op].reduce(terms[group]) for group in groups]).astype(dtype)


@given(st.data(), st.booleans())
def test_sorts(on, data, descending):
    drawn = Drawn(on, data)
    items = drawn.items()
    values, axis = drawn.items(st.just(items.shape)), drawn.axis(items)
    order = np.argsort(-ranks(items) if descending else items, axis, kind="stable")
    expected, options = np.take_along_axis(items, order, axis), {"axis": axis, "descending": descending}
    assert_same(drawn.run(scramjet.sort, items, **options), expected)
    assert_same(drawn.run(scramjet.argsort, items, **options), order)
    assert_all_same(drawn.run(scramjet.sort_with_positions, items, **options), expected, order)
    moved = np.take_along_axis(values, order, axis)
    assert_all_same(drawn.run(scramjet.sort_by_key, items, values, **options), expected, moved)
    k = data.draw(st.integers(0, items.shape[axis]))
    first = [each.take(range(k), axis) for each in (expected, order)]
    assert_all_same(drawn.run(scramjet.top_k, items, k=k, axis=axis, largest=descending), *first)


@given(st.data(), OPERATORS, st.booleans())
def test_scans(on, data, op, include_initial):
    drawn = Drawn(on, data)
    items = drawn.terms(data.draw(SHAPES), op)
    axis = drawn.axis(items)
    expected = UFUNCS[op].accumulate(items, axis)
    kept = expected if items.dtype.kind == "b" else expected.astype(items.dtype)
    assert_equal_folds(drawn.run(scramjet.inclusive_scan, items, op=op, axis=axis), kept)
    if op == "sum":
        options = {"axis": axis, "include_initial": include_initial}
        assert_equal_folds(drawn.run(scramjet.cumulative_sum, items, **options), np.cumulative_sum(items, **options))


@given(st.data(), st.sampled_from(["left", "right"]), st.booleans())
def test_searches(on, data, side, invert):
    drawn = Drawn(on, data)
    needles = drawn.items()
    items = drawn.items(VECTORS, needles.dtype)
    in_order = np.sort(items, kind="stable")
    assert_same(drawn.run(scramjet.searchsorted, in_order, needles, side=side), in_order.searchsorted(needles, side))
    assert_same(drawn.run(scramjet.isin, items, needles, invert=invert), np.isin(items, needles, invert=invert))


@given(st.data(), st.booleans(), st.lists(st.booleans(), min_size=3, max_size=3))
def test_unique(on, data, equal_nan, wanted):
    drawn = Drawn(on, data)
    items = drawn.items()
    _, *others = np.unique(items, True, True, True, equal_nan=equal_nan)
    expected = [items.reshape(-1)[others[0]], *others]
    options = dict(zip(["return_index", "return_inverse", "return_counts"], wanted, strict=True))
    results = drawn.run(scramjet.unique, items, equal_nan=equal_nan, **options)
    chosen = [each for each, is_wanted in zip(expected, [True, *wanted], strict=True) if is_wanted]
    assert_all_same(results if any(wanted) else [results], *chosen)
    if not equal_nan:
        assert_same(drawn.run(scramjet.unique_values, items), expected[0])
        assert_all_same(drawn.run(scramjet.unique_inverse, items), expected[0], expected[2])
        assert_all_same(drawn.run(scramjet.unique_counts, items), expected[0], expected[3])
        assert_all_same(drawn.run(scramjet.unique_all, items), *expected)


@given(st.data(), st.sampled_from([2, 100]), st.integers(0, 120))
def test_bincount(on, data, top, bins):
    drawn = Drawn(on, data)
    items = drawn.rng.integers(0, top, data.draw(VECTORS)).astype(drawn.dtype("biu"))
    weights, numbers = drawn.rng.integers(-9, 9, len(items)).astype(float), items.astype(int)
    for given_weights in [], [weights]:
        expected = np.bincount(numbers, *given_weights, minlength=bins).astype(float if given_weights else int)
        assert_same(drawn.run(scramjet.bincount, items, *given_weights, minlength=bins), expected)
        assert_same(drawn.run(scramjet.bincount, items, *given_weights, length=bins), expected[:bins])


@given(st.data(), OPERATORS)
def test_group_by(on, data, op):
    drawn = Drawn(on, data)
    keys = drawn.items(VECTORS)
    terms, (_, firsts, inverse) = drawn.terms(keys.shape, op), np.unique(keys, True, True)
    found, results = drawn.run(scramjet.group_by, keys, terms, op=op)
    assert_same(found, keys[firsts])
    assert_equal_folds(results, folds(terms, op, [inverse == group for group in range(len(firsts))]))


@given(st.data(), OPERATORS)
def test_segment_reduce(on, data, op):
    drawn = Drawn(on, data)
    terms = drawn.terms(data.draw(VECTORS), op)
    offsets = np.array(sorted(data.draw(st.lists(st.integers(0, len(terms)), min_size=1))), "i4")
    results, is_empty = drawn.run(scramjet.segment_reduce, terms, offsets, op=op), np.diff(offsets) == 0
    segments = [slice(*ends) for ends in zip(offsets[:-1][~is_empty], offsets[1:][~is_empty], strict=True)]
    assert_equal_folds(results[~is_empty], folds(terms, op, segments))
    # What an empty one gives changes nothing that it is folded with.
    others = terms.astype(results.dtype)
    for identity in results[is_empty][:1]:
        assert_equal_folds(UFUNCS[op](others, identity), others)


@given(st.data(), st.sampled_from(["inner", "left"]))
def test_join(on, data, how):
    drawn = Drawn(on, data)
    left = drawn.items(st.tuples(st.integers(0, 300)))
    right = drawn.items(VECTORS, left.dtype)
    keys = ranks(np.concatenate([left, right]))
    matches = keys[: len(left), None] == keys[len(left) :]
    unmatched = ~matches.any(1, keepdims=True) & (how == "left")
    rows, columns = np.nonzero(np.hstack([unmatched, matches]))
    assert_all_same(drawn.run(scramjet.join, left, right, how=how), rows, columns - 1)


@pytest.mark.parametrize("on", ["torch_cpu", "torch_cuda"], indirect=True)
@given(st.data(), st.sampled_from(["bfloat16", "float16", "float32", "uint8", "int16", "int64"]), st.booleans())
def test_agrees_with_torch(on, data, name, descending):
    drawn, torch = Drawn(on, data), on.torch
    dtype = getattr(torch, name)
    numbers = drawn.rng.integers(-3, 4, data.draw(SHAPES)) * 1.0
    assume(numbers.size)
    axis, terms = drawn.axis(numbers), drawn.strided(numbers).to(torch.int8).to(dtype)
    exact = {"rtol": 0, "atol": 0, "equal_nan": True}
    sums = terms.double().cumsum(axis).to(dtype) if dtype.is_floating_point else terms.cumsum(axis, dtype=dtype)
    torch.testing.assert_close(scramjet.inclusive_scan(terms, axis=axis), sums, **exact)
    bits = mixed(drawn.rng, numbers.shape, np.dtype(f"i{dtype.itemsize}"))
    items = drawn.strided(bits).view(dtype)
    # On a GPU, PyTorch puts NaNs with the sign set first.
    expected = torch.sort(items.cpu(), dim=axis, descending=descending, stable=True)
    result = scramjet.sort_with_positions(items, axis=axis, descending=descending)
    torch.testing.assert_close(result, tuple(expected), check_device=False, **exact)
    moved = np.take_along_axis(bits, expected.indices.numpy(), axis)
    assert_same(on.numpy(result[0].view(on.array(bits).dtype)), moved)
