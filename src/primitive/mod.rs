//! The primitives: the few jobs that every algorithm is composed from.
//!
//! A primitive is a struct of raw ranges and closures. `OnCpu` runs it for `Seq` and `Par`, and `OnGpu` for
//! `Cuda` and `Sim`. Running one is `unsafe`, and the conditions are these, with those at each struct: every index
//! below the stated lengths is live, and an output overlaps an input only where the struct allows it. Any length may be
//! 0. Closures may misbehave in any safe way.

mod histogram;
mod reduce_by_key;
mod search;

pub use histogram::Histogram;
pub use reduce_by_key::ReduceByKey;
pub use search::Search;

mod segmented;

pub use segmented::{SegmentPosition, SegmentedReduce, SegmentedScan, SegmentedSort, SegmentedTransform};

use scramjet_kernels::Plain;
use scramjet_kernels::integer::Integer;
use scramjet_kernels::kernel::{SetRule, Sides};
use scramjet_kernels::order::KeyOf;
use scramjet_kernels::range::{Flagged, Permute, Read, Write};

/// A job and what it gives back.
pub trait Job: Plain {
    /// A count, a position or a sum; `()` if there is only the output range.
    type Output: Plain;
}

/// Evaluates each item of `input` once and writes it to the same index of `output`, which may be the same memory.
#[derive(Clone, Copy)]
pub struct ForEach<R, W> {
    pub len: usize,
    pub input: R,
    pub output: W,
}

impl<R: Read, W: Write<Item = R::Item>> Job for ForEach<R, W> {
    type Output = ();
}

/// A [`ForEach`] that reads a table at some indices, in any order. `output` overlaps neither.
#[derive(Clone, Copy)]
pub struct Gather<R, I, W> {
    pub len: usize,
    pub input: Permute<R, I>,
    pub output: W,
}

impl<R: Read, I: Read<Item: Integer>, W: Write<Item = R::Item>> Job for Gather<R, I, W> {
    type Output = ();
}

/// Folds `init`, if any, and then the items, in order. The grouping depends only on the policy and the length.
///
/// With no `init`, `len` is not 0.
#[derive(Clone, Copy)]
pub struct Reduce<R: Read, F> {
    pub len: usize,
    pub input: R,
    pub init: Option<R::Item>,
    pub op: F,
}

impl<R: Read, F: Fn(R::Item, R::Item) -> R::Item + Plain> Job for Reduce<R, F> {
    type Output = R::Item;
}

/// The lowest index of a `true`, or `len`. Later items may be evaluated too, but not many.
#[derive(Clone, Copy)]
pub struct Find<R> {
    pub len: usize,
    pub input: R,
}

impl<R: Read<Item = bool>> Job for Find<R> {
    type Output = usize;
}

/// Running folds. An item is a term and a payload; `output` gets the fold at that index and the same payload.
///
/// The fold starts with `init`, if any. It ends with the item's own term or, if `EXCLUSIVE`, with the one before; then
/// `init` is `Some`, and the last term is never given to `op`. The grouping depends only on the policy and the length.
/// `output` may be the memory that `input` reads at the same index.
#[derive(Clone, Copy)]
pub struct Scan<R, W, A, F, const EXCLUSIVE: bool> {
    pub len: usize,
    pub input: R,
    pub output: W,
    pub init: Option<A>,
    pub op: F,
}

impl<R, W, A, P, F, const EXCLUSIVE: bool> Job for Scan<R, W, A, F, EXCLUSIVE>
where
    R: Read<Item = (A, P)>,
    W: Write<Item = (A, P)>,
    A: Plain,
    P: Plain,
    F: Fn(A, A) -> A + Plain,
{
    type Output = ();
}

/// Evaluates each item once, and writes those that are kept, in order. Gives their number, but writes only `room`.
///
/// If `in_place`, the value of item `i` is what `output` holds at `i`, and its flag may also read what it holds at `i - 1`.
#[derive(Clone, Copy)]
pub struct Select<R, W> {
    pub len: usize,
    pub input: R,
    pub output: W,
    pub room: usize,
    pub in_place: bool,
}

impl<R: Read<Item = Flagged<W::Item>>, W: Write> Job for Select<R, W> {
    type Output = usize;
}

/// Evaluates each item once, and writes it to `yes` or to `no` by its flag, in order, as far as each has room.
///
/// Gives the number of `true` flags.
#[derive(Clone, Copy)]
pub struct Partition<R, Y, N> {
    pub len: usize,
    pub input: R,
    pub yes: Y,
    pub yes_room: usize,
    pub no: N,
    pub no_room: usize,
}

impl<R: Read<Item = (bool, Y::Item)>, Y: Write, N: Write<Item = Y::Item>> Job for Partition<R, Y, N> {
    type Output = usize;
}

/// A stable sort by the digits of a key.
///
/// If a key changes, `data` is left a permutation of itself, and the call may fail with `Error::UnsteadyKey`.
#[derive(Clone, Copy)]
pub struct RadixSort<D, K> {
    pub len: usize,
    pub data: D,
    pub key: K,
}

impl<D: Read + Write, K: KeyOf<D::Item>> Job for RadixSort<D, K> {
    type Output = ();
}

/// A stable sort by a comparator.
///
/// If `less` is no order, `data` is left a permutation of itself, and the call may fail with `Error::LawlessOrder`.
#[derive(Clone, Copy)]
pub struct MergeSort<D, F> {
    pub len: usize,
    pub data: D,
    pub less: F,
}

impl<D: Read + Write, F: Fn(D::Item, D::Item) -> bool + Plain> Job for MergeSort<D, F> {
    type Output = ();
}

/// A stable merge. Whatever the input, every slot of `output` up to the total length gets one of the input's items.
#[derive(Clone, Copy)]
pub struct Merge<A, B, F, W> {
    pub sides: Sides<A, B, F>,
    pub output: W,
}

impl<A, B, F, W> Job for Merge<A, B, F, W>
where
    A: Read<Item = W::Item>,
    B: Read<Item = W::Item>,
    F: Fn(W::Item, W::Item) -> bool + Plain,
    W: Write,
{
    type Output = ();
}

/// A set operation on multisets. Gives the length of the result, but writes only `room` items of it.
///
/// Whatever the input, every slot below both gets an item from a side that the rule can keep.
#[derive(Clone, Copy)]
pub struct SetOperation<A, B, F, W, K> {
    pub sides: Sides<A, B, F>,
    pub output: W,
    pub room: usize,
    pub rule: K,
}

impl<A, B, F, W, K> Job for SetOperation<A, B, F, W, K>
where
    A: Read<Item = W::Item>,
    B: Read<Item = W::Item>,
    F: Fn(W::Item, W::Item) -> bool + Plain,
    W: Write,
    K: SetRule,
{
    type Output = usize;
}
