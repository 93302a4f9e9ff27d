//! Every operation that plain Rust cannot express.
//!
//! On the device each is one instruction, which `scramjet-ptx` supplies. On the host each is a symbol of
//! `scramjet-sim`. Only [`place`], [`freeze`], [`locks`], [`origin`], [`blame`], [`add_f32`], [`add_f64`] and the
//! approximations may be called outside a kernel.
//!
//! All 32 lanes of a warp must reach a warp operation together, and all threads of a block a barrier. Atomic
//! operations are relaxed, and ordered by [`fence`].
//!
//! A kernel needs no code for panics. Once a thread has panicked, its warp stops at the next warp operation, its block
//! at the next barrier, and other blocks at a [`pause`]. So no thread uses a value that a stopped one should have
//! given.

use core::mem::MaybeUninit;

/// The number of words in the table of [`locks`].
pub const LOCKS: usize = 1 << 14;

/// What the arrays of [`fixed_shared`] may take together.
pub const MOST_FIXED_SHARED_BYTES: usize = 48 << 10;

/// What a thread of a user's own kernel tells the simulator that it is about to do.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum Event {
    /// Read an item of shared memory.
    Read,
    /// Write one.
    Write,
    /// Update one atomically.
    Atomic,
    /// Wait for its block.
    Barrier,
    /// Wait for its warp.
    WarpBarrier,
    /// Take part in some other warp operation.
    WarpOperation,
}

