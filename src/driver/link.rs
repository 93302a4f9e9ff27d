//! Copies in both directions between the host and a GPU, which go on while the GPU works.

use super::{Allocation, Gpu, Staging, Stream, Transfer};
use crate::Result;
use crate::base::threads;

/// A stream for each direction.
pub struct Link {
    up: Stream,
    down: Stream,
    staging: Staging,
}

impl Link {
    pub fn new(gpu: &'static Gpu) -> Result<Self> {
        let inside = gpu.enter()?;
        Ok(Self { up: Stream::new(&inside)?, down: Stream::new(&inside)?, staging: Staging::default() })
    }

    /// Makes the copies, and meanwhile calls `work`, perhaps on another thread. All have ended on return.
    ///
    /// # Safety
    /// Both sides of each copy are valid until then, and no earlier work still uses them. What one copy writes, neither
    /// another copy nor `work` touches. `work` writes nothing that a copy reads, and does not unwind.
    pub unsafe fn during(
        &mut self,
        (uploads, downloads): (&[Transfer], &[Transfer]),
        work: &mut (dyn FnMut() + Send),
    ) -> Result<()> {
        let Self { up, down, staging } = self;
        let (mut uploaded, mut downloaded) = (Ok(()), Ok(()));
        // SAFETY: the caller's promise, and each stream is waited for whatever fails.
        unsafe {
            let staged_down = start_pinned(down, downloads, |copy| copy.to.at(0));
            let staged_up = start_pinned(up, uploads, |copy| copy.from.at(0));
            let mut upload = || {
                uploaded = up.gpu.enter_to_release().and_then(|inside| {
                    let stage =
                        |copy: &Transfer| staging.upload(&inside, up, copy.to.at(0), copy.from.at(0), copy.bytes);
                    staged_up.clone().and_then(|copies| copies.iter().try_for_each(stage)).and(up.synchronize(&inside))
                });
            };
            let mut download = || {
                downloaded = down.gpu.enter_to_release().and_then(|inside| {
                    let stage = |copy: &Transfer| down.download(&inside, copy.to.at(0), copy.from.at(0), copy.bytes);
                    let copied = staged_down.clone().and_then(|copies| copies.iter().try_for_each(stage));
                    copied.and(down.synchronize(&inside))
                });
            };
            let mut tasks: [&mut (dyn FnMut() + Send); 3] = [&mut || work(), &mut upload, &mut download];
            threads::each(&mut tasks, |task| task());
        }
        uploaded.and(downloaded)
    }
}

/// Starts the copies whose `host` side is pinned, which then need no thread, and gives the others.
///
/// # Safety
/// As for [`Stream::start_copy`], for those that it starts.
unsafe fn start_pinned(stream: &Stream, copies: &[Transfer], host: fn(&Transfer) -> *mut u8) -> Result<Vec<Transfer>> {
    let (inside, mut others) = (stream.gpu.enter()?, Vec::new());
    for copy in copies.iter().filter(|copy| copy.bytes > 0) {
        match Allocation::holding(host(copy) as u64, copy.bytes) {
            // SAFETY: the caller's promise.
            Some(_) => unsafe { stream.start_copy(&inside, copy.to.at(0), copy.from.at(0), copy.bytes)? },
            None => others.push(*copy),
        }
    }
    Ok(others)
}
