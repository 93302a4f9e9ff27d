import numpy as np
import pytest
import scramjet
from support import SIZES, check, in_order, mixed, run

LENGTHS = [(0, 0), (0, 3), (3, 0), (1, 1), (700, 900), (200_001, 150_001), (50_000, 5)]
# Whether it keeps the left items that are matched, the other left ones, and the right ones that are not matched.
KEEPS = {
    scramjet.set_union: (True, True, True),
    scramjet.set_intersection: (True, False, False),
    scramjet.set_difference: (False, True, False),
    scramjet.set_symmetric_difference: (False, True, True),
}


def sides(rng, lengths, dtype):
    """Two vectors that have many items in common."""
    return np.split(mixed(rng, (sum(lengths),), dtype), lengths[:1])


def matched(ours, theirs):
    """For each item of a sorted vector: if it is the i-th of its ties, whether the other vector has i of them."""
    earlier = np.arange(len(ours)) - np.searchsorted(ours, ours)
    return earlier < np.searchsorted(theirs, ours, "right") - np.searchsorted(theirs, ours)


def test_merge(on, dtype, rng):
    for lengths in LENGTHS:
        left, right = map(in_order, sides(rng, lengths, dtype))
        check(on, scramjet.merge, [left, right], in_order(np.concatenate([left, right])))


@pytest.mark.parametrize("operation", KEEPS)
def test_set_operation(on, dtype, operation, rng):
    both, left_only, right_only = KEEPS[operation]
    for lengths in LENGTHS:
        left, right = map(in_order, sides(rng, lengths, dtype))
        kept = left[np.where(matched(left, right), both, left_only)], right[~matched(right, left) & right_only]
        check(on, operation, [left, right], in_order(np.concatenate(kept)))


def test_sets_are_multisets(on):
    results = [run(on, operation, np.array([1, 1, 1, 2]), np.array([1, 1, 3])).tolist() for operation in KEEPS]
    assert results == [[1, 1, 1, 2, 3], [1, 1], [1, 2], [1, 2, 3]]


@pytest.mark.parametrize("operation", [scramjet.merge, *KEEPS])
def test_unsorted_sides_give_only_their_own_items_or_an_error(on, operation, rng):
    left, right = (rng.integers(1000, 1050, length) for length in (30_000, 70_000))
    try:
        assert np.isin(run(on, operation, left, right), np.arange(1000, 1050)).all()
    except ValueError as error:
        assert str(error) == "`left` or `right` is not sorted"


@pytest.mark.parametrize("key_dtype", SIZES, ids=str)
def test_filter_unkept(on, dtype, key_dtype, rng):
    for lengths in LENGTHS:
        new, old = sides(rng, lengths, dtype)
        keys, order = mixed(rng, new.shape, key_dtype), np.argsort(new, kind="stable")
        left = order[~matched(new[order], in_order(old))]
        check(on, scramjet.filter_unkept, [keys, old, new], (keys[left], new[left]))


@pytest.mark.parametrize(
    ("old", "new", "keys", "values"),
    [
        ([9, 3], [7, 3, 9, 1], [13, 10], [1, 7]),
        ([5], [5, 2, 5, 5], [11, 12, 13], [2, 5, 5]),
        ([4, 4, 4], [4, 8, 4], [11], [8]),
        ([], [0, -(2**31), -1], [11, 12, 10], [-(2**31), -1, 0]),
    ],
)
def test_filter_unkept_keeps_the_last_copies(on, old, new, keys, values):
    inputs = np.arange(10, 10 + len(new)), np.array(old, np.int32), np.array(new, np.int32)
    check(on, scramjet.filter_unkept, inputs, (np.array(keys), np.array(values, np.int32)))


def test_a_short_result_does_not_keep_a_long_buffer_alive():
    result = scramjet.set_difference(np.arange(10**5), np.arange(3, 10**5))
    assert result.tolist() == [0, 1, 2] and result.base is None
