//! A location in the user's source, in a form that a kernel can carry and report.

use crate::thread::intrinsics;
use core::fmt;
use core::panic::Location;

/// The call that made a range, which is at fault if the range panics later, on its own data.
///
/// It holds the address of a `Location`. A device never follows that: it leaves the code in the call's panic slot.
#[derive(Clone, Copy)]
pub struct Origin(u64);

impl Origin {
    /// Set in the code of a `Location` in host memory.
    pub const ON_HOST: u64 = 1 << 63;

    /// For a range that cannot be at fault.
    pub const NONE: Self = Self(0);

    /// The location of the caller. It works in a kernel too.
    #[track_caller]
    #[inline]
    pub fn caller() -> Self {
        Self(intrinsics::origin(core::ptr::from_ref(Location::caller()).cast()))
    }

    /// # Safety
    /// `code` is an origin's, or does not have [`ON_HOST`](Self::ON_HOST) set.
    pub unsafe fn from_code(code: u64) -> Self {
        Self(code)
    }

    /// The location, if it is known to the host.
    #[inline]
    pub fn location(self) -> Option<&'static Location<'static>> {
        let address = (self.0 & !Self::ON_HOST) as usize;
        // SAFETY: the flag is set only on the exposed address of a `Location` in host memory.
        (self.0 & Self::ON_HOST != 0).then(|| unsafe { &*core::ptr::with_exposed_provenance(address) })
    }

    /// Panics for an index that is not below `len`. A device reports the origin as its location; the host names it.
    #[cold]
    #[inline]
    pub fn out_of_bounds(self, len: usize) -> ! {
        // SAFETY: it is an origin's code.
        unsafe { intrinsics::blame(self.0) };
        panic!("an index given at {self:?} is out of bounds: the length is {len}")
    }

    /// Panics for an integer that the type `to` cannot hold. The origin is reported as for an index.
    #[cold]
    #[inline]
    pub fn does_not_fit(self, to: &str) -> ! {
        // SAFETY: it is an origin's code.
        unsafe { intrinsics::blame(self.0) };
        panic!("an integer does not fit in `{to}`, in the `checked_cast` at {self:?}")
    }
}

impl fmt::Debug for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.location() {
            Some(location) => write!(f, "{location}"),
            None => f.write_str("<unknown>"),
        }
    }
}
