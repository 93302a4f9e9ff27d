//! The shared memory of a block, and the rules of a user's own kernel. Its threads say what they do, and where.
//!
//! Two uses of an item are in order if one thread makes both, or if a barrier or their warp's own barrier lies between.

use crate::LaunchError;
use crate::memory::Guarded;
use scramjet_kernels::thread::LANES;
use scramjet_kernels::thread::intrinsics::{Event, MOST_FIXED_SHARED_BYTES};
use std::alloc::Layout;
use std::collections::HashMap;
use std::panic::Location;

pub type Site = &'static Location<'static>;

pub struct SharedMemory {
    block: u32,
    /// That whose size the launch gave.
    pub dynamic: Guarded,
    fixed: Vec<((Site, usize), Guarded)>,
    most_bytes: usize,
    checks_items: bool,
    /// By thread. It grows as they are heard of, so the library's own kernels pay nothing.
    clocks: Vec<Clock>,
    /// The latest meeting of the block, and then of each warp: its number, and the line of the first thread to come.
    meetings: [Option<(u64, Site)>; 1 + LANES],
    items: HashMap<usize, History>,
}

/// How many of each a thread has come to.
#[derive(Clone, Copy, Default)]
struct Clock {
    barriers: u64,
    warp_barriers: u64,
    warp_meetings: u64,
}

#[derive(Clone, Copy)]
struct Use {
    thread: usize,
    clock: Clock,
    site: Site,
}

/// The uses of an item that a later one may race with.
struct History {
    write: Use,
    reads: Unordered,
    atomics: Unordered,
}

/// Up to two uses that stand for many. Whatever races with one of the many races with one of these.
#[derive(Default)]
struct Unordered([Option<Use>; 2]);

impl Use {
    fn warp(self) -> usize {
        self.thread / LANES
    }

    fn precedes(self, later: Self) -> bool {
        self.thread == later.thread
            || self.clock.barriers < later.clock.barriers
            || (self.warp() == later.warp() && self.clock.warp_barriers < later.clock.warp_barriers)
    }
}

impl Unordered {
    fn add(&mut self, new: Use) {
        self.0 = match self.0.map(|old| old.filter(|old| !old.precedes(new))) {
            [Some(a), Some(b)] if a.warp() != b.warp() => [Some(a), Some(b)],
            [a, b] => [a.or(b), Some(new)],
        };
    }

    fn racing(&self, new: Use) -> Option<Use> {
        self.0.into_iter().flatten().find(|old| !old.precedes(new))
    }
}

impl SharedMemory {
    /// With `checks_items`, it looks for races and for reads before a write.
    pub fn new(block: u32, bytes: usize, most_bytes: usize, checks_items: bool) -> Result<Self, LaunchError> {
        let (dynamic, meetings) = (allocate(bytes, 1)?, [None; 1 + LANES]);
        let (fixed, clocks, items) = Default::default();
        Ok(Self { block, dynamic, fixed, most_bytes, checks_items, clocks, meetings, items })
    }

    /// The array that belongs to a place in the source.
    pub fn fixed(&mut self, site: Site, bytes: usize, align: usize) -> Result<*mut u8, LaunchError> {
        if let Some((_, array)) = self.fixed.iter().find(|(key, _)| *key == (site, bytes)) {
            return Ok(array.bytes().as_ptr().cast());
        }
        let needed = self.fixed.iter().fold(0usize, |sum, ((_, bytes), _)| sum + bytes.next_multiple_of(16));
        let needed = needed.saturating_add(bytes);
        let limits = [
            ("bytes of shared memory of fixed size", needed, MOST_FIXED_SHARED_BYTES),
            ("bytes of shared memory", needed.saturating_add(self.dynamic.bytes().len()), self.most_bytes),
        ];
        if let Some((resource, needed, limit)) = limits.into_iter().find(|(_, needed, limit)| needed > limit) {
            return Err(LaunchError::LimitExceeded { resource, needed, limit });
        }
        self.fixed.push(((site, bytes), allocate(bytes, align)?));
        self.fixed(site, bytes, align)
    }

    /// Checks what a thread is about to do.
    pub fn note(&mut self, thread: usize, event: Event, address: usize, site: Site) -> Result<(), LaunchError> {
        if self.clocks.len() <= thread {
            self.clocks.resize(thread + 1, Clock::default());
        }
        let clock = &mut self.clocks[thread];
        let (team, number) = match event {
            Event::Barrier => (0, &mut clock.barriers),
            Event::WarpBarrier | Event::WarpOperation => {
                clock.warp_barriers += u64::from(event == Event::WarpBarrier);
                (1 + thread / LANES, &mut clock.warp_meetings)
            }
            _ if self.checks_items => {
                return self.use_item(event, address, Use { thread, clock: self.clocks[thread], site });
            }
            _ => return Ok(()),
        };
        *number += 1;
        match self.meetings[team].replace((*number, site)) {
            Some((same, other)) if same == *number && other != site => {
                let who = if team == 0 { "threads" } else { "lanes of one warp" };
                Err(self.misuse(format!("some {who} wait at {other}, and others at {site}")))
            }
            _ => Ok(()),
        }
    }

    fn use_item(&mut self, event: Event, address: usize, new: Use) -> Result<(), LaunchError> {
        let verb = |event| match event {
            Event::Read => "reads",
            Event::Write => "writes",
            _ => "updates",
        };
        let (thread, does, site) = (new.thread, verb(event), new.site);
        if let Some(History { write, reads, atomics }) = self.items.get_mut(&address) {
            let earlier = [
                (Event::Write, Some(*write).filter(|write| !write.precedes(new))),
                (Event::Read, reads.racing(new).filter(|_| event != Event::Read)),
                (Event::Atomic, atomics.racing(new).filter(|_| event != Event::Atomic)),
            ];
            if let Some((did, old)) = earlier.into_iter().find_map(|(event, old)| Some((verb(event), old?))) {
                return Err(self.misuse(format!(
                    "there is a race in shared memory: thread {thread} {does} an item at {site} that thread {} {did} at \
                     {}, with no barrier between",
                    old.thread, old.site
                )));
            }
            match event {
                Event::Read => reads.add(new),
                Event::Atomic => atomics.add(new),
                _ => {}
            }
        } else if event != Event::Write {
            return Err(
                self.misuse(format!("thread {thread} {does} an item of shared memory at {site} before it is written"))
            );
        }
        if event == Event::Write {
            self.items.insert(address, History { write: new, reads: Default::default(), atomics: Default::default() });
        }
        Ok(())
    }

    fn misuse(&self, what: String) -> LaunchError {
        LaunchError::Misuse(format!("in block {}, {what}", self.block))
    }

    /// The error with the line at which threads wait, if it is about a meeting and they have said where that is.
    pub fn locate(&self, error: LaunchError) -> LaunchError {
        let (meeting, what) = match error {
            LaunchError::BarrierNotReached { .. } => (self.meetings[0], "some threads miss the barrier".into()),
            LaunchError::WarpDiverged { warp, .. } => {
                (self.meetings[1 + warp as usize], format!("some lanes of warp {warp} miss the warp operation"))
            }
            _ => return error,
        };
        meeting.map_or(error, |(_, site)| self.misuse(format!("{what} at {site}")))
    }
}

fn allocate(bytes: usize, align: usize) -> Result<Guarded, LaunchError> {
    Layout::from_size_align(bytes, align).ok().and_then(Guarded::new).ok_or(LaunchError::OutOfMemory { bytes })
}
