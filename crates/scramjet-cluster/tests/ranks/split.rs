//! Inputs that every rank makes alike, and of which it then takes its part.

use crate::support::{Items, for_any_with_seed, keys_of, up};
use proptest::prelude::*;
use scramjet::{Auto, Plain};
use scramjet_cluster::{Cluster, Item, Result};
use std::ops::Range;

/// One rank, and how hard it tries.
#[derive(Clone, Copy)]
pub struct Rank<'a> {
    pub cluster: &'a Cluster,
    pub on: &'a Auto,
    pub cases: u32,
}

/// Some keys, and where each rank's part of them starts.
#[derive(Clone, Debug)]
pub struct Split {
    pub keys: Vec<u32>,
    starts: Vec<usize>,
}

/// Keys of any shape, in parts that may be empty, or one that has all.
fn splits(size: usize) -> impl Strategy<Value = Split> {
    let (len, cut) =
        (prop_oneof![1 => 0..12usize, 3 => 12..1500usize], prop_oneof![Just(0.0), Just(1.0), 0.0..1.0, 0.0..1.0]);
    (len, 0..6, any::<u32>(), prop::collection::vec(cut, size - 1)).prop_map(
        |(len, shape, seed, cuts): (_, _, _, Vec<f64>)| {
            let mut starts = Vec::from_iter(cuts.iter().map(|cut| (cut * len as f64) as usize).chain([0, len]));
            starts.sort_unstable();
            Split { keys: keys_of(shape as usize, len, seed), starts }
        },
    )
}

impl Rank<'_> {
    /// Calls `test` with pairs of inputs. Each `seed` gives others.
    pub fn for_any(self, seed: u64, test: impl Fn(Split, Split) -> Result<()>) {
        let (size, inputs) = (self.cluster.size() as u64, || splits(self.cluster.size()));
        let test = |(a, b)| test(a, b).map_err(|error| scramjet::Error::invalid_argument(error.to_string()));
        for_any_with_seed(seed * 100 + size, self.cases, (inputs(), inputs()), test);
    }

    pub fn positions(self, split: &Split) -> Range<usize> {
        split.starts[self.cluster.rank()]..split.starts[self.cluster.rank() + 1]
    }

    /// This rank's part of some items that go with the keys.
    pub fn part<T: Plain>(self, split: &Split, items: &[T]) -> Items<T> {
        up(self.on, &items[self.positions(split)])
    }

    /// The parts of all ranks, joined.
    pub fn joined<T: Item<M>, M>(self, part: &Items<T>) -> Result<Vec<T>> {
        let (own, size) = (part.to_vec()?, self.cluster.size());
        Ok(self.cluster.all_to_all(&scramjet::Seq, &own.repeat(size), &vec![own.len(); size])?.0.to_vec()?)
    }

    /// What a call gives, and the bytes of items that all ranks have sent in it.
    pub fn metered<T>(self, call: impl FnOnce() -> Result<T>) -> Result<(T, usize)> {
        let before = self.cluster.traffic().item_bytes;
        let result = call()?;
        Ok((result, self.cluster.all_gather(self.cluster.traffic().item_bytes - before)?.iter().sum::<u64>() as usize))
    }
}
