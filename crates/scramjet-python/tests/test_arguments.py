"""What every function does with each of its arrays: other layouts work, and mistakes name the argument."""

import inspect

import numpy as np
import pytest
import scramjet
from support import assert_same

FUNCTIONS = [getattr(scramjet, name) for name in scramjet.__all__]
ON_ROWS = [
    *(scramjet.sort, scramjet.argsort, scramjet.sort_with_positions, scramjet.sort_by_key, scramjet.top_k),
    scramjet.inclusive_scan,
]
ON_ANY_SHAPE = [scramjet.searchsorted, scramjet.isin, scramjet.cumulative_sum, scramjet.unique]
ON_ANY_SHAPE += [scramjet.unique_values, scramjet.unique_counts, scramjet.unique_inverse, scramjet.unique_all]
ON_VECTORS = [function for function in FUNCTIONS if function not in ON_ROWS + ON_ANY_SHAPE]
every_function = pytest.mark.parametrize("function", FUNCTIONS)


def array_names(function):
    parameters = inspect.signature(function).parameters.values()
    return [each.name for each in parameters if each.default is each.empty and each.name != "k"]


def call(function, array, /, **given):
    """Passes `array` for each array that is not given."""
    options = {"k": 1} if function is scramjet.top_k else {}
    return function(**{name: array for name in array_names(function)} | options | given)


def assert_same_results(on, function, flat, **given):
    results = call(function, flat, **given), call(function, flat)
    if function is scramjet.mismatch:
        assert results[0] == results[1]
        return
    for actual, expected in zip(*(each if isinstance(each, tuple) else [each] for each in results), strict=True):
        assert_same(on.numpy(actual), on.numpy(expected))


@every_function
def test_strided_and_offset_vectors(on, function):
    items = np.arange(3000, dtype=np.int32) // 3
    for view in on.array(np.stack([-items, items], 1))[:, 1], on.array(np.concatenate([items[:1] + 9, items]))[1:]:
        for name in array_names(function):
            assert_same_results(on, function, on.array(items), **{name: view})


@pytest.mark.parametrize("function", [*ON_ROWS, scramjet.searchsorted])
def test_transposed_rows(on, function, rng):
    rows = np.sort(rng.integers(0, 99, (30, 50)))
    for name in array_names(function):
        assert_same_results(on, function, on.array(rows), **{name: on.array(rows.T.copy()).T})


def numpy_layouts():
    items = np.arange(3000) // 3
    record = np.zeros(len(items), "i1,i8")
    record["f1"] = items
    return {
        "read_only": np.frombuffer(items.tobytes(), np.int64),
        "reversed": items[::-1].copy()[::-1],
        "broadcast": np.broadcast_to(5, 3000),
        "misaligned": np.frombuffer(b"." + items.tobytes(), np.int64, offset=1),
        "field_of_a_record": record["f1"],
        "subclass": items.view(np.recarray),
    }


@every_function
@pytest.mark.parametrize("layout", numpy_layouts())
@pytest.mark.parametrize("on", ["numpy"], indirect=True)
def test_numpy_layouts(on, function, layout):
    view = numpy_layouts()[layout]
    for name in array_names(function):
        assert_same_results(on, function, np.array(view), **{name: view})


@every_function
def test_unsupported_types(on, function):
    good = on.array([1, 2])
    of_numpy = [np.ones(2, ">i8"), np.ones(2, object), np.ones(2, ">M8[s]"), np.ma.ones(2), np.array(["a", "b"])]
    for name in array_names(function):
        for bad in [on.array(np.ones(2, "complex64")), *of_numpy, [1, 2], "1", None, *[1] * (name != "needles")]:
            with pytest.raises(TypeError, match=f"^`{name}` "):
                call(function, good, **{name: bad})


@pytest.mark.parametrize("function", ON_VECTORS)
def test_vectors_have_one_axis(on, function):
    for name in array_names(function):
        for bad in on.array(1), on.array([[1, 2]]):
            with pytest.raises(ValueError, match=f"^`{name}` must have one axis"):
                call(function, on.array([1, 2]), **{name: bad})


@pytest.mark.parametrize("function", [*ON_ROWS, scramjet.searchsorted])
def test_rows_need_an_axis(on, function):
    with pytest.raises(ValueError, match=f"^`{array_names(function)[0]}` must have at least one axis"):
        call(function, on.array(1))


@pytest.mark.parametrize("function", [function for function in FUNCTIONS if "keys" in array_names(function)])
def test_keys_and_values_have_one_shape(on, function):
    with pytest.raises(ValueError, match=r"`keys` has shape \(3,\)"):
        call(function, on.array([1, 2]), keys=on.array([1, 2, 3]))


@pytest.mark.parametrize(
    "function", [f for f in FUNCTIONS if array_names(f)[-1] in ("right", "needles", "new", "candidates")]
)
def test_what_is_compared_has_one_dtype(on, function):
    name = array_names(function)[-1]
    with pytest.raises(TypeError, match=f"^`{name}` has dtype float64, but `.*` has dtype int64"):
        call(function, on.array([1, 2]), **{name: on.array([1.0, 2.0])})


