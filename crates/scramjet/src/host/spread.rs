//! Shares out work whose pieces do not depend on one another.

use super::{Cores, piece};
use core::ops::{ControlFlow, Range};
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use core::time::Duration;
use std::time::Instant;

/// From this many items on, even the cheapest closure pays for waking other threads.
const SURELY_LONG: usize = 1 << 18;
/// How long the calling thread works alone on fewer.
const ALONE: Duration = Duration::from_micros(30);
/// Enough pieces that threads finish together though their speeds differ.
const PIECES_PER_THREAD: usize = 32;
/// The most items in a piece, which bounds the work that is done after a break or a panic.
const LONGEST_PIECE: usize = 1 << 16;

/// Does the work for some indices. After a break no later piece is begun, but all earlier ones are finished.
pub(super) type Body<'a> = &'a (dyn Fn(Range<usize>) -> ControlFlow<()> + Sync);

/// Calls `body` on pieces that cover `0..len`. Each index stands for `weight` items.
pub(super) fn spread(cores: Cores, len: usize, weight: usize, body: Body) {
    if cores == Cores::All && len.saturating_mul(weight) >= SURELY_LONG {
        share(0..len, weight, body);
    } else {
        spread_late(cores, len, weight, body);
    }
}

/// As [`spread`], but other threads are only woken once the work has proved slow, however long it looks.
pub(super) fn spread_late(cores: Cores, len: usize, weight: usize, body: Body) {
    if cores == Cores::One || len < 2 {
        let _ = body(0..len);
        return;
    }
    let (began, mut done) = (Instant::now(), 0);
    while done < len {
        if done > 0 && began.elapsed() > ALONE {
            return share(done..len, weight, body);
        }
        let step = done.saturating_mul(3).clamp(1, len - done);
        if body(done..done + step).is_break() {
            return;
        }
        done += step;
    }
}

fn share(indices: Range<usize>, weight: usize, body: Body) {
    let threads = Cores::All.threads();
    let size = (indices.len() / (threads * PIECES_PER_THREAD)).min(LONGEST_PIECE / weight).max(1);
    let pieces = indices.len().div_ceil(size);
    let tickets = Tickets::new(pieces);
    at_once(threads.min(pieces), &|_| {
        let _closer = tickets.close_on_drop();
        while tickets.take().is_some_and(|k| body(piece(indices.clone(), size, k)).is_continue()) {}
    });
}

/// Calls `work` with each number below `workers`: here with 0, and with the others in the pool.
pub(super) fn at_once(workers: usize, work: &(dyn Fn(usize) + Sync)) {
    rayon::in_place_scope(|scope| {
        for worker in 1..workers {
            scope.spawn(move |_| work(worker));
        }
        work(0);
    });
}

/// Hands out the numbers below a count, in order, each once.
#[repr(align(128))]
pub(super) struct Tickets {
    next: AtomicUsize,
    count: usize,
}

impl Tickets {
    pub(super) fn new(count: usize) -> Self {
        Self { next: AtomicUsize::new(0), count }
    }

    pub(super) fn take(&self) -> Option<usize> {
        self.next.fetch_update(Relaxed, Relaxed, |next| (next < self.count).then(|| next + 1)).ok()
    }

    /// A guard that withdraws the remaining tickets, so that one thread's panic soon stops the others.
    pub(super) fn close_on_drop(&self) -> Closer<'_> {
        Closer(self)
    }
}

pub(super) struct Closer<'a>(&'a Tickets);

impl Drop for Closer<'_> {
    fn drop(&mut self) {
        self.0.next.store(self.0.count, Relaxed);
    }
}