/// Declares each function as the symbol `scramjet_` and its name.
macro_rules! symbols {
    ($($(#[$doc:meta])* $safety:ident fn $name:ident $arguments:tt $(-> $Result:ty)?;)*) => {
        unsafe extern "C" {$(
            $(#[$doc])*
            #[link_name = concat!("scramjet_", stringify!($name))]
            pub $safety fn $name $arguments $(-> $Result)?;
        )*}
    };
}

symbols! {
    /// Tells the lowering about a kernel. It never runs.
    unsafe fn describe(id: u64, size: usize, align: usize, threads: usize, resident_blocks: usize);

    /// The index of this thread in its block.
    safe fn thread() -> u32;
    /// The index of this block in the grid. Blocks may start in any order.
    safe fn block() -> u32;
    /// The number of blocks in the grid.
    safe fn blocks() -> u32;
    /// The block's shared memory, aligned to 128 bytes and not initialised.
    safe fn shared() -> *mut u8;
    /// Its size.
    safe fn shared_bytes() -> u32;
    /// An array in shared memory beside that, which belongs to the `Location` at `site`. All three are constants.
    unsafe fn fixed_shared(site: *const u8, bytes: usize, align: usize) -> *mut u8;
    /// The index of this thread along an axis, which is a constant from 0 to 2.
    safe fn thread_along(axis: u32) -> u32;
    /// The size of a block along an axis.
    safe fn threads_along(axis: u32) -> u32;
    /// The index of this block along an axis. In a grid of several axes, use this and not [`block`].
    safe fn block_along(axis: u32) -> u32;
    /// The size of the grid along an axis.
    safe fn blocks_along(axis: u32) -> u32;
    /// Has the simulator check an event at the `Location` at `site`. On the device it is nothing.
    unsafe fn note(event: Event, address: *const u8, site: *const u8);
    /// The place, of memory, that the launch named, or 0 outside a kernel.
    safe fn place() -> u32;
    /// A table of [`LOCKS`] words, all zero between calls, that every thread of a call shares.
    safe fn locks() -> *mut u32;
    /// The same word, with each uninitialised bit fixed at some value.
    safe fn freeze(word: MaybeUninit<u32>) -> u32;
    /// The code of an [`Origin`](crate::origin::Origin) for the address of a `Location`.
    safe fn origin(location: *const u8) -> u64;
    /// Makes the origin with this code the location of the panic that follows. On the device it is that panic.
    unsafe fn blame(origin: u64);

    /// The same word, of which the optimiser knows nothing. A loop that it bounds stays rolled.
    safe fn opaque(word: u32) -> u32;
    /// The same flag, of which the optimiser knows nothing. Choices that depend on it stay free of branches.
    safe fn opaque_flag(flag: bool) -> bool;
    /// The same address in device memory. It is computed here, once, and not again at each guarded access.
    safe fn opaque_address(address: *mut u8) -> *mut u8;
    /// The complement of the word if `flag`, else the word.
    safe fn invert_if(word: u32, flag: bool) -> u32;
    /// `a | b | c`, in one instruction.
    safe fn or_3(a: u32, b: u32, c: u32) -> u32;

    /// About `1 / x.sqrt()`.
    safe fn approx_rsqrt(x: f32) -> f32;
    /// About `x.exp2()`.
    safe fn approx_exp2(x: f32) -> f32;
    /// About `x.log2()`.
    safe fn approx_log2(x: f32) -> f32;

    /// Waits for the block, and orders its memory accesses.
    unsafe fn barrier();
    /// A [`barrier`] that also tells whether any thread of the block passed `true`.
    unsafe fn barrier_any(flag: bool) -> bool;
    /// Waits for the warp, and orders its memory accesses.
    unsafe fn warp_barrier();
    /// The word of lane `from % 32`.
    unsafe fn shuffle(word: u32, from: u32) -> u32;
    /// The word of the lane `delta` below, or this lane's own if there is none.
    unsafe fn shuffle_up(word: u32, delta: u32) -> u32;
    /// The word of the lane `delta` above, or this lane's own if there is none.
    unsafe fn shuffle_down(word: u32, delta: u32) -> u32;
    /// One bit for each lane that passed `true`.
    unsafe fn ballot(flag: bool) -> u32;

    /// An atomic load from device memory.
    unsafe fn load_u32(from: *const u32) -> u32;
    /// An atomic load from device memory.
    unsafe fn load_u64(from: *const u64) -> u64;
    /// An atomic store to device memory.
    unsafe fn store_u32(to: *mut u32, value: u32);
    /// An atomic store to device memory.
    unsafe fn store_u64(to: *mut u64, value: u64);
    /// An atomic, wrapping addition in device memory. Returns the old value.
    unsafe fn add_u32(to: *mut u32, value: u32) -> u32;
    /// An atomic, wrapping addition in device memory. Returns the old value.
    unsafe fn add_u64(to: *mut u64, value: u64) -> u64;
    /// An atomic addition in device memory, which takes subnormal terms and sums for zero. Returns the old value.
    unsafe fn add_f32(to: *mut f32, value: f32) -> f32;
    /// An atomic addition in device memory. Returns the old value.
    unsafe fn add_f64(to: *mut f64, value: f64) -> f64;
    /// As [`add_u32`] of 1, below `u32::MAX`. The answer is not waited for until it is used.
    unsafe fn take_ticket(counter: *mut u32) -> u32;
    /// An atomic maximum in device memory. Returns the old value.
    unsafe fn max_u64(to: *mut u64, value: u64) -> u64;
    /// An atomic, wrapping addition in shared memory. Returns the old value.
    unsafe fn shared_add(to: *mut u32, value: u32) -> u32;
    /// An atomic `|` in shared memory. Returns the old value.
    unsafe fn shared_or(to: *mut u32, bits: u32) -> u32;
    /// An acquire and release fence among all threads of the device.
    safe fn fence();
    /// Lets other threads run. Every loop that waits for another block calls it, or it would wait for ever after a
    /// panic.
    safe fn pause(nanoseconds: u32);

    /// Copies 16 bytes in one load and one store. Both addresses are aligned to 16.
    unsafe fn copy_16(to: *mut u8, from: *const u8);
    /// Asks for the cache line of a byte of device memory to be brought into L2.
    unsafe fn prefetch(address: *const u8);
}
