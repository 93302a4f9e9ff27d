//! What a warp does with 32 spans of a range at once, one for each lane: it finds the first, and folds each in order.
//!
//! A short span is folded by its own lane, a longer one by a team of eight, and a long one by the whole warp. In each
//! step a lane folds one run, and its team folds those. Runs start at multiples of their length, so their loads are
//! wide.

use super::Tuning;
use super::reduce::fold_tile;
use crate::integer::Integer;
use crate::range::{Offsets, Read};
use crate::thread::{Flagged, Footprint, LANES, Shape, Share, intrinsics, lane, max};
use crate::warp;
use core::mem::MaybeUninit;
use core::ops::Range;

/// The lanes of a team, which is neither one lane nor the warp.
pub(super) const TEAM: usize = 8;
/// The most items in a span.
pub(super) const LONGEST: usize = 1 << 30;

const MOST_ITEMS: usize = 16;
const MOST_LOOKED_UP_ITEMS: usize = 4;

/// The last segment that starts at this unit or before. Each item is a unit and, if `COUNTS_SEGMENTS`, so is each
/// segment.
///
/// The lanes probe side by side, and segments of about one length take one step.
///
/// # Safety
/// The whole warp calls it, with the same unit. The offsets are live.
#[inline]
pub(super) unsafe fn segment_at<const COUNTS_SEGMENTS: bool>(
    offsets: &Offsets<impl Read<Item: Integer>>,
    unit: usize,
) -> usize {
    let (Offsets { segments, len, .. }, weight) = (*offsets, usize::from(COUNTS_SEGMENTS));
    let guess = (unit as f32 / (len as f32 + (weight * segments) as f32) * segments as f32) as usize;
    let (mut low, mut high, mut base, mut step) = (0, segments, guess.min(segments).saturating_sub(LANES / 2), 1);
    // SAFETY: the whole warp takes each step, and only segments are asked for their starts.
    unsafe {
        while high > low + 1 {
            let probe = base + lane() * step;
            let passed = intrinsics::ballot(probe < high && offsets.start(probe) + weight * probe <= unit);
            let passed = passed.trailing_ones() as usize;
            low = if passed > 0 { base + (passed - 1) * step } else { low };
            high = if passed < LANES { high.min(base + passed * step) } else { high };
            (base, step) = (low + 1, high.saturating_sub(low + 1).div_ceil(LANES));
        }
    }
    low
}

/// What a lane folds in one step.
pub(super) const fn run<T: Tuning>(footprint: Footprint) -> Shape {
    let most = if footprint.looks_up || footprint.widest == 0 { MOST_LOOKED_UP_ITEMS } else { MOST_ITEMS };
    Shape { rounds: 1, ..Shape::of_width(most, footprint, T::BYTES_PER_THREAD, most) }
}

/// What a lane folds in one step where the whole warp is inside a long span, if the items are small and stored.
const fn tile(footprint: Footprint) -> Option<Shape> {
    let shape = Shape::wide(footprint, 128, Shape::MOST_ITEMS);
    let suits = footprint.widest >= size_of::<u32>() && footprint.largest <= size_of::<u64>() && !footprint.looks_up;
    if suits { Some(Shape { rounds: 1 << shape.rounds.ilog2(), ..shape }) } else { None }
}

