//! The kernels.

/// Which items a set operation keeps. Equal items of the two sides pair off in order, as in C++.
pub trait SetRule: crate::Plain {
    /// Items of the left side that have no partner.
    const LEFT_ONLY: bool;
    /// Items of the right side that have no partner.
    const RIGHT_ONLY: bool;
    /// The left item of each pair.
    const PAIRED: bool;
}

/// A [`SetRule`] by its three answers.
#[derive(Clone, Copy)]
pub struct Keep<const LEFT_ONLY: bool, const RIGHT_ONLY: bool, const PAIRED: bool>;

impl<const L: bool, const R: bool, const P: bool> SetRule for Keep<L, R, P> {
    const LEFT_ONLY: bool = L;
    const RIGHT_ONLY: bool = R;
    const PAIRED: bool = P;
}

/// Two ranges that should be sorted by `less`. The sum of their lengths fits a `usize`.
#[derive(Clone, Copy)]
pub struct Sides<A, B, F> {
    /// The range whose items come first among equals.
    pub left: A,
    /// Its length.
    pub left_len: usize,
    /// The other range.
    pub right: B,
    /// Its length.
    pub right_len: usize,
    /// The order.
    pub less: F,
}
