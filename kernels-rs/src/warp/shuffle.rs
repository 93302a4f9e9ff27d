//! Values of any type, passed between lanes.

use crate::thread::intrinsics;
use crate::thread::words::Words;
use core::mem::MaybeUninit;

#[inline]
fn exchange<T: Copy>(value: MaybeUninit<T>, step: impl Fn(u32) -> u32) -> MaybeUninit<T> {
    let mut words = Words::of(value);
    for k in 0..Words::<T>::COUNT {
        words.set(k, step(words.get(k)));
    }
    words.value()
}

/// The value of lane `from`.
///
/// # Safety
/// The whole warp calls it.
#[inline]
pub unsafe fn shuffle<T: Copy>(value: MaybeUninit<T>, from: usize) -> MaybeUninit<T> {
    // SAFETY: the whole warp is here.
    exchange(value, |word| unsafe { intrinsics::shuffle(word, from as u32) })
}

/// The value of the lane `delta` below, or this lane's own if there is none.
///
/// # Safety
/// The whole warp calls it.
#[inline]
pub unsafe fn shuffle_up<T: Copy>(value: MaybeUninit<T>, delta: usize) -> MaybeUninit<T> {
    // SAFETY: the whole warp is here.
    exchange(value, |word| unsafe { intrinsics::shuffle_up(word, delta as u32) })
}

/// The value of the lane `delta` above, or this lane's own if there is none.
///
/// # Safety
/// The whole warp calls it.
#[inline]
pub unsafe fn shuffle_down<T: Copy>(value: MaybeUninit<T>, delta: usize) -> MaybeUninit<T> {
    // SAFETY: the whole warp is here.
    exchange(value, |word| unsafe { intrinsics::shuffle_down(word, delta as u32) })
}
