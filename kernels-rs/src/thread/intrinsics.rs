//! Every operation that plain Rust cannot express.
//!
//! On the device each is one instruction, which `scramjet-ptx` supplies. On the host each is a symbol of
//! `scramjet-sim`. Only [`place`], [`freeze`], [`locks`], [`origin`] and [`blame`] may be called outside a kernel.
//!
//! All 32 lanes of a warp must reach a warp operation together, and all threads of a block a barrier. Atomic
//! operations are relaxed, and ordered by [`fence`].
//!
//! A kernel needs no code for panics. Once a thread has panicked, its warp stops at the next warp operation, its block
//! at the next barrier, and other blocks at a [`pause`]. So no thread uses a value that a stopped one should have given.

use core::mem::MaybeUninit;

/// The number of words in the table of [`locks`].
pub const LOCKS: usize = 1 << 14;

unsafe extern "C" {
    /// Tells the lowering about a kernel. It never runs.
    #[link_name = "scramjet_describe"]
    pub fn describe(id: u64, size: usize, align: usize, threads: usize, resident_blocks: usize);

    /// The index of this thread in its block.
    #[link_name = "scramjet_thread"]
    pub safe fn thread() -> u32;
    /// The index of this block in the grid. Blocks may start in any order.
    #[link_name = "scramjet_block"]
    pub safe fn block() -> u32;
    /// The number of blocks in the grid.
    #[link_name = "scramjet_blocks"]
    pub safe fn blocks() -> u32;
    /// The block's shared memory, aligned to 128 bytes and not initialised.
    #[link_name = "scramjet_shared"]
    pub safe fn shared() -> *mut u8;
    /// The place, of memory, that the launch named, or 0 outside a kernel.
    #[link_name = "scramjet_place"]
    pub safe fn place() -> u32;
    /// A table of [`LOCKS`] words, all zero between calls, that every thread of a call shares.
    #[link_name = "scramjet_locks"]
    pub safe fn locks() -> *mut u32;
    /// The same word, with each uninitialised bit fixed at some value.
    #[link_name = "scramjet_freeze"]
    pub safe fn freeze(word: MaybeUninit<u32>) -> u32;
    /// The code of an [`Origin`](crate::origin::Origin) for the address of a `Location`.
    #[link_name = "scramjet_origin"]
    pub safe fn origin(location: *const u8) -> u64;
    /// Makes the origin with this code the location of the panic that follows. On the device it is that panic.
    #[link_name = "scramjet_blame"]
    pub fn blame(origin: u64);

    /// The same word, of which the optimiser knows nothing. A loop that it bounds stays rolled.
    #[link_name = "scramjet_opaque"]
    pub safe fn opaque(word: u32) -> u32;
    /// The same flag, of which the optimiser knows nothing. Choices that depend on it stay free of branches.
    #[link_name = "scramjet_opaque_flag"]
    pub safe fn opaque_flag(flag: bool) -> bool;
    /// The same address in device memory. It is computed here, once, and not again at each guarded access.
    #[link_name = "scramjet_opaque_address"]
    pub safe fn opaque_address(address: *mut u8) -> *mut u8;
    /// The complement of the word if `flag`, else the word.
    #[link_name = "scramjet_invert_if"]
    pub safe fn invert_if(word: u32, flag: bool) -> u32;
    /// `a | b | c`, in one instruction.
    #[link_name = "scramjet_or_3"]
    pub safe fn or_3(a: u32, b: u32, c: u32) -> u32;

    /// Waits for the block, and orders its memory accesses.
    #[link_name = "scramjet_barrier"]
    pub fn barrier();
    /// A [`barrier`] that also tells whether any thread of the block passed `true`.
    #[link_name = "scramjet_barrier_any"]
    pub fn barrier_any(flag: bool) -> bool;
    /// Waits for the warp, and orders its memory accesses.
    #[link_name = "scramjet_warp_barrier"]
    pub fn warp_barrier();
    /// The word of lane `from % 32`.
    #[link_name = "scramjet_shuffle"]
    pub fn shuffle(word: u32, from: u32) -> u32;
    /// The word of the lane `delta` below, or this lane's own if there is none.
    #[link_name = "scramjet_shuffle_up"]
    pub fn shuffle_up(word: u32, delta: u32) -> u32;
    /// The word of the lane `delta` above, or this lane's own if there is none.
    #[link_name = "scramjet_shuffle_down"]
    pub fn shuffle_down(word: u32, delta: u32) -> u32;
    /// One bit for each lane that passed `true`.
    #[link_name = "scramjet_ballot"]
    pub fn ballot(flag: bool) -> u32;

    /// An atomic load from device memory.
    #[link_name = "scramjet_load_u32"]
    pub fn load_u32(from: *const u32) -> u32;
    /// An atomic load from device memory.
    #[link_name = "scramjet_load_u64"]
    pub fn load_u64(from: *const u64) -> u64;
    /// An atomic store to device memory.
    #[link_name = "scramjet_store_u32"]
    pub fn store_u32(to: *mut u32, value: u32);
    /// An atomic store to device memory.
    #[link_name = "scramjet_store_u64"]
    pub fn store_u64(to: *mut u64, value: u64);
    /// An atomic, wrapping addition in device memory. Returns the old value.
    #[link_name = "scramjet_add_u32"]
    pub fn add_u32(to: *mut u32, value: u32) -> u32;
    /// An atomic, wrapping addition in device memory. Returns the old value.
    #[link_name = "scramjet_add_u64"]
    pub fn add_u64(to: *mut u64, value: u64) -> u64;
    /// As [`add_u32`] of 1, below `u32::MAX`. The answer is not waited for until it is used.
    #[link_name = "scramjet_take_ticket"]
    pub fn take_ticket(counter: *mut u32) -> u32;
    /// An atomic maximum in device memory. Returns the old value.
    #[link_name = "scramjet_max_u64"]
    pub fn max_u64(to: *mut u64, value: u64) -> u64;
    /// An atomic, wrapping addition in shared memory. Returns the old value.
    #[link_name = "scramjet_shared_add"]
    pub fn shared_add(to: *mut u32, value: u32) -> u32;
    /// An acquire and release fence among all threads of the device.
    #[link_name = "scramjet_fence"]
    pub safe fn fence();
    /// Lets other threads run. Every loop that waits for another block calls it, or it would wait for ever after a panic.
    #[link_name = "scramjet_pause"]
    pub safe fn pause(nanoseconds: u32);

    /// Copies 16 bytes in one load and one store. Both addresses are aligned to 16.
    #[link_name = "scramjet_copy_16"]
    pub fn copy_16(to: *mut u8, from: *const u8);
    /// Asks for the cache line of a byte of device memory to be brought into L2.
    #[link_name = "scramjet_prefetch"]
    pub fn prefetch(address: *const u8);
}
