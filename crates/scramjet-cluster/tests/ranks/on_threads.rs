//! The checks on ranks that are threads, and what only that engine does.

use crate::split::Rank;
use crate::support::{Kind, kind, policy, under_every_policy, unless_small};
use crate::{faults, results};
use scramjet::prelude::*;
use scramjet_cluster::{Error, Result, threads};

under_every_policy!(any_split_gives_one_machines_result, faults_reach_every_rank);

fn any_split_gives_one_machines_result(on: &Auto) -> Result<()> {
    let (sizes, cases): (&[usize], _) = match kind(on) {
        Kind::Host => (&[1, 2, 3, 4, 5, 6, 7, 8], 5),
        Kind::Gpu => unless_small((&[1, 2, 5, 8], 2), (&[2], 1)),
        Kind::Sim => (&[3], 1),
    };
    sizes.iter().try_for_each(|&size| threads(size, |cluster| results::all(Rank { cluster, on, cases })).map(drop))
}

fn faults_reach_every_rank(on: &Auto) -> Result<()> {
    [1, 3]
        .into_iter()
        .try_for_each(|size| threads(size, |cluster| faults::all(Rank { cluster, on, cases: 1 })).map(drop))
}

fn under_different_policies(device: &str) -> Result<()> {
    let rank = |cluster: &_, on| results::all(Rank { cluster, on: &on, cases: 1 });
    let own = |rank| if rank == 0 { Ok(policy("par")) } else { policy(device).queued().map(|queue| Auto::of(&queue)) };
    threads(2, |cluster| rank(cluster, own(cluster.rank())?)).map(drop)
}

#[test]
fn a_cpu_and_a_simulated_queue_work_together() -> Result<()> {
    under_different_policies("sim")
}

#[test]
#[ignore = "needs a GPU"]
fn a_cpu_and_a_gpus_queue_work_together() -> Result<()> {
    under_different_policies("cuda")
}

#[test]
fn many_rounds_of_samples_give_even_shares() -> Result<()> {
    let (len, on) = (60_000, &policy("seq"));
    for distinct in [1, 3, u32::MAX] {
        let parts = threads(5, |cluster| {
            let keys =
                (0..if cluster.rank() == 2 { len as u32 } else { 0 }).map(|i| crate::support::scramble(i) % distinct);
            let mut part = Vector::from_slice(on, &Vec::from_iter(keys))?;
            cluster.sort(on, &mut part)?;
            Ok(part.to_vec()?)
        })?;
        assert!(parts.iter().all(|part| part.len() == len / 5) && parts.concat().is_sorted());
    }
    Ok(())
}

#[test]
fn a_rank_that_ends_early_is_an_error_for_the_others() {
    threads(3, faults::one_leaves).unwrap();
    let ended = |end: fn() -> Result<()>| {
        threads(3, |cluster| if cluster.rank() == 2 { end() } else { cluster.all_gather(0).map(drop) }).unwrap_err()
    };
    assert_eq!(ended(|| panic!("oh {}", "no")).to_string(), "rank 2 failed: it panicked: oh no");
    assert_eq!(ended(|| Err(scramjet::Error::invalid_argument("no"))?).to_string(), "rank 2 failed: no");
    assert!(matches!(ended(|| Ok(())), Error::Left { rank: 2, .. }));
}

#[test]
fn a_number_of_ranks_past_the_limits_is_refused() {
    for size in [0, 1025] {
        assert_eq!(
            threads(size, |_| Ok(())).unwrap_err().to_string(),
            format!("a cluster has 1 to 1024 ranks, not {size}")
        );
    }
}

#[test]
fn a_message_may_have_over_2_gib() -> Result<()> {
    threads(2, faults::a_long_message).map(drop)
}
