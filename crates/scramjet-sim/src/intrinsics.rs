//! The host's definition of each symbol in `scramjet_kernels::thread::intrinsics`, in the same order.

use crate::LaunchError;
use crate::fiber::{CURRENT, Stop, WarpOp};
use crate::shared::{SharedMemory, Site};
use scramjet_kernels::origin::Origin;
use scramjet_kernels::thread::LANES;
use scramjet_kernels::thread::intrinsics::{Event, LOCKS};
use std::mem::MaybeUninit;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{self, AtomicU32, AtomicU64};

/// Each row is a function with the C name and calling convention.
macro_rules! symbols {
    ($($name:ident($($argument:tt: $Type:ty),*) $(-> $Result:ty)? = $body:expr;)*) => {$(
        /// # Safety
        /// An address is valid for the access that the intrinsic is named after.
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $Type),*) $(-> $Result)? {
            // SAFETY: the caller's promise.
            #[allow(unused_unsafe)]
            unsafe { $body }
        }
    )*};
}

symbols! {
    scramjet_describe(_: u64, _: usize, _: usize, _: usize, _: usize) = unreachable!("only a GPU runs entries");

    scramjet_thread() -> u32 = CURRENT.with(|current| current.thread.get());
    scramjet_block() -> u32 = CURRENT.with(|current| current.block.get());
    scramjet_blocks() -> u32 = CURRENT.with(|current| current.blocks.get());
    scramjet_shared() -> *mut u8 = CURRENT.with(|current| current.shared.get().cast());
    scramjet_shared_bytes() -> u32 = CURRENT.with(|current| current.shared.get().len() as u32);
    scramjet_fixed_shared(site: Site, bytes: usize, align: usize) -> *mut u8 =
        watched(|shared| shared.fixed(site, bytes, align));
    scramjet_thread_along(axis: u32) -> u32 = along(scramjet_thread(), CURRENT.with(|now| now.axes.get())[1], axis);
    scramjet_threads_along(axis: u32) -> u32 = CURRENT.with(|current| current.axes.get())[1][axis as usize];
    scramjet_block_along(axis: u32) -> u32 = along(scramjet_block(), CURRENT.with(|now| now.axes.get())[0], axis);
    scramjet_blocks_along(axis: u32) -> u32 = CURRENT.with(|current| current.axes.get())[0][axis as usize];
    scramjet_note(event: Event, address: *const u8, site: Site) =
        watched(|shared| shared.note(scramjet_thread() as usize, event, address.addr(), site));
    scramjet_place() -> u32 = CURRENT.with(|current| current.place.get());
    scramjet_locks() -> *mut u32 = LOCK_TABLE.as_ptr().cast_mut().cast();
    scramjet_freeze(word: MaybeUninit<u32>) -> u32 = freeze(word);
    scramjet_origin(location: *const u8) -> u64 = location.expose_provenance() as u64 | Origin::ON_HOST;
    scramjet_blame(origin: u64) = crate::panics::blame(Origin::from_code(origin));

    scramjet_opaque(word: u32) -> u32 = word;
    scramjet_opaque_flag(flag: bool) -> bool = flag;
    scramjet_opaque_address(address: *mut u8) -> *mut u8 = address;
    scramjet_invert_if(word: u32, flag: bool) -> u32 = if flag { !word } else { word };
    scramjet_or_3(a: u32, b: u32, c: u32) -> u32 = a | b | c;

    scramjet_approx_rsqrt(x: f32) -> f32 = x.sqrt().recip();
    scramjet_approx_exp2(x: f32) -> f32 = x.exp2();
    scramjet_approx_log2(x: f32) -> f32 = x.log2();

    scramjet_barrier() = _ = stop(Stop::Barrier { votes: false, flag: false });
    scramjet_barrier_any(flag: bool) -> bool = stop(Stop::Barrier { votes: true, flag }) != 0;
    scramjet_warp_barrier() = _ = exchange(WarpOp::Barrier, 0, Some);
    scramjet_shuffle(word: u32, from: u32) -> u32 = exchange(WarpOp::Shuffle, word, |_| Some(from % WIDTH));
    scramjet_shuffle_up(word: u32, by: u32) -> u32 = exchange(WarpOp::ShuffleUp, word, |me| me.checked_sub(by % WIDTH));
    scramjet_shuffle_down(word: u32, by: u32) -> u32 = exchange(WarpOp::ShuffleDown, word, |me| Some(me + by % WIDTH));
    scramjet_ballot(flag: bool) -> u32 = exchange(WarpOp::Ballot, flag.into(), Some);

    scramjet_load_u32(from: *mut u32) -> u32 = read(from, || AtomicU32::from_ptr(from).load(Relaxed));
    scramjet_load_u64(from: *mut u64) -> u64 = read(from, || AtomicU64::from_ptr(from).load(Relaxed));
    scramjet_store_u32(to: *mut u32, value: u32) = write(to, || AtomicU32::from_ptr(to).store(value, Relaxed));
    scramjet_store_u64(to: *mut u64, value: u64) = write(to, || AtomicU64::from_ptr(to).store(value, Relaxed));
    scramjet_add_u32(to: *mut u32, value: u32) -> u32 = write(to, || AtomicU32::from_ptr(to).fetch_add(value, Relaxed));
    scramjet_add_u64(to: *mut u64, value: u64) -> u64 = write(to, || AtomicU64::from_ptr(to).fetch_add(value, Relaxed));
    scramjet_add_f32(to: *mut f32, value: f32) -> f32 = {
        let add = |old| flushed(flushed(f32::from_bits(old)) + flushed(value)).to_bits();
        f32::from_bits(AtomicU32::from_ptr(to.cast()).update(Relaxed, Relaxed, add))
    };
    scramjet_add_f64(to: *mut f64, value: f64) -> f64 = {
        let add = |old| (f64::from_bits(old) + value).to_bits();
        f64::from_bits(AtomicU64::from_ptr(to.cast()).update(Relaxed, Relaxed, add))
    };
    scramjet_take_ticket(to: *mut u32) -> u32 = write(to, || AtomicU32::from_ptr(to).fetch_add(1, Relaxed));
    scramjet_max_u64(to: *mut u64, value: u64) -> u64 = write(to, || AtomicU64::from_ptr(to).fetch_max(value, Relaxed));
    scramjet_shared_add(to: *mut u32, value: u32) -> u32 = in_shared(to, || to.replace((*to).wrapping_add(value)));
    scramjet_shared_or(to: *mut u32, bits: u32) -> u32 = in_shared(to, || to.replace(*to | bits));
    scramjet_fence() = atomic::fence(atomic::Ordering::AcqRel);
    scramjet_pause(_: u32) = _ = stop(Stop::Pause);

    scramjet_copy_16(to: *mut u8, from: *const u8) = {
        demand((to.addr() | from.addr()).is_multiple_of(16));
        to.copy_from(from, 16)
    };
    scramjet_prefetch(_: *const u8) = ();
}

