//! The functions of `cuda_std` 0.2 that need a GPU, written over Scramjet's intrinsics. The real crate is called
//! `real`.
//!
//! `src/cuda_std.rs` compiles this, and adds the module `atomic`. Whatever is not shadowed here is the real crate's.

#![no_std]

pub use real::*;

use core::sync::atomic::{Ordering, fence};

unsafe extern "C" {
    safe fn scramjet_only_on_gpu();
    safe fn scramjet_thread() -> u32;
    safe fn scramjet_thread_along(axis: u32) -> u32;
    safe fn scramjet_threads_along(axis: u32) -> u32;
    safe fn scramjet_block_along(axis: u32) -> u32;
    safe fn scramjet_blocks_along(axis: u32) -> u32;
    safe fn scramjet_shared() -> *mut u8;
    safe fn scramjet_shared_bytes() -> u32;
    safe fn scramjet_fixed_shared(site: *const u8, bytes: usize, align: usize) -> *mut u8;
    safe fn scramjet_barrier();
    safe fn scramjet_barrier_count(flag: bool) -> u32;
    safe fn scramjet_barrier_of_lanes(lanes: u32);
    safe fn scramjet_pause(nanoseconds: u32);
    safe fn scramjet_clock() -> u64;
    fn scramjet_add_anywhere_f32(to: *mut f32, value: f32) -> f32;
    fn scramjet_add_anywhere_f64(to: *mut f64, value: f64) -> f64;
}

/// Each row is a function that says that it needs a GPU.
#[doc(hidden)]
#[macro_export]
macro_rules! on_gpu {
    ($([$($head:tt)*] = $body:expr;)*) => {$(
        #[inline]
        pub $($head)* {
            $crate::needs_a_gpu();
            $body
        }
    )*};
}

#[doc(hidden)]
#[inline]
pub fn needs_a_gpu() {
    scramjet_only_on_gpu();
}

/// A relaxed operation, with the fences that give it an ordering.
#[inline]
fn ordered<T>(ordering: Ordering, operation: impl FnOnce() -> T) -> T {
    needs_a_gpu();
    if matches!(ordering, Ordering::Release | Ordering::AcqRel | Ordering::SeqCst) {
        fence(ordering);
    }
    let result = operation();
    if matches!(ordering, Ordering::Acquire | Ordering::AcqRel | Ordering::SeqCst) {
        fence(Ordering::Acquire);
    }
    result
}

#[doc(hidden)]
#[macro_export]
macro_rules! thread_fences {
    () => {
        $crate::thread_fences!(block_thread_fence device_thread_fence system_thread_fence);
    };
    ($($name:ident)+) => {
        $crate::on_gpu! { $([fn $name(ordering: Ordering)] = if ordering != Relaxed { fence(ordering) };)+ }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! fixed_fences {
    () => {
        $crate::fixed_fences!(SeqCst: membar_block membar_device membar_system);
        $crate::fixed_fences!(SeqCst: fence_sc_block fence_sc_device fence_sc_system);
        $crate::fixed_fences!(AcqRel: fence_acqrel_block fence_acqrel_device fence_acqrel_system);
    };
    ($ordering:ident: $($name:ident)+) => {
        $crate::on_gpu! { $([unsafe fn $name()] = fence(Ordering::$ordering);)+ }
    };
}

pub mod prelude {
    pub use crate::thread;
    pub use real::prelude::*;
}

pub mod thread {
    pub use real::thread::*;

    use super::*;
    use real::vek::{Vec2, Vec3};

    macro_rules! along_axes {
        ($($all:ident $x:ident $y:ident $z:ident = $intrinsic:ident;)*) => {$(on_gpu! {
            [fn $x() -> u32] = $intrinsic(0);
            [fn $y() -> u32] = $intrinsic(1);
            [fn $z() -> u32] = $intrinsic(2);
            [fn $all() -> Vec3<u32>] = Vec3 { x: $x(), y: $y(), z: $z() };
        })*};
    }

    along_axes! {
        thread_idx thread_idx_x thread_idx_y thread_idx_z = scramjet_thread_along;
        block_dim block_dim_x block_dim_y block_dim_z = scramjet_threads_along;
        block_idx block_idx_x block_idx_y block_idx_z = scramjet_block_along;
        grid_dim grid_dim_x grid_dim_y grid_dim_z = scramjet_blocks_along;
    }

    #[inline]
    fn in_grid(axis: u32) -> u32 {
        scramjet_block_along(axis) * scramjet_threads_along(axis) + scramjet_thread_along(axis)
    }

    #[inline]
    fn flat_block() -> u32 {
        (block_idx_z() * grid_dim_y() + block_idx_y()) * grid_dim_x() + block_idx_x()
    }

    on_gpu! {
        [fn index() -> u32] = flat_block() * block_dim_x() * block_dim_y() * block_dim_z() + scramjet_thread();
        [fn index_1d() -> u32] = in_grid(0);
        [fn index_2d() -> Vec2<u32>] = Vec2 { x: in_grid(0), y: in_grid(1) };
        [fn index_3d() -> Vec3<u32>] = Vec3 { x: in_grid(0), y: in_grid(1), z: in_grid(2) };
        [fn first() -> bool] = flat_block() == 0 && scramjet_thread() == 0;
        [fn warp_size() -> u32] = 32;
        [fn sync_threads()] = scramjet_barrier();
        [fn sync_threads_count(predicate: u32) -> u32] = scramjet_barrier_count(predicate != 0);
        [fn sync_threads_and(predicate: u32) -> u32] = u32::from(scramjet_barrier_count(predicate == 0) == 0);
        [fn sync_threads_or(predicate: u32) -> u32] = u32::from(scramjet_barrier_count(predicate != 0) != 0);
        [fn grid_fence()] = fence(Ordering::SeqCst);
        [fn device_fence()] = fence(Ordering::SeqCst);
        [fn system_fence()] = fence(Ordering::SeqCst);
        [fn nanosleep(nanos: u32)] = scramjet_pause(nanos);
    }
}

pub mod warp {
    pub use real::warp::*;

    on_gpu! {
        [unsafe fn sync_warp(mask: u32)] = super::scramjet_barrier_of_lanes(mask);
        [fn lane_id() -> u32] = super::scramjet_thread() % 32;
    }
}

pub mod shared {
    pub use real::shared::*;

    on_gpu! {
        [fn dynamic_shared_mem<T>() -> *mut T] = super::scramjet_shared().cast();
    }

    /// The array that belongs to the caller's place in the source.
    #[doc(hidden)]
    #[track_caller]
    #[inline]
    pub fn fixed<A>() -> *mut A {
        super::needs_a_gpu();
        let site = core::ptr::from_ref(core::panic::Location::caller()).cast();
        super::scramjet_fixed_shared(site, size_of::<A>(), const { if align_of::<A>() > 16 { align_of::<A>() } else { 16 } }).cast()
    }
}

pub mod mem {
    pub use real::mem::*;

    on_gpu! {
        [fn dynamic_smem_size() -> u32] = super::scramjet_shared_bytes();
    }
}

pub mod misc {
    pub use real::misc::*;

    on_gpu! {
        [fn clock() -> u64] = super::scramjet_clock();
    }
}

/// The real macro drops its length on the host. Like that one, this declares a function of this name, so that what is
/// around it has the same `TypeId`s in both compilations.
#[macro_export]
macro_rules! shared_array {
    ($array_type:ty; $len:expr) => {{
        #[inline]
        fn shared_array() -> *mut $array_type {
            $crate::shared::fixed::<[$array_type; $len]>().cast()
        }
        shared_array()
    }};
}
