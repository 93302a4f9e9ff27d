#!/usr/bin/env python3
"""Fails if a public name or signature of the last release has gone or changed, in Rust or Python.

Each line of the files in `.ci/api` states one fact about the release, and must still be true. Additions pass.
"""

import argparse
import difflib
import sys
from pathlib import Path

import api_python
import api_rust

HERE = Path(__file__).resolve().parent


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--record", action="store_true", help="rewrite the files, as is done at a release")
    parser.add_argument("--source", type=Path, default=HERE.parent, help="the checkout to read, if not this one")
    options = parser.parse_args()

    rust, cluster, python = (HERE / f"api/{name}.txt" for name in ("rust", "cluster", "python"))
    files = [file for file in (rust, cluster, python) if options.record or file.exists()]
    released = {file: set() if options.record else set(file.read_text().splitlines()) for file in files}
    current = {rust: api_rust.facts(options.source, released[rust]), python: api_python.facts(options.source)}
    if cluster in files:
        current[cluster] = api_rust.facts(options.source, released[cluster], "scramjet-cluster")
    for file, facts in current.items():
        if options.record:
            file.write_text("".join(f"{fact}\n" for fact in sorted(facts)))
        else:
            report(file, released[file], facts)
    return int(any(released[file] - current[file] for file in current))


def report(file: Path, released: set[str], current: set[str]) -> None:
    lost, added = sorted(released - current), sorted(current - released)
    print(f"{file.name}: of {len(released)} facts, {len(lost)} no longer hold; {len(added)} are new")
    for count, fact in enumerate(lost):
        print(f"  was: {fact}")
        # The search is slow, and one change can undo hundreds of facts.
        if count < 20:
            for nearest in difflib.get_close_matches(fact, added, n=1, cutoff=0.8):
                print(f"  now: {nearest}")


if __name__ == "__main__":
    sys.exit(main())
