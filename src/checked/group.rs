//! The job that folds the values of equal keys by hashing.

use super::*;
use crate::primitive::Group;
use crate::{Ordered, zip};
use scramjet_kernels::range::{Flagged, Zip};

/// The most groups that all parts together may have, and the most bytes for them.
const MOST_GROUPS: usize = 1 << 20;
const MOST_BYTES: usize = 16 << 20;
/// A table in shared memory would hold only a handful of larger groups.
const LARGEST_GROUP: usize = 1 << 10;

/// Keys, and a value for each.
pub type Pairs<K, V, S> = (Vector<K, S>, Vector<V, S>);

/// Shortens the items: those of one key that lie near each other become one, with the fold of their values. The items
/// of each key stay in order. Gives `None` if there are too many distinct keys for that to pay.
pub fn group<P: Policy, K: Ordered, V: Plain>(
    on: &P,
    items: impl Readable<Item = Flagged<(K, V)>>,
    op: impl Fn(V, V) -> V + Plain,
) -> Result<Option<Pairs<K, V, P::Space>>> {
    if const { size_of::<(K, V)>() > LARGEST_GROUP } {
        return Ok(None);
    }
    let (input, len) = bounded(on, &items)?;
    let room = len.min(MOST_GROUPS).min(MOST_BYTES / size_of::<(K, V)>().max(1));
    let mut groups = (Vector::with_capacity(on, room)?, Vector::with_capacity(on, room)?);
    let mut slots = zip((groups.0.spare(), groups.1.spare()));
    let (Zip((keys, values)), _) = reachable(on, &slots)?;
    // SAFETY: the lengths are the ranges' own. The job writes all that it counts, if that many fit.
    unsafe {
        let count = if len == 0 { 0 } else { on.run(Group { len, input, op, keys, values, room })? };
        if count > room {
            return Ok(None);
        }
        Writable::commit(&mut slots, count);
    }
    Ok(Some(groups))
}
