//! The right side of a join, as a hash table that is built by sorting.
//!
//! Its entries lie in the order of their hashes, with no gaps. The hashes are divided among buckets, and each bucket
//! into cells. One word for each bucket says where its entries start, and which of its cells have any. Those words are
//! small enough to stay in cache. They rule out most keys that are absent, and lead to the others in a step or two.
//! Building needs no reserved key and no locks, and takes as long whatever the keys are.

use crate::iter::*;
use crate::{AtomicView, Error, Key, View, counting, transform_in_place_with};
use scramjet_kernels::order::{ByFirst, ByHash, hash, scaled};
use scramjet_kernels::thread::words::read_whole;
use std::hash::{BuildHasher, RandomState};

/// The low bits of a bucket's word are its cells. The others say how far its first entry lies from where it would if all
/// buckets were equally full.
const CELLS: u32 = 32;
const ENTRIES_PER_BUCKET: usize = 8;
/// A hash can tell no more buckets apart.
const MOST_ENTRIES: usize = (u32::MAX as usize).saturating_mul(ENTRIES_PER_BUCKET);
/// A longer run of equal hashes is taken for a repeated key, without a look at the rest.
const LONGEST_COLLISION: usize = 8;

pub struct Table<K, V, S: Space> {
    /// Each distinct key, with its first value.
    entries: Vector<(K, V), S>,
    buckets: Vector<u64, S>,
    /// It is random, so that no choice of keys makes them collide.
    seed: u64,
    pub repeats: Option<Repeats<K, V, S>>,
}

/// What a table also holds if a key may occur more than once, or if it has none.
pub struct Repeats<K, V, S: Space> {
    /// All pairs, in the order of the entries. Those of one key are in the order in which they came.
    pub pairs: Vector<(K, V), S>,
    /// Where the pairs of each entry start.
    pub starts: Vector<usize, S>,
}

/// A table, for closures.
#[derive(Clone, Copy)]
pub struct Lookup<'a, K, V, S: Space> {
    entries: View<'a, (K, V), S>,
    buckets: View<'a, u64, S>,
    seed: u64,
}

impl<K: Key, V: Plain, S: Space> Table<K, V, S> {
    #[track_caller]
    pub fn new(on: &impl Policy<Space = S>, mut pairs: Vector<(K, V), S>) -> Result<Self> {
        let (on, seed) = (&on.for_inner_jobs(), RandomState::new().hash_one(()));
        checked::radix_sort(on, pairs.view_mut(), ByHash(seed))?;
        let (mut buckets, may_repeat) = first_entries(on, &pairs, seed)?;
        let (entries, repeats) = if may_repeat || pairs.is_empty() {
            // Keys whose hashes collide may lie among each other's repeats, until they are sorted first.
            checked::radix_sort(on, pairs.view_mut(), ByFirst)?;
            checked::radix_sort(on, pairs.view_mut(), ByHash(seed))?;
            let (starts, entries) = on.iter(0..pairs.len()).filter_map(first_of_key(pairs.view())).unzip()?;
            drop(buckets);
            (buckets, _) = first_entries(on, &entries, seed)?;
            (entries, Some(Repeats { pairs, starts }))
        } else {
            (pairs, None)
        };
        if entries.len() > MOST_ENTRIES {
            let (needed, limit) = (entries.len(), MOST_ENTRIES);
            return Err(Error::LimitExceeded { resource: "distinct keys on the right side of a join", needed, limit });
        }
        let cells = with_cells(entries.view(), buckets.len(), seed);
        transform_in_place_with(on, counting(0), &mut buckets, cells)?;
        Ok(Self { entries, buckets, seed, repeats })
    }

    pub fn lookup(&self) -> Lookup<'_, K, V, S> {
        Lookup { entries: self.entries.view(), buckets: self.buckets.view(), seed: self.seed }
    }
}

