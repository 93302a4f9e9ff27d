"""Runs the GPU tests of the programs in a folder, plainly or under compute-sanitizer. `.ci/gpu` describes its use.

A context is slow to make, and contexts take turns on a GPU, so many tests share a process. A test that ruins its
context starts a process of its own, with `alone`.
"""

import os
import re
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import driver_cache

TOOLS = ("plain", "memcheck", "racecheck", "initcheck", "synccheck")
# These have the driver refuse something on purpose, which a sanitizer reports, or they watch memory or start ranks.
PLAIN_ONLY = re.compile("a_wait_that_fails|fork|memory_runs_out|no_growth|on_mpi|on_nccl")
# racecheck loses track of kernels that threads launch at once, and ranks cannot take turns.
NOT_FOR_RACECHECK = re.compile("ranks|new_words_cluster")
# These fill the GPU's memory or watch it, so nothing runs beside them.
SOLITARY = re.compile("memory_runs_out|no_growth")
# A sanitizer rewrites each kernel that a process loads, on one core. A program is split into parts of this much PTX.
PART_BYTES = 3 << 20
PLAIN_THREADS = 8
SECONDS_FOR_A_PROCESS = 300
# With one thread the name comes before the test runs, and a sanitizer's report may come before the verdict.
VERDICT = re.compile(r"(?:test (\S+) \.\.\. )?(ok|FAILED)")
STARTED = re.compile(r"test (\S+) \.\.\. ")
NOISE = re.compile(
    r"$|running \d|test |successes:|failures:|    \S+$|ok$|=+ (COMPUTE-SAN|\s*Host Frame|\s*Saved host|$)"
)
BEGAN = time.monotonic()


def say(text: str) -> None:
    os.write(sys.stdout.fileno(), f"{text}\n".encode())


@dataclass(frozen=True)
class Batch:
    """Tests that share a process."""

    tool: str
    program: Path
    tests: list[str]

    def command(self) -> list[str]:
        tests = [str(self.program), "--ignored", "--exact", "--show-output", *self.tests]
        if self.tool == "plain":
            return [*tests, f"--test-threads={PLAIN_THREADS}"]
        sanitizer = ["compute-sanitizer", "--tool", self.tool, "--error-exitcode", "1", "--print-limit", "3"]
        settings = ["SCRAMJET_TEST_SMALL=1", "SCRAMJET_NO_WHILE_NODES=1"]
        if self.tool == "racecheck":
            settings.append("SCRAMJET_TEST_TURNS=1")
        # A queue still makes the copies that follow a failure, and then discards them.
        if (self.tool, self.program.name) == ("initcheck", "queues"):
            sanitizer += ["--check-api-memory-access", "no"]
        return ["env", *settings, *sanitizer, "--require-cuda-init", "no", *tests, "--test-threads=1"]

    def run(self) -> list[str]:
        """Gives the tests that are in doubt: those that did not pass, or all if only the process failed."""
        name, passed, said, current = f"{self.tool} {self.program.name}", set(), [], ""
        began = last = time.monotonic()
        command = ["timeout", str(SECONDS_FOR_A_PROCESS), *self.command()]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
        ) as process:
            for line in map(str.rstrip, process.stdout or ()):
                if started := STARTED.match(line):
                    current = started[1]
                if (verdict := VERDICT.fullmatch(line)) and verdict[2] == "ok" and current in self.tests:
                    passed.add(current)
                    now = time.monotonic()
                    say(f"    {name} {current} ended after {now - (began if self.tool == 'plain' else last):.1f} s")
                    last = now
                if not NOISE.match(line) or "=====" in line[1:] and line.startswith("test "):
                    said.append(line[:300])
        doubted = [test for test in self.tests if test not in passed]
        if process.returncode != 0 and (not doubted or any("=====" in line and " at " in line for line in said)):
            doubted = self.tests
        now = time.monotonic()
        what = self.tests[0] if len(self.tests) == 1 else f"{len(self.tests)} tests"
        report = [f"{'FAILED' if doubted else 'ok'} {name}: {what} in {now - began:.1f} s (at {now - BEGAN:.0f} s)"]
        if doubted and len(self.tests) > 1:
            report.append(f"  in doubt: {' '.join(doubted)}")
        if doubted or self.tool == "plain":
            report += [f"  | {line}" for line in said[: 40 if doubted else None]]
        say("\n".join(report))
        return doubted


