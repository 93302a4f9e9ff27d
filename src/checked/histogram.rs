//! The job that counts items by bin.

use super::*;
use crate::primitive::Histogram;

/// Writes how often each number below `bins` occurs.
#[track_caller]
pub fn histogram<W: Writable<Item = usize>>(
    on: &impl Policy,
    numbers: impl Readable<Item = usize>,
    mut out: W,
    bins: usize,
) -> Result<()> {
    let ((input, len), (output, extent)) = (bounded(on, &numbers)?, reachable(on, &out)?);
    if fits(bins, extent)? > 0 {
        // SAFETY: `len` indices of the input are live, and so are `bins` of the output, which the job writes.
        unsafe {
            on.run(Histogram { len, input, bins, output })?;
            W::commit(&mut out, bins);
        }
    }
    Ok(())
}