/// A GPU looks only at the bits of a lane number or a distance that are below this.
const WIDTH: u32 = LANES as u32;

static LOCK_TABLE: [AtomicU32; LOCKS] = [const { AtomicU32::new(0) }; LOCKS];

/// Rust has no operation for this, but what comes out of assembly is always initialised.
#[inline]
fn freeze(word: MaybeUninit<u32>) -> u32 {
    let mut word = word;
    // SAFETY: the assembly is empty. The compiler must assume that it wrote all of `word`.
    unsafe {
        std::arch::asm!("/* {} */", in(reg) word.as_mut_ptr(), options(nostack, preserves_flags));
        word.assume_init()
    }
}

/// Zero in place of a subnormal number.
#[inline]
fn flushed(x: f32) -> f32 {
    if x.is_subnormal() { 0.0f32.copysign(x) } else { x }
}

#[inline]
fn stop(why: Stop) -> u32 {
    CURRENT.with(|current| current.stop(why))
}

/// A warp operation. `source` maps this lane to the one that it reads; where there is none, it reads itself.
#[inline]
fn exchange(op: WarpOp, word: u32, source: impl FnOnce(u32) -> Option<u32>) -> u32 {
    let lane = CURRENT.with(|current| current.thread.get()) % WIDTH;
    let from = source(lane).filter(|&from| from < WIDTH).unwrap_or(lane);
    stop(Stop::Warp { op, from: from as u8, word })
}

/// One coordinate of an index, where the first changes fastest.
fn along(index: u32, sizes: [u32; 3], axis: u32) -> u32 {
    index / sizes[..axis as usize].iter().product::<u32>() % sizes[axis as usize]
}

/// What `ask` gets of the block's shared memory. An error ends the launch.
///
/// # Safety
/// The caller is a thread of a kernel.
unsafe fn watched<T>(ask: impl FnOnce(&mut SharedMemory) -> Result<T, LaunchError>) -> T {
    CURRENT.with(|current| {
        // SAFETY: the scheduler has set it for this turn, and does not use it meanwhile.
        ask(unsafe { &mut *current.watched.get() }).unwrap_or_else(|error| {
            current.refusal.set(Some(error));
            current.stop(Stop::Refused);
            unreachable!("a thread that is refused does not go on")
        })
    })
}

/// Ends the launch unless an address is `good`.
#[inline]
fn demand(good: bool) {
    if !good {
        stop(Stop::BadAddress);
    }
}

fn is_shared<T>(address: *mut T) -> bool {
    let shared = CURRENT.with(|current| current.shared.get());
    address.addr().wrapping_sub(shared.addr()) < shared.len()
}

fn in_shared<T, R>(address: *mut T, access: impl FnOnce() -> R) -> R {
    demand(address.is_aligned() && is_shared(address));
    access()
}

fn read<T, R>(address: *mut T, access: impl FnOnce() -> R) -> R {
    in_device(address, false, access)
}

fn write<T, R>(address: *mut T, access: impl FnOnce() -> R) -> R {
    in_device(address, true, access)
}

/// An atomic access to device memory. Now and then other threads get to run straight after it.
fn in_device<T, R>(address: *mut T, wrote: bool, access: impl FnOnce() -> R) -> R {
    demand(address.is_aligned() && !is_shared(address));
    let result = access();
    CURRENT.with(|current| {
        current.progress.set(current.progress.get() | wrote);
        match current.patience.get().checked_sub(1) {
            Some(left) => current.patience.set(left),
            None if current.in_kernel() => _ = current.stop(Stop::Atomic { wrote }),
            None => {}
        }
    });
    result
}
