#!/usr/bin/env python3
"""Assembles each kernel in a folder with ptxas, and lists its registers and memory. It needs no GPU.

It also fails if any kernel holds a form that ptxas is known to get wrong.

    SCRAMJET_DUMP=$PWD/target/ptx cargo build --release -p scramjet-bench
    .ci/assemble.py target/ptx

ptxas is taken from PATH. PyPI's nvidia-cuda-nvcc has it.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

# What ptxas gets wrong. `crates/scramjet-ptx/src/codegen/assembler` says how, and writes each another way.
AVOIDED = {
    "16-bit arithmetic": r"\b(abs|add|div|mad|max|min|mul|neg|rem|sad|setp|shr|sub)(\.\w+)*\.[su]16(x2)?\s.*",
    "a negation or an absolute value": r"\b(neg|abs)\.\S+\s+%.*|\bsub\.s\d+\s+%\w+, 0,.*",
    "a conversion of selected bits": r"\bselp\.\w32\s+(%r\d+),.*\n(.*\n){0,20}?\s*cvt\.\S*\.f32\s+%\w+, \1;",
    "a store of a part of a possible float": r"\bst(\.\w+)*\.[bus](8|16|32)\s+\[.*\],.*%rd\d.*",
}


@dataclass
class Assembled:
    """What ptxas said about one file."""

    path: Path
    arch: str
    failed: bool
    log: str

    def most(self, unit: str) -> int:
        """The largest figure in front of `unit`, over the kernel and the functions that it calls."""
        return max(map(int, re.findall(rf"(\d+) {unit}", self.log)), default=0)

    @property
    def stack(self) -> int:
        return self.most("bytes (?:stack frame|cumulative stack)")

    @property
    def spills(self) -> int:
        return self.most("bytes spill")


def assemble(path: Path, arch: str, quick: bool) -> Assembled:
    command = ["ptxas", "--verbose", f"--gpu-name={arch}", f"--opt-level={0 if quick else 3}", "-o", os.devnull]
    done = subprocess.run([*command, str(path)], capture_output=True, text=True, check=False)
    return Assembled(path, arch, done.returncode != 0, done.stdout + done.stderr)


def avoided_forms(path: Path) -> list[str]:
    """A message for each kind of avoided form that a kernel holds."""
    ptx = path.read_text()
    found = {kind: re.search(form, ptx) for kind, form in AVOIDED.items() if "float" not in kind or ".f64" in ptx}
    return [f"{path} holds {kind}: {line[0]}" for kind, line in found.items() if line]


def forms(path: Path) -> set[str]:
    """What a kernel asks of ptxas: its kind, and each instruction or directive with its modifiers."""
    kind = re.sub(r".*\.|_\w{16}$", "", path.stem)
    return {kind, *re.findall(r"\n[\t {]*(?:@\S+ )?([.a-z][\w.:]*)", path.read_text())}


def sample(paths: list[Path]) -> list[Path]:
    """Short kernels that between them have every form that any has."""
    chosen: list[Path] = []
    seen: set[str] = set()
    for path in sorted(paths, key=lambda path: path.stat().st_size):
        if new := forms(path) - seen:
            chosen.append(path)
            seen |= new
    return chosen


def print_table(kernels: list[Assembled]) -> None:
    print("arch   registers  shared  stack  spills  kernel")
    for it in kernels:
        figures = f"{it.most('registers'):9}{it.most('bytes smem'):8}{it.stack:7}{it.spills:8}"
        print(f"{it.arch:7}{figures}  {it.path.stem}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="what SCRAMJET_DUMP named")
    parser.add_argument("--arch", action="append", help="a GPU to assemble for, as often as wanted (default: sm_90)")
    parser.add_argument("--sample", action="store_true", help="only enough kernels to cover each kind and instruction")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--quick", action="store_true", help="do not optimise, and only report errors")
    mode.add_argument("--deny-local-memory", action="store_true", help="fail if a kernel has a stack frame or spills")
    arguments = parser.parse_args()
    # Several crates may have the same kernel.
    found = list({path.read_bytes(): path for path in sorted(arguments.folder.glob("*.ptx"))}.values())
    if not found:
        parser.error(f"there is no .ptx file in {arguments.folder}")
    if not shutil.which("ptxas"):
        parser.error("ptxas is not on PATH")

    paths = sample(found) if arguments.sample else found
    archs = arguments.arch or ["sm_90"]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        jobs = [pool.submit(assemble, path, arch, arguments.quick) for arch in archs for path in paths]
    kernels = [job.result() for job in jobs]

    if not arguments.quick:
        print_table([it for it in kernels if not it.failed])
    faults = [f"{it.path} does not assemble for {it.arch}:\n{it.log}" for it in kernels if it.failed]
    faults += [fault for path in found for fault in avoided_forms(path)]
    if arguments.deny_local_memory:
        faults += [f"{it.path} uses local memory on {it.arch}" for it in kernels if it.stack or it.spills]
    for fault in faults:
        print(fault, file=sys.stderr)
    print(f"{len(paths)} of {len(found)} kernels for {' and '.join(archs)}: {len(faults)} faults")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
