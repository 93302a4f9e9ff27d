//! The simulator runs small kernels of its own: sound ones under every seed, and faulty ones until it catches them.

use scramjet_kernels::entry::{Geometry, Kernel};
use scramjet_kernels::range::Address;
use scramjet_kernels::thread::intrinsics as gpu;
use scramjet_sim::{Guarded, Launch, LaunchError, POISON};
use std::alloc::Layout;
use std::collections::HashSet;
use std::ops::Range;

const THREADS: u32 = 64;
const SEEDS: Range<u64> = 0..32;
const PLACE: u32 = 7;

/// Device memory, or a block's shared memory, as words.
#[derive(Clone, Copy)]
struct Words(Address<u32>);

impl Words {
    fn shared() -> Self {
        Self(Address::new(gpu::shared().cast()))
    }
    fn at(self, i: u32) -> *mut u32 {
        self.0.at(i as usize)
    }
}

/// A closure as a kernel, with one word of shared memory for each thread.
#[derive(Clone, Copy)]
struct Body<F>(F, Words);

// SAFETY: the bodies stay inside shared memory or its guard zones.
unsafe impl<F: Fn(Words) + Copy + Send + Sync> Kernel for Body<F> {
    const THREADS: usize = THREADS as usize;
    const SHARED_BYTES: usize = 4 * THREADS as usize;

    unsafe fn run(&self) {
        (self.0)(self.1)
    }
}

/// Runs `body` on a zeroed word for each thread of the grid.
fn launch(blocks: u32, seed: u64, body: impl Fn(Words) + Copy + Send + Sync) -> (Result<(), LaunchError>, Vec<u32>) {
    let mut memory = vec![0; (blocks * THREADS) as usize];
    let kernel = Body(body, Words(Address::new(memory.as_mut_ptr())));
    let geometry = Geometry { blocks: [blocks, 1, 1], threads: [THREADS, 1, 1], shared_bytes: 4 * THREADS as usize };
    // SAFETY: the bodies below stay inside `memory`, or inside the guard zones of shared memory.
    (unsafe { scramjet_sim::launch(&kernel, Launch { geometry, most_shared_bytes: 0, place: PLACE, seed }) }, memory)
}

/// The memory that a kernel leaves under each seed.
macro_rules! outcomes {
    ($blocks:expr, |$memory:pat_param| $body:expr) => {
        SEEDS.map(|seed| {
            // SAFETY: as in `launch`.
            let (outcome, memory) = launch($blocks, seed, move |$memory| unsafe { $body });
            outcome.map(|()| memory)
        })
    };
}

fn global_index() -> u32 {
    gpu::block() * THREADS + gpu::thread()
}

#[test]
fn every_thread_runs_once_and_knows_where_it_is() {
    for blocks in [1, 2, 45] {
        for memory in outcomes!(blocks, |out| *out.at(global_index()) += gpu::blocks() * 10 + gpu::place()) {
            assert_eq!(memory.unwrap(), vec![blocks * 10 + PLACE; (blocks * THREADS) as usize]);
        }
    }
    assert_eq!(gpu::place(), 0);
}

#[test]
fn warp_operations_follow_ptx() {
    for memory in outcomes!(2, |out| {
        let (me, lane) = (global_index(), gpu::thread() % 32);
        assert_eq!(gpu::shuffle(me, lane + 33), me - lane + (lane + 1) % 32);
        assert_eq!(gpu::shuffle_up(me, 3), if lane < 3 { me } else { me - 3 });
        assert_eq!(gpu::shuffle_down(me, 5), if lane + 5 < 32 { me + 5 } else { me });
        assert_eq!(gpu::barrier_any(me == 40), gpu::block() == 0);
        *out.at(me) = gpu::ballot(lane % 4 == 1);
    }) {
        assert_eq!(memory.unwrap(), [0x2222_2222; 128]);
    }
}

#[test]
fn the_seed_decides_the_order() {
    let tickets = || outcomes!(5, |out| *out.at(global_index().max(1)) = gpu::add_u32(out.at(0), 1));
    assert!(tickets().eq(tickets()));
    assert_eq!(tickets().map(Result::unwrap).collect::<HashSet<_>>().len(), SEEDS.count());
}

/// How many seeds give the right answer when each thread reads what thread `^ partner` wrote to shared memory.
fn right_swaps(partner: u32, wait: unsafe extern "C" fn()) -> usize {
    let right: Vec<u32> = (0..3 * THREADS).map(|i| i ^ partner).collect();
    let all = outcomes!(3, |out| {
        *Words::shared().at(gpu::thread()) = global_index();
        wait();
        *out.at(global_index()) = *Words::shared().at(gpu::thread() ^ partner);
    });
    all.filter(|memory| memory.as_ref().unwrap() == &right).count()
}

