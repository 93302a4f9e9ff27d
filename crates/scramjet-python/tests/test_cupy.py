"""What only CuPy has."""

import time

import pytest
import scramjet


@pytest.mark.parametrize("kind", ["non_blocking", "per_thread"])
def test_work_follows_the_current_stream_with_the_gil_released(cupy, kind):
    with cupy.cuda.Stream(non_blocking=True) if kind == "non_blocking" else cupy.cuda.Stream.ptds as stream:
        items = cupy.ones(10**5)
        scramjet.sort(items)
        items.fill(0)
        # The stream gets past this only when the driver's thread can take the GIL.
        stream.launch_host_func(time.sleep, 0.2)
        items.fill(2)
        assert (scramjet.sort(items) == 2).all()


def test_streams_may_come_and_go(cupy):
    for _ in range(200):
        with cupy.cuda.Stream(non_blocking=True):
            assert scramjet.sort(cupy.array([2, 1])).tolist() == [1, 2]


def test_a_graph_replays_a_call(cupy):
    items, out = cupy.zeros(10**5), cupy.zeros(10**5)
    cupy.cuda.Device().synchronize()
    # The scratch of a graph must come from a pool that nothing else uses afterwards.
    pool = cupy.cuda.MemoryPool()
    with cupy.cuda.Stream(non_blocking=True) as stream:
        with cupy.cuda.using_allocator(pool.malloc):
            stream.begin_capture()
            scramjet.sort(items, out=out)
            graph = stream.end_capture()
        items[:] = cupy.arange(10**5)[::-1]
        graph.launch()
        assert (out == cupy.arange(10**5)).all()


def test_negative_and_zero_strides(cupy):
    assert scramjet.inclusive_scan(cupy.arange(4)[::-1]).tolist() == [3, 5, 6, 6]
    assert scramjet.inclusive_scan(cupy.broadcast_to(cupy.array(2), (3,))).tolist() == [2, 4, 6]


def test_managed_memory(cupy):
    with cupy.cuda.using_allocator(cupy.cuda.malloc_managed):
        assert (scramjet.sort(cupy.arange(10**5)[::-1]) == cupy.arange(10**5)).all()


def test_lack_of_scratch_is_cupys_own_error_and_harmless(cupy):
    items, pool = cupy.arange(10**7)[::-1].copy(), cupy.cuda.MemoryPool()
    with cupy.cuda.using_allocator(pool.malloc):
        pool.set_limit(items.nbytes * 3 // 2)
        with pytest.raises(cupy.cuda.memory.OutOfMemoryError):
            scramjet.sort(items)
        pool.set_limit(0)
        assert (scramjet.sort(items) == items[::-1]).all()
