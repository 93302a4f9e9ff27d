//! Uploads that do not wait: the bytes go through pinned memory, so the host may change its own at once.

use super::transfer::{STAGE_BYTES, copy_on_all_cores};
use super::{Entered, Event, Pinned, Stream};
use crate::Result;

const SMALL_BYTES: usize = 512 << 10;

/// Two buffers of each size take turns. The large ones are pinned only once there is an upload that needs them.
#[derive(Default)]
pub struct Staging {
    small: Buffers<SMALL_BYTES>,
    large: Buffers<STAGE_BYTES>,
}

#[derive(Default)]
struct Buffers<const BYTES: usize> {
    /// The one that is being filled, and how far.
    current: Option<(Pinned, usize)>,
    /// The other, and the event after the last copy from it.
    draining: Option<(Pinned, Event)>,
}

impl Staging {
    /// Copies to the GPU after the work that is on the stream. It waits only for the use of a buffer before the last.
    ///
    /// # Safety
    /// `from` is host memory that is valid for `bytes` now, and `to` device memory that is when the copy's turn comes.
    /// The stream is the same each time, and has been waited for when this is dropped.
    pub unsafe fn upload(
        &mut self,
        inside: &Entered,
        stream: &Stream,
        to: *mut u8,
        from: *const u8,
        bytes: usize,
    ) -> Result<()> {
        let is_small = bytes <= SMALL_BYTES / 16 && self.large.current.is_none();
        for start in (0..bytes).step_by(STAGE_BYTES) {
            let len = STAGE_BYTES.min(bytes - start);
            let stage =
                if is_small { self.small.lend(inside, stream, len)? } else { self.large.lend(inside, stream, len)? };
            // SAFETY: the caller's promise, and the stage is not used again until the stream is past this copy.
            unsafe {
                copy_on_all_cores(stage, from.add(start), len);
                stream.start_copy(inside, to.wrapping_add(start), stage, len)?;
            }
        }
        Ok(())
    }
}

impl<const BYTES: usize> Buffers<BYTES> {
    /// Room for `len` bytes, at most a buffer's, that no copy on the stream still reads.
    fn lend(&mut self, inside: &Entered, stream: &Stream, len: usize) -> Result<*mut u8> {
        if self.current.as_ref().is_none_or(|(_, used)| used + len > BYTES) {
            let after_current = stream.mark(inside)?;
            self.draining.as_ref().map_or(Ok(()), |(_, event)| event.synchronize())?;
            let next = self.draining.take().map_or_else(|| Pinned::new(inside, BYTES), |(drained, _)| Ok(drained))?;
            self.draining = self.current.replace((next, 0)).map(|(full, _)| (full, after_current));
        }
        let (buffer, used) = self.current.as_mut().expect("one has been made");
        *used += len;
        Ok(buffer.first().wrapping_add(*used - len))
    }
}
