import numpy as np
import pytest
import scramjet
from support import SHAPES, SIZES, check, in_order, mixed, ranks


def test_sort(on, dtype, rng):
    for shape in SHAPES:
        items = mixed(rng, shape, dtype)
        check(on, scramjet.sort, [items], in_order(items))


def test_argsort(on, dtype, rng):
    for shape in SHAPES:
        items = mixed(rng, shape, dtype)
        check(on, scramjet.argsort, [items], np.argsort(items, kind="stable"))


@pytest.mark.parametrize("value_dtype", SIZES, ids=str)
def test_sort_by_key(on, dtype, value_dtype, rng):
    for shape in SHAPES:
        keys, values = mixed(rng, shape, dtype), mixed(rng, shape, value_dtype)
        order = np.argsort(keys, kind="stable")
        check(on, scramjet.sort_by_key, [keys, values], (in_order(keys), np.take_along_axis(values, order, -1)))


@pytest.mark.parametrize("largest", [True, False])
def test_top_k(on, dtype, largest, rng):
    for shape in SHAPES:
        items, width = mixed(rng, shape, dtype), shape[-1]
        order = np.argsort(-ranks(items) if largest else items, kind="stable")
        for k in {0, min(1, width), width // 3, width}:
            expected = np.take_along_axis(items, order[..., :k], -1), order[..., :k]
            check(on, scramjet.top_k, [items], expected, k=k, largest=largest)


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize(
    "shape", [(2, 2**20), (300, 4096), (800, 1500), (7, 3 * 2311), (2000, 600), (2000, 64)], ids=str
)
@pytest.mark.parametrize("dtype", [np.dtype("f4"), np.dtype("u8")], ids=str)
def test_each_way_of_cutting_rows(on, dtype, shape, descending, rng):
    items = mixed(rng, shape, dtype)
    order = np.argsort(-ranks(items) if descending else items, kind="stable")
    expected = np.take_along_axis(items, order, -1)
    check(on, scramjet.sort, [items], expected, descending=descending)
    check(on, scramjet.sort_with_positions, [items], (expected, order), descending=descending)
    check(on, scramjet.sort_by_key, [items, np.indices(shape)[1]], (expected, order), descending=descending)
    check(on, scramjet.top_k, [items], (expected[:, :50], order[:, :50]), k=50, largest=descending)


def test_zeros_tie_and_nans_come_last(on):
    check(on, scramjet.argsort, [np.array([2, -np.nan, 1, np.nan, -np.inf])], np.array([4, 2, 0, 1, 3]))
    check(on, scramjet.argsort, [np.array([0.0, -0.0, 0.0, -1])], np.array([3, 0, 1, 2]))
