//! Functions that many tests pass, and short models. A named function is one type, so the tests share its kernels.

/// The map `x -> m * x + c`, as `(m, c)`.
pub type Affine = (u32, u32);

/// One map and then another: associative, and not commutative.
pub fn compose(first: Affine, then: Affine) -> Affine {
    (first.0.wrapping_mul(then.0), first.1.wrapping_mul(then.0).wrapping_add(then.1))
}

/// With `m` odd, no composition forgets any of its maps.
pub fn affine(rng: &mut fastrand::Rng) -> Affine {
    (rng.u32(..) | 1, rng.u32(..))
}

pub fn is_odd(x: u32) -> bool {
    x % 2 == 1
}

pub fn half(x: u32) -> u32 {
    x / 2
}

/// An equality that is neither symmetric nor transitive.
pub fn follows(previous: u32, next: u32) -> bool {
    next.wrapping_sub(previous) <= 1
}

pub fn scramble(x: u32) -> u32 {
    let x = (x ^ (x >> 15)).wrapping_mul(0x9E37_79B1);
    x ^ (x >> 13)
}

/// Words that are odd exactly where a flag is `true`.
pub fn odd_where(flags: &[bool]) -> Vec<u32> {
    (0..).zip(flags).map(|(i, &flag)| 2 * i + u32::from(flag)).collect()
}

pub fn mapped<T: Copy, U>(items: &[T], f: impl FnMut(T) -> U) -> Vec<U> {
    items.iter().copied().map(f).collect()
}

pub fn filtered<T: Copy>(items: &[T], keep: impl Fn(T) -> bool) -> Vec<T> {
    items.iter().copied().filter(|&item| keep(item)).collect()
}

pub fn paired<A: Copy, B: Copy>(a: &[A], b: &[B]) -> Vec<(A, B)> {
    a.iter().copied().zip(b.iter().copied()).collect()
}

/// `first`, `first + 1` and so on.
pub fn ids(first: u32, len: usize) -> Vec<u32> {
    (first..).take(len).collect()
}

pub fn reversed<T: Copy>(items: &[T]) -> Vec<T> {
    items.iter().rev().copied().collect()
}

pub fn sorted_on<T: Copy, K: Ord>(items: &[T], key: impl Fn(T) -> K) -> Vec<T> {
    let mut items = items.to_vec();
    items.sort_by_key(|&item| key(item));
    items
}
