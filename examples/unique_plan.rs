//! Where does each burst of events start? A `UniqueByKey` plan is built once and run on batch after batch.
//! A run allocates nothing, and leaves its count in the policy's memory.
//!
//! ```text
//! cargo run --release --example unique_plan -- [seq|par|sim|cuda]
//! ```
#![forbid(unsafe_code)]

use scramjet::Result;
use scramjet::prelude::*;

scramjet::kernels!();

/// Finds the first event of each burst. Nothing in its type depends on the gap, or on where the times come from.
struct Bursts<S: Space> {
    plan: UniqueByKey<i32, usize, S>,
    scratch: Scratch<S>,
    starts: Vector<usize, S>,
    count: Vector<usize, S>,
}

/// An equality that carries state, and is not transitive.
fn within(gap: u32) -> impl Fn(i32, i32) -> bool + Plain {
    move |previous, time| time.abs_diff(previous) <= gap
}

impl<S: Space> Bursts<S> {
    /// Makes all that batches of up to `longest` events need.
    fn new(on: &impl Policy<Space = S>, longest: usize) -> Result<Self> {
        let plan = UniqueByKey::plan(on, within(0))?;
        let scratch = Scratch::new(on, plan.scratch_bytes(longest))?;
        Ok(Self { plan, scratch, starts: Vector::filled(on, longest, 0)?, count: Vector::filled(on, 1, 0)? })
    }

    fn find(&mut self, on: &impl Policy<Space = S>, times: impl Input<S, Item = i32>, gap: u32) -> Result<()> {
        let Self { plan, scratch, starts, count } = self;
        plan.run(on, scratch, times, counting(0), discard(), starts, count, within(gap))
    }

    /// What was last found. Only here does the host learn the count.
    fn starts(&self, on: &impl Policy<Space = S>) -> Result<Vec<usize>> {
        to_vec(on, self.starts.slice(..self.count.to_vec()?[0]))
    }
}

fn main() -> Result<()> {
    let on: Auto = std::env::args().nth(1).as_deref().unwrap_or("auto").parse()?;
    let mut bursts = Bursts::new(&on, 100)?;
    for (times, gap) in [(&[4, 4, 1, 4, 4, 4, 9][..], 0), (&[0, 1, 2, 10, 11, 30], 1), (&[], 1)] {
        bursts.find(&on, &Vector::from_slice(&on, times)?, gap)?;
        println!("on {on}: with gaps of up to {gap}, the bursts of {times:?} start at {:?}", bursts.starts(&on)?);
    }
    Ok(())
}

#[cfg(test)]
#[path = "../tests/support/mod.rs"]
mod support;

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::collection::vec;
    use support::{for_any, under_every_policy};

    under_every_policy!(cases);

    fn kept<K: Plain>(on: &Auto, keys: &[K], eq: impl Fn(K, K) -> bool + Plain) -> Result<Vec<usize>> {
        let (plan, keys) = (UniqueByKey::plan(on, eq)?, Vector::from_slice(on, keys)?);
        let (positions, mut count) = (collect(on, 0..keys.len())?, Vector::filled(on, 1, 9)?);
        let (mut out_keys, mut out) = (Vector::from_slice(on, &keys.to_vec()?)?, Vector::filled(on, keys.len(), 9)?);
        let mut scratch = Scratch::new(on, plan.scratch_bytes(keys.len()))?;
        plan.run(on, &mut scratch, &keys, &positions, &mut out_keys, &mut out, &mut count, eq)?;
        to_vec(on, out.slice(..count.to_vec()?[0]))
    }

    fn cases(on: &Auto) -> Result<()> {
        assert_eq!(kept(on, &[0.0, -0.0, f32::NAN, f32::NAN, 1.0], op::equal)?, [0, 2, 3, 4]);
        assert_eq!(kept(on, &[11, 19, 20, 25, 13], |a, b| a / 10 == b / 10)?, [0, 2, 4]);

        let mut bursts = Bursts::new(on, 30_000)?;
        let mut starts = |times: &[i32], gap| {
            bursts.find(on, &Vector::from_slice(on, times)?, gap)?;
            bursts.starts(on)
        };
        assert_eq!(starts(&[4, 4, 1, 4, 4, 4, 9], 0)?, [0, 2, 3, 6]);
        assert_eq!(starts(&[0, 1, 2, 3, 4], 1)?, [0]);
        assert_eq!(starts(&[], 0)?, []);
        for_any(3, (vec(0..9, 0..30_000), 0..4u32), |(times, gap)| {
            let wanted = (0..times.len()).filter(|&i| i == 0 || i32::abs_diff(times[i], times[i - 1]) > gap);
            assert_eq!(starts(&times, gap)?, Vec::from_iter(wanted));
            Ok(())
        });

        bursts.scratch = Scratch::new(on, 0)?;
        let refused = bursts.find(on, &Vector::from_slice(on, &[1, 2, 3])?, 0);
        assert!(matches!(refused, Err(scramjet::Error::ScratchTooSmall { len: 0, .. })));
        Ok(())
    }
}
