//! The functions of the module. One whose result has no fixed length gives that length.

pub mod fold;
pub mod merge;
pub mod rank;
pub mod search;
pub mod sort;
pub mod unique;

use crate::array::Array;
use scramjet::{Source, Space, tabulated};
use std::num::NonZeroUsize;

/// The offsets that cut an array into rows.
fn row_offsets<S: Space>(array: &Array, width: NonZeroUsize) -> impl Source<S, Item = usize> {
    tabulated(array.len() / width + 1, move |row| row * width.get())
}
