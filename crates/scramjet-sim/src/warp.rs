//! Runs the lanes of a warp, and carries out their warp operations.

use crate::fiber::{Fiber, Stop, WarpOp};
use crate::grid::Machine;
use crate::{LaunchError, panics};
use scramjet_kernels::thread::LANES;

/// After a warp operation, a warp gives up its turn once in this many times.
const PREEMPT_ONE_IN: u8 = 16;

/// How many turns in a row a lane may end with an atomic load, and nothing else.
const MOST_LOOKS: u32 = 100_000;

/// How a warp's turn ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    /// It could go on.
    Preempted,
    /// It could go on, and has just written something that other blocks may see.
    Published,
    /// A lane waits for another block, and no lane can go on before it has looked again.
    Paused,
    /// Every lane that has not stopped is at a barrier.
    AtBarrier { votes: bool, flag: bool },
    /// Every lane has returned or stopped. `returned` is false if they all stopped.
    Finished { returned: bool },
}

pub struct Warp<'a> {
    index: u32,
    /// A lane has a fiber from its first step to its last, so lanes that never stop can all use one stack.
    fibers: [Option<Fiber<'a>>; LANES],
    stops: [Stop; LANES],
    answers: [u32; LANES],
    /// One bit for each lane that can run.
    ready: u32,
    /// One bit for each lane that waits for another block.
    paused: u32,
    /// One bit for each lane that there is.
    members: u32,
    /// One bit for each lane that has not stopped, by a panic of its own or because of another's.
    alive: u32,
    /// For each lane, how many of its latest turns have ended with an atomic load.
    looks: [u32; LANES],
}

impl<'a> Warp<'a> {
    pub fn new(index: u32, lanes: usize) -> Self {
        let (fibers, members) = ([const { None }; LANES], u32::MAX >> (LANES - lanes));
        Self {
            index,
            fibers,
            stops: [Stop::Exit; LANES],
            answers: [0; LANES],
            ready: members,
            paused: 0,
            members,
            alive: members,
            looks: [0; LANES],
        }
    }

    /// Whether no lane has stopped.
    pub fn is_whole(&self) -> bool {
        self.alive == self.members
    }

    /// Lets the lanes go past the barrier that they are at.
    pub fn release(&mut self, answer: bool) {
        self.answers = [answer.into(); LANES];
        self.ready = self.alive;
    }

    /// Runs until the lanes can go no further, or the seed ends the turn.
    pub fn run(&mut self, machine: &mut Machine<'a>) -> Result<Turn, LaunchError> {
        loop {
            if let Some(turn) = self.step_each_lane(machine)? {
                return Ok(turn);
            }
            if self.paused != 0 {
                self.ready = std::mem::take(&mut self.paused);
                return Ok(Turn::Paused);
            }
            let Some(first) = lanes(self.alive).next() else { return Ok(Turn::Finished { returned: false }) };
            let lead = self.stops[first];
            if !lanes(self.alive).all(|lane| same_kind(lead, self.stops[lane])) {
                return Err(self.disagreement(machine.current.block.get()));
            }
            match lead {
                Stop::Warp { .. } if !self.is_whole() => {
                    self.abandon(machine);
                    return Ok(Turn::Finished { returned: false });
                }
                Stop::Warp { op, .. } => self.exchange(op),
                Stop::Barrier { votes, .. } => {
                    let flag = self.stops.contains(&Stop::Barrier { votes, flag: true });
                    return Ok(Turn::AtBarrier { votes, flag });
                }
                _ => return Ok(Turn::Finished { returned: true }),
            }
            if machine.rng.u8(..).is_multiple_of(PREEMPT_ONE_IN) {
                return Ok(Turn::Preempted);
            }
        }
    }

