//! What only a GPU's queue has: a thread that sends its launches, a stream, and graphs.

use crate::refused;
use crate::support::*;
use cudarc::driver::sys::{CUgraphInstantiate_flags, CUstreamCaptureMode};
use cudarc::driver::{CudaContext, result};
use scramjet::prelude::*;
use scramjet::{Scalar, cudarc};
use std::time::{Duration, Instant};

type AnyOutcome = Result<(), Box<dyn std::error::Error>>;

/// The item is read behind the queue's back, so nothing but time can have sent the launch.
#[test]
#[ignore = "needs a GPU"]
fn work_starts_without_a_read() -> AnyOutcome {
    let (on, stream) = (Cuda::new(0)?.queued()?, CudaContext::new(0)?.new_stream()?);
    let mut items = Vector::from_slice(&on, &[0u32])?;
    for value in 1..4 {
        on.wait()?;
        // In the last round the queue's thread has gone to sleep.
        std::thread::sleep(Duration::from_millis(if value == 3 { 300 } else { 0 }));
        fill(&on, &mut items, value)?;
        let (mut seen, began) = ([0], Instant::now());
        while seen != [value] {
            assert!(began.elapsed() < Duration::from_secs(60), "the launch was never sent");
            // SAFETY: the vector has one item.
            unsafe { result::memcpy_dtoh_async(&mut seen, items.as_ptr() as u64, stream.cu_stream())? };
            stream.synchronize()?;
        }
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_borrowed_stream_has_each_call_on_return() -> AnyOutcome {
    let stream = CudaContext::new(0)?.new_stream()?;
    let on = Cuda::from_cudarc_stream(stream.clone())?.queued()?;
    let (mut items, mut seen) = (Vector::from_slice(&on, &[0u32])?, [0]);
    for round in 1..50 {
        transform_in_place(&on, &mut items, |x| x + 1)?;
        // SAFETY: the vector has one item.
        unsafe { result::memcpy_dtoh_async(&mut seen, items.as_ptr() as u64, stream.cu_stream())? };
        stream.synchronize()?;
        assert_eq!(seen, [round]);
    }
    refused(fill(&on, &mut stream.alloc_zeros::<u32>(1)?, 0), "the policy works on queue");
    Ok(())
}

/// Each side is still at work when the other gets the vector.
#[test]
#[ignore = "needs a GPU"]
fn cudarc_follows_a_queue_and_the_queue_follows_it() -> AnyOutcome {
    let (context, len) = (CudaContext::new(0)?, unless_small(1 << 26, 3000));
    for is_default in [true, false] {
        let stream = if is_default { context.default_stream() } else { context.new_stream()? };
        let (on, mut theirs) = (Cuda::new(0)?.queued()?, stream.alloc_zeros::<u32>(len)?);
        let mut ours = Vector::filled(&on, len, 0u32)?;
        for _ in 0..3 {
            (0..5).try_for_each(|_| transform_in_place(&on, &mut ours, |x| x + 1))?;
            stream.memcpy_dtod(&ours, &mut theirs)?;
            fill(&on, &mut ours, 1000)?;
            stream.memcpy_dtod(&theirs, &mut ours)?;
        }
        assert_eq!(count(&on, &ours, 15)?, len);

        let unwritten = collect(&on, (0..len as u32).into_range().map(|x| 1 + 7 / (x ^ 5)))?;
        stream.memcpy_dtod(&unwritten, &mut theirs)?;
        assert!(stream.clone_dtoh(&theirs)?.iter().all(|&x| x == 0) && on.wait().is_err());
    }
    Ok(context.check_err()?)
}

#[test]
#[ignore = "needs a GPU"]
fn a_recording_goes_into_the_callers_graph() -> AnyOutcome {
    let stream = CudaContext::new(0)?.new_stream()?;
    let mut on = Cuda::from_cudarc_stream(stream.clone())?.queued()?;
    let (mut items, mut sum) = (Vector::from_slice(&on, &reversed(&ids(0, 20_000)))?, Scalar::new(&on, 0)?);
    let recording = on.record(|| {
        sort(&on, &mut items)?;
        transform_in_place(&on, &mut items, |x| if x < 20_004 { x + 1 } else { panic!("it is too large") })?;
        on.iter(&collect(&on, &items)?).sum_into(&mut sum)
    })?;
    refused(on.record(|| sum.read().map(drop)), "cannot read");

    stream.begin_capture(CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_THREAD_LOCAL)?;
    refused(fill(&on, &mut items, 0), "capturing");
    // SAFETY: the graph runs on the queue's stream, between its calls, while the recording and the vectors are alive.
    unsafe { recording.launch()? };
    let graph = stream.end_capture(CUgraphInstantiate_flags::CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH)?.unwrap();
    for rounds in 2..=5 {
        let bystander = Vector::filled(&on, 20_000, 7u32)?;
        graph.launch()?;
        assert_eq!((sum.read()?, count(&on, &bystander, 7)?), (199_990_000 + rounds * 20_000, 20_000));
    }
    graph.launch()?;
    let unwritten = Vector::filled(&on, 1, 7u32)?;
    refused(unwritten.to_vec(), "a kernel panicked");
    on.reset()?;
    refused(unwritten.to_vec(), "lost");
    Ok(())
}

/// The calls come in more shapes than the queue keeps graphs for, and the host never reads.
#[test]
#[ignore = "needs a GPU"]
fn no_growth_over_a_million_calls() -> Outcome {
    alone(|| {
        let (on, context) = (Cuda::new(0)?.queued()?, CudaContext::new(0).unwrap());
        let mut items = Vector::filled(&on, 1000, 0u32)?;
        let mut run = |calls: std::ops::Range<u32>| -> scramjet::Result<[usize; 2]> {
            for call in calls {
                match scramble(call % 64 + call / 512 % 200 * 64) % 3 {
                    0 => items = collect(&on, items.view().map(|x| x + 1))?,
                    1 => transform_in_place(&on, &mut items, |x| x + 1)?,
                    _ => transform_in_place_with(&on, constant(1), &mut items, op::plus)?,
                }
            }
            let pages = std::fs::read_to_string("/proc/self/statm").unwrap();
            let (free, all) = context.mem_get_info().unwrap();
            Ok([pages.split(' ').nth(1).unwrap().parse::<usize>().unwrap() << 12, all - free])
        };
        let (before, after) = (run(0..200_000)?, run(200_000..1_200_000)?);
        println!("resident and device bytes: {before:?} before a million calls, and {after:?} after");
        assert!(after[0] < before[0] + (16 << 20) && after[1] < before[1] + (16 << 20));
        assert_eq!(items.last()?, Some(1_200_000));
        Ok(())
    })
}
