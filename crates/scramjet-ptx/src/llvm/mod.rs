//! A thin layer over the LLVM that rustc itself uses.
//!
//! Handles are plain pointers, as in the C API, so the types do not enforce its one rule: a [`Value`], [`Block`] or
//! [`Node`] is dead once it is erased, its module is dropped or linked, or passes have run that may remove it. Code
//! that needs a value after that finds it again by name. None of this is exported, and it runs in a process of its own.

mod api;
mod builder;
mod codes;
mod context;
mod debug;
mod load;
mod module;
mod value;

pub use builder::Builder;
pub use context::{ARCHITECTURE, Context};
pub use debug::{Node, Tag};
pub use load::{Version, load};
pub use module::Module;
pub use value::{Linkage, Opcode};

use std::ffi::{CStr, c_void};
use std::ptr::NonNull;

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $name(NonNull<c_void>);
    )*};
}

handles! {
    /// A function, global variable, constant, parameter or instruction.
    Value
    /// The type of a value.
    Type
    /// A basic block.
    Block
    /// A piece of debug info.
    Metadata
}

/// The BLAKE3 hash of `parts`, in hexadecimal. LLVM's is optimised, which nothing compiled for a build script is.
pub fn hash(parts: &[&[u8]]) -> String {
    // `llvm_blake3_hasher` takes 1,912 bytes.
    let mut state = [0u64; 512];
    let state = state.as_mut_ptr().cast();
    api::blake3_hasher_init(state);
    for part in parts {
        api::blake3_hasher_update(state, part.len().to_le_bytes().as_ptr(), size_of::<usize>());
        api::blake3_hasher_update(state, part.as_ptr(), part.len());
    }
    let mut digest = [0; 16];
    api::blake3_hasher_finalize(state, digest.as_mut_ptr(), digest.len());
    format!("{:032x}", u128::from_le_bytes(digest))
}

/// Copies one of LLVM's linked lists, so that the caller may edit it.
fn list<T: Copy>(mut item: Option<T>, next: fn(T) -> Option<T>) -> Vec<T> {
    let mut all = Vec::new();
    while let Some(this) = item {
        all.push(this);
        item = next(this);
    }
    all
}

/// Copies `len` bytes that LLVM owns.
fn bytes(start: api::Bytes, len: usize) -> Vec<u8> {
    // SAFETY: LLVM has just returned this pointer and length.
    if len == 0 { Vec::new() } else { unsafe { std::slice::from_raw_parts(start, len) }.to_vec() }
}

fn string(start: api::Bytes, len: usize) -> String {
    String::from_utf8(bytes(start, len)).unwrap_or_else(|odd| String::from_utf8_lossy(odd.as_bytes()).into())
}

fn message(text: api::Text) -> String {
    // SAFETY: LLVM has just returned this string, which ends in NUL.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into()
}
