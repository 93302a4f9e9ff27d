//! cust's buffers and streams under Scramjet's algorithms, and vectors under cust's kernels.

use crate::{LATE, MILLISECONDS, Outcome, alone, refused, set, sum, warm};
use cust::context::legacy;
use cust::memory::DevicePointer;
use cust::prelude::{CudaFlags, DeviceBuffer, Module, Stream, StreamFlags, launch};
use scramjet::prelude::*;
use std::sync::Arc;

/// cust makes a blocking stream even of this.
fn new_stream() -> Outcome<Arc<Stream>> {
    Ok(Arc::new(Stream::new(StreamFlags::NON_BLOCKING, None)?))
}

/// Starts `to[0] = from[0] + 1`, which happens after a while.
fn start_late(module: &Module, stream: &Stream, to: DevicePointer<u32>, from: DevicePointer<u32>) -> Outcome {
    let milliseconds = MILLISECONDS;
    // SAFETY: the tests pass two arrays that are not empty.
    unsafe { Ok(launch!(module.late<<<1, 1, 0, stream>>>(to, from, milliseconds))?) }
}

#[test]
#[ignore = "needs a GPU"]
fn buffers_and_slices_are_ranges() -> Outcome {
    let (_context, stream) = (cust::quick_init()?, new_stream()?);
    let on = Cuda::from_cust_stream(stream.clone())?;
    assert_eq!((on.stream(), on.ordinal()), (stream.as_inner().cast(), 0));
    // SAFETY: the second is used only after its stream.
    for mut buffer in [DeviceBuffer::zeroed(4)?, unsafe { DeviceBuffer::zeroed_async(4, &stream)? }] {
        set(&on, &mut buffer, 1)?;
        set(&on, &mut buffer.index(2..), 20)?;
        assert_eq!(buffer.as_host_vec()?, [1, 1, 20, 20]);
        assert_eq!([sum(&on, &buffer)?, sum(&on, &buffer.index(1..3))?, sum(&on, &buffer.index(4..))?], [42, 21, 0]);
        // That thread has no context.
        assert_eq!(std::thread::scope(|scope| scope.spawn(|| sum(&on, &buffer)).join().unwrap())?, 42);
    }
    assert_eq!(sum(&on, &DeviceBuffer::from_slice(&[])?)?, 0);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_call_waits_for_the_work_on_a_buffer() -> Outcome {
    let (_context, stream, on) = (cust::quick_init()?, new_stream()?, warm(Cuda::new(0)?)?);
    let module = Module::from_ptx(LATE, &[])?;
    let (mut from, to) = (DeviceBuffer::from_slice(&[5])?, DeviceBuffer::from_slice(&[0])?);
    start_late(&module, &stream, to.as_device_ptr(), from.as_device_ptr())?;
    assert_eq!(sum(&on, &to)?, 6, "the read came before the write");
    start_late(&module, &stream, to.as_device_ptr(), from.as_device_ptr())?;
    set(&on, &mut from, 70)?;
    assert_eq!(to.as_host_vec()?, [6], "the write came before the read");
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_vector_waits_for_the_kernels_that_have_its_address() -> Outcome {
    let (_context, stream, on) = (cust::quick_init()?, new_stream()?, warm(Cuda::new(0)?)?);
    let module = Module::from_ptx(LATE, &[])?;
    let (mut from, to) = (Vector::from_slice(&on, &[5])?, Vector::from_slice(&on, &[0])?);
    let (from_address, to_address) = (from.as_device_ptr()?, to.as_device_ptr()?);
    start_late(&module, &stream, to_address, from_address)?;
    assert_eq!(sum(&on, &to)?, 6, "the read came before the write");
    set(&on, &mut from, 70)?;
    start_late(&module, &stream, to_address, from_address)?;
    drop(from);
    let _reuse = Vector::from_slice(&on, &[900u32])?;
    assert_eq!(to.to_vec()?, [71], "the memory was reused before the read");
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn what_a_policy_cannot_reach_is_refused() -> Outcome {
    alone(|| {
        cust::init(CudaFlags::empty())?;
        let on = Cuda::new(0)?;
        let buffer = DeviceBuffer::from_slice(&[1u32])?;
        refused(to_vec(&Sim::new(), &buffer), "the data is on GPU 0, but the policy works on the simulator");
        let dangling = buffer.index(..);
        drop(buffer);
        refused(sum(&on, &dangling), "memory that has been freed");

        let _legacy =
            legacy::Context::create_and_push(legacy::ContextFlags::SCHED_AUTO, cust::device::Device::get_device(0)?)?;
        refused(Cuda::from_cust_stream(new_stream()?), "not in the primary context of GPU 0");
        refused(sum(&on, &DeviceBuffer::from_slice(&[1])?), "a CUDA context that is not its GPU's primary one");
        Ok(())
    })
}

#[test]
fn cust_gets_no_vector_of_the_simulator() -> Outcome {
    refused(Vector::from_slice(&Sim::new(), &[1])?.as_device_ptr(), "the data is on the simulator");
    Ok(())
}
