"""Times Scramjet beside PyTorch on a GPU, from Python, and checks that their results are equal.

A time is the median wall time of one call and the wait for its stream.
"""

import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import scramjet
import torch

WARM_UPS, REPETITIONS = 3, 31
Result: TypeAlias = torch.Tensor | tuple[torch.Tensor, ...]


def microseconds(call: Callable[[], Result]) -> float:
    stream, times = torch.cuda.current_stream(), []
    for _ in range(WARM_UPS + REPETITIONS):
        stream.synchronize()
        start = time.perf_counter()
        call()
        stream.synchronize()
        times.append(time.perf_counter() - start)
    return 1e6 * statistics.median(times[WARM_UPS:])


def compare(case: str, ours: Callable[[], Result], theirs: Callable[[], Result]) -> None:
    results = [result if isinstance(result, tuple) else (result,) for result in (ours(), theirs())]
    if not all(torch.equal(a, b) for a, b in zip(*results, strict=True)):
        raise SystemExit(f"{case}: the results differ")
    our_time, their_time = microseconds(ours), microseconds(theirs)
    print(f"| {case} | {our_time:.0f} | {their_time:.0f} | {their_time / our_time:.2f} |", flush=True)


def torch_filter_unkept(keys: torch.Tensor, old: torch.Tensor, new: torch.Tensor) -> Result:
    """A copy is left if at least as many came before it as `old` has. `isin` would drop every copy."""
    (new, order), old = new.sort(stable=True), old.sort().values
    earlier = torch.arange(len(new), device=new.device) - torch.searchsorted(new, new)
    left = earlier >= torch.searchsorted(old, new, side="right") - torch.searchsorted(old, new)
    return keys[order[left]], new[left]


def searchsorted(rows: int, width: int, needles_in_row: int) -> None:
    in_order = torch.rand(rows, width, device="cuda").sort().values
    needles = torch.rand(rows, needles_in_row, device="cuda")
    ours, theirs = partial(scramjet.searchsorted, in_order, needles), partial(torch.searchsorted, in_order, needles)
    case = f"`searchsorted`, {rows} x {width}, {needles_in_row} needles a row"
    compare(case, ours, theirs)
    for name in "int64", "int32":
        our_out, their_out = (torch.empty_like(needles, dtype=getattr(torch, name)) for _ in range(2))
        compare(
            f"the same, into `out` of {name}",
            partial(ours, out=our_out),
            partial(theirs, out=their_out, out_int32=name == "int32"),
        )


def filter_unkept(power: int) -> None:
    arrays = [torch.randint(2**power, (2**power,), dtype=torch.int32, device="cuda") for _ in range(3)]
    case = f"`filter_unkept`, 2^{power} old and as many new int32"
    compare(case, partial(scramjet.filter_unkept, *arrays), partial(torch_filter_unkept, *arrays))


def main() -> None:
    torch.manual_seed(1)
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}\n")
    print("| case | Scramjet, µs | PyTorch, µs | ratio |\n|---|--:|--:|--:|")
    searchsorted(50_000, 300, 1000)
    searchsorted(1, 2**24, 2**24)
    searchsorted(4096, 64, 128)
    for power in 25, 21, 11:
        filter_unkept(power)


if __name__ == "__main__":
    main()
