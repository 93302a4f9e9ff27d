//! The primitives, made safe. Each function checks lengths and places, runs one job, and commits what it wrote.
//!
//! Algorithms are built from these and from adaptors, and so need no `unsafe`. A job with nothing to do is not run.

mod deal;
mod expand;
mod flow;
mod histogram;
mod ordered;
pub(crate) mod planned;
mod portions;
mod reduce_by_key;
mod run_lengths;
mod search;
mod segmented;
mod segments;
mod stream;
mod transfer;

pub(crate) use deal::{Way, partition_three_ways, select_folds};
pub(crate) use expand::{BytesMoved, expand};
pub(crate) use flow::Flow;
pub(crate) use histogram::histogram;
pub(crate) use ordered::{merge, merge_sort, radix_sort, set_operation, set_operation_on_left};
pub(crate) use portions::portions;
pub(crate) use reduce_by_key::reduce_by_key;
pub(crate) use run_lengths::run_lengths;
pub(crate) use search::{reachable_len, row_len, search};
pub(crate) use segmented::{segmented_reduce, segmented_scan, segmented_sort, segmented_transform};
pub(crate) use segments::{room, survey};
pub(crate) use stream::{
    find, for_each, gather, partition, partition_to_ends, reduce, reduce_into, scan, scan_with_payloads, select,
};
pub(crate) use transfer::{collect, to_vec};

use crate::base::Place;
use crate::range::extent::Extent;
use crate::range::sealed::{Access, ToRaw};
use crate::{Error, Policy, Result};
use scramjet_kernels::range::Raw;

/// Each thread of a kernel has many copies of an item on its stack, which is small on a GPU and in the simulator.
const LARGEST_ITEM: usize = 8 << 10;

/// A range whose memory the policy can reach. Each index below the extent is live while it stays borrowed.
fn reachable<R: ToRaw>(on: &impl Policy, range: &R) -> Result<(R::Raw, Extent)> {
    let needed = R::Raw::FOOTPRINT.largest;
    if needed > LARGEST_ITEM && on.place() != Place::HOST {
        let resource = "bytes for one item and the values that go with it";
        return Err(Error::LimitExceeded { resource, needed, limit: LARGEST_ITEM });
    }
    Ok(R::raw_parts(range, Access::From(on.place()))?)
}

/// A [`reachable`] range that has an end, and its length.
fn bounded<R: ToRaw>(on: &impl Policy, range: &R) -> Result<(R::Raw, usize)> {
    let (raw, extent) = reachable(on, range)?;
    Ok((raw, extent.len()?))
}

/// `needed`, if the output has room for that many items.
fn fits(needed: usize, output: Extent) -> Result<usize> {
    if needed <= output.room() { Ok(needed) } else { Err(Error::OutputTooShort { needed, len: output.room() }) }
}
