//! The stacks of fibers. They are costly to map, so all launches share them.

use crate::LaunchError;
use corosensei::stack::DefaultStack;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// Only the pages that a thread touches take memory.
const STACK_BYTES: usize = 1 << 20;

/// A stack and its guard page are two mappings, and Linux allows a process 65,530.
pub const MOST_STACKS: usize = 1 << 14;

struct Pool {
    idle: Vec<DefaultStack>,
    promised: usize,
}

static POOL: Mutex<Pool> = Mutex::new(Pool { idle: Vec::new(), promised: 0 });
static RETURNED: Condvar = Condvar::new();

fn pool() -> MutexGuard<'static, Pool> {
    POOL.lock().unwrap_or_else(PoisonError::into_inner)
}

/// One launch's right to a number of stacks. It takes each only when a thread needs it.
pub struct Stacks {
    idle: Vec<DefaultStack>,
    promised: usize,
}

impl Stacks {
    /// Waits until other launches leave room for `count`, which is at most [`MOST_STACKS`].
    pub fn reserve(count: usize) -> Self {
        let crowded = |pool: &mut Pool| pool.promised + count > MOST_STACKS;
        RETURNED.wait_while(pool(), crowded).unwrap_or_else(PoisonError::into_inner).promised += count;
        Self { idle: Vec::new(), promised: count }
    }

    /// The stack that was given back last, since it is still in the cache.
    pub fn take(&mut self) -> Result<DefaultStack, LaunchError> {
        match self.idle.pop().or_else(|| pool().idle.pop()) {
            Some(stack) => Ok(stack),
            None => DefaultStack::new(STACK_BYTES).map_err(|_| LaunchError::OutOfMemory { bytes: STACK_BYTES }),
        }
    }

    pub fn give_back(&mut self, stack: DefaultStack) {
        self.idle.push(stack);
    }
}

impl Drop for Stacks {
    fn drop(&mut self) {
        let mut pool = pool();
        pool.idle.append(&mut self.idle);
        pool.promised -= self.promised;
        RETURNED.notify_all();
    }
}
