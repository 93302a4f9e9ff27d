"""What only PyTorch has, and its own functions as a second model."""

import contextlib
import subprocess
import sys

import numpy as np
import pytest
import scramjet

on_both_devices = pytest.mark.parametrize("on", ["torch_cpu", "torch_cuda"], indirect=True)
# About a quarter of a second.
SPIN_CYCLES = 500_000_000


@on_both_devices
def test_agrees_with_torch(on, rng):
    torch = on.torch
    rows, needles = on.array(rng.permutation(60_000).reshape(200, 300)), on.array(rng.integers(0, 60_000, (200, 99)))
    in_order, order = torch.sort(rows)
    assert torch.equal(scramjet.sort(rows), in_order) and torch.equal(scramjet.argsort(rows), order)
    assert all(map(torch.equal, scramjet.top_k(rows, 5), torch.topk(rows, 5)))
    assert torch.equal(scramjet.inclusive_scan(rows), torch.cumsum(rows, -1))
    for side in "left", "right":
        assert torch.equal(
            scramjet.searchsorted(in_order, needles, side), torch.searchsorted(in_order, needles, side=side)
        )


@on_both_devices
def test_gradients_are_never_lost_silently(on):
    weights = on.torch.nn.Parameter(on.array([3.0, 1.0, 2.0]))
    assert scramjet.argsort(weights).tolist() == [1, 2, 0]
    assert scramjet.searchsorted(weights[1:], weights[::2]).tolist() == [2, 1]
    for function in scramjet.unique, lambda array: scramjet.inclusive_scan(array, "max"):
        with pytest.raises(ValueError, match="^`array` requires a gradient"):
            function(weights)
    for function in scramjet.group_by, scramjet.reduce_by_key, scramjet.unique_by_key:
        with pytest.raises(ValueError, match="^`values` requires a gradient"):
            function(on.array([1, 2, 3]), weights)
    with pytest.raises(ValueError, match="^`right` requires a gradient"):
        scramjet.merge(on.array([1.0]), weights[1:])
    with on.torch.no_grad():
        assert scramjet.sort(weights).tolist() == [1, 2, 3]


@on_both_devices
def test_autograd_notices_that_an_output_was_overwritten(on):
    out = on.array([0, 1])
    loss = on.array([1.0, 2.0]).requires_grad_().gather(0, out).sum()
    scramjet.searchsorted(on.array([5]), on.array([9, 9]), out=out)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


@on_both_devices
def test_inference_mode(on):
    with on.torch.inference_mode():
        assert scramjet.searchsorted(on.array([5]), on.array([1, 9]), out=on.array([7, 7])).tolist() == [0, 1]


@on_both_devices
def test_lazy_negation_and_expansion(on):
    negated = on.array([1 + 2j]).conj().imag
    assert negated.is_neg() and scramjet.sort(negated).tolist() == [-2]
    rows = on.array(np.arange(10**6)).expand(10**6, -1)
    assert (scramjet.searchsorted(rows, rows[:, 5:6]) == 5).all()


@on_both_devices
@pytest.mark.filterwarnings("ignore:.*prototype stage")
def test_the_shortcut_takes_the_usual_calls_and_leaves_the_rest(on):
    torch, rows = on.torch, on.array([[1.0, 3.0], [2.0, 4.0]])
    scramjet.sort(rows)
    shortcut = scramjet._library.shortcut_for(rows)
    if not hasattr(rows, "__dlpack_c_exchange_api__"):
        pytest.skip("takes PyTorch 2.10")
    assert shortcut.inclusive_scan(rows, "sum").tolist() == [[1, 4], [2, 6]]
    assert shortcut.searchsorted(rows, rows + 1, "right", None).tolist() == [[1, 2], [1, 2]]
    freed = rows.clone()
    freed.untyped_storage().resize_(24)
    nested = torch.nested.nested_tensor(list(rows))
    for other in rows.T, torch._neg_view(rows), rows.to_sparse(), nested, rows.to("meta"), rows * 1j, freed, rows[0, 0]:
        assert shortcut.inclusive_scan(other, "sum") is shortcut.searchsorted(other, rows, "left", None) is None
    with torch.device("cpu"):
        assert shortcut.inclusive_scan(rows, "sum") is None


def test_other_kinds_of_tensor(torch):
    assert scramjet.sort(torch.tensor([2, 1]).pin_memory()).tolist() == [1, 2]
    misaligned = torch.frombuffer(bytearray(b"." + np.array([2, 1]).tobytes()), dtype=torch.int64, offset=1)
    assert scramjet.sort(misaligned).tolist() == [1, 2]
    with torch.device("cuda"):
        assert scramjet.sort(torch.tensor([2, 1], device="cpu")).is_cpu
    with pytest.raises(TypeError, match="^`array` is a sparse"):
        scramjet.sort(torch.ones(2).to_sparse())
    with pytest.raises(ValueError, match="^`array` is on meta"):
        scramjet.sort(torch.ones(2, device="meta"))


