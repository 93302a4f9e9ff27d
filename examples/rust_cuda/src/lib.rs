//! The programs are in `bin`. This makes a doctest of the one in the guide, which needs `cuda_std`.

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust-cuda.md")]
mod guide {}