impl<K: Key, V: Plain, S: Space> Lookup<'_, K, V, S> {
    #[inline]
    pub fn any_value(&self) -> V {
        self.entries[0].1
    }

    /// The number of the entry of a key, and its first value.
    #[inline]
    pub fn find(&self, key: K) -> Option<(usize, V)> {
        let sought = hash(key, self.seed);
        let (bucket, cell) = locate(sought, self.buckets.len());
        let word = self.buckets[bucket];
        if word as u32 & cell == 0 {
            return None;
        }
        // Each cell before this one that is in use has at least one entry.
        let mut number = first_entry(bucket, word) + (word as u32 & (cell - 1)).count_ones() as usize;
        while let Some((found, value)) = self.entries[..].get(number).map(read_whole) {
            if K::ties(found, key) {
                return Some((number, value));
            }
            if hash(found, self.seed) > sought {
                break;
            }
            number += 1;
        }
        None
    }
}

/// The bucket of a hash, and the bit of its cell. Neither falls as the hash rises, unless the bucket changes.
#[inline]
fn locate(hash: u32, buckets: usize) -> (usize, u32) {
    (scaled(hash, buckets as u32) as usize, 1 << scaled(hash.wrapping_mul(buckets as u32), CELLS))
}

/// The number of a bucket's first entry. For an empty bucket it is any number.
#[inline]
fn first_entry(bucket: usize, word: u64) -> usize {
    (bucket * ENTRIES_PER_BUCKET).wrapping_add_signed((word >> CELLS) as i32 as isize)
}

/// The words of the buckets, with no cells yet; and whether a key may repeat. The pairs are sorted by hash.
#[track_caller]
fn first_entries<P: Policy, K: Key, V: Plain>(
    on: &P,
    pairs: &Vector<(K, V), P::Space>,
    seed: u64,
) -> Result<(Vector<u64, P::Space>, bool)> {
    let mut buckets = Vector::filled(on, (pairs.len() / ENTRIES_PER_BUCKET).clamp(1, u32::MAX as usize), 0)?;
    let suspects = on.iter(0..pairs.len()).filter(after_previous(pairs.view(), buckets.atomic_view(), seed)).count()?;
    Ok((buckets, suspects > 0))
}

/// Writes the word of a pair's bucket, if that pair is its first. Gives whether its key may have come before.
fn after_previous<K: Key, V: Plain, S: Space>(
    pairs: View<(K, V), S>,
    buckets: AtomicView<u64, S>,
    seed: u64,
) -> impl Fn(usize) -> bool + Plain {
    move |i| {
        let (key, before) = (pairs[i].0, &pairs[..i]);
        let (own, previous) = (hash(key, seed), before.last().map(|pair| hash(pair.0, seed)));
        let (bucket, _) = locate(own, buckets.len());
        if previous.is_none_or(|previous| locate(previous, buckets.len()).0 != bucket) {
            buckets.store(bucket, (i.wrapping_sub(bucket * ENTRIES_PER_BUCKET) as u64) << CELLS);
        }
        let colliding = before.iter().rev().take_while(|other| hash(other.0, seed) == own);
        previous == Some(own) && colliding.enumerate().any(|(k, other)| k == LONGEST_COLLISION || K::ties(other.0, key))
    }
}

fn first_of_key<K: Key, V: Plain, S: Space>(
    pairs: View<(K, V), S>,
) -> impl Fn(usize) -> Option<(usize, (K, V))> + Plain {
    move |i| (i == 0 || !K::ties(pairs[i - 1].0, pairs[i].0)).then(|| (i, pairs[i]))
}

/// The word of a bucket with the cells of its entries added.
fn with_cells<K: Key, V: Plain, S: Space>(
    entries: View<(K, V), S>,
    buckets: usize,
    seed: u64,
) -> impl Fn(usize, u64) -> u64 + Plain {
    move |bucket, word| {
        let rest = entries[..].get(first_entry(bucket, word)..).unwrap_or_default();
        let places = rest.iter().map(|entry| locate(hash(entry.0, seed), buckets));
        places.take_while(|&(other, _)| other == bucket).fold(word, |word, (_, cell)| word | u64::from(cell))
    }
}
