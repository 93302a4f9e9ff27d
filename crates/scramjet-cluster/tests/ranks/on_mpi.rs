//! The checks on ranks that Open MPI's `mpiexec` starts.

use crate::launch::{HUNG, as_child, assert_passed, said, under_mpiexec};
use crate::split::Rank;
use crate::support::policy;
use crate::{faults, results};
use scramjet_cluster::{Cluster, Error, Result, mpi};

/// Runs a program on so many ranks, each of which is this test in a process of its own.
pub fn on_ranks(sizes: &[usize], program: impl FnOnce(&Cluster) -> Result<()>) -> Result<()> {
    if as_child().is_none() {
        sizes.iter().for_each(|&size| assert_passed(&under_mpiexec(size, ""), size));
        return Ok(());
    }
    let universe = mpi::initialize().unwrap();
    let cluster = Cluster::mpi(&universe.world())?;
    program(&cluster)
}

pub fn all_checks(cluster: &Cluster, name: &str, cases: u32) -> Result<()> {
    let rank = Rank { cluster, on: &policy(name), cases };
    results::all(rank).and_then(|()| faults::all(rank))
}

#[test]
fn all_checks_hold_on_1_3_and_4_ranks() -> Result<()> {
    on_ranks(&[1, 3, 4], |cluster| all_checks(cluster, "seq", 5))
}

#[test]
fn device_memory_goes_through_the_host() -> Result<()> {
    on_ranks(&[2], |cluster| all_checks(cluster, "sim", 1))
}

#[test]
#[ignore = "needs a GPU"]
fn a_gpus_memory_goes_through_the_host() -> Result<()> {
    on_ranks(&[2], |cluster| all_checks(cluster, "cuda", 1))
}

#[test]
fn a_message_may_have_over_2_gib() -> Result<()> {
    on_ranks(&[2], faults::a_long_message)
}

#[test]
fn a_rank_that_ends_early_is_an_error_for_the_others() -> Result<()> {
    on_ranks(&[3], faults::one_leaves)
}

#[test]
fn a_cluster_that_outlives_mpi_gives_an_error() {
    if as_child().is_none() {
        return assert_passed(&under_mpiexec(1, ""), 1);
    }
    let cluster = Cluster::mpi(&mpi::initialize().unwrap().world()).unwrap();
    assert!(matches!(cluster.all_gather(0), Err(Error::Engine { .. })));
}

#[test]
fn the_job_ends_when_a_rank_is_killed() -> Result<()> {
    if as_child().is_none() {
        let output = under_mpiexec(3, "");
        assert!(![Some(0), Some(HUNG)].contains(&output.status.code()), "{}", said(&output));
        assert!(said(&output).contains("signal 9"), "{}", said(&output));
        return Ok(());
    }
    on_ranks(&[], |cluster| {
        if cluster.rank() == 1 {
            crate::launch::kill_this_process();
        }
        cluster.all_gather(0).map(drop)
    })
}
