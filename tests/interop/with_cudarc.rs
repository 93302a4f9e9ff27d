//! cudarc's slices and streams under Scramjet's algorithms, and vectors under cudarc's kernels.

use crate::{LATE, MILLISECONDS, Outcome, alone, refused, set, sum, warm};
use cudarc::driver::sys::{self, CUresult, CUstreamCaptureMode};
use cudarc::driver::{
    CudaContext, CudaFunction, CudaStream, DevicePtr, DriverError, LaunchArgs, LaunchConfig, PushKernelArg,
};
use scramjet::prelude::*;
use std::sync::Arc;

struct Late(CudaFunction);

impl Late {
    fn new(context: &Arc<CudaContext>) -> Outcome<Self> {
        Ok(Self(context.load_module(LATE.into())?.load_function("late")?))
    }

    /// Starts `to[0] = from[0] + 1`, which happens after a while.
    fn start<'a, To, From>(&'a self, stream: &'a CudaStream, to: To, from: From, milliseconds: &'a u32) -> Outcome
    where
        LaunchArgs<'a>: PushKernelArg<To> + PushKernelArg<From> + PushKernelArg<&'a u32>,
    {
        let mut launch = stream.launch_builder(&self.0);
        launch.arg(to).arg(from).arg(milliseconds);
        // SAFETY: the tests pass two arrays that are not empty.
        unsafe { launch.launch(LaunchConfig { grid_dim: (1, 1, 1), block_dim: (1, 1, 1), shared_mem_bytes: 0 })? };
        Ok(())
    }
}

/// Calls `check` with a stream for memory and one for kernels. cudarc records no events for the first two pairs.
fn with_each_pair(check: impl Fn(&Late, &Arc<CudaStream>, &Arc<CudaStream>) -> Outcome) -> Outcome {
    let context = CudaContext::new(0)?;
    let late = Late::new(&context)?;
    let check = |memory: &Arc<CudaStream>, kernels: &Arc<CudaStream>| {
        println!("memory on {:?}, kernels on {:?}", memory.cu_stream(), kernels.cu_stream());
        check(&late, memory, kernels)
    };
    check(&context.default_stream(), &context.default_stream())?;
    check(&context.per_thread_stream(), &context.per_thread_stream())?;
    let (first, second) = (context.new_stream()?, context.new_stream()?);
    check(&first, &first)?;
    check(&first, &second)?;
    check(&context.default_stream(), &second)?;
    Ok(context.check_err()?)
}

