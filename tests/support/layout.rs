//! Ways to cut a range into segments.

use super::words;
use proptest::collection::vec;
use proptest::prelude::*;
use std::ops::Range;

/// Segments in a range of `len` items.
#[derive(Clone, Debug)]
pub struct Layout {
    pub offsets: Vec<i32>,
    pub len: usize,
    pub seed: u32,
}

impl Layout {
    pub fn of(head: usize, lengths: impl IntoIterator<Item = usize>, tail: usize, seed: u32) -> Self {
        let mut offsets = vec![head as i32];
        for len in lengths {
            offsets.push(offsets[offsets.len() - 1] + len as i32);
        }
        Self { len: offsets[offsets.len() - 1] as usize + tail, offsets, seed }
    }

    pub fn segments(&self) -> impl Iterator<Item = Range<usize>> {
        self.offsets.windows(2).map(|pair| pair[0] as usize..pair[1] as usize)
    }

    pub fn words(&self) -> Vec<u32> {
        words(self.len, self.seed)
    }
}

/// Stretches of empty, tiny and middling segments, and single ones of up to `longest` items.
pub fn layouts(longest: usize) -> impl Strategy<Value = Layout> {
    let stretch = prop_oneof![
        vec(Just(0), 0..2000),
        vec(0..4usize, 0..longest / 16),
        vec(0..longest / 32, 0..30),
        vec(prop::sample::select(vec![31, 32, 33, 64, 192, 256]), 0..4),
        vec(0..longest, 1),
    ];
    let margin = || prop_oneof![Just(0), 0..9usize];
    (margin(), vec(stretch, 0..6), margin(), any::<u32>())
        .prop_map(|(head, lengths, tail, seed)| Layout::of(head, lengths.concat(), tail, seed))
}