#[test]
fn a_removed_barrier_is_caught() {
    extern "C" fn nothing() {}
    assert_eq!(right_swaps(32, gpu::barrier), SEEDS.count());
    assert_eq!(right_swaps(1, gpu::warp_barrier), SEEDS.count());
    assert_eq!(right_swaps(32, nothing), 0);
    assert_eq!(right_swaps(1, nothing), 0);
    assert!(right_swaps(32, gpu::warp_barrier) < SEEDS.count() / 4);
}

/// How a tile of a chained sum departs from the sound way.
#[derive(Clone, Copy, PartialEq)]
enum Weakness {
    None,
    FlagBeforeValue,
    DoesNotWait,
    TrustsBlockOrder,
}

/// Each tile adds 1 to the sum of the tile before it. Gives the last sum under each seed.
fn chained_sums(weakness: Weakness) -> Vec<Result<u32, LaunchError>> {
    const TILES: u32 = 12;
    let all = outcomes!(TILES, |memory| {
        let (ticket, flag, sum) = (memory.at(0), |tile| memory.at(100 + tile), |tile| memory.at(200 + tile));
        if gpu::thread() == 0 {
            let tile = if weakness == Weakness::TrustsBlockOrder { gpu::block() } else { gpu::add_u32(ticket, 1) };
            while tile > 0 && gpu::load_u32(flag(tile - 1)) == 0 && weakness != Weakness::DoesNotWait {
                gpu::pause(0);
            }
            let before = if tile > 0 { *sum(tile - 1) } else { 0 };
            if weakness == Weakness::FlagBeforeValue {
                gpu::store_u32(flag(tile), 1);
            }
            *sum(tile) = before + 1;
            gpu::fence();
            gpu::store_u32(flag(tile), 1);
        }
        gpu::barrier();
    });
    all.map(|memory| Ok(memory?[200 + TILES as usize - 1])).collect()
}

#[test]
fn a_weakened_look_back_is_caught() {
    let wrong = |weakness| chained_sums(weakness).into_iter().filter(|sum| sum != &Ok(12)).count();
    assert_eq!(wrong(Weakness::None), 0);
    assert!(wrong(Weakness::FlagBeforeValue) > SEEDS.count() / 2);
    assert!(wrong(Weakness::DoesNotWait) > SEEDS.count() / 2);
    assert!(chained_sums(Weakness::TrustsBlockOrder).contains(&Err(LaunchError::Deadlock)));
}

/// Radix sort waits like this. Its cost must grow with the tiles, and not with the square of the threads.
#[test]
fn threads_that_all_wait_for_another_block_look_only_a_few_times() {
    const TILES: u32 = 20;
    for memory in outcomes!(TILES + 1, |memory| {
        let (ticket, looks) = (memory.at(0), memory.at(1));
        if gpu::thread() == 0 {
            *Words::shared().at(0) = gpu::add_u32(ticket, 1);
        }
        gpu::barrier();
        let flag = |tile| memory.at(THREADS * (1 + tile) + gpu::thread());
        let tile = *Words::shared().at(0);
        if tile < TILES {
            while tile > 0 && (0..4).all(|_| gpu::load_u32(flag(tile - 1)) == 0) {
                *looks += 1;
                assert!(*looks < 100 * TILES * THREADS, "the waiting threads starve the others");
                gpu::pause(0);
            }
            gpu::store_u32(flag(tile), 1);
        }
    }) {
        assert_eq!(memory.unwrap()[(THREADS * TILES) as usize], 1);
    }
}

#[test]
fn a_deadlock_of_whole_warps_is_reported() {
    let never = outcomes!(1, |memory| while gpu::load_u32(memory.at(gpu::thread())) == 0 {
        gpu::pause(0)
    });
    never.take(4).for_each(|outcome| assert_eq!(outcome, Err(LaunchError::Deadlock)));
}

/// Asserts that a kernel of one block fails in this way under every seed.
macro_rules! assert_fails {
    ($failure:expr, |$memory:pat_param| $body:expr) => {
        outcomes!(1, |$memory| $body).for_each(|outcome| assert_eq!(outcome, Err($failure)))
    };
}

#[test]
fn a_barrier_that_not_all_threads_reach_is_reported() {
    for reached in [1, 32, 63] {
        assert_fails!(LaunchError::BarrierNotReached { block: 0 }, |_| if gpu::thread() < reached {
            gpu::barrier()
        });
        assert_fails!(LaunchError::BarrierNotReached { block: 0 }, |_| match gpu::thread() < reached {
            true => gpu::barrier(),
            false => _ = gpu::barrier_any(true),
        });
    }
}

