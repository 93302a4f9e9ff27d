//! A call under `Par` ends with the right result, whatever state the threads of its pool are in.

use crate::meter::HEAP;
use crate::support::alone;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use scramjet::Result;
use scramjet::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind, panic_any};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, RwLock, mpsc};
use std::thread::{current, sleep};
use std::time::{Duration, Instant};

/// What the closures of a call do besides their work.
type Hook<'a> = &'a (dyn Fn() + Sync);

/// Items of 64 bytes, so that few of them are worth sharing.
type Wide = [u64; 8];
const LEN: u64 = 12_000;

fn falling() -> Vec<Wide> {
    (0..LEN).rev().map(|i| [i; 8]).collect()
}

fn rises(items: &[Wide]) -> bool {
    items.iter().map(|item| item[0]).eq(0..LEN)
}

fn sum(hook: Hook) {
    let items = (0..300_000u64).into_range().map(move |i| (i.is_multiple_of(1000).then(hook), i).1);
    assert_eq!(reduce(&Par, items, 0, op::plus).unwrap(), 44_999_850_000);
}

/// A call that checks its result, for each way in which the host shares out work.
const CALLS: [fn(Hook); 6] = [
    sum,
    |hook| {
        let mut out = falling();
        copy_if(&Par, (0..LEN + 9).into_range().map(|i| [i; 8]), &mut out, move |x| (hook(), x[0] < LEN).1).unwrap();
        assert!(rises(&out));
    },
    |hook| {
        let mut out = vec![0; 40_000];
        inclusive_scan(&Par, constant(1u64), &mut out, move |a, b| (hook(), a + b).1).unwrap();
        assert!(out.into_iter().eq(1..=40_000));
    },
    |hook| {
        let mut items = falling();
        sort_by(&Par, &mut items, move |a, b| (hook(), a[0] < b[0]).1).unwrap();
        assert!(rises(&items));
    },
    |hook| {
        let mut items = falling();
        sort_on(&Par, &mut items, move |item| (hook(), item[0] as u16).1).unwrap();
        assert!(rises(&items));
    },
    |hook| {
        let (offsets, mut sums) = ([0, 6000, 12_000, 18_000, 24_000], [0; 4]);
        segmented_reduce(&Par, constant(1).take(24_000), &offsets, &mut sums, 0, move |a, b| (hook(), a + b).1)
            .unwrap();
        assert_eq!(sums, [6000; 4]);
    },
];

fn call_all() {
    CALLS.iter().for_each(|call| call(&|| ()));
}

