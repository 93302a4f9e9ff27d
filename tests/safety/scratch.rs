//! Every algorithm within its limit of scratch, at any size, and without memory.
//!
//! With `--nocapture`, the tests print what they measure.

use crate::jobs::{Data, JOBS, SEVERAL_TILES};
use crate::meter::{Gauge, HEAP, Lender};
use crate::support::{alone, under_every_policy, unless_small};
use crate::trial::{Finding, MIB, TABLES, Trial};
use crate::{chains, composites};
use scramjet::Result;
use scramjet::prelude::*;
use std::sync::Arc;

under_every_policy!(only [par]: on_the_host);
under_every_policy!(only [sim]: the_composites_are_right);

/// Makes and checks the call of each primitive. A call that is refused must leave its input as it was.
fn run_jobs(trial: &mut Trial, len: usize) -> Result<()> {
    let on = trial.on;
    let mut data = Data::new(on, len)?;
    for job in JOBS {
        job.prepare(on, &mut data)?;
        trial.call(job.name, job.limit(len), |metered| {
            (job.call)(metered, &mut data).inspect_err(|_| job.check_intact(on, &data).unwrap())
        })?;
        job.check_result(on, &data)?;
    }
    Ok(())
}

fn run_everything(mut trial: Trial, len: usize) -> Result<Trial> {
    run_jobs(&mut trial, len)?;
    composites::run_all(&mut trial, len)?;
    chains::run_all(&mut trial, len)?;
    Ok(trial)
}

fn describe(Finding { bytes, scratch, .. }: &Finding) -> String {
    format!("{scratch} bytes of scratch for {bytes}, {:.2}%", 100.0 * *scratch as f64 / *bytes as f64)
}

#[track_caller]
fn are_within_limits(findings: &[Finding]) {
    let over = Vec::from_iter(findings.iter().filter(|finding| finding.scratch > finding.most));
    assert!(over.is_empty(), "{over:?}");
}

#[track_caller]
fn report(findings: &[Finding]) {
    findings.iter().for_each(|finding| println!("{}: {}", finding.name, describe(finding)));
    are_within_limits(findings);
}

fn on_the_host(on: &Auto) -> Result<()> {
    alone(|| {
        // Each thread has buffers of its own, so their number is fixed here.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        pool.install(|| run_everything(Trial::new(on, on, &HEAP), MIB + MIB / 4).map(|trial| report(&trial.findings)))
    })
}

fn the_composites_are_right(on: &Auto) -> Result<()> {
    composites::run_all(&mut Trial::new(on, on, &Gauge::default()), SEVERAL_TILES)
}

/// A GPU, the same one with its scratch from a lender, and the lender.
fn metered_gpu() -> Result<(Auto, Auto, Arc<Lender>)> {
    let gpu = Cuda::new(0)?;
    let lender = Arc::new(Lender::new(&gpu));
    Ok((Auto::of(&gpu), Auto::of(&gpu.with_allocator(lender.clone())), lender))
}

#[test]
#[ignore = "needs a GPU"]
fn ten_times_the_items_take_at_most_ten_times_as_much() -> Result<()> {
    let ((on, metered, lender), len) = (metered_gpu()?, unless_small(1 << 22, SEVERAL_TILES / 4));
    let findings = |len| run_everything(Trial::new(&on, &metered, &lender.gauge), len).map(|trial| trial.findings);
    let (short, long) = (findings(len)?, findings(10 * len)?);
    let both = || short.iter().zip(&long);
    both().for_each(|(short, long)| println!("{}: {}; {}", short.name, describe(short), describe(long)));
    let steep = Vec::from_iter(both().filter(|(short, long)| long.scratch > 10 * short.scratch + TABLES));
    // The short sorts of a small run are one tile, which takes no scratch at all.
    assert!(steep.is_empty() || len < SEVERAL_TILES, "{steep:?}");
    are_within_limits(&short);
    are_within_limits(&long);
    Ok(())
}

/// It takes 13 GiB.
#[test]
#[ignore = "needs a GPU"]
fn past_32_bits() -> Result<()> {
    let (on, metered, lender) = metered_gpu()?;
    let mut trial = Trial::new(&on, &metered, &lender.gauge);
    run_jobs(&mut trial, unless_small((1 << 32) + 3, SEVERAL_TILES)).map(|()| report(&trial.findings))
}

#[test]
#[ignore = "needs a GPU"]
fn each_request_for_memory_may_be_refused() -> Result<()> {
    let (on, metered, lender) = metered_gpu()?;
    let trial = run_everything(Trial::refusing(&on, &metered, &lender), unless_small(MIB / 2, SEVERAL_TILES))?;
    println!("{} refusals in {} calls", trial.refusals, trial.findings.len());
    assert!(trial.refusals >= trial.findings.len(), "the scratch came from elsewhere");
    Ok(())
}