@pytest.mark.parametrize(
    ("function", "name", "bad", "error"),
    [
        (scramjet.searchsorted, "side", "middle", ValueError),
        (scramjet.inclusive_scan, "op", max, ValueError),
        (scramjet.reduce_by_key, "op", "mean", ValueError),
        (scramjet.group_by, "op", None, ValueError),
        (scramjet.join, "how", "outer", ValueError),
        (scramjet.sort, "axis", 1, ValueError),
        (scramjet.argsort, "axis", None, TypeError),
        (scramjet.top_k, "axis", -2, ValueError),
        (scramjet.sort, "descending", "yes", TypeError),
        (scramjet.sort, "out", np.zeros(2), TypeError),
        (scramjet.merge, "out", np.zeros(2, int), ValueError),
        (scramjet.unique, "return_counts", np.ones(2), TypeError),
        (scramjet.inclusive_scan, "dtype", "complex64", TypeError),
        (scramjet.inclusive_scan, "dtype", "no such", TypeError),
        (scramjet.inclusive_scan, "dtype", bool, TypeError),
        (scramjet.segment_reduce, "offsets", np.zeros(2), TypeError),
        (scramjet.segment_reduce, "offsets", np.zeros(0, int), ValueError),
        (scramjet.bincount, "array", np.zeros(2), TypeError),
        (scramjet.bincount, "array", np.array([-1]), ValueError),
        (scramjet.bincount, "array", np.array([2**63 - 1]), ValueError),
        (scramjet.bincount, "weights", np.zeros(3), ValueError),
        (scramjet.bincount, "minlength", -1, ValueError),
        (scramjet.bincount, "length", 2**70, ValueError),
        (scramjet.top_k, "k", -1, ValueError),
        (scramjet.top_k, "k", 3, ValueError),
        (scramjet.top_k, "k", 1.0, TypeError),
    ],
)
def test_bad_options(function, name, bad, error):
    with pytest.raises(error, match=f"^`{name}` "):
        call(function, np.array([1, 2]), **{name: bad})


@pytest.mark.parametrize("shape", [(), (3, 4), (2, 3, 4), (6, 4)])
def test_rows_of_needles_must_agree(on, shape):
    with pytest.raises(ValueError, match="^`needles` "):
        scramjet.searchsorted(on.array(np.zeros((3, 2, 5))), on.array(np.zeros(shape)))


@every_function
def test_other_arrays_are_told_how_to_convert(function):
    jax = pytest.importorskip("jax")
    with jax.default_device(jax.devices("cpu")[0]):
        items = jax.numpy.array([1, 2])
    with pytest.raises(TypeError, match=f"^`{array_names(function)[0]}` must be .* pass `numpy.from_dlpack` of it"):
        call(function, items)
    call(function, np.from_dlpack(items))


@pytest.mark.parametrize("function", [f for f in FUNCTIONS if "out" in inspect.signature(f).parameters])
def test_out_gets_the_result(on, function):
    items = on.array(np.array([0, 1, 1, 3], np.int16))
    expected = on.numpy(call(function, items))
    flat, table = on.array(np.zeros_like(expected)), on.array(np.zeros((len(expected), 2), expected.dtype))
    for out in flat, table[:, 1]:
        assert call(function, items, out=out) is out
        assert_same(on.numpy(out), expected)
    assert not on.numpy(table)[:, 0].any()


def test_bad_outputs(on):
    rows, needles = on.array([1, 3]), on.array([2, 4])
    for out, error in (on.array([0.0, 0.0]), TypeError), (on.array([0]), ValueError), ([0, 0], TypeError):
        with pytest.raises(error, match="^`out` "):
            scramjet.searchsorted(rows, needles, out=out)


def test_outputs_that_cannot_hold_the_result():
    rows = needles = np.array([1, 3])
    with pytest.raises(ValueError, match="^`out` is read-only"):
        scramjet.searchsorted(rows, needles, out=np.frombuffer(bytes(16), np.int64))
    with pytest.raises(ValueError, match="^`out` has items that may share memory"):
        scramjet.searchsorted(rows, needles, out=np.lib.stride_tricks.as_strided(np.zeros(1, int), (2,), (0,)))
    with pytest.raises(ValueError, match="^`out` has dtype int32"):
        scramjet.searchsorted(np.broadcast_to(1, 2**31), needles, out=np.zeros(2, np.int32))


def test_an_output_may_not_overlap_an_input(on):
    buffer = on.array(np.arange(12))
    rows, needles = buffer[:4], buffer[4:12:2][:2]
    for out, name in (buffer[:2], "sorted"), (buffer[6:8], "needles"), (buffer[3:12:8], "sorted"), (needles, "needles"):
        with pytest.raises(ValueError, match=f"^`out` may share memory with `{name}`"):
            scramjet.searchsorted(rows, needles, out=out)
    assert on.numpy(buffer).tolist() == list(range(12))
    scramjet.searchsorted(rows, needles, out=buffer[7:9])
    assert on.numpy(buffer).tolist() == [0, 1, 2, 3, 4, 5, 6, 4, 4, 9, 10, 11]


def test_a_reversed_input_reaches_below_its_address():
    buffer = np.arange(6)
    with pytest.raises(ValueError, match="^`out` may share memory with `needles`"):
        scramjet.searchsorted(np.arange(3), buffer[5:2:-1], out=buffer[1:4])


@pytest.mark.parametrize("function", [function for function in FUNCTIONS if len(array_names(function)) > 1])
def test_mixed_devices_and_libraries(function, torch, cupy):
    name, on_gpu, on_cpu = array_names(function)[-1], torch.arange(2, device="cuda"), torch.arange(2)
    for good, bad in (on_gpu, on_cpu), (on_cpu, on_gpu), (cupy.arange(2), np.arange(2)):
        with pytest.raises(ValueError, match=f"^`{name}` is on (cpu|cuda:0), but "):
            call(function, good, **{name: bad})
    for good, bad in (on_gpu, cupy.arange(2)), (np.arange(2), on_cpu):
        with pytest.raises(TypeError, match=f"^`{name}` is from "):
            call(function, good, **{name: bad})