fn pool_of(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

/// Repeats a call until another thread helps with it, and has the first such thread run `on_helper`.
fn until_helped(call: fn(Hook), on_helper: Hook) {
    let (caller, is_helped, began) = (current().id(), AtomicBool::new(false), Instant::now());
    while !is_helped.load(SeqCst) {
        assert!(began.elapsed() < Duration::from_secs(60), "no other thread has helped");
        let steps = AtomicUsize::new(0);
        call(&|| {
            if current().id() != caller {
                (!is_helped.swap(true, SeqCst)).then(on_helper);
            } else if !is_helped.load(SeqCst) && steps.fetch_add(1, SeqCst).is_multiple_of(256) {
                sleep(Duration::from_micros(200));
            }
        });
    }
}

#[test]
fn a_caller_that_waits_runs_no_outer_task() {
    let pool = pool_of(2);
    for call in CALLS {
        let (is_in_call, (sender, receiver)) = (Arc::new(AtomicBool::new(true)), mpsc::channel());
        pool.install(|| {
            let caller = current().id();
            // The helper queues an outer task, and then keeps the caller waiting.
            until_helped(call, &|| {
                let (is_in_call, sender) = (is_in_call.clone(), sender.clone());
                rayon::spawn(move || sender.send(current().id() == caller && is_in_call.load(SeqCst)).unwrap());
                sleep(Duration::from_millis(100));
            });
            is_in_call.store(false, SeqCst);
        });
        assert!(!receiver.recv().unwrap(), "the caller ran an outer task");
    }
}

#[test]
fn tasks_may_hold_a_lock_during_a_call() {
    let calls = Mutex::new(0);
    let locked_call = |k: usize| {
        let mut calls = calls.lock().unwrap();
        CALLS[k % CALLS.len()](&|| ());
        *calls += 1;
    };
    pool_of(4).install(|| {
        (0..12).into_par_iter().for_each(locked_call);
        for_each(&Par, 0..12, locked_call).unwrap();
    });
    assert_eq!(calls.into_inner().unwrap(), 24);
}

#[test]
fn a_panic_on_a_helper_reaches_the_caller() {
    pool_of(2).install(|| {
        for call in CALLS {
            let payload = catch_unwind(|| until_helped(call, &|| panic_any(7u8))).unwrap_err();
            assert_eq!(payload.downcast_ref(), Some(&7u8));
            call(&|| ());
        }
    });
}

#[test]
fn a_caller_outside_the_pool_takes_the_place_of_a_worker() -> Result<()> {
    alone(|| {
        ThreadPoolBuilder::new().num_threads(3).build_global().unwrap();
        let (inside, most) = (&AtomicUsize::new(0), &AtomicUsize::new(0));
        let visit = move |_| {
            most.fetch_max(inside.fetch_add(1, SeqCst) + 1, SeqCst);
            sleep(Duration::from_millis(1));
            inside.fetch_sub(1, SeqCst);
        };
        // The inner calls share the threads of the outer one.
        for_each(&Par, 0..16, move |_| for_each(&Par, 0..16, visit).unwrap())?;
        assert!(most.load(SeqCst) <= 3, "{most:?} threads worked at once");
        Ok(())
    })
}

#[test]
fn calls_end_and_leave_no_tasks_behind_while_all_workers_are_blocked() -> Result<()> {
    alone(|| {
        static GATE: RwLock<()> = RwLock::new(());
        let (closed, (sender, receiver)) = (GATE.write().unwrap(), mpsc::channel());
        ThreadPoolBuilder::new().num_threads(4).build_global().unwrap();
        rayon::spawn_broadcast(move |_| drop((sender.send(()), GATE.read())));
        assert_eq!(receiver.iter().take(4).count(), 4);
        call_all();
        let before = HEAP.now();
        for _ in 0..300 {
            for_each(&Par, 0..3, |_| sleep(Duration::from_micros(50)))?;
        }
        assert!(HEAP.now() < before + 1024, "{before} bytes grew to {}", HEAP.now());
        drop(closed);
        until_helped(sum, &|| ());
        Ok(())
    })
}

#[test]
fn calls_get_threads_though_other_code_failed_to_start_the_global_pool() -> Result<()> {
    alone(|| {
        let refuse = |_| Err(std::io::ErrorKind::WouldBlock.into());
        let refusal = ThreadPoolBuilder::new().spawn_handler(refuse).build_global().unwrap_err();
        assert_eq!(refusal.to_string(), std::io::ErrorKind::WouldBlock.to_string());
        set_threads(2);
        until_helped(sum, &|| ());
        Ok(())
    })
}

fn set_threads(threads: usize) {
    // SAFETY: the test is alone in its process, and no pool has started.
    unsafe { std::env::set_var("RAYON_NUM_THREADS", threads.to_string()) };
}

#[cfg(target_os = "linux")]
#[test]
fn calls_work_while_no_thread_can_start_and_get_threads_later() -> Result<()> {
    let limit_address_space = |bytes| {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: the calls only use this local.
        unsafe {
            assert_eq!(libc::getrlimit(libc::RLIMIT_AS, &mut limit), 0);
            assert_eq!(libc::setrlimit(libc::RLIMIT_AS, &libc::rlimit { rlim_cur: bytes, ..limit }), 0);
        }
        limit.rlim_cur
    };
    alone(|| {
        set_threads(64);
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let kib = status.lines().find_map(|line| line.strip_prefix("VmSize:")?.strip_suffix("kB")).unwrap();
        let usual = limit_address_space((kib.trim().parse::<libc::rlim_t>().unwrap() << 10) + (40 << 20));
        call_all();
        assert_eq!(Auto::of(&Par).to_string(), "par (1 thread)");
        limit_address_space(usual);
        call_all();
        until_helped(sum, &|| ());
        assert_eq!(Auto::of(&Par).to_string(), "par (64 threads)");
        Ok(())
    })
}

/// Runs `body` in a forked process, which must end well.
#[cfg(unix)]
fn in_child(body: impl FnOnce()) {
    let mut status = 0;
    // SAFETY: the child ends without returning from here, and the parent only writes to a local.
    unsafe {
        let child = libc::fork();
        if child == 0 {
            libc::alarm(120);
            libc::_exit(catch_unwind(AssertUnwindSafe(body)).is_err().into());
        }
        assert!(child > 0 && libc::waitpid(child, &mut status, 0) == child);
    }
    assert_eq!(status, 0, "the child failed, or did not end");
}

#[cfg(unix)]
#[test]
fn a_forked_process_gets_its_results_and_threads_of_its_own() -> Result<()> {
    alone(|| {
        set_threads(3);
        let is_helped = || until_helped(sum, &|| ());
        is_helped();
        in_child(|| {
            call_all();
            is_helped();
            in_child(is_helped);
            let pool = pool_of(2);
            pool.install(|| until_helped(sum, &|| assert!(pool.current_thread_index().is_some())));
        });
        rayon::scope(|_| in_child(is_helped));
        until_helped(sum, &|| in_child(is_helped));

        // Whichever locks the other threads hold at the fork, the child needs none of them.
        let is_over = AtomicBool::new(false);
        std::thread::scope(|scope| {
            scope.spawn(|| {
                while !is_over.load(SeqCst) {
                    call_all();
                }
            });
            let outcome = catch_unwind(|| (0..10).for_each(|_| in_child(|| sum(&|| ()))));
            is_over.store(true, SeqCst);
            outcome.unwrap();
        });
        Ok(())
    })
}
