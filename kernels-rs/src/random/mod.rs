//! Random numbers inside closures. `scramjet::random` has the guide.
//!
//! Only integer arithmetic, the basic operations on floats and `libm` are used, so the host and a GPU get the same bits.

mod bijection;
mod discard_block;
mod engine;
mod feedback_shift;
mod in_range;
mod linear_congruential;
mod normal;
mod philox;
mod rand_traits;
mod real;
mod subtract_with_carry;
mod uniform;
mod xor_combine;

pub use bijection::Permutation;
pub use discard_block::{DiscardBlock, Ranlux24, Ranlux48};
pub use engine::{Engine, Word};
pub use feedback_shift::LinearFeedbackShift;
pub use in_range::Discrete;
pub use linear_congruential::{DefaultRandomEngine, LinearCongruential, MinstdRand, MinstdRand0};
pub use normal::{HostNormal, Normal};
pub use philox::Philox;
pub use rand_core;
pub use real::Real;
pub use subtract_with_carry::{Ranlux24Base, Ranlux48Base, SubtractWithCarry};
pub use uniform::{UniformInt, UniformReal};
pub use xor_combine::{Taus88, XorCombine};