#[test]
#[ignore = "needs a GPU"]
fn slices_and_views_are_ranges() -> Outcome {
    let stream = CudaContext::new(0)?.default_stream();
    let on = Cuda::from_cudarc_stream(stream.clone())?;
    let mut slice = stream.alloc_zeros(5)?;
    set(&on, &mut slice, 1)?;
    set(&on, slice.slice_mut(1..), 20)?;
    let mut tail = slice.slice_mut(3..);
    set(&on, &mut tail, 300)?;
    assert_eq!(sum(&on, &tail)?, 600);
    assert_eq!(stream.clone_dtoh(&slice)?, [1, 20, 20, 300, 300]);

    let middle = slice.slice(1..4);
    assert_eq!([sum(&on, &slice)?, sum(&on, &middle)?, sum(&on, middle)?], [641, 340, 340]);
    assert_eq!([sum(&on, slice.slice(5..))?, sum(&on, &stream.null()?)?], [0, 0]);
    let table = (&slice).into_range();
    assert_eq!(to_vec(&on, tabulated(3, move |i| table[2 * i]))?, [1, 20, 300]);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_policy_works_on_the_stream_and_keeps_it_alive() -> Outcome {
    let stream = CudaContext::new(0)?.new_stream()?;
    let (handle, watch) = (stream.cu_stream(), Arc::downgrade(&stream));
    let on = Cuda::from_cudarc_stream(stream)?;
    assert_eq!(on.stream(), handle.cast());
    let items = Vector::from_slice(&on, &[5u32, 6])?;
    drop(on);
    assert_eq!((watch.strong_count(), items.to_vec()?), (1, vec![5, 6]));
    drop(items);
    assert_eq!(watch.strong_count(), 0);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_call_waits_for_the_work_on_a_slice() -> Outcome {
    let on = warm(Cuda::new(0)?)?;
    with_each_pair(|late, memory, kernels| {
        let (mut from, mut to) = (memory.clone_htod(&[5u32])?, memory.clone_htod(&[0u32])?);
        late.start(kernels, &mut to, &from, &MILLISECONDS)?;
        assert_eq!(sum(&on, &to)?, 6, "the read came before the write");

        late.start(kernels, &mut to, &from, &MILLISECONDS)?;
        // A read of ours must not make cudarc forget the kernel's.
        assert_eq!(sum(&on, &from)?, 5);
        set(&on, &mut from, 70)?;
        assert_eq!(sum(&on, &to)?, 6, "the write came before the read");
        Ok(())
    })
}

#[test]
#[ignore = "needs a GPU"]
fn an_error_that_cudarc_holds_neither_skips_a_wait_nor_is_lost() -> Outcome {
    let (on, context) = (warm(Cuda::new(0)?)?, CudaContext::new(0)?);
    let (late, memory, kernels) = (Late::new(&context)?, context.new_stream()?, context.new_stream()?);
    let (from, mut to) = (memory.clone_htod(&[5u32])?, memory.clone_htod(&[0u32])?);
    late.start(&kernels, &mut to, &from, &MILLISECONDS)?;
    let earlier = Err(DriverError(CUresult::CUDA_ERROR_INVALID_VALUE));
    context.record_err(earlier);
    assert_eq!((sum(&on, &to)?, context.check_err()), (6, earlier));
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_vector_waits_for_the_kernels_that_were_given_it() -> Outcome {
    type Read<'a> = &'a dyn Fn(&Vector<u32, Device>) -> scramjet::Result<u32>;
    let (on, other) = (warm(Cuda::new(0)?)?, warm(Cuda::new(0)?)?);
    with_each_pair(|late, _, kernels| {
        let (mut from, mut to) = (Vector::from_slice(&on, &[0u32])?, Vector::from_slice(&on, &[0u32])?);
        let reads: [Read; 3] = [&|to| sum(&other, to), &|to| Ok(to.to_vec()?[0]), &|to| {
            let mut item = [0];
            to.copy_to_slice(&mut item).map(|()| item[0])
        }];
        for (value, read) in (10..).zip(reads) {
            from.copy_from_slice(&[value])?;
            late.start(kernels, &mut to, &from, &MILLISECONDS)?;
            assert_eq!(read(&to)?, value + 1, "the read came before the write");
        }

        late.start(kernels, &mut to, &from, &MILLISECONDS)?;
        set(&other, &mut from, 70)?;
        assert_eq!(to.to_vec()?, [13], "the write came before the read");

        late.start(kernels, &mut to, &from, &MILLISECONDS)?;
        drop(from);
        let _reuse = Vector::from_slice(&on, &[900u32])?;
        assert_eq!(to.to_vec()?, [71], "the memory was reused before the read");
        Ok(())
    })
}

#[test]
#[ignore = "needs a GPU"]
fn a_vector_waits_for_each_of_two_readers() -> Outcome {
    let (on, context) = (Cuda::new(0)?, CudaContext::new(0)?);
    let (late, slow, quick) = (Late::new(&context)?, context.new_stream()?, context.new_stream()?);
    let (mut last, mut first) = (slow.alloc_zeros::<u32>(1)?, quick.alloc_zeros::<u32>(1)?);
    let mut from = Vector::from_slice(&on, &[5u32])?;
    late.start(&slow, &mut last, &from, &MILLISECONDS)?;
    late.start(&quick, &mut first, &from, &0)?;
    from.copy_from_slice(&[70])?;
    assert_eq!((slow.clone_dtoh(&last)?, quick.clone_dtoh(&first)?), (vec![6], vec![6]));
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn cudarc_copies_to_and_from_a_vector() -> Outcome {
    let (on, stream) = (Cuda::new(0)?, CudaContext::new(0)?.new_stream()?);
    let mut items = Vector::from_slice(&on, &[1u32, 2, 3])?;
    items.truncate(2);
    assert_eq!(stream.clone_dtoh(&stream.clone_dtod(&items)?)?, [1, 2]);
    stream.memcpy_htod(&[8, 9], &mut items)?;
    assert_eq!(items.to_vec()?, [8, 9]);
    assert_eq!(items.device_ptr(&stream).0, items.as_ptr() as u64);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn what_a_policy_cannot_reach_is_refused() -> Outcome {
    alone(|| {
        let (on, primary) = (Cuda::new(0)?, CudaContext::new(0)?);
        refused(Cuda::from_cudarc_stream(primary.per_thread_stream()), "per-thread default stream");
        let slice = primary.default_stream().clone_htod(&[1u32])?;
        refused(to_vec(&Sim::new(), &slice), "the data is on GPU 0, but the policy works on the simulator");

        let stream = CudaContext::new_non_primary(0, 0)?.new_stream()?;
        let mut foreign = stream.clone_htod(&[1u32])?;
        refused(Cuda::from_cudarc_stream(stream.clone()), "not in the primary context of GPU 0");
        refused(sum(&on, &foreign), "a CUDA context that is not its GPU's primary one");
        refused(set(&on, &mut foreign, 2), "a CUDA context that is not its GPU's primary one");
        assert_eq!((stream.clone_dtoh(&foreign)?, sum(&on, &slice)?), (vec![1], 1));
        Ok(())
    })
}

#[test]
#[ignore = "needs a GPU"]
fn a_capture_is_refused_and_stays_whole() -> Outcome {
    // A capture in the global mode restricts every thread of the process.
    alone(|| {
        let (context, other) = (CudaContext::new(0)?, Cuda::new(0)?);
        let stream = context.new_stream()?;
        let (on, slice) = (Cuda::from_cudarc_stream(stream.clone())?, stream.clone_htod(&[1u32])?);
        let (mut items, mut cleared) = (Vector::from_slice(&on, &vec![1; 1 << 20])?, Vector::from_slice(&on, &[9u32])?);
        let doomed =
            [&on, &other, &Cuda::from_cudarc_stream(stream.clone())?].map(|on| Vector::from_slice(on, &[1u32]));
        stream.synchronize()?;

        stream.begin_capture(CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_GLOBAL)?;
        refused(sum(&on, &items), "capturing a CUDA graph");
        // SAFETY: the call is refused.
        refused(set(&unsafe { on.no_wait() }, &mut items, 2), "capturing a CUDA graph");
        refused(items.to_vec(), "capturing a CUDA graph");
        refused(on.synchronize(), "capturing a CUDA graph");
        refused(sum(&other, &slice), "capturing a graph");
        drop((doomed, other));
        // SAFETY: the vector and the stream outlive the graph, which is destroyed once.
        unsafe {
            let (mut executable, handle) = (std::ptr::null_mut(), stream.cu_stream());
            sys::cuMemsetD8Async(cleared.as_mut_ptr() as u64, 0, 4, handle).result()?;
            let graph = cudarc::driver::result::stream::end_capture(handle)?;
            assert_eq!(cleared.to_vec()?, [9]);
            sys::cuGraphInstantiateWithFlags(&mut executable, graph, 0).result()?;
            sys::cuGraphLaunch(executable, handle).result()?;
            assert_eq!(cleared.to_vec()?, [0]);
            sys::cuGraphExecDestroy(executable).result()?;
            sys::cuGraphDestroy(graph).result()?;
        }
        assert_eq!((sum(&on, &items)?, sum(&Cuda::new(0)?, &slice)?), (1 << 20, 1));
        Ok(())
    })
}

#[test]
#[ignore = "needs a GPU"]
fn a_wait_that_fails_is_an_error_and_a_panic_spares_cudarc() -> Outcome {
    alone(|| {
        let (on, context) = (Cuda::new(0)?, CudaContext::new(0)?);
        let (stream, capturing) = (context.new_stream()?, context.new_stream()?);
        let (slice, captured) = (stream.clone_htod(&[1u32])?, capturing.clone_htod(&[1u32])?);
        capturing.begin_capture(CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_RELAXED)?;
        refused(sum(&on, &captured), "a stream that could not be waited for");
        // SAFETY: the stream is alive, and its graph is empty.
        _ = unsafe { cudarc::driver::result::stream::end_capture(capturing.cu_stream()) };

        let mut lent = Vector::from_slice(&on, &[0u32])?;
        stream.memcpy_dtod(&slice, &mut lent)?;
        refused(reduce(&on, &slice, 0, |a, b| b / a), "a kernel panicked");
        assert_eq!((sum(&on, &slice)?, sum(&on, &lent)?, stream.clone_dtoh(&slice)?), (1, 1, vec![1]));
        Ok(())
    })
}

#[test]
#[should_panic = "cudarc cannot use this vector: the data is on the simulator"]
fn cudarc_gets_no_vector_of_the_simulator() {
    cudarc::driver::DeviceSlice::stream(&Vector::from_slice(&Sim::new(), &[1]).unwrap());
}
