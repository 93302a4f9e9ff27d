//! How each engine is started.

use crate::engine::Threads;
use crate::error::catching;
use crate::{Cluster, Error, MOST_RANKS, Result};
use std::sync::OnceLock;
use std::thread;

/// Runs `program` on `size` threads, each as one rank, and gives their results in rank order. It needs nothing
/// installed.
///
/// For the GPUs of one machine, give rank `r` the policy `Cuda::new(r)`. The [crate](crate) has an example.
///
/// # Errors
/// [`Failed`](Error::Failed) if the program panics on a rank or gives an error of its own there, and otherwise the
/// error of the lowest rank that has one. [`Engine`](Error::Engine) if so many threads cannot be had.
pub fn threads<T: Send>(size: usize, program: impl Fn(&Cluster) -> Result<T> + Sync) -> Result<Vec<T>> {
    check_size(size)?;
    let all_started = OnceLock::<bool>::new();
    let run = |engine| {
        let cluster = all_started.wait().then(|| Cluster::new(engine))?;
        Some(catching(|| program(&cluster)).inspect_err(|error| cluster.leave(&error.to_string())))
    };
    let outcomes = thread::scope(|scope| {
        let start = |(rank, engine)| {
            thread::Builder::new().name(format!("rank {rank}")).spawn_scoped(scope, move || run(engine))
        };
        let started: std::io::Result<Vec<_>> = Threads::new(size).into_iter().enumerate().map(start).collect();
        all_started.get_or_init(|| started.is_ok());
        let started = started.map_err(|error| Error::engine(format!("cannot start {size} threads: {error}")))?;
        Ok::<_, Error>(Vec::from_iter(started.into_iter().map(|rank| rank.join().ok().flatten().expect("it has run"))))
    })?;
    for (rank, outcome) in outcomes.iter().enumerate() {
        if let Err(Error::Local(cause)) = outcome {
            return Err(Error::Failed { rank, cause: cause.to_string() });
        }
    }
    outcomes.into_iter().collect()
}

fn check_size(size: usize) -> Result<()> {
    let refusal = || Error::engine(format!("a cluster has 1 to {MOST_RANKS} ranks, not {size}"));
    (1..=MOST_RANKS).contains(&size).then_some(()).ok_or_else(refusal)
}

#[cfg(feature = "mpi")]
impl Cluster {
    /// The ranks of a communicator, which all call this. Drop the cluster before MPI's `Universe`.
    ///
    /// The cluster has a duplicate of the communicator, so its messages never meet the program's. Device memory goes
    /// through the host. If a rank's process dies, MPI ends the job.
    ///
    /// ```no_run
    /// use scramjet_cluster::{Cluster, mpi};
    ///
    /// let universe = mpi::initialize().expect("MPI is started once");
    /// let cluster = Cluster::mpi(&universe.world())?;
    /// println!("{:?}", cluster.all_gather(std::process::id())?);
    /// # Ok::<(), scramjet_cluster::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Engine`](Error::Engine) for more than [`MOST_RANKS`].
    pub fn mpi(communicator: &impl mpi::traits::Communicator) -> Result<Self> {
        check_size(communicator.size() as usize).map(|()| Self::new(crate::engine::Mpi::new(communicator)))
    }
}

#[cfg(feature = "nccl")]
mod nccl {
    use super::check_size;
    use crate::engine::Nccl;
    use crate::{Cluster, Error, NcclId, Result};
    use std::time::Duration;

    impl Cluster {
        /// The same ranks as a new cluster, whose items go from GPU to GPU through NCCL. This rank uses the GPU with
        /// the ordinal `gpu`, and should be a process of its own.
        ///
        /// NCCL cannot always tell that a rank has died. So a rank that has waited `timeout` for the others gives up,
        /// with an [`Engine`](Error::Engine) error.
        ///
        /// ```no_run
        /// # fn start(over_mpi: &scramjet_cluster::Cluster) -> scramjet_cluster::Result<()> {
        /// let cluster = over_mpi.with_nccl(over_mpi.rank() % 8, std::time::Duration::from_secs(600))?;
        /// # Ok(())
        /// # }
        /// ```
        ///
        /// # Errors
        /// [`Failed`](Error::Failed) if a rank has no such GPU or cannot load NCCL.
        pub fn with_nccl(&self, gpu: usize, timeout: Duration) -> Result<Self> {
            let engine = self.agree(Nccl::new(gpu, (self.rank(), self.size()), timeout))?;
            let id = self.agree(if self.rank() == 0 { NcclId::new().map(NcclId::to_bytes) } else { Ok([0; 128]) })?;
            let id = NcclId::from_bytes(self.all_gather(id)?[0]);
            self.agree(engine.join(id)).map(Self::new)
        }

        /// As [`with_nccl`](Self::with_nccl), for ranks that a launcher of your own has started and given one `id`. It
        /// waits until all `size` of them have called it.
        ///
        /// ```no_run
        /// use scramjet_cluster::{Cluster, NcclId};
        ///
        /// let alone = Cluster::nccl(NcclId::new()?, 0, 1, 0, std::time::Duration::from_secs(600))?;
        /// # Ok::<(), scramjet_cluster::Error>(())
        /// ```
        ///
        /// # Errors
        /// [`Engine`](Error::Engine) if there is no such rank or GPU, or NCCL cannot be loaded or cannot connect.
        pub fn nccl(id: NcclId, rank: usize, size: usize, gpu: usize, timeout: Duration) -> Result<Self> {
            check_size(size)?;
            if rank >= size {
                return Err(Error::engine(format!("there is no rank {rank} in a cluster of {size}")));
            }
            let engine = Nccl::new(gpu, (rank, size), timeout).map_err(|error| Error::engine(error.to_string()))?;
            engine.join(id).map(Self::new)
        }
    }
}
