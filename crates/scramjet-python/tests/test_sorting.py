import numpy as np
import pytest
import scramjet
from support import DTYPES, SHAPES, check, in_order, mixed, ranks


@pytest.fixture(autouse=True)
def shorter_long_rows(monkeypatch):
    """So that one of the shapes is sorted row by row."""
    monkeypatch.setattr(scramjet._sorting, "LONG_ROW", 30_000)


def test_sort(on, dtype, rng):
    for shape in SHAPES:
        items = mixed(rng, shape, dtype)
        check(on, scramjet.sort, [items], in_order(items))


def test_argsort(on, dtype, rng):
    for shape in SHAPES:
        items = mixed(rng, shape, dtype)
        check(on, scramjet.argsort, [items], np.argsort(items, kind="stable"))


@pytest.mark.parametrize("value_dtype", DTYPES, ids=str)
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


def test_zeros_tie_and_nans_come_last(on):
    check(on, scramjet.argsort, [np.array([2, -np.nan, 1, np.nan, -np.inf])], np.array([4, 2, 0, 1, 3]))
    check(on, scramjet.argsort, [np.array([0.0, -0.0, 0.0, -1])], np.array([3, 0, 1, 2]))
