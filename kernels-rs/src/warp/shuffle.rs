//! Values of any type, passed between lanes.

use crate::thread::words::Words;
use crate::thread::{intrinsics, min};
use core::mem::MaybeUninit;

/// A loop of more steps is not unrolled, and would move the words to local memory. Two loops cover all that fit.
const MOST_UNROLLED: usize = 64;

#[inline]
fn exchange<T: Copy>(value: MaybeUninit<T>, step: impl Fn(u32) -> u32) -> MaybeUninit<T> {
    let mut words = Words::of(value);
    let split = if Words::<T>::FITS_REGISTERS { min(Words::<T>::COUNT, MOST_UNROLLED) } else { 0 };
    for k in 0..split {
        words.set(k, step(words.get(k)));
    }
    for k in split..Words::<T>::COUNT {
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
