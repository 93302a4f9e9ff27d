//! A kernel of your own between Scramjet's algorithms, on one stream of cudarc's and with no copy.
//!
//! It finds the numbers up to a million that take more than 500 Collatz steps to reach 1.
//!
//! ```text
//! cargo run --release --example with_cudarc
//! ```

use scramjet::cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg};
use scramjet::cudarc::nvrtc::Ptx;
use scramjet::prelude::*;
use std::error::Error;

scramjet::kernels!();

fn main() -> Result<(), Box<dyn Error>> {
    // cudarc panics where there is no driver. This gives an error instead.
    Cuda::new(0).map_err(|why| why.to_string())?;
    println!("{:?}", slow_starts(1_000_000, 500)?);
    Ok(())
}

fn slow_starts(n: u32, most_steps: u32) -> Result<Vec<u32>, Box<dyn Error>> {
    // What the program has already: a stream, a kernel and some memory.
    let context = CudaContext::new(0)?;
    let stream = context.new_stream()?;
    let collatz = context.load_module(Ptx::from_src(include_str!("collatz.ptx")))?.load_function("collatz")?;
    let mut starts = stream.alloc_zeros::<u32>(n as usize)?;

    // A `CudaSlice` is an output.
    let on = Cuda::from_cudarc_stream(stream.clone())?;
    copy(&on, counting(1), &mut starts)?;

    // A `Vector` is an argument.
    let mut steps = Vector::filled(&on, starts.len(), 0u32)?;
    let mut launch = stream.launch_builder(&collatz);
    launch.arg(&mut steps).arg(&starts).arg(&n);
    // SAFETY: these are the kernel's parameters, and both arrays have `n` items.
    unsafe { launch.launch(LaunchConfig::for_num_elems(n))? };

    // One call takes both kinds.
    let kept = remove_where(&on, &mut starts, steps.view().map(move |steps| steps <= most_steps))?;
    Ok(stream.clone_dtoh(&starts.slice(..kept))?)
}

#[test]
#[ignore = "needs a GPU"]
fn cuda() {
    assert_eq!(slow_starts(1_000_000, 500).unwrap(), [626_331, 704_623, 837_799, 939_497]);
}