#[test]
fn a_warp_operation_that_not_all_lanes_reach_is_reported() {
    assert_fails!(LaunchError::WarpDiverged { block: 0, warp: 1 }, |_| if gpu::thread() != 40 {
        gpu::ballot(true);
    });
    assert_fails!(LaunchError::WarpDiverged { block: 0, warp: 0 }, |_| {
        if gpu::thread() == 3 {
            gpu::shuffle(0, 0)
        } else {
            gpu::ballot(true)
        };
    });
}

#[test]
fn bad_addresses_are_reported() {
    assert_fails!(LaunchError::SharedOverrun { block: 0 }, |_| *Words::shared().at(gpu::thread() + 1) = 0);
    assert_fails!(LaunchError::SharedOverrun { block: 0 }, |_| *gpu::shared().sub(1) = 0);
    assert_fails!(LaunchError::BadAddress { block: 0 }, |_| gpu::copy_16(gpu::shared().add(8), gpu::shared()));
    assert_fails!(LaunchError::BadAddress { block: 0 }, |_| gpu::store_u32(Words::shared().at(0), 0));
    assert_fails!(LaunchError::BadAddress { block: 0 }, |memory| _ = gpu::shared_add(memory.at(0), 0));
}

#[test]
fn fresh_memory_is_poisoned_and_guarded() {
    for memory in outcomes!(9, |out| *out.at(global_index()) = Words::shared().at(gpu::thread()).replace(0)) {
        assert!(memory.unwrap().iter().all(|word| word.to_ne_bytes() == [POISON; 4]));
    }
    let mut memory = Guarded::new(Layout::new::<[u8; 5]>()).unwrap();
    // SAFETY: the bytes are initialised, and the one after them is in the guard zone.
    unsafe {
        assert_eq!(memory.bytes().as_ref(), [POISON; 5]);
        assert!(!memory.take_damage());
        memory.bytes().cast::<u8>().add(5).write(POISON);
    }
    assert!(memory.take_damage());
    assert!(!memory.take_damage());
}

/// Thread 40 panics. The others call `meet`, and those that get past it are the `survivors`.
#[track_caller]
fn after_a_panic(meet: fn(Words), survivors: impl Fn(u32) -> bool) {
    let line = line!() + 2;
    let body = move |out: Words| {
        assert!(global_index() != 40, "no luck");
        meet(out);
        // SAFETY: each thread writes its own word.
        unsafe { gpu::store_u32(out.at(global_index()), 1) };
    };
    for seed in SEEDS {
        let (Err(LaunchError::Panic(panic)), memory) = launch(2, seed, body) else { panic!("no panic was reported") };
        assert_eq!((&*panic.file, panic.line, &*panic.message), (file!(), line, "no luck"));
        assert_eq!(memory, Vec::from_iter((0..2 * THREADS).map(|i| u32::from(survivors(i)))));
    }
}

#[test]
fn a_panic_stops_just_the_threads_that_would_use_its_values() {
    after_a_panic(|_| (), |i| i != 40);
    // SAFETY: every thread that has not panicked gets to each call, and the word is only used atomically.
    unsafe {
        after_a_panic(|_| _ = gpu::shuffle(0, 0), |i| !(32..64).contains(&i));
        after_a_panic(|_| gpu::warp_barrier(), |i| !(32..64).contains(&i));
        after_a_panic(|_| gpu::barrier(), |i| i >= THREADS);
        after_a_panic(|_| _ = gpu::barrier_any(true), |i| i >= THREADS);
        let wait_for_it = |out: Words| {
            while global_index() == 70 && gpu::load_u32(out.at(40)) == 0 {
                gpu::pause(0);
            }
            gpu::warp_barrier();
        };
        after_a_panic(wait_for_it, |i| !(32..96).contains(&i));
    }
}

#[test]
fn a_wait_that_a_panic_could_not_end_is_reported() {
    let never = outcomes!(1, |memory| while gpu::thread() == 0 && gpu::load_u32(memory.at(0)) == 0 {});
    never.take(2).for_each(|outcome| assert_eq!(outcome, Err(LaunchError::WaitWithoutPause { block: 0 })));
}

#[test]
fn a_kernel_cannot_launch_another() {
    let (outcome, _) = launch(1, 0, |_| assert_eq!(launch(1, 0, |_| ()).0, Err(LaunchError::Nested)));
    assert_eq!(outcome, Ok(()));
}
