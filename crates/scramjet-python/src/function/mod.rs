//! The functions of the module. One whose result has no fixed length gives that length, and only those wait for a GPU.

pub mod count;
pub mod fold;
pub mod join;
pub mod merge;
pub mod rank;
pub mod search;
mod short;
pub mod sort;
pub mod unique;

use scramjet::{Error, Result};

/// That arrays which go together have the lengths that the package should have given them.
fn check_sizes(fit: bool) -> Result<()> {
    if fit { Ok(()) } else { Err(Error::invalid_argument("an array has the wrong length")) }
}
