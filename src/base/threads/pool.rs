//! Finds the rayon pool whose workers help a call.
//!
//! That is the pool that the caller is in, or else the global one. rayon starts its global pool only once, so a process
//! has none if that failed, or if the process was forked afterwards. A spare pool then takes its place.
//!
//! A fork leaves each lock as it was, and ends the threads that would have released it. So a forked process touches no
//! pool of its parent's, and waits for nothing here that another thread may have begun.

use core::cell::Cell;
use core::ptr;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use core::sync::atomic::{AtomicPtr, AtomicU64, AtomicUsize};
use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};
use std::error::Error;
use std::sync::OnceLock;
use std::time::SystemTime;
use std::{env, io, panic, thread};

/// How many forks lie between this process and the first one that asked for a pool.
static FORKS: AtomicUsize = AtomicUsize::new(0);
/// The size of the global pool, or `None` if it could not start.
static GLOBAL_THREADS: OnceLock<Option<usize>> = OnceLock::new();
/// This process's spare pool, or null. It is never freed.
static SPARE: AtomicPtr<ThreadPool> = AtomicPtr::new(ptr::null_mut());
/// The second in which this process last tried to start a pool.
static LAST_TRY: AtomicU64 = AtomicU64::new(u64::MAX);

thread_local! {
    /// Whether this thread was a pool's worker when it forked, and so is all that is left of that pool.
    static IS_STRANDED: Cell<bool> = const { Cell::new(false) };
}

/// A pool, as one thread sees it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Pool {
    kind: Kind,
    /// The most threads that may work on a call, the caller included.
    pub threads: usize,
    forks: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Callers,
    Global,
    Spare,
    /// No threads could be started, so the caller works alone.
    Missing,
}

impl Pool {
    pub(super) fn current() -> Self {
        #[cfg(unix)]
        watch_forks();
        let forks = FORKS.load(Relaxed);
        let (kind, threads) = if rayon::current_thread_index().is_some() && !IS_STRANDED.get() {
            (Kind::Callers, rayon::current_num_threads())
        } else if forks == 0
            && let Some(threads) = *GLOBAL_THREADS.get_or_init(start_global)
        {
            (Kind::Global, threads)
        } else if let Some(spare) = spare().or_else(start_spare) {
            (Kind::Spare, spare.current_num_threads())
        } else {
            (Kind::Missing, 1)
        };
        Self { kind, threads, forks }
    }

    /// Whether the process has forked since the pool was found.
    pub(super) fn is_lost(self) -> bool {
        self.forks != FORKS.load(Relaxed)
    }

    /// Queues a task, which may never start. Only the thread that found the pool and the pool's workers call this.
    pub(super) fn spawn(self, task: impl FnOnce() + Send + 'static) {
        match (self.kind, spare()) {
            (Kind::Callers | Kind::Global, _) => rayon::spawn(task),
            (Kind::Spare, Some(spare)) => spare.spawn(task),
            _ => {}
        }
    }
}

/// rayon would start its global pool by itself, but panics if it cannot.
fn start_global() -> Option<usize> {
    match ThreadPoolBuilder::new().spawn_handler(start_thread).build_global() {
        // Only the failure to start a thread has a source.
        Err(error) if error.source().is_some() => {
            LAST_TRY.store(this_second(), Relaxed);
            None
        }
        // Other code may have tried before us. A panic is the only way in which rayon tells that it failed.
        _ => panic::catch_unwind(rayon::current_num_threads).ok(),
    }
}

fn spare() -> Option<&'static ThreadPool> {
    // SAFETY: the pointer is null, or to a pool that is never freed.
    unsafe { SPARE.load(Acquire).as_ref() }
}

/// A try that fails takes longer than many a call, so there is at most one in each second.
#[cold]
fn start_spare() -> Option<&'static ThreadPool> {
    let now = this_second();
    if LAST_TRY.swap(now, Relaxed) == now {
        return None;
    }
    // With 0, rayon reads this variable, or else counts the cores.
    let inherited = GLOBAL_THREADS.get().copied().flatten().filter(|_| env::var_os("RAYON_NUM_THREADS").is_none());
    let pool = ThreadPoolBuilder::new().num_threads(inherited.unwrap_or(0)).spawn_handler(start_thread).build().ok()?;
    let pool = Box::into_raw(Box::new(pool));
    if SPARE.compare_exchange(ptr::null_mut(), pool, AcqRel, Acquire).is_err() {
        // SAFETY: another thread's pool came first, so nothing else has this box.
        drop(unsafe { Box::from_raw(pool) });
    }
    spare()
}

fn this_second() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs())
}

fn start_thread(worker: ThreadBuilder) -> io::Result<()> {
    #[cfg(unix)]
    check_address_space()?;
    thread::Builder::new().spawn(|| worker.run()).map(drop)
}

/// Fails unless there is room for a thread's stack and some more. If stacks took the last of the address space, the
/// next small allocation would abort the process.
#[cfg(unix)]
fn check_address_space() -> io::Result<()> {
    const BYTES: usize = 16 << 20;
    // SAFETY: the mapping is new, and is removed unused.
    unsafe {
        let probe = libc::mmap(ptr::null_mut(), BYTES, libc::PROT_NONE, libc::MAP_PRIVATE | libc::MAP_ANON, -1, 0);
        if probe == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        libc::munmap(probe, BYTES);
    }
    Ok(())
}

/// Threads that race here may each add the handler, which does no harm. A `Once` could be left locked by a fork.
#[cfg(unix)]
fn watch_forks() {
    use core::sync::atomic::{AtomicBool, Ordering::Release};
    static IS_WATCHING: AtomicBool = AtomicBool::new(false);

    extern "C" fn in_child() {
        FORKS.fetch_add(1, Relaxed);
        SPARE.store(ptr::null_mut(), Relaxed);
        LAST_TRY.store(u64::MAX, Relaxed);
        IS_STRANDED.set(rayon::current_thread_index().is_some());
    }

    if !IS_WATCHING.load(Acquire) {
        // SAFETY: the handler takes no lock: it only uses atomics, and thread-locals that need no initialising.
        unsafe { libc::pthread_atfork(None, None, Some(in_child)) };
        IS_WATCHING.store(true, Release);
    }
}
