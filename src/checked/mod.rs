//! The primitives, made safe. Each function checks lengths and places, runs one job, and commits what it wrote.
//!
//! Algorithms are built from these and from adaptors, and so need no `unsafe`. A job with nothing to do is not run.

mod carried;
mod composite;
mod expand;
mod find;
mod flat_select;
mod flow;
mod fold;
mod for_each;
mod gather;
mod group;
mod histogram;
mod judged;
mod launch;
mod least;
mod merge;
mod merge_sort;
mod offsets;
mod partition;
mod radix_sort;
mod reduce;
mod reduce_by_key;
mod scan;
mod search;
mod segmented;
mod segmented_sort;
mod select;
mod set_operation;
mod shortened;
mod stored_offsets;
mod surveyed;
mod three_way;
mod updating;

pub(crate) use carried::{Carried, CarriedView, WithRows};
pub(crate) use composite::concatenation::{Concatenation, Measured};
pub(crate) use composite::known_order::sort_if_known;
pub use composite::loop_state::LoopState;
pub(crate) use composite::parts::for_each_segment;
pub use composite::repeat::{Again, Round, repeat};
pub(crate) use composite::run_lengths::{long_runs, run_lengths};
pub(crate) use composite::scan_select::select_folds;
pub(crate) use composite::transfer::{collect, to_vec};
pub(crate) use expand::expand;
pub(crate) use flow::Flow;
pub(crate) use judged::{judge_fold, refuse_any};
pub(crate) use launch::launch;
pub(crate) use least::least;
pub(crate) use offsets::{room, spelled_out, survey};
pub use stored_offsets::{CheckedOffsets, Offsets};
pub(crate) use three_way::{Way, arranged, partition_three_ways};
pub(crate) use {find::*, for_each::*, gather::*, histogram::*, merge::*, merge_sort::*, partition::*, radix_sort::*};
pub(crate) use {flat_select::*, fold::*, group::*, select::*, set_operation::*, shortened::*, updating::*};
pub(crate) use {reduce::*, reduce_by_key::*, scan::*, search::*, segmented::*, segmented_sort::*};

use crate::backend::Primitive;
use crate::backend::queue::called_at;
use crate::range::extent::{Extent, RangeError};
use crate::range::sealed::{Access, Readable, ToRaw, Writable};
use crate::{Error, Integer, Plain, Policy, Result, Vector};
use flow::{Overlap, item_count, one_to_one};
use scramjet_kernels::range::Raw;

/// Each thread of a kernel has many copies of an item on its stack, which is small on a GPU and in the simulator.
const LARGEST_ITEM: usize = 8 << 10;

/// A range whose memory the policy can reach. Each index below the extent is live while it stays borrowed.
#[track_caller]
fn reachable<R: ToRaw>(on: &impl Policy, range: &R) -> Result<(R::Raw, Extent)> {
    called_at();
    fits_a_thread(on, R::Raw::FOOTPRINT.largest)?;
    Ok(R::raw_parts(range, Access::From(on.place()))?)
}

/// Refuses values of this size, if a device's thread has no room for them.
fn fits_a_thread(on: &impl Policy, needed: usize) -> Result<()> {
    if needed > LARGEST_ITEM && !on.place().is_host() {
        let resource = "bytes for one item and the values that go with it";
        return Err(Error::LimitExceeded { resource, needed, limit: LARGEST_ITEM });
    }
    Ok(())
}

/// A [`reachable`] range that has an end, and its length.
#[track_caller]
fn bounded<R: ToRaw>(on: &impl Policy, range: &R) -> Result<(R::Raw, usize)> {
    let (raw, extent) = reachable(on, range)?;
    Ok((raw, extent.len()?))
}

/// `needed`, if the output has room for that many items.
fn fits(needed: usize, output: Extent) -> Result<usize> {
    if needed <= output.room() { Ok(needed) } else { Err(Error::OutputTooShort { needed, len: output.room() }) }
}
