//! How long a portion can be in so much memory.

#![forbid(unsafe_code)]

use crate::{Error, Result};

/// What a call takes if it has no cap.
pub const DEFAULT_CAP: usize = 4 << 30;
/// Shorter portions would be nearly all overhead.
const FEWEST_ROWS: usize = 1024;
/// The first upload and the last download overlap with nothing, so the data is cut into this many portions at least.
const FEWEST_PORTIONS: usize = 32;
/// But not into portions of fewer bytes than this, unless the cap demands it.
const AMPLE_BYTES: usize = 64 << 20;
/// What any job may take beside its share of the rows, and the padding between buffers.
const FIXED_BYTES: usize = (1 << 20) + (128 << 10);

/// The memory that a call needs.
#[derive(Clone, Copy)]
pub struct Needs {
    /// The rows of the input.
    pub len: usize,
    /// The bytes of a row in the buffers that take turns, and how many turns there are.
    pub buffered: (usize, usize),
    /// The bytes for each row that the work takes.
    pub work: usize,
    /// The bytes that it takes however few rows there are, beyond what any job does.
    pub fixed: usize,
    /// Whether one portion is better than several that overlap.
    pub prefers_whole: bool,
}

impl Needs {
    /// The bytes for portions of so many rows. A sixteenth more covers the scratch that goes by percent.
    pub fn bytes(self, rows: usize) -> usize {
        let (row_bytes, turns) = self.buffered;
        let bytes = rows.saturating_mul(row_bytes * if rows < self.len { turns } else { 1 } + self.work);
        bytes.saturating_add(bytes.div_ceil(16)).saturating_add(self.fixed + FIXED_BYTES)
    }

    pub fn least(self) -> usize {
        self.bytes(self.len).min(self.bytes(FEWEST_ROWS.min(self.len)))
    }

    /// The rows of a portion, which are not 0.
    pub fn portion_len(self, cap: usize) -> Result<usize> {
        if cap < self.least() {
            return Err(Error::CapTooSmall { needed: self.least(), cap });
        }
        let ample = self.len.div_ceil(FEWEST_PORTIONS).max(AMPLE_BYTES / self.buffered.0.max(1)).max(FEWEST_ROWS);
        if self.bytes(self.len) <= cap && (self.prefers_whole || self.len <= ample || self.bytes(FEWEST_ROWS) > cap) {
            return Ok(self.len.max(1));
        }
        let (mut fits, mut too_many) = (FEWEST_ROWS, self.len.min(ample + 1));
        while too_many - fits > 1 {
            let rows = fits.midpoint(too_many);
            *(if self.bytes(rows) <= cap { &mut fits } else { &mut too_many }) = rows;
        }
        Ok(fits)
    }
}
