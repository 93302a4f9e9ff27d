//! Lists: distinct words in byte order, each with a line feed after it. The host finds places in them by bisection.

use std::ops::Range;

/// Where the word lies whose line has this byte.
pub fn word_at(list: &[u8], byte: usize) -> Range<usize> {
    let start = list[..byte].iter().rposition(|&byte| byte == b'\n').map_or(0, |feed| feed + 1);
    start..byte + list[byte..].iter().position(|&byte| byte == b'\n').expect("a list ends with a line feed")
}

/// The words for which `is_early` holds, which must be the first, and the others.
pub fn split(list: &[u8], is_early: impl Fn(&[u8]) -> bool) -> (&[u8], &[u8]) {
    let (mut low, mut high) = (0, list.len());
    while low < high {
        let word = word_at(list, low.midpoint(high - 1));
        if is_early(&list[word.clone()]) { low = word.end + 1 } else { high = word.start }
    }
    list.split_at(low)
}
