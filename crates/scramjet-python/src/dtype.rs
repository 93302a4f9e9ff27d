//! What the items of an array are, and how those of one or two bytes become words.

use half::{bf16, f16};
use scramjet::Plain;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bool,
    Unsigned,
    Signed,
    /// NumPy's dates and durations. The least `i64` is NaT.
    Time,
    Float,
    BrainFloat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dtype {
    pub kind: Kind,
    /// 1, 2, 4 or 8.
    pub bytes: usize,
}

const SIGN: u32 = 1 << 31;
const INFINITY: u32 = f32::INFINITY.to_bits();

impl Dtype {
    pub fn is_float(self) -> bool {
        matches!(self.kind, Kind::Float | Kind::BrainFloat)
    }

    /// Turns a short item into a word: a float into the `f32` of its value, and an integer into the highest bits. So it
    /// has the order and the wrapping of a word, and a radix sort skips the other bits.
    pub fn widening<N: Into<u32>>(self) -> impl Fn(N) -> u32 + Plain {
        let is_half = self.kind == Kind::Float;
        move |item: N| match item.into() {
            bits if is_half && size_of::<N>() == 2 => from_half(f16::from_bits(bits as u16)),
            bits => bits << (u32::BITS as usize - 8 * size_of::<N>()),
        }
    }

    /// Undoes [`widening`](Self::widening), bit for bit. Other floats are rounded.
    pub fn narrowing_to_byte(self) -> impl Fn(u32) -> u8 + Plain {
        let most = if self.kind == Kind::Bool { 1 } else { u8::MAX };
        move |word| ((word >> 24) as u8).min(most)
    }

    /// As [`narrowing_to_byte`](Self::narrowing_to_byte), for two bytes.
    pub fn narrowing_to_pair(self) -> impl Fn(u32) -> u16 + Plain {
        move |word| match (self.kind, f32::from_bits(word)) {
            // A NaN that arithmetic has made is quiet, so some bit of its payload stays.
            (Kind::Float, float) if float.is_nan() => ((word & SIGN) >> 16 | (word >> 13) & 0x7fff) as u16,
            (Kind::Float, float) => f16::from_f32_const(float).to_bits(),
            (Kind::BrainFloat, float) if !float.is_nan() => bf16::from_f32_const(float).to_bits(),
            _ => (word >> 16) as u16,
        }
    }
}

/// Unlike a conversion, this leaves a signalling NaN as it is.
#[inline]
fn from_half(half: f16) -> u32 {
    let bits = u32::from(half.to_bits());
    if half.is_nan() { (bits << 16) & SIGN | INFINITY | (bits & 0x3ff) << 13 } else { half.to_f32_const().to_bits() }
}
