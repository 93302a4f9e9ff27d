//! What a kernel can find wrong, other than a panic.

/// The kinds of [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum KernelFault {
    /// The answers of a comparator fit no order. The sort goes on to its end, and so loses no item.
    LawlessOrder = 1,
    /// A key function gave two keys for one item. The sort goes on likewise.
    UnsteadyKey,
    /// A result has more items than its output has room for.
    OutputTooShort,
    /// Some ranges together have more items than what reads them was set up for.
    TooManyRows,
    /// Some ranges together have more items than a `usize` can count.
    RangesTooLong,
    /// One of some ranges has no end.
    EndlessRange,
    /// One of some ranges is ill-formed.
    IllFormedRange,
    /// A vector came from a queue that had failed.
    FromFailedQueue,
    /// The offset at the index `needed` is negative, or beyond the room.
    OffsetOutside,
    /// The offset at the index `needed` is less than the one before it.
    OffsetFalls,
    /// A start or a length of a copy is negative or too large.
    IllFormedCopy,
    /// A copy reads beyond the room.
    CopyOutside,
}

/// What a kernel leaves in the fault slot, which starts as [`NONE`](Self::NONE). A sort writes only the first word.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Fault {
    kind: u32,
    is_raised: u32,
    /// How much was needed, where the kind is about room.
    pub needed: usize,
    /// How much there was.
    pub room: usize,
}

impl Fault {
    /// All zeros.
    pub const NONE: Self = Self { kind: 0, is_raised: 0, needed: 0, room: 0 };

    /// A fault that has no numbers.
    #[inline]
    pub fn of(kind: KernelFault) -> Self {
        Self { kind: kind as u32, ..Self::NONE }
    }

    /// A fault with its numbers.
    #[inline]
    pub fn new(kind: KernelFault, needed: usize, room: usize) -> Self {
        Self { needed, room, ..Self::of(kind) }
    }

    /// Whether it has stopped its call, and so is the cause of the panic that goes with it.
    #[inline]
    pub fn is_raised(self) -> bool {
        self.is_raised != 0
    }

    /// A fault of this kind, if there is not enough room.
    #[inline]
    pub fn unless_fits(kind: KernelFault, needed: usize, room: usize) -> Option<Self> {
        (needed > room).then_some(Self::new(kind, needed, room))
    }

    /// The kind, unless there is no fault.
    #[inline]
    pub fn kind(self) -> Option<KernelFault> {
        use KernelFault::*;
        let of_ranges = [TooManyRows, RangesTooLong, EndlessRange, IllFormedRange];
        let others = [LawlessOrder, UnsteadyKey, OutputTooShort, FromFailedQueue];
        let of_arguments = [OffsetOutside, OffsetFalls, IllFormedCopy, CopyOutside];
        of_ranges.into_iter().chain(others).chain(of_arguments).find(|&kind| kind as u32 == self.kind)
    }

    /// Leaves the fault in the slot, and stops the call as a panic does.
    ///
    /// # Safety
    /// The slot is live, and no other thread writes to it meanwhile.
    #[cold]
    #[inline]
    pub unsafe fn raise(self, slot: *mut Self) -> ! {
        // SAFETY: the caller's promise.
        unsafe { slot.write(Self { is_raised: 1, ..self }) };
        panic!("a fault was raised")
    }
}