def tests_of(program: Path) -> list[str]:
    listed = subprocess.run([program, "--list", "--ignored"], capture_output=True, text=True, check=True).stdout
    only, skip = os.environ.get("ONLY", ""), os.environ.get("SKIP") or "^$"
    tests = re.findall("^(.*): test$", listed, re.MULTILINE)
    return [t for t in tests if re.search(only, f"{program.name} {t}") and not re.search(skip, f"{program.name} {t}")]


def split(tests: list[str], parts: int) -> list[list[str]]:
    """Neighbours stay together, since they share kernels."""
    ends = [len(tests) * k // max(parts, 1) for k in range(parts + 1)]
    return [tests[start:end] for start, end in pairwise(ends) if start < end]


def run_all(batches: list[Batch], jobs: int, tally: Counter[tuple[str, str]]) -> None:
    """Runs the batches. The tests that one leaves in doubt then get a process each, which shows the culprit."""
    with ThreadPoolExecutor(jobs) as pool:
        outcomes = list(zip(batches, pool.map(Batch.run, batches), strict=True))
        for batch, doubted in outcomes:
            again = [replace(batch, tests=[test]) for test in doubted if len(batch.tests) > 1]
            # A failure that does not repeat still counts.
            failed = max(sum(map(len, pool.map(Batch.run, again))), 1 if doubted else 0)
            tally.update({(batch.tool, "passed"): len(batch.tests) - failed, (batch.tool, "failed"): failed})


def main(folder: str, *named: str) -> int:
    tools, jobs = named or ("plain",), int(os.environ.get("JOBS") or os.cpu_count() or 1)
    if unknown := set(tools) - set(TOOLS):
        sys.exit(f"{unknown.pop()} is not a tool: choose from {', '.join(TOOLS)}")
    programs = sorted(Path(folder).resolve().iterdir(), key=lambda program: -program.stat().st_size)
    tests = {program: chosen for program in programs if (chosen := tests_of(program))}
    kernels = {program: driver_cache.kernels_in(program) for program in tests}

    os.environ["CUDA_CACHE_MAXSIZE"] = str(1 << 32)
    # A few tests need only a few of a program's kernels.
    if not os.environ.get("ONLY"):
        distinct = {kernel for found in kernels.values() for kernel in found}
        driver_cache.fill(distinct, jobs)
        say(f"compiled {len(distinct)} kernels (at {time.monotonic() - BEGAN:.0f} s)")

    tally: Counter[tuple[str, str]] = Counter()
    if "plain" in tools:
        for solitary in (False, True):
            groups = {p: [t for t in tests[p] if bool(SOLITARY.search(t)) == solitary] for p in tests}
            parts = [(p, part) for p, group in groups.items() for part in split(group, len(group) if solitary else 1)]
            run_all([Batch("plain", *part) for part in parts], 1 if solitary else jobs, tally)
    parts = [
        (program, part)
        for program in tests
        for part in split(
            [test for test in tests[program] if not PLAIN_ONLY.search(test)],
            sum(map(len, kernels[program])) // PART_BYTES + 1,
        )
    ]
    batches = [Batch(tool, *part) for tool in tools if tool != "plain" for part in parts]
    run_all([b for b in batches if b.tool != "racecheck" or not NOT_FOR_RACECHECK.match(b.program.name)], jobs, tally)

    for tool in tools:
        say(f"{tool}: {tally[tool, 'passed']} passed, {tally[tool, 'failed']} failed")
    say(f"{time.monotonic() - BEGAN:.0f} s in all")
    return int(any(tally[tool, "failed"] or not tally[tool, "passed"] for tool in tools))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