    /// Runs each ready lane to its next stop, in an order from the seed. Gives a turn if some lane is ready again.
    fn step_each_lane(&mut self, machine: &mut Machine<'a>) -> Result<Option<Turn>, LaunchError> {
        let bits = machine.rng.u16(..) as usize;
        let (start, stride) = (bits >> 8, bits | 1);
        let (ready, mut turn) = (std::mem::take(&mut self.ready), None);
        for lane in (0..LANES).map(|k| (start + k * stride) % LANES).filter(|lane| ready >> lane & 1 == 1) {
            let stop = self.step(lane, machine)?;
            self.stops[lane] = stop;
            self.looks[lane] = if stop == (Stop::Atomic { wrote: false }) { self.looks[lane] + 1 } else { 0 };
            if self.looks[lane] > MOST_LOOKS {
                return Err(LaunchError::WaitWithoutPause { block: machine.current.block.get() });
            }
            match stop {
                Stop::Warp { .. } | Stop::Barrier { .. } => {}
                Stop::Pause if machine.first_panic.is_some() => self.stop(lane, machine),
                Stop::Pause => self.paused |= 1 << lane,
                Stop::Atomic { wrote } => {
                    self.ready |= 1 << lane;
                    turn = if wrote { Some(Turn::Published) } else { turn.or(Some(Turn::Preempted)) };
                    machine.renew_patience();
                }
                Stop::BadAddress => return Err(LaunchError::BadAddress { block: machine.current.block.get() }),
                Stop::Refused => return Err(machine.current.refusal.take().expect("the thread has left its reason")),
                Stop::Exit => self.retire(lane, machine),
                Stop::Panic => {
                    self.stop(lane, machine);
                    machine.first_panic.get_or_insert(panics::take());
                }
            }
        }
        Ok(turn)
    }

    #[inline]
    fn step(&mut self, lane: usize, machine: &mut Machine<'a>) -> Result<Stop, LaunchError> {
        let fiber = match &mut self.fibers[lane] {
            Some(fiber) => fiber,
            unstarted => unstarted.insert(Fiber::new(machine.stacks.take()?, machine.program.body)),
        };
        machine.current.thread.set(self.index * LANES as u32 + lane as u32);
        Ok(fiber.resume(machine.current, self.answers[lane]))
    }

    fn exchange(&mut self, op: WarpOp) {
        let word = |lane: usize| if let Stop::Warp { word, .. } = self.stops[lane % LANES] { word } else { 0 };
        let ballot = (op == WarpOp::Ballot).then(|| (0..LANES).fold(0, |bits, lane| bits | word(lane) << lane));
        for (answer, stop) in self.answers.iter_mut().zip(self.stops) {
            if let Stop::Warp { from, .. } = stop {
                *answer = ballot.unwrap_or_else(|| word(from.into()));
            }
        }
        self.ready = self.alive;
    }

    fn disagreement(&self, block: u32) -> LaunchError {
        if self.stops.iter().any(|stop| matches!(stop, Stop::Warp { .. })) {
            LaunchError::WarpDiverged { block, warp: self.index }
        } else {
            LaunchError::BarrierNotReached { block }
        }
    }

    fn retire(&mut self, lane: usize, machine: &mut Machine<'a>) {
        machine.current.progress.set(true);
        if let Some(fiber) = self.fibers[lane].take() {
            machine.stacks.give_back(fiber.into_stack());
        }
    }

    /// Ends a lane before its work is done.
    fn stop(&mut self, lane: usize, machine: &mut Machine<'a>) {
        self.retire(lane, machine);
        self.alive &= !(1 << lane);
    }

    /// Ends every lane that is still running.
    pub fn abandon(&mut self, machine: &mut Machine<'a>) {
        (0..LANES).for_each(|lane| self.stop(lane, machine));
    }
}

#[inline]
fn lanes(mask: u32) -> impl Iterator<Item = usize> {
    (0..LANES).filter(move |lane| mask >> lane & 1 == 1)
}

#[inline]
fn same_kind(a: Stop, b: Stop) -> bool {
    match (a, b) {
        (Stop::Warp { op: a, .. }, Stop::Warp { op: b, .. }) => a == b,
        (Stop::Barrier { votes: a, .. }, Stop::Barrier { votes: b, .. }) => a == b,
        _ => a == b,
    }
}
