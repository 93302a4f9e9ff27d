//! Starts the blocks of a grid, and chooses which one runs.

use crate::block::Block;
use crate::fiber::{CURRENT, Current};
use crate::stacks::{MOST_STACKS, Stacks};
use crate::{LaunchError, Panic, Program, panics};
use fastrand::Rng;
use scramjet_kernels::thread::LANES;
use std::ops::RangeInclusive;

/// How many blocks are in flight, as a rule.
const FEW_BLOCKS: RangeInclusive<usize> = 2..=4;
/// Now and then there are so many that a warp which looks back sees no finished block at all.
const MANY_BLOCKS: usize = LANES + 8;
const MANY_ONE_IN: u8 = 16;

/// How often all waiting threads may look again, with nothing else happening, before that is called a deadlock.
const MOST_FUTILE_WAKES: u32 = 1000;

/// What all levels of the scheduler share during a launch.
pub struct Machine<'a> {
    pub program: &'a Program<'a>,
    pub current: &'a Current,
    pub stacks: Stacks,
    pub rng: Rng,
    /// Once there is one, a thread that waits for another block stops.
    pub first_panic: Option<Panic>,
}

impl Machine<'_> {
    /// Chooses how many atomic accesses pass before the next one stops its thread: often none, sometimes many.
    pub fn renew_patience(&mut self) {
        let bits = self.rng.u32(..);
        self.current.patience.set(bits >> 8 & [0, 1, 7, 63][bits as usize % 4]);
    }
}

pub fn run(program @ &Program { launch, .. }: &Program) -> Result<(), LaunchError> {
    let (blocks, threads) = (launch.geometry.block_count() as u32, launch.geometry.thread_count());
    assert!((1..=1024).contains(&threads), "not a size of block");
    CURRENT.with(|current| {
        if current.in_kernel() {
            return Err(LaunchError::Nested);
        }
        panics::watch();
        let mut rng = Rng::with_seed(launch.seed);
        let wanted = if rng.u8(..MANY_ONE_IN) == 0 { MANY_BLOCKS } else { rng.usize(FEW_BLOCKS) };
        let (room, order): (_, &mut dyn Iterator<Item = u32>) = match program.part.clone() {
            Some(part) => (1, &mut { part }),
            None => (wanted.min(MOST_STACKS / threads).min(blocks as usize), &mut start_order(blocks, &mut rng)),
        };
        let stacks = Stacks::reserve(room * threads);
        let mut machine = Machine { program, current, stacks, rng, first_panic: None };

        current.blocks.set(blocks);
        current.axes.set([launch.geometry.blocks, launch.geometry.threads]);
        current.place.set(launch.place);
        let mut flight = Vec::with_capacity(room);
        let outcome = schedule(&mut machine, &mut flight, room, order);
        flight.iter_mut().for_each(|block| block.abandon(&mut machine));
        current.leave();

        outcome?;
        machine.first_panic.map_or(Ok(()), |panic| Err(LaunchError::Panic(panic)))
    })
}

/// Every block once: forwards, backwards, or in strides from anywhere.
fn start_order(blocks: u32, rng: &mut Rng) -> impl Iterator<Item = u32> + use<> {
    /// It is larger than any grid, so as a stride it visits every block.
    const PRIME: u64 = 4_294_967_311;
    let blocks = u64::from(blocks);
    let last = blocks.saturating_sub(1);
    let (first, stride) = [(0, 1), (last, last), (rng.u64(..=last), PRIME % blocks.max(1))][rng.usize(..3)];
    (0..blocks).map(move |k| ((first + k * stride) % blocks) as u32)
}

/// Paused warps look again only when nothing else can run. Otherwise they could keep a stalled block waiting for ever.
fn schedule<'a>(
    machine: &mut Machine<'a>,
    flight: &mut Vec<Block<'a>>,
    room: usize,
    mut unstarted: impl Iterator<Item = u32>,
) -> Result<(), LaunchError> {
    let mut futile_wakes = 0;
    loop {
        for index in unstarted.by_ref().take(room - flight.len()) {
            flight.push(Block::new(index, machine)?);
        }
        if flight.is_empty() {
            return Ok(());
        }

        if let Some(chosen) = choose(flight, &mut machine.rng, Block::can_run) {
            flight[chosen].run(machine).map_err(|error| flight[chosen].locate(error))?;
            if flight[chosen].is_finished() {
                flight.swap_remove(chosen);
            }
        } else if machine.current.progress.replace(false) {
            // Those who wait see the news before a stalled block goes on.
            futile_wakes = 0;
            flight.iter_mut().for_each(Block::wake);
        } else if let Some(chosen) = choose(flight, &mut machine.rng, |block| block.stalled) {
            flight[chosen].stalled = false;
        } else if futile_wakes < MOST_FUTILE_WAKES {
            futile_wakes += 1;
            flight.iter_mut().for_each(Block::wake);
        } else {
            return Err(LaunchError::Deadlock);
        }
    }
}

/// The position of some block that `fits`.
fn choose<'a>(flight: &[Block<'a>], rng: &mut Rng, fits: impl Fn(&Block<'a>) -> bool) -> Option<usize> {
    let start = rng.usize(..flight.len());
    (start..flight.len()).chain(0..start).find(|&at| fits(&flight[at]))
}
