//! The arithmetic of lengths. All of it can run in a kernel.

use crate::Error;
use crate::base::Place;
use std::fmt;

/// How far a range goes.
///
/// Even a range with no end has only so many indices before its arithmetic wraps. Counting them keeps two indices of
/// an output from ever meeting in one slot.
#[derive(Clone, Copy)]
pub struct Extent {
    room: usize,
    ends: bool,
}

impl Extent {
    pub const ENDLESS: Self = Self { room: usize::MAX, ends: false };

    #[inline]
    pub fn of(len: usize) -> Self {
        Self { room: len, ends: true }
    }

    /// The length, if there is an end.
    #[inline]
    pub fn len(self) -> Result<usize, RangeError> {
        if self.ends { Ok(self.room) } else { Err(RangeError::Unbounded) }
    }

    /// The number of live indices.
    #[inline]
    pub fn room(self) -> usize {
        self.room
    }

    #[inline]
    pub fn skip(self, n: usize) -> Self {
        Self { room: self.room.saturating_sub(n), ..self }
    }

    #[inline]
    pub fn step_by(self, step: usize) -> Result<Self, RangeError> {
        if step == 0 { Err(RangeError::ZeroStep) } else { Ok(Self { room: self.room.div_ceil(step), ..self }) }
    }

    /// `n` items and then these.
    #[inline]
    pub fn after(self, n: usize) -> Result<Self, RangeError> {
        match self.room.checked_add(n) {
            Some(room) => Ok(Self { room, ..self }),
            None if self.ends => Err(RangeError::TooLong),
            None => Ok(Self::ENDLESS),
        }
    }

    /// Side by side, up to the first end.
    #[inline]
    pub fn shortest(self, other: Self) -> Result<Self, RangeError> {
        let (short, long) =
            if (self.room, !self.ends) <= (other.room, !other.ends) { (self, other) } else { (other, self) };
        if long.ends && !short.ends { Err(RangeError::TooLong) } else { Ok(short) }
    }

    /// Side by side, where the ends must agree.
    #[inline]
    pub fn paired(self, other: Self) -> Result<Self, RangeError> {
        if self.ends && other.ends && self.room != other.room {
            let (left, right) = (self.room.min(other.room), self.room.max(other.room));
            return Err(RangeError::LengthMismatch { left, right });
        }
        self.shortest(other)
    }
}

/// What is wrong with a range. Unlike an [`Error`], it needs no allocation.
#[derive(Clone, Copy)]
pub enum RangeError {
    LengthMismatch { left: usize, right: usize },
    Unbounded,
    WrongPlace { data: Place, code: Place },
    ZeroStep,
    ZeroSize,
    TooLong,
}

impl fmt::Display for RangeError {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LengthMismatch { left, right } => write!(f, "a zip of different lengths: {left} and {right}"),
            Self::Unbounded => f.write_str("`rev` and `chain` need a range that has an end"),
            Self::WrongPlace { data, code } => write!(
                f,
                "the data is on {data:?}, but this code runs on {code:?}: read it there, or copy it with `to_vec`"
            ),
            Self::ZeroStep => f.write_str("`step_by` needs a step of at least 1"),
            Self::ZeroSize => f.write_str("`chunks` and `windows` need a size of at least 1"),
            Self::TooLong => f.write_str("a range is too long: its lengths and indices must fit in a `usize`"),
        }
    }
}

impl From<RangeError> for Error {
    fn from(error: RangeError) -> Self {
        match error {
            RangeError::LengthMismatch { left, right } => Self::LengthMismatch { left, right },
            RangeError::Unbounded => Self::Unbounded {},
            RangeError::WrongPlace { data: data @ (Place::OTHER_CONTEXT | Place::BUSY | Place::FREED), .. } => {
                Self::invalid_argument(format!("no policy can reach the data: it is in {data:?}"))
            }
            RangeError::WrongPlace { data: Place::LOST, .. } => Place::lost(),
            RangeError::WrongPlace { data, code } => {
                Self::WrongPlace { data: format!("{data:?}"), policy: format!("{code:?}") }
            }
            RangeError::ZeroStep | RangeError::ZeroSize | RangeError::TooLong => {
                Self::invalid_argument(error.to_string())
            }
        }
    }
}
