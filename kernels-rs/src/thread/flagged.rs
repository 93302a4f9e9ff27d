//! An item that may be missing.

use core::mem::MaybeUninit;

/// An item or none. Unlike an `Option`, its flag and its value stay in separate registers.
#[derive(Clone, Copy)]
pub struct Flagged<T: Copy> {
    keep: bool,
    value: MaybeUninit<T>,
}

impl<T: Copy> Flagged<T> {
    /// `value`, if `keep`.
    #[inline]
    pub fn new(keep: bool, value: T) -> Self {
        Self { keep, value: MaybeUninit::new(value) }
    }

    /// `value()`, which is only called if `keep`.
    #[inline]
    pub fn lazy(keep: bool, value: impl FnOnce() -> T) -> Self {
        Self { keep, value: if keep { MaybeUninit::new(value()) } else { MaybeUninit::zeroed() } }
    }

    /// No item.
    #[inline]
    pub fn none() -> Self {
        Self { keep: false, value: MaybeUninit::zeroed() }
    }

    /// `value`, if `keep`.
    ///
    /// # Safety
    /// If `keep`, the value is initialised.
    #[inline]
    pub unsafe fn from_parts(keep: bool, value: MaybeUninit<T>) -> Self {
        Self { keep, value }
    }

    /// `f` of the item, which is only called if there is one.
    #[inline]
    pub fn map<U: Copy>(self, f: impl FnOnce(T) -> U) -> Flagged<U> {
        // SAFETY: a kept value is initialised.
        Flagged::lazy(self.keep, || f(unsafe { self.value.assume_init() }))
    }

    /// The fold of this and then `next`, of which either may be missing.
    #[inline]
    pub fn join(self, next: Self, op: impl Fn(T, T) -> T) -> Self {
        let value = match (self.keep, next.keep) {
            // SAFETY: kept values are initialised.
            (true, true) => MaybeUninit::new(unsafe { op(self.value.assume_init(), next.value.assume_init()) }),
            (true, false) => self.value,
            (false, _) => next.value,
        };
        Self { keep: self.keep | next.keep, value }
    }

    /// Whether there is an item.
    #[inline]
    pub fn is_kept(self) -> bool {
        self.keep
    }

    /// The item, which is initialised if it is kept.
    #[inline]
    pub fn value(self) -> MaybeUninit<T> {
        self.value
    }

    /// The item, if it is kept.
    #[inline]
    pub fn kept(self) -> Option<T> {
        // SAFETY: every constructor initialises a value that is kept.
        self.keep.then(|| unsafe { self.value.assume_init() })
    }
}

impl<T: Copy> From<Option<T>> for Flagged<T> {
    #[inline]
    fn from(item: Option<T>) -> Self {
        item.map_or(Self::none(), |item| Self::new(true, item))
    }
}
