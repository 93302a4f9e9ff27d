"""Times Scramjet beside PyTorch and NumPy, from Python, and checks its results.

A time is the median wall time of one call and, on a GPU, of the wait for the device. The two sides take turns.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
import scramjet
import torch

SHAPES = [(4096,), (2**20,), (2**26,), (64, 131072), (4096, 4096), (262144, 64)]
CPU_SHAPES = [(4096,), (2**20,), (2**24,), (64, 131072), (4096, 4096), (262144, 64)]
Function = Callable[[], Any]


def microseconds(calls: list[Function], wait: Function, rounds: int) -> list[float]:
    """Of each call. In each round it is made five times in a row, the first two untimed."""
    times: list[list[float]] = [[] for _ in calls]
    for _ in range(rounds):
        for call, its_times in zip(calls, times, strict=True):
            for repetition in range(5):
                wait()
                start = time.perf_counter()
                call()
                wait()
                its_times += [time.perf_counter() - start] * (repetition >= 2)
    return [1e6 * statistics.median(each) for each in times]


def compare(case: str, ours: Function, theirs: Function, expected: Function | None = None) -> float:
    results = [each if isinstance(each, tuple) else (each,) for each in (ours(), (expected or theirs)())]
    tolerance = 1e-4 if case.startswith("`cumsum") else 0
    torch.testing.assert_close(*map(tuple, results), rtol=tolerance, atol=0, check_dtype=False, msg=case)
    our_time, their_time = microseconds([ours, theirs], torch.cuda.synchronize, 15)
    print(f"| {case} | {our_time:.0f} | {their_time:.0f} | {their_time / our_time:.2f} |", flush=True)
    return their_time / our_time


def name_of(shape: tuple[int, ...]) -> str:
    return " x ".join(f"{n:,}" if n < 2**20 else f"2^{n.bit_length() - 1}" for n in shape)


def ordinary_calls(shape: tuple[int, ...]) -> list[float]:
    x, name = torch.rand(shape, device="cuda"), name_of(shape)

    def stable_top() -> Any:
        return tuple(each[..., :50] for each in x.sort(descending=True, stable=True))

    return [
        compare(f"`argsort`, {name}", lambda: scramjet.argsort(x), lambda: torch.argsort(x, stable=True)),
        compare(f"top 50, {name}", lambda: scramjet.top_k(x, 50), lambda: torch.topk(x, 50), stable_top),
        compare(
            f"`cumsum`, {name}",
            lambda: scramjet.inclusive_scan(x),
            lambda: torch.cumsum(x, -1),
            lambda: x.double().cumsum(-1),
        ),
    ]


def searchsorted(shape: tuple[int, int], needles_in_row: int) -> None:
    rows, needles = torch.rand(shape, device="cuda").sort().values, torch.rand(shape[0], needles_in_row, device="cuda")
    case = f"`searchsorted`, {name_of(shape)}, {name_of((needles_in_row,))} needles a row"
    compare(case, lambda: scramjet.searchsorted(rows, needles), lambda: torch.searchsorted(rows, needles))
    ours, theirs = (torch.empty_like(needles, dtype=torch.int32) for _ in range(2))
    compare(
        "the same, into `out` of int32",
        lambda: scramjet.searchsorted(rows, needles, out=ours),
        lambda: torch.searchsorted(rows, needles, out=theirs, out_int32=True),
    )


def torch_filter_unkept(keys: Any, old: Any, new: Any) -> Any:
    """A copy is left if at least as many came before it as `old` has. `isin` would drop every copy."""
    (new, order), old = new.sort(stable=True), old.sort().values
    earlier = torch.arange(len(new), device=new.device) - torch.searchsorted(new, new)
    left = earlier >= torch.searchsorted(old, new, side="right") - torch.searchsorted(old, new)
    return keys[order[left]], new[left]


def other_calls() -> None:
    searchsorted((50_000, 300), 1000)
    searchsorted((1, 2**24), 2**24)
    searchsorted((4096, 64), 128)
    for power in 25, 21, 11:
        arrays = [torch.randint(2**power, (2**power,), dtype=torch.int32, device="cuda") for _ in range(3)]
        case = f"`filter_unkept`, 2^{power} old and as many new int32"
        compare(case, partial(scramjet.filter_unkept, *arrays), partial(torch_filter_unkept, *arrays))
    x, ids = torch.rand(2**24, device="cuda"), torch.randint(2**20, (2**24,), device="cuda")
    half, few, ones = x.half(), ids[:100_000], torch.ones_like(ids)
    bits, offsets = (x < 1e-3).half(), torch.arange(0, 2**24 + 1, 128, device="cuda")
    wanted = {"return_inverse": True, "return_counts": True}

    def torch_groups() -> Any:
        keys, inverse = torch.unique(ids, return_inverse=True)
        return keys, torch.zeros_like(keys).index_add_(0, inverse, ones)

    cases: list[tuple[Any, ...]] = [
        ("`sort`", lambda: scramjet.sort(x), lambda: x.sort().values),
        ("`argsort` of float16", lambda: scramjet.argsort(half), lambda: half.argsort(stable=True)),
        (
            "`cumsum` of float16",
            lambda: scramjet.inclusive_scan(bits),
            lambda: bits.cumsum(0),
            lambda: bits.float().cumsum(0).half(),
        ),
        ("top 16,384", lambda: scramjet.top_k(x, 16384)[0], lambda: x.topk(16384).values),
        ("`unique` with inverse and counts", lambda: scramjet.unique(ids, **wanted), lambda: ids.unique(**wanted)),
        ("`isin` of 100,000 candidates", lambda: scramjet.isin(ids, few), lambda: torch.isin(ids, few)),
        ("`bincount`", lambda: scramjet.bincount(ids), lambda: torch.bincount(ids)),
        ("`group_by`", lambda: scramjet.group_by(ids, ones), torch_groups),
        (
            "`segment_reduce` of 128 each",
            lambda: scramjet.segment_reduce(x, offsets, "max"),
            lambda: torch.segment_reduce(x, "max", offsets=offsets, unsafe=True),
        ),
    ]
    for case, *calls in cases:
        compare(f"{case}, 2^24", *calls)


def on_a_gpu() -> None:
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}\n")
    print("| case | Scramjet, µs | PyTorch, µs | ratio |\n|---|--:|--:|--:|")
    ratios = [ratio for shape in SHAPES for ratio in ordinary_calls(shape)]
    other_calls()
    print(f"\nThe geometric mean of the first {len(ratios)} ratios is {statistics.geometric_mean(ratios):.2f}.")


def cpu_calls(shape: tuple[int, ...], dtype: str) -> None:
    a = (np.random.default_rng(1).random(shape) * (1 if dtype == "float32" else 255)).astype(dtype)
    x = torch.from_numpy(a)
    cases: dict[str, list[Function]] = {
        "`sort`": [lambda: scramjet.sort(a), lambda: np.sort(a, kind="stable"), lambda: x.sort(stable=True)],
        "`argsort`": [lambda: scramjet.argsort(a), lambda: a.argsort(kind="stable"), lambda: x.argsort(stable=True)],
        "top 50": [
            lambda: scramjet.top_k(a, 50, largest=False)[1],
            lambda: a.argsort(kind="stable")[..., :50],
            lambda: x.topk(50, largest=False),
        ],
    }
    for case, (ours, numpys, torchs) in cases.items():
        start = time.perf_counter()
        expected, numpy_time = numpys(), 1e6 * (time.perf_counter() - start)
        np.testing.assert_array_equal(ours(), expected)
        # One call is enough to time a slow peer.
        is_slow = numpy_time > 30_000
        times = microseconds([ours] + [numpys] * (not is_slow), lambda: None, 1 if is_slow else 5) + [numpy_time]
        best = min(*times[1:], *microseconds([torchs], lambda: None, 1 if is_slow else 5))
        print(
            f"| {case} of {dtype}, {name_of(shape)} | {times[0]:.0f} | {best:.0f} | {best / times[0]:.2f} |", flush=True
        )


def on_the_cpu() -> None:
    print(f"{os.cpu_count()} cores, NumPy {np.__version__}, PyTorch {torch.__version__}\n")
    print("| case | Scramjet, µs | the faster peer, µs | ratio |\n|---|--:|--:|--:|")
    for dtype, shapes in ("float32", CPU_SHAPES), ("uint8", CPU_SHAPES[:2]):
        for shape in shapes:
            cpu_calls(shape, dtype)


FIRST_CALL = """if True:
    import inspect, sys, time, scramjet, torch
    function, x = getattr(scramjet, sys.argv[1]), torch.arange(2**20, device="cuda")
    parameters = inspect.signature(function).parameters.values()
    arguments = [50 if each.name == "k" else x for each in parameters if each.default is each.empty]
    torch.cuda.synchronize()
    start = time.perf_counter()
    function(*arguments)
    torch.cuda.synchronize()
    print(f"{sys.argv[1]} {time.perf_counter() - start:.3f} s")
"""


def first_calls() -> None:
    """Each in a process of its own, with no cache of the driver's."""

    def run(name: str) -> None:
        subprocess.run(
            [sys.executable, "-c", FIRST_CALL, name], env=os.environ | {"CUDA_CACHE_DISABLE": "1"}, check=True
        )

    with ThreadPoolExecutor(7) as pool:
        list(pool.map(run, scramjet.__all__))


if __name__ == "__main__":
    parts = {"gpu": on_a_gpu, "cpu": on_the_cpu, "first": first_calls}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts, nargs="?", default="gpu")
    torch.manual_seed(1)
    parts[parser.parse_args().part]()
