//! Runs tasks on several threads. Nothing else in the library calls rayon.
//!
//! The caller works through its tasks itself, and the workers of a rayon pool only help. When no task is left to begin,
//! the caller waits for those that others have begun. So a call ends even if no worker ever comes, because all are
//! blocked, were lost in a fork, or could not be started.
//!
//! rayon's `join` and `scope` cannot be used for this. They wait for tasks that nobody has begun, and meanwhile run any
//! task of the pool, which may need a lock that the caller holds.

mod pool;
mod team;
mod tickets;

pub use team::{StealScope, TaskGroup};
pub use tickets::Tickets;

use scramjet_kernels::range::Address;

/// How many threads may work on a call from this thread, itself included.
pub fn count() -> usize {
    pool::Pool::current().threads
}

/// Calls `task` with each number below `count`, which is not 0. Any of the calls may run at the same time, or one after
/// the other. A panic is passed on once the calls that have begun are over, and no more are begun after it.
pub fn run(count: usize, task: &(dyn Fn(usize) + Sync)) {
    TaskGroup::run(count, StealScope::Own, &|_, number| task(number));
}

/// Calls `f` on each item, as the tasks of one [`run`].
pub fn each<T: Send>(items: &mut [T], f: impl Fn(&mut T) + Sync) {
    each_with(StealScope::Own, items, f);
}

fn each_with<T: Send>(scope: StealScope, items: &mut [T], f: impl Fn(&mut T) + Sync) {
    if items.len() < 2 {
        return items.iter_mut().for_each(f);
    }
    let first = Address::new(items.as_mut_ptr());
    // SAFETY: each index comes once, so its item is one thread's alone, and `T` may be sent there.
    TaskGroup::run(items.len(), scope, &|_, k| f(unsafe { &mut *first.at(k) }));
}

/// Calls `a` and `b`, as the tasks of one [`run`].
pub fn join<A: Send, B: Send>(scope: StealScope, a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
    let (mut a, mut b, mut from_a, mut from_b) = (Some(a), Some(b), None, None);
    let mut both: [&mut (dyn FnMut() + Send); 2] =
        [&mut || from_a = a.take().map(|a| a()), &mut || from_b = b.take().map(|b| b())];
    each_with(scope, &mut both, |task| task());
    from_a.zip(from_b).expect("both tasks have run")
}
