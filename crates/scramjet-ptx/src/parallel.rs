//! Work on several threads.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Cargo is running other jobs too, and each thread holds a kernel's IR.
const MOST_THREADS: usize = 16;
/// Some of LLVM's passes recurse as deep as a kernel is long.
const STACK_BYTES: usize = 256 << 20;

/// `work` of each item, started in order.
pub fn map<T: Sync, R: Send + Sync>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let results: Vec<OnceLock<R>> = items.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let worker = || {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { break };
            results[index].get_or_init(|| work(item));
        }
    };
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS).min(items.len());
    thread::scope(|scope| {
        let start = |_: &usize| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, worker).is_ok();
        if (0..threads).filter(start).count() == 0 {
            worker();
        }
    });
    results.into_iter().map(|result| result.into_inner().expect("every item was taken")).collect()
}
