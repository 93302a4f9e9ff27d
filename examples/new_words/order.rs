//! Keys of a fixed size that compare exactly as words of any length do.
//!
//! A word's key is its first 8 bytes, and the rank of the rest among the rests of all words. To rank the rests, they
//! are cut into pieces of 8 bytes, and each piece is replaced by its own rank, which takes 4. That gives words of half
//! the length in the same order, so their keys can be found in the same way. All rounds together cost about twice the
//! first, and no thread ever reads more than one piece.

use crate::spans::{self, Span};
use scramjet::Result;
use scramjet::prelude::*;

/// The first piece, and the rank of the rest; or 0 if there is no more.
pub type Key = (u64, u32);

/// The key of each word. No letter of a word is 0.
pub fn keys<P: Policy, L: Plain + Into<u64>>(
    on: &P,
    text: View<L, P::Space>,
    words: View<Span, P::Space>,
) -> Result<Vector<Key, P::Space>> {
    let mut keys = collect(on, words.map(move |word| (piece(text, word, 0), 0)))?;
    let long = spans::positions(on, words.map(|word| word.len > letters_in_piece::<L>()))?;
    if long.is_empty() {
        return Ok(keys);
    }

    let long_words = words.permute(long.view());
    let rests = spans::end_to_end(on, long_words.map(|word| (word.len - 1) / letters_in_piece::<L>()))?;
    let letters = ranks(on, spans::fill(on, &rests, move |i, k| piece(text, long_words.at(i), k + 1))?)?;
    let rest_ranks = ranks(on, self::keys(on, letters.view(), rests.view())?)?;

    let first_pieces = long_words.map(move |word| piece(text, word, 0));
    copy(on, zip((first_pieces, &rest_ranks)), keys.view_mut().permute(long.view()))?;
    Ok(keys)
}

const fn letters_in_piece<L>() -> u32 {
    (size_of::<u64>() / size_of::<L>()) as u32
}

/// Piece `k` of a word, with its first letter highest. Zeros fill it up, so a word comes before those that it starts.
fn piece<L: Plain + Into<u64>, S: Space>(text: View<L, S>, word: Span, k: u32) -> u64 {
    let skipped = k * letters_in_piece::<L>();
    let (start, len) = ((word.start + skipped) as usize, word.len - skipped);
    let letter = |i: u32| if i < len { text[start + i as usize].into() } else { 0 };
    (0..letters_in_piece::<L>()).fold(0, |piece, i| piece << (8 * size_of::<L>()) | letter(i))
}

/// For each item, how many distinct items are not greater: at least 1.
fn ranks<P: Policy, T: Ordered + PartialEq>(on: &P, mut items: Vector<T, P::Space>) -> Result<Vector<u32, P::Space>> {
    let mut origins = collect(on, 0..items.len() as u32)?;
    sort_by_key(on, &mut items, &mut origins)?;

    let sorted = items.view();
    let is_first = tabulated(sorted.len(), move |i| u32::from(i == 0 || sorted[i - 1] != sorted[i]));
    let mut ranks = Vector::filled(on, sorted.len(), 0)?;
    inclusive_scan(on, is_first, ranks.view_mut().permute(origins.view()), op::plus)?;
    Ok(ranks)
}
