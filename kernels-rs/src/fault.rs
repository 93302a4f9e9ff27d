//! Misbehaviour of a closure that a kernel notices and survives.

/// What a kernel leaves in the call's fault slot. The slot starts at 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum KernelFault {
    /// The answers of a comparator fit no order.
    LawlessOrder = 1,
    /// A key function gave two keys for one item.
    UnsteadyKey = 2,
}

impl KernelFault {
    /// The fault that a slot holds, if any.
    #[inline]
    pub fn from_code(code: u32) -> Option<Self> {
        [Self::LawlessOrder, Self::UnsteadyKey].into_iter().find(|&fault| fault as u32 == code)
    }
}
