//! Everything from upload to download for texts that fit the policy's memory, written once for all policies.

use crate::order::{self, Key};
use crate::spans::{self, Span};
use scramjet::prelude::*;
use scramjet::{Error, Result};

/// Positions are `u32`, and three spaces are added.
pub const MOST_BYTES: usize = u32::MAX as usize - 3;

#[derive(Debug, PartialEq)]
pub struct Comparison {
    /// Counted from 0. Where one text is the start of the other, it is the shorter one's length.
    pub first_difference: Option<usize>,
    /// Each word with a line feed after it.
    pub new_words: Vec<u8>,
}

pub fn compare<P: Policy>(on: &P, old: &[u8], new: &[u8]) -> Result<Comparison> {
    let bytes = old.len() + new.len();
    if bytes > MOST_BYTES {
        return Err(Error::invalid_argument(format!("the texts have {bytes} bytes, but the limit is {MOST_BYTES}")));
    }
    let (old, new) = (Vector::from_slice(on, old)?, Vector::from_slice(on, new)?);
    let first_difference = mismatch(on, &old, &new)?.or(end_of_shorter(old.len(), new.len()));

    // The words of both texts get their keys together. With spaces round each text, every word has two edges.
    let new_start = old.len() + 2;
    let mut text = Vector::filled(on, bytes + 3, b' ')?;
    copy(on, &old, text.slice_mut(1..new_start - 1))?;
    copy(on, &new, text.slice_mut(new_start..bytes + 2))?;
    drop((old, new));

    let mut words = split(on, text.view())?;
    let mut keys = order::keys(on, text.view(), words.view())?;
    let old_count = find_if(on, &words, move |word| word.start as usize >= new_start)?.unwrap_or(words.len());

    let missing = difference(on, &mut keys, &mut words, old_count)?;
    Ok(Comparison { first_difference, new_words: lines(on, text.view(), missing.view())?.to_vec()? })
}

/// Where texts of these lengths first differ, if one is the start of the other.
pub fn end_of_shorter(old_len: usize, new_len: usize) -> Option<usize> {
    (old_len != new_len).then_some(old_len.min(new_len))
}

pub fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte >= 0x80
}

/// The words of a text that starts and ends with a space.
fn split<P: Policy>(on: &P, text: View<u8, P::Space>) -> Result<Vector<Span, P::Space>> {
    let pairs = zip((text.slice(..text.len() - 1), text.slice(1..)));
    let before_edges = spans::positions(on, pairs.map(|(a, b)| is_in_word(a) != is_in_word(b)))?;
    let edges = before_edges.view();
    let word = move |i: usize| Span { start: edges[2 * i] + 1, len: edges[2 * i + 1] - edges[2 * i] };
    collect(on, tabulated(edges.len() / 2, word))
}

/// In order, the distinct words that are not among the first `old_count`.
fn difference<P: Policy>(
    on: &P,
    keys: &mut Vector<Key, P::Space>,
    words: &mut Vector<Span, P::Space>,
    old_count: usize,
) -> Result<Vector<Span, P::Space>> {
    sort(on, keys.slice_mut(..old_count))?;
    sort_by_key(on, keys.slice_mut(old_count..), words.slice_mut(old_count..))?;
    let distinct = unique_by_key(on, keys.slice_mut(old_count..), words.slice_mut(old_count..))?;

    let new = zip((keys.slice(old_count..), words.slice(old_count..))).take(distinct);
    let old = zip((keys.slice(..old_count), constant(Span { start: 0, len: 0 })));
    let mut missing = Vector::with_capacity(on, distinct)?;
    set_difference_on(on, new, old, zip((discard(), missing.spare())), |(key, _)| key)?;
    Ok(missing)
}

/// The bytes of the words, one a line.
fn lines<P: Policy>(on: &P, text: View<u8, P::Space>, words: View<Span, P::Space>) -> Result<Vector<u8, P::Space>> {
    let lines = spans::end_to_end(on, words.map(|word| word.len + 1))?;
    spans::fill(on, &lines, move |i, k| if k < words[i].len { text[(words[i].start + k) as usize] } else { b'\n' })
}