/// The fold of the items at this lane's indices.
///
/// # Safety
/// The whole warp calls it. Indices below `len` are live, and a span lies among them and is no longer than [`LONGEST`].
#[inline]
pub(super) unsafe fn fold_spans<R: Read, T: Tuning>(
    input: &R,
    len: usize,
    own: Range<usize>,
    op: impl Fn(R::Item, R::Item) -> R::Item + Copy,
) -> Flagged<R::Item> {
    let width = const { run::<T>(R::FOOTPRINT).width };
    let in_runs = len & !(width - 1);
    let count = own.end.min(in_runs).saturating_sub(own.start);
    let helpers = if count > 3 * TEAM * width { LANES } else { TEAM };
    let (own_size, mut result) = (if count > max(2 * width, MOST_ITEMS) { helpers } else { 1 }, Flagged::none());
    // SAFETY: the whole warp takes each turn, and a team that has an owner folds at least one item.
    unsafe {
        let mut waiting = intrinsics::ballot(count > 0);
        while waiting != 0 {
            // Teams have the size that the first waiting lane asks for. Each serves one of its own lanes.
            let size = intrinsics::shuffle(own_size as u32, waiting.trailing_zeros()) as usize;
            let (asking, leader) = (waiting & intrinsics::ballot(own_size == size), lane() & !(size - 1));
            let in_team = (asking >> leader) & (u32::MAX >> (LANES - size));
            let owner = (leader + in_team.trailing_zeros() as usize) % LANES;
            let (start, count) = warp::shuffle(MaybeUninit::new((own.start, count as u32)), owner).assume_init();
            let skipped = (start & (width - 1)) as u32;
            let wanted = if in_team == 0 { 0..0 } else { skipped..skipped + count };
            let fold = fold_in_teams::<R, T>(input, start & !(width - 1), wanted, size as u32, op);
            let (fold, is_served) = (warp::shuffle(fold, leader), in_team != 0 && owner == lane());
            if is_served {
                result = Flagged::from_parts(true, fold);
            }
            waiting &= !intrinsics::ballot(intrinsics::opaque_flag(is_served));
        }
        (own.start.max(in_runs)..own.end).fold(result, |fold, i| fold.join(Flagged::new(true, input.get(i)), op))
    }
}

/// In the first lane of each team of `size` lanes, the fold of the items that lie `wanted` places after `base`.
///
/// # Safety
/// The whole warp calls it, with the same arguments in a team. The runs that hold those items are live, and the first
/// starts at `base`.
#[inline]
unsafe fn fold_in_teams<R: Read, T: Tuning>(
    input: &R,
    base: usize,
    wanted: Range<u32>,
    size: u32,
    op: impl Fn(R::Item, R::Item) -> R::Item + Copy,
) -> MaybeUninit<R::Item> {
    let shape = const { run::<T>(R::FOOTPRINT) };
    let (width, member) = (shape.width as u32, lane() as u32 & (size - 1));
    let (mut at, mut fold) = (member * width, Flagged::none());
    // SAFETY: the whole warp takes each step. A run that starts before the end has an item, as do those before it.
    unsafe {
        while intrinsics::ballot(intrinsics::opaque_flag(at < wanted.end)) != 0 {
            let start = at - member * width;
            if let Some(tile) = const { tile(R::FOOTPRINT) }
                && size as usize == LANES
                && (start >= wanted.start && wanted.end - start >= (LANES * tile.items()) as u32)
            {
                fold = fold.join(fold_tile(input, Share::of_warp(tile, base + start as usize), op), op);
                at += (LANES * tile.items()) as u32;
                continue;
            }
            let mut own = Flagged::none();
            if intrinsics::opaque(at) < wanted.end {
                let share = Share::alone(shape, base + at as usize);
                let (from, to) = (wanted.start.saturating_sub(at), (wanted.end - at).min(width));
                let (fetched, slots) = (input.fetch(share), intrinsics::opaque((1 << to) - (1 << from)));
                for k in share.slots() {
                    own = own.join(Flagged::lazy(slots & (1 << k) != 0, || input.item(&fetched, share, k)), op);
                }
            }
            let (mut value, mut distance) = (own.value(), 1);
            while distance < size {
                let later = warp::shuffle_down(value, distance as usize);
                if member + distance < size && at + distance * width < wanted.end {
                    value.write(op(value.assume_init(), later.assume_init()));
                }
                distance *= 2;
            }
            fold = fold.join(Flagged::from_parts(member == 0 && intrinsics::opaque(at) < wanted.end, value), op);
            at += size * width;
        }
    }
    fold.value()
}
