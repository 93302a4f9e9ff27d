#!/usr/bin/env python3
"""Fails if rustc copies a call of a kernel into two branches, which it does where a flag is tested before and after.

Lanes of one warp would then meet at two copies of a barrier or a shuffle. That is slow, and a barrier's count of its
threads comes out wrong. The fix is to compute the flag again after the call.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

# A `Share` only computes indices.
CALL = re.compile(r" = (?!Share::).* -> \[return.* at (kernels-rs/src/(?:kernel|block|warp)/\S+):")


def calls(*flags: str) -> Counter[str]:
    """How often each call stands in the optimised MIR, by its place in the source."""
    with tempfile.TemporaryDirectory() as folder:
        mir = Path(folder, "kernels.mir")
        cargo = ["cargo", "rustc", "--quiet", "--package", "scramjet-kernels", "--", f"--emit=mir={mir}"]
        options = ["-Copt-level=3", "-Cdebug-assertions=off", "-Zmir-include-spans=on", *flags]
        subprocess.run([*cargo, *options], env={**os.environ, "RUSTC_BOOTSTRAP": "1"}, check=True)
        return Counter(CALL.findall(mir.read_text()))


if __name__ == "__main__":
    threaded, plain = calls(), calls("-Zmir-enable-passes=-JumpThreading")
    copied = sorted(place for place, count in threaded.items() if count > plain[place] > 0)
    print(*(f"the call at {place} is copied" for place in copied), f"{len(plain)} calls checked", sep="\n")
    sys.exit(1 if copied or not plain else 0)
