//! Closures made of closures.
//!
//! A closure's type depends on every generic parameter of the function that it is written in, and each type is a kernel
//! of its own. So algorithms do not write closures beside their policy and their ranges. They call functions like
//! these, and equal work shares one kernel.

use crate::{Ordered, Plain, op};
use std::cmp::Reverse;

/// A function of two arguments as a function of a pair.
pub fn spread<A, B, C>(f: impl Fn(A, B) -> C + Plain) -> impl Fn((A, B)) -> C + Plain {
    move |(a, b)| f(a, b)
}

/// The opposite of a predicate.
pub fn not<T>(pred: impl Fn(T) -> bool + Plain) -> impl Fn(T) -> bool + Plain {
    move |item| !pred(item)
}

/// Whether an item equals `value`.
pub fn equal_to<T: Plain + PartialEq>(value: T) -> impl Fn(T) -> bool + Plain {
    move |item| item == value
}

/// A comparison of keys as a comparison of `(key, value)` pairs.
pub fn on_keys<K, V>(compare: impl Fn(K, K) -> bool + Plain) -> impl Fn((K, V), (K, V)) -> bool + Plain {
    move |a, b| compare(a.0, b.0)
}

/// The default order of what a key function gives.
pub fn key_order<T, K: Ordered>(key: impl Fn(T) -> K + Plain) -> impl Fn(T, T) -> bool + Plain {
    move |a, b| op::less(key(a), key(b))
}

/// A key function that gives the built-in key of another's.
pub fn ascending<T, K: Ordered>(key: impl Fn(T) -> K + Plain) -> impl Fn(T) -> K::Key + Plain {
    move |item| key(item).key()
}

/// As [`ascending`], in the opposite order.
pub fn descending<T, K: Ordered>(key: impl Fn(T) -> K + Plain) -> impl Fn(T) -> Reverse<K::Key> + Plain {
    move |item| Reverse(key(item).key())
}

/// The key of a `(key, value)` pair.
pub fn first_of_pair<K, V>((key, _): (K, V)) -> K {
    key
}

/// The value of a `(key, value)` pair.
pub fn second_of_pair<K, V>((_, value): (K, V)) -> V {
    value
}

/// An item as the term of a scan that carries nothing beside it.
pub fn without_payload<T>(item: T) -> (T, ()) {
    (item, ())
}

/// Whether an item, given with the one before it, is the first of a run.
pub fn starts_run<T>(eq: impl Fn(T, T) -> bool + Plain) -> impl Fn((Option<T>, T)) -> bool + Plain {
    move |(previous, item)| !previous.is_some_and(|previous| eq(previous, item))
}

/// A comparison with its arguments exchanged.
pub fn flipped<T>(compare: impl Fn(T, T) -> bool + Plain) -> impl Fn(T, T) -> bool + Plain {
    move |a, b| compare(b, a)
}
