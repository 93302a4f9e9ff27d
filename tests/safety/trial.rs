//! Calls that are held to their limit of scratch, or have each request for memory refused in turn.

use crate::meter::{Gauge, Lender};
use scramjet::{Auto, Error, Result};
use std::sync::atomic::Ordering::Relaxed;

pub const MIB: usize = 1 << 20;
/// Tables whose size does not depend on the length.
pub const TABLES: usize = 64 << 10;

/// A limit of scratch, with the bytes that it is a share of.
#[derive(Clone, Copy)]
pub enum Limit {
    /// One copy and 5%.
    Sort(usize),
    /// 1% and 1 MiB.
    Stream(usize),
    /// What the docs of the call state.
    Stated { bytes: usize, most: usize },
}

/// The scratch that a call took.
#[derive(Debug)]
pub struct Finding {
    pub name: &'static str,
    pub bytes: usize,
    pub scratch: usize,
    pub most: usize,
}

pub struct Trial<'a> {
    /// For all that is not measured.
    pub on: &'a Auto,
    metered: &'a Auto,
    gauge: &'a Gauge,
    refuser: Option<&'a Lender>,
    pub findings: Vec<Finding>,
    pub refusals: usize,
}

impl<'a> Trial<'a> {
    /// The memory that `metered` takes shows on the gauge.
    pub fn new(on: &'a Auto, metered: &'a Auto, gauge: &'a Gauge) -> Self {
        Self { on, metered, gauge, refuser: None, findings: Vec::new(), refusals: 0 }
    }

    /// The memory of `metered` comes from the lender, which grants a call one more request each time that it is made.
    pub fn refusing(on: &'a Auto, metered: &'a Auto, lender: &'a Lender) -> Self {
        Self { refuser: Some(lender), ..Self::new(on, metered, &lender.gauge) }
    }

    /// Makes the call. Its scratch is the most memory that it holds, less what it returns.
    pub fn call<R>(&mut self, name: &'static str, limit: Limit, mut call: impl FnMut(&Auto) -> Result<R>) -> Result<R> {
        let (bytes, most) = match limit {
            Limit::Sort(bytes) => (bytes, bytes + bytes / 20 + TABLES),
            Limit::Stream(bytes) => (bytes, bytes / 100 + MIB),
            Limit::Stated { bytes, most } => (bytes, most),
        };
        for grants in 0.. {
            self.refuser.inspect(|lender| lender.grants.store(grants, Relaxed));
            let before = self.gauge.now();
            let (outcome, peak) = self.gauge.peak_of(|| call(self.metered));
            match (outcome, self.refuser.map_or(0, |lender| lender.refused.swap(0, Relaxed))) {
                (outcome, 0) => {
                    let scratch = peak.saturating_sub(self.gauge.now().max(before));
                    self.findings.push(Finding { name, bytes, scratch, most });
                    return outcome;
                }
                (Err(Error::OutOfMemory { bytes, .. }), refused) if bytes == refused => self.refusals += 1,
                (outcome, refused) => panic!("{name}, with {refused} bytes refused: {:?}", outcome.err()),
            }
            assert_eq!(self.gauge.now(), before, "{name} kept scratch");
        }
        unreachable!()
    }
}
