//! Shares out work whose pieces do not depend on one another.

use super::*;
use crate::base::threads::Tickets;
use core::ops::ControlFlow;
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
type Body<'a> = &'a (dyn Fn(Range<usize>) -> ControlFlow<()> + Sync);

/// Calls `body` on pieces that cover `0..len`. Each index stands for `weight` items.
pub fn parallel_for(cores: Cores, len: usize, weight: usize, body: &(dyn Fn(Range<usize>) + Sync)) {
    let body = &|indices| {
        body(indices);
        ControlFlow::Continue(())
    };
    if cores != Cores::One && len.saturating_mul(weight) >= SURELY_LONG {
        share(0..len, weight, body);
    } else {
        parallel_until(cores, len, weight, body);
    }
}

/// As [`parallel_for`], until `body` breaks. That may be soon, so threads are only woken once the work has proved slow.
pub fn parallel_until(cores: Cores, len: usize, weight: usize, body: Body) {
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
    threads::run(threads.min(pieces), &|_| {
        let _closer = tickets.close_on_drop();
        while tickets.take().is_some_and(|k| body(piece(indices.clone(), size, k)).is_continue()) {}
    });
}
