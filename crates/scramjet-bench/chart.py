#!/usr/bin/env python3
"""Draws the chart of the README as SVG, or prints the table of docs/performance.md, from the rows of one GPU run."""

import argparse
from dataclasses import dataclass
from math import log2
from pathlib import Path

from ratios import read_times, rows

ROW, LEFT, WIDTH, TOP = 19, 270, 480, 62
FONT = 'font-family="sans-serif" font-size="12"'
LOWEST, HIGHEST = 0.5, 32
FASTER, SLOWER, INK, GRID = "#1a7f64", "#c4512d", "#333", "#ddd"


@dataclass
class Case:
    """One case at its largest size, in microseconds, and its ratios at the smaller sizes."""

    name: str
    n: int
    ours: float
    peer: float
    peer_name: str
    floor: float
    target: str
    smaller: list[float]


def read_cases(path: Path, targets: str) -> list[Case]:
    ours, best = read_times([path])
    least_bytes = {(case, int(n)): int(size) for case, impl, n, _, size, *_ in rows(path) if impl == "scramjet"}
    copy_rate = max(int(size) / float(us) for case, _, _, us, size, *_ in rows(path) if case == "memcpy")
    cases = []
    for name, target in rows(Path(__file__).with_name(targets)):
        large, *others = sorted((key for key in ours if key[0] == name and key in best), reverse=True)
        floor, smaller = least_bytes[large] / copy_rate, [best[key][0] / ours[key] for key in others]
        cases.append(Case(name, large[1], ours[large], *best[large], floor, target, smaller))
    return cases


def table(cases: list[Case]) -> str:
    lines = ["| case | items | Scramjet, µs | best peer, µs | floor, µs | ratio | at 2^22 | at 2^12 |"]
    lines.append("|---|" + "--:|" * 7)
    for case in cases:
        items = f"2^{case.n.bit_length() - 1}" if case.n.bit_count() == 1 else f"{case.n:,}"
        ratio = case.peer / case.ours
        cells = [f"`{case.name}`", items, f"{case.ours:.0f}", f"{case.peer:.0f}", f"{case.floor:.0f}"]
        cells += [f"{ratio:.2f}"]
        cells += [f"{ratio:.2f}" for ratio in case.smaller] or ["", ""]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def short_table(cases: list[Case]) -> str:
    """Two cases to a line."""
    cells = [f" `{case.name}` | {case.ours:.0f} | {case.peer:.0f} | {case.peer / case.ours:.2f} |" for case in cases]
    half = (len(cells) + 1) // 2
    lines = ["|" + " case | Scramjet, µs | CUB, µs | ratio |" * 2, "|" + "---|--:|--:|--:|" * 2]
    return "\n".join(lines + ["|" + "".join(cells[k::half]) for k in range(half)])


def x_of(ratio: float) -> float:
    return LEFT + WIDTH * log2(min(max(ratio, LOWEST), HIGHEST) / LOWEST) / log2(HIGHEST / LOWEST)


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{INK}">{words}</text>'


def chart(cases: list[Case], gpu: str) -> str:
    bottom, right = TOP + ROW * len(cases), LEFT + WIDTH + 60
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {right} {bottom + 10}" {FONT}>',
        '<rect width="100%" height="100%" fill="white"/>',
        text(10, 18, f"Speed relative to the best of Thrust, CUB and PyTorch, on an {gpu}"),
        text(10, 35, "A ring marks the floor: the bytes that must move, at the rate of a device copy"),
    ]
    for tick in (0.5, 1, 2, 4, 8, 16, HIGHEST):
        colour = INK if tick == 1 else GRID
        parts.append(f'<path d="M{x_of(tick):.0f} {TOP - 2}V{bottom}" stroke="{colour}"/>')
        parts.append(text(x_of(tick), TOP - 7, f"{tick}x" + "+" * (tick == HIGHEST), "middle"))
    for row, case in enumerate(sorted(cases, key=lambda case: case.ours / case.peer)):
        y, ratio = TOP + ROW * row, case.peer / case.ours
        start, end = sorted((x_of(1), x_of(ratio)))
        colour = FASTER if ratio >= 1 else SLOWER
        parts += [
            text(LEFT - 8, y + 13, case.name, "end"),
            f'<rect x="{start:.1f}" y="{y + 3}" width="{end - start:.1f}" height="{ROW - 6}" fill="{colour}"/>',
            f'<circle cx="{x_of(case.peer / case.floor):.1f}" cy="{y + ROW / 2}" r="3.5" fill="none" stroke="{INK}"/>',
            text(right - 8, y + 13, f"{ratio:.2f}x", "end"),
        ]
    return "\n".join([*parts, "</svg>"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tsv", type=Path, help="the rows of every case and peer; the file is named after the GPU")
    parser.add_argument("--table", action="store_true", help="print the Markdown table instead")
    parser.add_argument("--variety", action="store_true", help="print the table of other item sizes and skewed inputs")
    arguments = parser.parse_args()
    if arguments.variety:
        print(short_table(read_cases(arguments.tsv, "targets-variety.tsv")))
    else:
        cases = read_cases(arguments.tsv, "targets.tsv")
        print(table(cases) if arguments.table else chart(cases, arguments.tsv.stem.upper()))


if __name__ == "__main__":
    main()
