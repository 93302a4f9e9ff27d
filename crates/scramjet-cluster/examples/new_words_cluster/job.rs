//! The comparison on a cluster. Each rank lists the words of its parts, and sends each other rank a stretch of the
//! alphabet. What a rank is sent is a pair of texts again, which it compares as one machine would.

use crate::words::{Comparison, end_of_shorter};
use crate::{large, lists};
use scramjet::prelude::*;
use scramjet_cluster::{Cluster, Result};

/// The words that each rank offers from each of its lists as places to cut.
const SAMPLES: usize = 64;

/// The first bytes of a word, filled up with zeros. All words that have the same go to one rank.
type Beginning = [u8; 32];

fn beginning(word: &[u8]) -> Beginning {
    std::array::from_fn(|i| word.get(i).copied().unwrap_or(0))
}

/// The words are rank 0's alone.
pub fn compare<P: Policy>(
    cluster: &Cluster,
    on: &P,
    (old, new): (&[u8], &[u8]),
    memory: Option<usize>,
) -> Result<Comparison> {
    let first_difference = first_difference(cluster, on, old, new)?;
    let missing = |old: &[u8], new: &[u8]| {
        cluster.agree(large::compare(on, (old, new), memory, &|_, _| {})).map(|found| found.new_words)
    };
    let old = missing(b"", old)?;
    let new = missing(&old, new)?;

    let splitters = splitters(cluster, [&old, &new])?;
    let [old, new] = [old, new].map(|list| cluster.all_to_all(&Seq, &list, &counts(&list, &splitters)));
    let found = missing(&old?.0.view()[..], &new?.0.view()[..])?;

    let to_rank_0 = Vec::from_iter((0..cluster.size()).map(|rank| if rank == 0 { found.len() } else { 0 }));
    let new_words = cluster.agree(cluster.all_to_all(&Seq, &found, &to_rank_0)?.0.to_vec())?;
    Ok(Comparison { first_difference, new_words })
}

fn first_difference<P: Policy>(cluster: &Cluster, on: &P, old: &[u8], new: &[u8]) -> Result<Option<usize>> {
    let lens = cluster.all_gather([old.len(), new.len()])?;
    let [old_len, new_len] = [0, 1].map(|side| lens.iter().map(|lens| lens[side]).sum::<usize>());
    let (old, new) = (cluster.agree(Vector::from_slice(on, old))?, cluster.agree(Vector::from_slice(on, new))?);
    Ok(cluster.mismatch(on, &old, &new)?.or(end_of_shorter(old_len, new_len)))
}

/// Where the stretch of each rank but the first starts, so that all get about as many bytes.
fn splitters(cluster: &Cluster, own: [&[u8]; 2]) -> Result<Vec<Beginning>> {
    // Each sample, and how many bytes of its list it stands for.
    let mut samples = Vec::new();
    for list in own {
        let sample = |k| if list.is_empty() { &[] } else { &list[lists::word_at(list, list.len() * k / SAMPLES)] };
        let offered: [Beginning; SAMPLES] = std::array::from_fn(|k| beginning(sample(k)));
        for (offered, bytes) in cluster.all_gather((offered, list.len()))? {
            samples.extend(offered.map(|sample| (sample, bytes)));
        }
    }
    samples.sort_unstable();
    let mut total = 0;
    for (_, bytes) in &mut samples {
        (*bytes, total) = (total, total + *bytes);
    }
    let after = |bytes| samples[samples.partition_point(|sample| sample.1 < bytes).min(samples.len() - 1)].0;
    Ok((1..cluster.size()).map(|rank| after(total / cluster.size() * rank)).collect())
}

/// The bytes of a list that each rank gets.
fn counts(mut list: &[u8], splitters: &[Beginning]) -> Vec<usize> {
    let mut counts = Vec::new();
    for splitter in splitters {
        let (early, rest) = lists::split(list, |word| beginning(word) < *splitter);
        counts.push(early.len());
        list = rest;
    }
    counts.push(list.len());
    counts
}
