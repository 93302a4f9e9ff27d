//! The results of the segmented algorithms, against plain models.

#[path = "../support/mod.rs"]
mod support;

mod all;
mod for_each;
mod reduce;
mod scan;
mod search;
mod sort;
mod top_k;

use scramjet::prelude::*;
use support::up;

scramjet::kernels!();

/// `x -> m * x + c`, with `m` in the high half. Composing these does not commute.
fn compose(f: u32, g: u32) -> u32 {
    let (m, c) = ((g >> 16) | 1, g & 0xffff);
    (((f >> 16) | 1) * m) << 16 | ((f & 0xffff) * m + c) & 0xffff
}

const INIT: u32 = 0x0003_0007;

/// Keys with many ties, and their positions.
fn numbered(words: Vec<u32>) -> Vec<(u32, u32)> {
    words.iter().map(|x| x % 50).zip(0..).collect()
}

fn columns(on: &Auto, pairs: &[(u32, u32)]) -> [Vector<u32, Dynamic>; 2] {
    let (keys, values): (Vec<u32>, Vec<u32>) = pairs.iter().copied().unzip();
    [up(on, &keys), up(on, &values)]
}
