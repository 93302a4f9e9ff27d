//! `mismatch` as a kernel for rust-cuda, which reads a mapped zip of Scramjet's. It needs a GPU.
//!
//! ```text
//! cargo run --release -p scramjet-example-rust-cuda --bin rust_cuda_mismatch
//! ```
#![expect(no_mangle_generic_items, reason = "`#[kernel]` adds `#[no_mangle]`")]

use cuda_std::atomic::mid::atomic_fetch_min_u32_device;
use cuda_std::prelude::*;
use scramjet::prelude::*;
use scramjet::{Grid, Result, launch_kernel};
use std::sync::atomic::Ordering::Relaxed;

scramjet::kernels!();

/// Lowers `first` to the index of the first `false`. A block stops once any of its threads has found one.
///
/// # Safety
/// `first` is live, and only used atomically meanwhile.
#[kernel]
unsafe fn first_false<R: Source<Dynamic, Item = bool>>(flags: R, len: u32, first: *mut u32) {
    let (width, stride) = (thread::block_dim_x(), thread::grid_dim_x() * thread::block_dim_x());
    for start in (thread::block_idx_x() * width..len).step_by(stride as usize) {
        let i = start.saturating_add(thread::thread_idx_x());
        let differs = i < len && !flags.at(i as usize);
        if differs {
            // SAFETY: the caller's promise.
            unsafe { atomic_fetch_min_u32_device(first, Relaxed, i) };
        }
        if thread::sync_threads_or(differs.into()) != 0 {
            return;
        }
    }
}

/// The first position at which two texts of one length differ by more than their case.
fn first_difference(on: &Auto, a: View<u8, Dynamic>, b: View<u8, Dynamic>) -> Result<Option<usize>> {
    let len =
        u32::try_from(a.len()).map_err(|_| scramjet::Error::invalid_argument("the texts have 2^32 bytes or more"))?;
    let (same, mut first) = (zip((a, b)).map(|(a, b)| a.eq_ignore_ascii_case(&b)), Vector::filled(on, 1, len)?);
    // SAFETY: the threads of a block take the same turns, and `first` has an item.
    unsafe { launch_kernel!(on, Grid::new(256, 256), first_false(same, len, &mut first))? };
    Ok(first.first()?.filter(|&first| first < len).map(|first| first as usize))
}

fn main() -> Result<()> {
    let on = Auto::of(&Cuda::new(0)?);
    let (a, b) =
        (Vector::from_slice(&on, b"Scramjet on rust-cuda")?, Vector::from_slice(&on, b"SCRAMJET in rust-cuda")?);
    let ours = mismatch_by(&on, &a, &b, |a, b| a.eq_ignore_ascii_case(&b))?;
    std::println!("the kernel finds {:?}, and `mismatch_by` {ours:?}", first_difference(&on, a.view(), b.view())?);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs a GPU"]
    fn agrees_with_mismatch() -> Result<()> {
        let on = Auto::of(&Cuda::new(0)?);
        for (len, changed) in [(0, 0), (1, 0), (1, 1), (1000, 999), (300_000, 70_001), (300_000, 300_000)] {
            let a = collect(&on, tabulated(len, |i| b'a' + (i % 26) as u8))?;
            let change = move |(i, x): (usize, u8)| if i >= changed && (i - changed) % 1000 == 0 { 0 } else { x - 32 };
            let b = collect(&on, a.view().enumerate().map(change))?;
            let want = mismatch_by(&on, &a, &b, |a, b| a.eq_ignore_ascii_case(&b))?;
            std::assert_eq!(
                (first_difference(&on, a.view(), b.view())?, want),
                (want, (changed < len).then_some(changed))
            );
        }
        Ok(())
    }

    #[test]
    fn the_simulator_says_why_it_cannot_run_it() -> Result<()> {
        let on = Auto::of(&Sim::new());
        let text = Vector::from_slice(&on, b"a")?;
        let message = first_difference(&on, text.view(), text.view()).unwrap_err().to_string();
        assert!(message.contains("`cuda_std` that exists only on a GPU"), "{message}");
        Ok(())
    }
}
