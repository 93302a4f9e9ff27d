//! Runs the warps of a block, and carries out its barriers.

use crate::grid::Machine;
use crate::shared::SharedMemory;
use crate::warp::{Turn, Warp};
use crate::{Launch, LaunchError};
use scramjet_kernels::thread::LANES;

/// A block in flight. Each warp is in at most one of the three lists, and in none once it has finished.
pub struct Block<'a> {
    index: u32,
    shared: SharedMemory,
    warps: Vec<Warp<'a>>,
    ready: Vec<usize>,
    paused: Vec<usize>,
    at_barrier: Vec<usize>,
    /// Whether the barrier that warps are at takes a vote, and the vote so far.
    barrier: (bool, bool),
    /// Whether a thread has returned, so that no barrier can be met any more.
    returned: bool,
    /// How many turns have ended in a write that other blocks may see.
    publications: u64,
    /// A stalled block does not run until no other can, so that they meet its work half done.
    pub stalled: bool,
}

impl<'a> Block<'a> {
    pub fn new(index: u32, machine: &Machine<'a>) -> Result<Self, LaunchError> {
        let Launch { geometry, most_shared_bytes, .. } = machine.program.launch;
        let (threads, is_watched) = (geometry.thread_count(), machine.program.part.is_none());
        let shared = SharedMemory::new(index, geometry.shared_bytes, most_shared_bytes, is_watched)?;
        let count = threads.div_ceil(LANES);
        Ok(Self {
            index,
            shared,
            warps: (0..count).map(|warp| Warp::new(warp as u32, LANES.min(threads - warp * LANES))).collect(),
            ready: (0..count).collect(),
            paused: Vec::new(),
            at_barrier: Vec::with_capacity(count),
            barrier: (false, false),
            returned: false,
            publications: 0,
            stalled: false,
        })
    }

    pub fn can_run(&self) -> bool {
        !self.stalled && !self.ready.is_empty()
    }

    pub fn is_finished(&self) -> bool {
        self.ready.is_empty() && self.paused.is_empty()
    }

    /// The error, with the line that it is about if that is known.
    pub fn locate(&self, error: LaunchError) -> LaunchError {
        self.shared.locate(error)
    }

    /// Lets the warps that wait for other blocks look again.
    pub fn wake(&mut self) {
        self.ready.append(&mut self.paused);
    }

    /// Gives one warp a turn.
    pub fn run(&mut self, machine: &mut Machine<'a>) -> Result<(), LaunchError> {
        machine.current.block.set(self.index);
        machine.current.shared.set(self.shared.dynamic.bytes().as_ptr());
        machine.current.watched.set(&raw mut self.shared);
        machine.renew_patience();

        let warp = self.ready.swap_remove(machine.rng.usize(..self.ready.len()));
        match self.warps[warp].run(machine)? {
            Turn::Preempted => self.ready.push(warp),
            Turn::Published => {
                self.ready.push(warp);
                // Each stall makes the waiting threads look again, so a block has only logarithmically many.
                self.publications += 1;
                self.stalled = machine.rng.u64(..=self.publications) == 0;
            }
            Turn::Paused => self.paused.push(warp),
            Turn::AtBarrier { votes, flag } => self.arrive(warp, votes, flag)?,
            Turn::Finished { returned } => self.returned |= returned,
        }
        if self.ready.is_empty() && self.paused.is_empty() { self.converge(machine) } else { Ok(()) }
    }

    fn arrive(&mut self, warp: usize, votes: bool, flag: bool) -> Result<(), LaunchError> {
        if self.at_barrier.is_empty() {
            self.barrier = (votes, false);
        } else if self.barrier.0 != votes {
            return Err(LaunchError::BarrierNotReached { block: self.index });
        }
        self.barrier.1 |= flag;
        self.at_barrier.push(warp);
        Ok(())
    }

    /// Every warp has finished or is at a barrier.
    fn converge(&mut self, machine: &mut Machine<'a>) -> Result<(), LaunchError> {
        if self.shared.dynamic.take_damage() {
            return Err(LaunchError::SharedOverrun { block: self.index });
        }
        if self.returned && !self.at_barrier.is_empty() {
            return Err(LaunchError::BarrierNotReached { block: self.index });
        }
        if !self.warps.iter().all(Warp::is_whole) {
            self.abandon(machine);
            return Ok(());
        }
        for &warp in &self.at_barrier {
            self.warps[warp].release(self.barrier.1);
        }
        self.ready.append(&mut self.at_barrier);
        Ok(())
    }

    /// Ends every thread that is still running.
    pub fn abandon(&mut self, machine: &mut Machine<'a>) {
        self.warps.iter_mut().for_each(|warp| warp.abandon(machine));
    }
}
