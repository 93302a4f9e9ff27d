"""Threads, forks and references."""

import multiprocessing
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scramjet
from support import check


def test_the_gil_is_released():
    items, started, other_thread_ran, seen = np.zeros(10**6), threading.Event(), [], []

    def work():
        started.set()
        seen.append(any(scramjet.mismatch(items, items) or other_thread_ran for _ in range(10_000)))

    # With so long an interval, this thread runs again only when the worker lets go of the GIL or ends.
    interval, worker = sys.getswitchinterval(), threading.Thread(target=work)
    sys.setswitchinterval(1000)
    try:
        worker.start()
        started.wait()
        other_thread_ran.append(True)
        worker.join()
    finally:
        sys.setswitchinterval(interval)
    assert seen == [True]


def test_many_threads_at_once(on):
    def work(seed):
        items = np.random.default_rng(seed).permutation(100_000)
        check(on, scramjet.sort, [items], np.arange(100_000))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(32)))


def sorts_on_all_cores():
    assert (scramjet.sort(np.arange(10**6)[::-1]) == np.arange(10**6)).all()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_has_threads_of_its_own():
    sorts_on_all_cores()
    child = multiprocessing.get_context("fork").Process(target=sorts_on_all_cores, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0


@pytest.mark.parametrize("writable", [True, False])
def test_arrays_are_let_go(writable):
    items = np.arange(5)
    items.flags.writeable = writable
    references = weakref.ref(items), weakref.ref(scramjet.sort(items))
    del items
    assert [reference() for reference in references] == [None, None]


def test_no_array_library_is_imported():
    program = "import sys, scramjet; assert not {'numpy', 'torch', 'cupy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)
