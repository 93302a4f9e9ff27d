//! Texts of any size, in portions that the policy has memory for.
//!
//! Each portion of a text leaves a list of its words on the host. The lists are then cut at the same words, again and
//! again, until what lies between two cuts is no more than a portion. Those are small texts, which are compared as
//! usual.

use crate::lists;
use crate::words::{self, Comparison, end_of_shorter, is_in_word};
use scramjet::prelude::*;
use scramjet::{Error, PolicyKind, Result, Streamed};

/// What a comparison takes of the policy's memory: this for each byte, which words of one letter need, and this
/// besides.
pub const MEMORY_PER_BYTE: usize = 48;
pub const FIXED_MEMORY: usize = 2 << 20;
const PORTION_BYTES: std::ops::RangeInclusive<usize> = 4 << 10..=256 << 20;

/// As [`words::compare`], in no more `memory` than is given, or than can be had. `report` gets the bytes so far, and
/// the bytes in all.
pub fn compare<P: Policy>(
    on: &P,
    (old, new): (&[u8], &[u8]),
    memory: Option<usize>,
    report: &dyn Fn(usize, usize),
) -> Result<Comparison> {
    let ((fewest, usual), bytes) = (PORTION_BYTES.into_inner(), old.len() + new.len());
    let allowed = memory.map_or(usize::MAX, |memory| memory.saturating_sub(FIXED_MEMORY) / MEMORY_PER_BYTE);
    if allowed < fewest {
        let least = FIXED_MEMORY + fewest * MEMORY_PER_BYTE;
        return Err(Error::invalid_argument(format!(
            "too little memory is allowed: at least {least} bytes are needed"
        )));
    }
    // A GPU that has the memory is quickest with the texts in one piece, and too quick to need a progress bar.
    let tries_whole = Auto::of(on).kind() == PolicyKind::Cuda && bytes <= allowed.min(words::MOST_BYTES);
    let mut portion = if tries_whole { bytes.max(fewest) } else { usual.min(allowed) };
    loop {
        match compare_in_portions(on, (old, new), portion, report) {
            Err(Error::OutOfMemory { .. }) if portion > fewest => {
                portion = (portion.min(bytes) / 2).clamp(fewest, usual)
            }
            outcome => return outcome,
        }
    }
}

pub fn compare_in_portions<P: Policy>(
    on: &P,
    (old, new): (&[u8], &[u8]),
    portion: usize,
    report: &dyn Fn(usize, usize),
) -> Result<Comparison> {
    let mut job = Job { on, portion, done: 0, total: old.len() + new.len(), report };
    job.advance(0);
    if job.total <= portion {
        return words::compare(on, old, new).inspect(|_| job.advance(job.total));
    }
    let streamed = Streamed::new(on).with_cap(FIXED_MEMORY + portion * MEMORY_PER_BYTE);
    let differing = streamed.iter(zip_shortest((counting(0), old, new))).find(|(_, a, b)| a != b)?;
    let first_difference = differing.map(|(byte, ..)| byte).or(end_of_shorter(old.len(), new.len()));

    let lists = [job.lists_of(old)?, job.lists_of(new)?];
    let sides = lists.each_ref().map(|side| side.iter().map(Vec::as_slice).collect());
    job.total += bytes_of(&sides);
    Ok(Comparison { first_difference, new_words: job.difference(sides)? })
}

struct Job<'a, P> {
    on: &'a P,
    portion: usize,
    done: usize,
    total: usize,
    report: &'a dyn Fn(usize, usize),
}

/// Some lists of the old text, and some of the new.
type Sides<'a> = [Vec<&'a [u8]>; 2];

fn bytes_of(sides: &Sides) -> usize {
    sides.iter().flatten().map(|list| list.len()).sum()
}

impl<P: Policy> Job<'_, P> {
    fn advance(&mut self, bytes: usize) {
        self.done += bytes;
        (self.report)(self.done, self.total);
    }

    /// A list for each portion. A word that is longer than a portion is a list already.
    fn lists_of(&mut self, mut text: &[u8]) -> Result<Vec<Vec<u8>>> {
        let mut lists = Vec::new();
        while !text.is_empty() {
            let last_gap = || text[..self.portion].iter().rposition(|&byte| !is_in_word(byte));
            let end = if text.len() <= self.portion { Some(text.len()) } else { last_gap().map(|gap| gap + 1) };
            let len = end.unwrap_or_else(|| text.iter().take_while(|&&byte| is_in_word(byte)).count());
            let taken = text.split_off(..len).expect("the text is that long");
            lists.push(if end.is_some() {
                words::compare(self.on, b"", taken)?.new_words
            } else {
                [taken, b"\n"].concat()
            });
            self.advance(len);
        }
        Ok(lists)
    }

    /// The list of the words that only the new side has.
    fn difference(&mut self, sides: Sides) -> Result<Vec<u8>> {
        // What is left, with the earliest words last; and whether each has only one word, in any number of lists.
        let (mut pending, mut found) = (vec![(sides, false)], Vec::new());
        while let Some((mut sides, is_one_word)) = pending.pop() {
            sides.iter_mut().for_each(|side| side.retain(|list| !list.is_empty()));
            let ([old, new], bytes) = (&sides, bytes_of(&sides));
            if is_one_word || new.is_empty() {
                found.extend(*new.first().filter(|_| old.is_empty()).unwrap_or(&&[][..]));
            } else if bytes <= self.portion {
                found.extend(words::compare(self.on, &old.concat(), &new.concat())?.new_words);
            } else {
                let longest = sides.iter().flatten().max_by_key(|list| list.len()).expect("there is a new list");
                let pivot = &longest[lists::word_at(longest, longest.len() / 2)];
                let (before, rest) = split(&sides, |word| word < pivot);
                let (same, after) = split(&rest, |word| word == pivot);
                pending.extend([(after, false), (same, true), (before, false)]);
                continue;
            }
            self.advance(bytes);
        }
        Ok(found)
    }
}

/// [`lists::split`] of each list.
fn split<'a>(sides: &Sides<'a>, is_early: impl Fn(&[u8]) -> bool) -> (Sides<'a>, Sides<'a>) {
    let [old, new] = sides.each_ref().map(|side| side.iter().map(|list| lists::split(list, &is_early)).unzip());
    ([old.0, new.0], [old.1, new.1])
}
