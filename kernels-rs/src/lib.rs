//! Everything that Scramjet runs on the device, as generic `no_std` Rust.
//!
//! This crate is internal to `scramjet` and changes with any release. Dependencies point one way:
//! [`kernel`] -> [`block`] -> [`warp`] -> [`thread`], and all of them read and write through [`range`].
//!
//! A function that is not generic must be `#[inline]`, or it has no bitcode in the crate that launches it.
#![no_std]

pub mod aggregate;
pub mod block;
pub mod entry;
pub mod fault;
pub mod integer;
pub mod kernel;
pub mod order;
pub mod origin;
mod probe;
pub mod random;
pub mod range;
pub mod runtime;
pub mod thread;
pub mod warp;

/// What can be copied to a kernel: an item or a closure. Every `Copy + Send + Sync` type is `Plain`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not `Plain`: an item, and all that a closure captures, must be `Copy + Send + Sync`",
    label = "something in this cannot be copied, or cannot be shared between threads",
    note = "to read a vector in a closure, capture its `view()`; put a `Vec` in a `Vector::from_slice` first",
    note = "a closure cannot write `out[i] = x`, since many threads run it: return the item to `tabulate` or \
            `transform`, change a slice in `for_each_segment`, or capture an `atomic_view()` and `store(i, x)`"
)]
pub trait Plain: Copy + Send + Sync {}
#[diagnostic::do_not_recommend]
impl<T: Copy + Send + Sync> Plain for T {}

/// A closure that tests two items, such as an order or an equality.
pub trait Relation<A, B = A>: Fn(A, B) -> bool + Plain {}
impl<A, B, F: Fn(A, B) -> bool + Plain> Relation<A, B> for F {}

/// A closure that folds two values into one.
pub trait Operator<T>: Fn(T, T) -> T + Plain {}
impl<T, F: Fn(T, T) -> T + Plain> Operator<T> for F {}

/// Calls a macro once for each size of tuple from 1 to 12, with a type name and an index for each part.
#[macro_export]
macro_rules! for_each_tuple {
    ($each:ident) => {
        $each!(A 0);
        $each!(A 0, B 1);
        $each!(A 0, B 1, C 2);
        $each!(A 0, B 1, C 2, D 3);
        $each!(A 0, B 1, C 2, D 3, E 4);
        $each!(A 0, B 1, C 2, D 3, E 4, F 5);
        $each!(A 0, B 1, C 2, D 3, E 4, F 5, G 6);
        $each!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7);
        $each!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8);
        $each!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9);
        $each!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9, K 10);
        $each!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9, K 10, L 11);
    };
}
