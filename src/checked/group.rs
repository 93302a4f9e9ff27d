//! The jobs that fold the values of equal keys by hashing.

use super::*;
use crate::primitive::{CopyAndGroup, Group};
use crate::{Ordered, Space, zip};
use scramjet_kernels::aggregate::Aggregate;
use scramjet_kernels::kernel::group::Grouping;
use scramjet_kernels::range::{Columns, Flagged, Zip};

/// The most bytes that the groups of all parts together may have.
const MOST_BYTES: usize = 30 << 20;
/// A table in shared memory would hold only a handful of larger groups.
const LARGEST_GROUP: usize = 1 << 10;

/// Keys, and a value for each.
pub type Pairs<K, V, S> = (Vector<K, S>, Vector<V, S>);

/// What came of hashing.
pub enum Hashed<K, V, S: Space> {
    Groups(Pairs<K, V, S>),
    /// There were too many distinct keys, but [`copy_and_group`] may cope with them.
    NeedsBuckets(Buckets),
    NeedsSort,
}

/// Proof that the back end has asked for buckets, for so many rows.
pub struct Buckets {
    rows: usize,
}

/// Shortens the items: those of one key that lie near each other become one, with the fold of their values. The items
/// of each key stay in order, unless the aggregate commutes.
#[track_caller]
pub fn group<P: Policy, K: Ordered, V: Plain>(
    on: &P,
    items: impl Readable<Item = Flagged<(K, V)>>,
    aggregate: impl Aggregate<V>,
) -> Result<Hashed<K, V, P::Space>> {
    if const { size_of::<(K, V)>() > LARGEST_GROUP } {
        return Ok(Hashed::NeedsSort);
    }
    let (input, len) = bounded(on, &items)?;
    // SAFETY: the length is the range's own, and the job is a `Group`.
    unsafe { groups_of(on, len, input, aggregate, |group| on.run(group)) }
}

/// Stores the pairs, in an order that keeps that of each key. Gives what [`group`] does, but copes with more keys.
#[track_caller]
pub fn copy_and_group<P: Policy, K: Ordered, V: Plain, W: Writable<Item = (K, V), Raw: Columns>>(
    on: &P,
    asked: Buckets,
    flow: Flow<impl Readable<Item = (K, V)>, W>,
    aggregate: impl Aggregate<V>,
) -> Result<Hashed<K, V, P::Space>> {
    assert!(flow.len()? <= asked.rows, "these are the pairs that buckets were asked for");
    let mut groups = Hashed::NeedsSort;
    // SAFETY: the job fills the copy, from pairs that it has read, and does what its `Group` states.
    unsafe {
        one_to_one(on, flow, |len, input, copy| {
            groups = groups_of(on, len, input, aggregate, |group| on.run(CopyAndGroup { group, copy }))?;
            Ok(())
        })?;
    }
    Ok(groups)
}

/// Makes room for the groups of `len` items, and gives those that `run` leaves there. With no items it is not called.
///
/// # Safety
/// `run` does what the `Group` that it is given states.
#[track_caller]
unsafe fn groups_of<P: Policy, R, K: Plain, V: Plain, A>(
    on: &P,
    len: usize,
    input: R,
    aggregate: A,
    run: impl FnOnce(Group<R, K, V, A>) -> Result<Grouping>,
) -> Result<Hashed<K, V, P::Space>> {
    let room = len.min(MOST_BYTES / (size_of::<K>() + size_of::<V>()).max(1));
    let mut groups = (Vector::with_capacity(on, room)?, Vector::with_capacity(on, room)?);
    let mut slots = zip((groups.0.spare(), groups.1.spare()));
    let (Zip((keys, values)), _) = reachable(on, &slots)?;
    let outcome =
        if len == 0 { Grouping::Groups(0) } else { run(Group { len, input, aggregate, keys, values, room })? };
    Ok(match outcome {
        Grouping::Groups(count) => {
            // SAFETY: the job has written all that it counted.
            unsafe { Writable::commit(&mut slots, count) };
            Hashed::Groups(groups)
        }
        Grouping::NeedsBuckets => Hashed::NeedsBuckets(Buckets { rows: len }),
        Grouping::NeedsSort => Hashed::NeedsSort,
    })
}
