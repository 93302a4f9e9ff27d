//! The checks on two NCCL ranks. They share one GPU, which NCCL allows if each claims a host of its own.

use crate::launch::{as_child, assert_passed, child, kill_this_process};
use crate::split::Rank;
use crate::support::policy;
use crate::{faults, results};
use scramjet_cluster::{Cluster, Error, NcclId, Result};
use std::path::Path;
use std::process::Output;
use std::time::Duration;

const TIMEOUT: Duration = Duration::from_secs(60);
const LOOPBACK: &str = "env NCCL_SOCKET_IFNAME=lo NCCL_NET=Socket NCCL_IB_DISABLE=1 NCCL_RAS_ENABLE=0";

/// In the test's own process, gives the output of each rank. In theirs, runs the program.
fn on_two_ranks(timeout: Duration, program: impl FnOnce(&Cluster) -> Result<()>) -> Result<Vec<Output>> {
    let Some(passed) = as_child() else {
        let folder = tempfile::tempdir().unwrap();
        let commands = [0, 1].map(|rank| {
            let launcher = format!("{LOOPBACK} NCCL_HOSTID=rank{rank}");
            child(&Vec::from_iter(launcher.split(' ')), &format!("{rank} {}", folder.path().display()))
        });
        let start = |mut command: std::process::Command| std::thread::spawn(move || command.output().unwrap());
        return Ok(commands.map(start).map(|rank| rank.join().unwrap()).into());
    };
    let (rank, folder) = passed.split_once(' ').unwrap();
    let [draft, file] = ["draft", "id"].map(|name| Path::new(folder).join(name));
    if rank == "0" {
        std::fs::write(&draft, NcclId::new()?.to_bytes()).and_then(|()| std::fs::rename(draft, &file)).unwrap();
    }
    while !file.exists() {
        std::thread::sleep(Duration::from_millis(10));
    }
    let id = NcclId::from_bytes(std::fs::read(file).unwrap().try_into().unwrap());
    program(&Cluster::nccl(id, rank.parse().unwrap(), 2, 0, timeout)?).map(|()| Vec::new())
}

#[test]
#[ignore = "needs a GPU and NCCL"]
fn all_checks_hold_on_two_ranks() -> Result<()> {
    let outputs = on_two_ranks(TIMEOUT, |cluster| {
        let rank = Rank { cluster, on: &policy("cuda"), cases: 3 };
        results::all(rank)?;
        faults::all(rank)?;
        faults::one_leaves(cluster)
    })?;
    outputs.iter().for_each(|output| assert_passed(output, 1));
    Ok(())
}

#[test]
#[ignore = "needs a GPU and NCCL"]
fn a_message_may_have_over_2_gib() -> Result<()> {
    on_two_ranks(TIMEOUT, faults::a_long_message)?.iter().for_each(|output| assert_passed(output, 1));
    Ok(())
}

#[test]
#[ignore = "needs a GPU and NCCL"]
fn a_rank_that_is_killed_is_an_error_for_the_other() -> Result<()> {
    let outputs = on_two_ranks(Duration::from_secs(10), |cluster| {
        cluster.all_gather(0)?;
        if cluster.rank() == 1 {
            kill_this_process();
        }
        (0..2).for_each(|_| assert!(matches!(cluster.all_gather(0), Err(Error::Engine { .. }))));
        Ok(())
    })?;
    outputs.first().inspect(|output| assert_passed(output, 1));
    Ok(())
}

#[test]
#[ignore = "needs a GPU and NCCL"]
fn another_engine_can_start_it() -> Result<()> {
    if as_child().is_none() {
        assert_passed(&child(&Vec::from_iter(LOOPBACK.split(' ')), "").output().unwrap(), 1);
        return Ok(());
    }
    let gathered = scramjet_cluster::threads(1, |cluster| cluster.with_nccl(0, TIMEOUT)?.all_gather(7))?;
    assert_eq!(gathered, [[7]]);
    Ok(())
}

#[test]
#[cfg(feature = "mpi")]
#[ignore = "needs a GPU and NCCL"]
fn mpi_can_start_two_ranks() -> Result<()> {
    if let Ok(rank) = std::env::var("OMPI_COMM_WORLD_RANK") {
        for (name, value) in LOOPBACK.split(' ').filter_map(|set| set.split_once('=')).chain([("NCCL_HOSTID", &*rank)])
        {
            // SAFETY: this is the only test of its process, and has started no threads.
            unsafe { std::env::set_var(name, value) };
        }
    }
    crate::on_mpi::on_ranks(&[2], |over_mpi| crate::on_mpi::all_checks(&over_mpi.with_nccl(0, TIMEOUT)?, "cuda", 1))
}

#[test]
fn a_gpu_or_a_rank_that_is_not_there_is_an_error() {
    let error = scramjet_cluster::threads(2, |cluster| cluster.with_nccl(999, TIMEOUT).map(drop)).unwrap_err();
    assert_eq!(error.to_string(), format!("rank 0 failed: {}", scramjet::Cuda::new(999).unwrap_err()));
    let error = Cluster::nccl(NcclId::from_bytes([0; 128]), 2, 2, 0, TIMEOUT).unwrap_err();
    assert_eq!(error.to_string(), "there is no rank 2 in a cluster of 2");
}