def test_work_follows_the_current_stream_and_no_other(torch):
    items, ours, other = torch.zeros(10**5, device="cuda"), torch.cuda.Stream(), torch.cuda.Stream()
    with torch.cuda.stream(ours):
        # Loading a kernel and growing the pool may wait for the whole device, so the first round proves nothing.
        for spin, value in (1, 1), (SPIN_CYCLES, 2):
            torch.cuda.synchronize()
            with torch.cuda.stream(other):
                torch.cuda._sleep(8 * spin)
            torch.cuda._sleep(spin)
            result = scramjet.sort(items.fill_(value))
        assert not other.query()
        assert (result == 2).all()


def test_scratch_comes_from_torch_and_goes_back(torch):
    items = torch.rand(10**7, device="cuda")
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_allocated()
    scramjet.sort(items)
    assert 2 * items.nbytes <= torch.cuda.max_memory_allocated() - before < 2.2 * items.nbytes
    assert torch.cuda.memory_allocated() == before


@pytest.mark.parametrize("way", ["current_context", "stream"])
def test_a_green_context_is_refused(torch, way):
    items = torch.tensor([2, 1], device="cuda")
    green = pytest.importorskip("torch.cuda.green_contexts").GreenContext.create(num_sms=8, device_id=0)
    with contextlib.ExitStack() as inside:
        if way == "stream":
            inside.enter_context(torch.cuda.stream(green.Stream()))
        else:
            green.set_context()
            inside.callback(green.pop_context)
        with pytest.raises(RuntimeError, match="not in the primary context"):
            scramjet.sort(items)
    assert scramjet.sort(items).tolist() == [1, 2]


def steady_calls(torch, shape):
    """A call of each function whose result has a fixed length, on floats of this shape."""
    offsets = torch.tensor([0, 3, 3, 40], device="cuda")
    return {
        "sort": scramjet.sort,
        "sort_half": lambda x: scramjet.sort(x.half(), descending=True),
        "argsort": lambda x: scramjet.argsort(x, axis=0),
        "sort_by_key": lambda x: scramjet.sort_by_key(x, -x)[1],
        "top_50": lambda x: scramjet.top_k(x, 50)[1],
        "top_most": lambda x: scramjet.top_k(x, shape[-1] - 1)[0],
        "scan": lambda x: scramjet.inclusive_scan(x, "max"),
        "sum": lambda x: scramjet.cumulative_sum(x, axis=-1, include_initial=True),
        "searchsorted": lambda x: scramjet.searchsorted(scramjet.sort(x), x),
        "scalar": lambda x: scramjet.searchsorted(scramjet.sort(x.flatten()), 0.5),
        "isin": lambda x: scramjet.isin(x, x[..., ::2]),
        "merge": lambda x: scramjet.merge(*[scramjet.sort(x.flatten())] * 2),
        "segments": lambda x: scramjet.segment_reduce(x.flatten(), offsets),
        "bincount": lambda x: scramjet.bincount((x * 99).int().flatten(), length=90),
        "weights": lambda x: scramjet.bincount((x * 99).int().flatten(), x.flatten(), length=90),
    }


every_shape = pytest.mark.parametrize("shape", [(64,), (5000,), (3_000_000,), (3000, 64), (9, 70_000)], ids=str)


@every_shape
@pytest.mark.parametrize("is_default", [True, False])
def test_a_call_does_not_wait(torch, shape, is_default):
    calls, stream = steady_calls(torch, shape), torch.cuda.default_stream() if is_default else torch.cuda.Stream()
    with torch.cuda.stream(stream):
        items = torch.rand(shape, device="cuda")
        # Loading a kernel and growing the pool may wait.
        expected = [[call(items.clone()) for call in calls.values()] for _ in range(3)][-1]
        torch.cuda._sleep(SPIN_CYCLES)
        # Each input is dropped at once, and its memory overwritten.
        results = [(call(items.clone()), torch.full_like(items, 7))[0] for call in calls.values()]
        assert not stream.query()
        assert all(map(torch.equal, results, expected))


@every_shape
def test_a_graph_replays_the_calls(torch, shape):
    calls, items, graph = steady_calls(torch, shape), torch.zeros(shape, device="cuda"), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        results = {name: call(items) for name, call in calls.items()}
    for _ in range(3):
        items.uniform_()
        graph.replay()
        assert [name for name, call in calls.items() if not torch.equal(call(items), results[name])] == []


def test_the_first_call_of_a_process_can_be_captured(torch):
    program = """if True:
        import scramjet, torch
        items, graph = torch.rand(10**6, device="cuda"), torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            order = scramjet.argsort(items)
        assert torch.equal(scramjet.argsort(items), items.argsort(stable=True))
        graph.replay()
        assert torch.equal(order, items.argsort(stable=True))
    """
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_call_that_waits_is_refused_and_leaves_a_capture_intact(torch):
    items, graph = torch.tensor([2, 1], device="cuda"), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for function in scramjet.unique, scramjet.bincount:
            with pytest.raises(ValueError, match="capturing a CUDA graph"):
                function(items)
        for function in scramjet.join, scramjet.set_union, scramjet.group_by, scramjet.mismatch:
            with pytest.raises(ValueError, match="capturing a CUDA graph"):
                function(items, items)
        doubled = items * 2
    graph.replay()
    assert doubled.tolist() == [4, 2] and scramjet.unique(items).tolist() == [1, 2]
