"""What only PyTorch has, and its own functions as a second model."""

import contextlib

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
    for function in scramjet.sort, scramjet.inclusive_scan, lambda array: scramjet.top_k(array, 1):
        with pytest.raises(ValueError, match="^`array` requires a gradient"):
            function(weights)
    for function in scramjet.sort_by_key, scramjet.reduce_by_key, scramjet.unique_by_key:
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
    assert 2 * items.nbytes < torch.cuda.max_memory_allocated() - before < 2.2 * items.nbytes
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


def test_a_capture_is_refused_and_stays_intact(torch):
    items, graph = torch.tensor([2, 1], device="cuda"), torch.cuda.CUDAGraph()
    scramjet.sort(items)
    with torch.cuda.graph(graph):
        with pytest.raises(ValueError, match="capturing a CUDA graph"):
            scramjet.sort(items)
        doubled = items * 2
    graph.replay()
    assert doubled.tolist() == [4, 2] and scramjet.sort(items).tolist() == [1, 2]
