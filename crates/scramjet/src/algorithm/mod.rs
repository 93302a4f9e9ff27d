//! The algorithms, a file for each family. Each is a few adaptors over one of the safe primitives in `checked`.

mod collect;
mod copy;
mod fill;
mod find;
mod for_each;
mod gather;
mod merge;
mod mismatch;
mod reduce;
mod reduce_by_key;
mod scan;
mod scan_by_key;
mod select;
mod set;
mod sort;
mod transform;
mod unique;
mod unmatched;

pub use collect::*;
pub use copy::*;
pub use fill::*;
pub use find::*;
pub use for_each::*;
pub use gather::*;
pub use merge::*;
pub use mismatch::*;
pub use reduce::*;
pub use reduce_by_key::*;
pub use scan::*;
pub use scan_by_key::*;
pub use select::*;
pub use set::*;
pub use sort::*;
pub use transform::*;
pub use unique::*;
pub use unmatched::*;
