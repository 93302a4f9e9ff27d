//! A kernel of your own between Scramjet's algorithms, on one stream of rust-cuda's `cust` and with no copy.
//!
//! It finds the numbers up to a million that take more than 500 Collatz steps to reach 1. The PTX may as well come
//! from `cuda_builder`.
//!
//! ```text
//! cargo run --release --features cust --example with_cust
//! ```

use scramjet::cust::{self, prelude::*};
use scramjet::prelude::*;
use std::error::Error;
use std::sync::Arc;

scramjet::kernels!();

fn main() -> Result<(), Box<dyn Error>> {
    println!("{:?}", slow_starts(1_000_000, 500)?);
    Ok(())
}

fn slow_starts(n: u32, most_steps: u32) -> Result<Vec<u32>, Box<dyn Error>> {
    // What the program has already: a context, a stream, a kernel and some memory.
    let _context = cust::quick_init()?;
    let stream = Arc::new(Stream::new(StreamFlags::DEFAULT, None)?);
    let module = Module::from_ptx(include_str!("collatz.ptx"), &[])?;
    let mut starts = DeviceBuffer::<u32>::zeroed(n as usize)?;

    // A `DeviceBuffer` is an output.
    let on = Cuda::from_cust_stream(stream.clone())?;
    copy(&on, counting(1), &mut starts)?;

    // A `Vector` is an argument.
    let steps = Vector::filled(&on, starts.len(), 0u32)?;
    let (to, from) = (steps.as_device_ptr()?, starts.as_device_ptr());
    // SAFETY: these are the kernel's parameters, both arrays have `n` items, and neither is borrowed.
    unsafe { launch!(module.collatz<<<n.div_ceil(256), 256, 0, stream>>>(to, from, n))? };

    // One call takes both kinds.
    let kept = remove_where(&on, &mut starts, steps.view().map(move |steps| steps <= most_steps))?;
    Ok(starts.index(..kept).as_host_vec()?)
}

#[test]
#[ignore = "needs a GPU"]
fn cuda() {
    assert_eq!(slow_starts(1_000_000, 500).unwrap(), [626_331, 704_623, 837_799, 939_497]);
}
