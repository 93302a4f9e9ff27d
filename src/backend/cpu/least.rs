//! The least items: a thread keeps the candidates of a piece in a buffer, and drops all but `k` whenever that is full.

use super::*;
use crate::primitive::Least;
use core::mem::MaybeUninit;
use scramjet_kernels::kernel::least::{Candidate, Number, Pieces, ROOM};

/// A shorter piece does not pay for merging its results.
const GRAIN: usize = 1 << 16;
const PIECES_PER_THREAD: usize = 4;
const FEWEST_CANDIDATES: usize = 128;

// SAFETY: each piece is read within its indices, and has its own slots.
unsafe impl<O: Read<Item: Integer>, R: Read, F: Fn(R::Item) -> K + Plain, K: Number, W: Write<Item = R::Item>> OnCpu
    for Least<O, R, F, W>
{
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<()> {
        let Self { input, key, output, .. } = self;
        let pieces = self.pieces(if cores == Cores::One { 1 } else { cores.threads() * PIECES_PER_THREAD }, GRAIN);
        // SAFETY: the job's conditions. The second step reads only slots that the first has written.
        unsafe {
            if pieces.parts == 1 {
                of_each(cores, pieces, input, key, output);
            } else {
                let results: Memory<R::Item> = scratch.columns(pieces.count() * pieces.k)?;
                of_each(cores, pieces, input, key, results);
                of_each(cores, Pieces { are_results: true, ..pieces }, results, key, output);
            }
        }
        Ok(())
    }
}

/// # Safety
/// The offsets, the items of the pieces and their slots are live.
unsafe fn of_each<R: Read, K: Number>(
    cores: Cores,
    pieces: Pieces<impl Read<Item: Integer>>,
    input: R,
    key: impl Fn(R::Item) -> K + Plain,
    output: impl Write<Item = R::Item>,
) {
    let weight = if pieces.are_results { pieces.parts * pieces.k } else { pieces.offsets.len / pieces.count() };
    parallel_for(cores, pieces.count(), weight.max(1), &move |some| {
        let mut buffer = Buffer { slots: [MaybeUninit::uninit(); ROOM], len: 0 };
        // SAFETY: the caller's promise, and a position lies in its piece.
        some.for_each(|piece| unsafe {
            let indices = pieces.indices(piece);
            let least = buffer.least(indices.clone().map(|i| key(input.get(i))), pieces.k);
            for (rank, candidate) in least.iter().enumerate() {
                output.put(piece * pieces.k + rank, input.get(indices.start + candidate.position as usize));
            }
        });
    });
}

/// The first `len` slots hold candidates.
struct Buffer<K: Copy> {
    slots: [MaybeUninit<Candidate<K>>; ROOM],
    len: usize,
}

impl<K: Number> Buffer<K> {
    /// The first `k` of a stable sort of the keys.
    #[inline]
    fn least(&mut self, keys: impl Iterator<Item = K>, k: usize) -> &[Candidate<K>] {
        let (full, mut bound) = ((4 * k).clamp(FEWEST_CANDIDATES, ROOM), None);
        self.len = 0;
        for (position, key) in keys.enumerate() {
            if bound.is_none_or(|bound| key < bound) {
                self.slots[self.len].write(Candidate { key, position: position as u32 });
                self.len += 1;
                if self.len == full {
                    bound = Some(self.keep(k)[k - 1].key);
                }
            }
        }
        let least = self.keep(k);
        least.sort_unstable();
        least
    }

    /// Drops all but the `k` least. If it drops any, the greatest of those is last.
    fn keep(&mut self, k: usize) -> &mut [Candidate<K>] {
        // SAFETY: those slots hold candidates.
        let all = unsafe { self.slots[..self.len].assume_init_mut() };
        if all.len() > k {
            all.select_nth_unstable(k - 1);
            self.len = k;
        }
        &mut all[..self.len]
    }
}
