"""Calls on the CPU in a process that has no room for threads."""

import os
import subprocess
import sys

import pytest

PROGRAM = """
import resource
import numpy as np
import scramjet

rising = np.arange(10**6, dtype=np.int32)
falling = rising[::-1].copy()
with open("/proc/self/statm") as statm:
    in_use = int(statm.read().split()[0]) * resource.getpagesize()
usual = resource.getrlimit(resource.RLIMIT_AS)

resource.setrlimit(resource.RLIMIT_AS, (in_use + (40 << 20), usual[1]))
under_the_limit = scramjet.sort(falling)
resource.setrlimit(resource.RLIMIT_AS, usual)
assert (under_the_limit == rising).all()
assert (scramjet.sort(falling) == rising).all()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_sort_works_while_threads_cannot_start_and_afterwards():
    subprocess.run([sys.executable, "-c", PROGRAM], check=True, env=os.environ | {"RAYON_NUM_THREADS": "64"})
