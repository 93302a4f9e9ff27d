#!/usr/bin/env python3
"""Compares each `scramjet` row with the best other row of the same case and size.

All files must come from one machine and one sitting. Exits with 1 unless every target is met, and with 2 if the rows
cannot be read or two versions of a program disagree.
"""

import argparse
import csv
import math
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

LARGE = "large"
# The geometric mean that the GPU cases must reach at each size. The CPU and variety cases have only their own targets.
GPU_MEANS = {LARGE: 1.6, str(1 << 22): 1.0, str(1 << 12): 1.0}
PROGRAM_MEANS = {LARGE: 1.05}
BREADTH_MEANS = {LARGE: 1.5, str(1 << 18): 1.5}

Key = tuple[str, int]


def rows(path: Path) -> Iterator[list[str]]:
    with path.open() as file:
        for row in csv.reader(file, delimiter="\t"):
            if row and row[0] != "case" and not row[0].startswith("#"):
                yield row


def read_times(paths: list[Path]) -> tuple[dict[Key, float], dict[Key, tuple[float, str]]]:
    """Our microseconds, and the best peer's with its name, by case and size. Of several runs, the fastest counts."""
    ours: dict[Key, float] = {}
    best: dict[Key, tuple[float, str]] = {}
    for path in paths:
        for case, impl, n, us, *_ in rows(path):
            key, timed = (case, int(n)), (float(us), impl)
            if impl == "scramjet":
                ours[key] = min(ours.get(key, math.inf), float(us))
            else:
                best[key] = min(best.get(key, timed), timed)
    return ours, best


def agree(a: str, b: str) -> bool:
    """Whether two checksums are the same. Sums of floats may be rounded differently."""
    return math.isclose(float(a), float(b), rel_tol=1e-7) if "." in a else a == b


def disagreements(paths: list[Path]) -> Iterator[str]:
    """A message for each version of a program whose checksum is not that of the first."""
    first: dict[Key, tuple[str, str]] = {}
    for path in paths:
        for case, impl, n, _, checksum in rows(path):
            first_impl, expected = first.setdefault((case, int(n)), (impl, checksum))
            if not agree(expected, checksum):
                yield f"{case}: {first_impl} gives {expected}, but {impl} gives {checksum}"


def report(targets: dict[str, float], means: dict[str, float], paths: list[Path]) -> bool:
    """Prints the table, and says whether every target is met."""
    ours, best = read_times(paths)
    short: list[str] = []
    unmeasured: list[str] = []
    ratios: dict[str, list[float]] = {size: [] for size in (LARGE, *means)}
    print(f"{'case':38}{'n':>11}{'ours us':>11}{'best us':>11}  {'by':14}{'ratio':>6}{'target':>7}")
    for case, target in targets.items():
        sizes = sorted((n for name, n in best if name == case), reverse=True)
        if not sizes or (case, sizes[0]) not in ours:
            unmeasured.append(case)
        for n in (n for n in sizes if (case, n) in ours):
            (us, impl), large = best[case, n], n == sizes[0]
            ratio = us / ours[case, n]
            ratios.setdefault(LARGE if large else str(n), []).append(ratio)
            print(f"{case:38}{n:11}{ours[case, n]:11.1f}{us:11.1f}  {impl:14}{ratio:6.2f}{target if large else '':>7}")
            if large and ratio < target:
                short.append(case)
    for size, found in ratios.items():
        if not found:
            unmeasured.append(f"mean at n = {size}")
            continue
        mean = geometric_mean(found)
        print(f"geometric mean, n = {size}: {mean:.2f} over {len(found)} cases, the lowest {min(found):.2f}")
        if mean < means.get(size, 0):
            short.append(f"mean at n = {size}")
    for label, names in (("not measured", unmeasured), ("short of target", short)):
        if names:
            print(f"{len(names)} {label}: {', '.join(names)}")
    if not short and not unmeasured:
        print("all targets met")
    return not short and not unmeasured


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    suite = parser.add_mutually_exclusive_group()
    suite.add_argument("--cpu", action="store_true", help="use the targets of the CPU cases")
    suite.add_argument("--variety", action="store_true", help="use those of other item sizes and skewed inputs")
    suite.add_argument("--breadth", action="store_true", help="use those of the other algorithms")
    suite.add_argument("--programs", action="store_true", help="use those of whole programs, and compare checksums")
    suite.add_argument("--kernels", action="store_true", help="use those of kernels of one's own, likewise")
    parser.add_argument("tsv", nargs="+", type=Path, help="rows that the benchmarks printed")
    arguments = parser.parse_args()
    suites = ("cpu", "variety", "breadth", "programs", "kernels")
    suffix = next((f"-{name}" for name in suites if getattr(arguments, name)), "")
    means = {"": GPU_MEANS, "-programs": PROGRAM_MEANS, "-breadth": BREADTH_MEANS}.get(suffix, {})
    table = Path(__file__).with_name(f"targets{suffix}.tsv")
    targets = {case: float(ratio) for case, ratio in rows(table)}
    try:
        met = report(targets, means, arguments.tsv)
        wrong = list(disagreements(arguments.tsv)) if arguments.programs or arguments.kernels else []
    except (OSError, ValueError) as error:
        parser.error(f"cannot read the rows: {error}")
    for message in wrong:
        print(f"wrong result of {message}", file=sys.stderr)
    return 2 if wrong else 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
