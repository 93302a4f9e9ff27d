//! The thread that a GPU's queue has. It sends launches that have been held for a tick, and wakes futures.

use super::state::State;
use crate::driver::{Stream, lock};
use crate::{Error, Result};
use core::sync::atomic::{AtomicBool, Ordering::SeqCst};
use core::task::Waker;
use core::time::Duration;
use std::sync::{Arc, Mutex, TryLockError};
use std::thread::{self, Thread};

const TICK: Duration = Duration::from_micros(100);
/// Waking the thread costs a call as much as a launch, so it goes on ticking for this long after the last batch.
const IDLE_TICKS: u32 = 200;

pub struct Helper {
    thread: Thread,
    endings: Arc<Mutex<Vec<Arc<Ending>>>>,
}

/// A point in a queue's work, and the task that waits for it.
#[derive(Default)]
pub struct Ending {
    is_past: AtomicBool,
    waker: Mutex<Option<Waker>>,
}

impl Ending {
    pub(super) fn past() -> Arc<Self> {
        Arc::new(Self { is_past: true.into(), ..Self::default() })
    }

    /// Whether the work has ended. If not, `waker` is woken when it has.
    pub fn poll(&self, waker: &Waker) -> bool {
        let older = lock(&self.waker).replace(waker.clone());
        drop(older);
        self.is_past.load(SeqCst)
    }
}

impl Helper {
    pub fn start(state: Arc<Mutex<State>>) -> Result<Self> {
        let endings = Arc::new(Mutex::new(Vec::new()));
        let (builder, watched) = (thread::Builder::new().name("scramjet queue".into()), endings.clone());
        let started = builder.spawn(move || run(&state, &watched));
        let thread = started
            .map_err(|why| Error::GpuUnavailable { reason: format!("a queue could not start its thread: {why}") })?;
        Ok(Self { thread: thread.thread().clone(), endings })
    }

    pub fn wake(&self) {
        self.thread.unpark();
    }

    /// The end of the work that is on the stream now.
    pub fn watch(&self, stream: &Stream) -> Result<Arc<Ending>> {
        let (ending, thread) = (Arc::new(Ending::default()), self.thread.clone());
        let (reached, mut endings) = (ending.clone(), lock(&self.endings));
        // The driver's own thread must not call it, as a waker might. So that only wakes this one.
        stream.call_back(&stream.gpu.enter()?, move || {
            reached.is_past.store(true, SeqCst);
            thread.unpark();
        })?;
        endings.push(ending.clone());
        Ok(ending)
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        self.wake();
    }
}

fn run(state: &Mutex<State>, endings: &Mutex<Vec<Arc<Ending>>>) {
    // The number of the batch that was being filled at the last tick, if it had any launches.
    let (mut held, mut batches, mut idle_ticks) = (None, 0, IDLE_TICKS);
    loop {
        let past = Vec::from_iter(lock(endings).extract_if(.., |ending| ending.is_past.load(SeqCst)));
        past.iter().filter_map(|ending| lock(&ending.waker).take()).for_each(Waker::wake);

        // Whoever has the lock is at work, and waiting for it would cost them a system call.
        let free = match state.try_lock() {
            Err(TryLockError::Poisoned(poisoned)) => Some(poisoned.into_inner()),
            locked => locked.ok(),
        };
        let sleeps = match free {
            Some(state) if state.is_closed => return,
            Some(mut state) => {
                if held == Some(state.batches) {
                    state.flush();
                }
                held = state.device.as_ref().filter(|device| !device.batch.is_empty()).map(|_| state.batches);
                idle_ticks = if held.is_some() || state.batches != batches { 0 } else { idle_ticks.saturating_add(1) };
                (batches, state.helper_sleeps) = (state.batches, idle_ticks >= IDLE_TICKS);
                state.helper_sleeps
            }
            None => false,
        };
        if sleeps { thread::park() } else { thread::park_timeout(TICK) }
    }
}
