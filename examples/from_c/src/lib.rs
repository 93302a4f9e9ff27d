//! `unique_by_key` for C. `bursts.h` says what each function does, and `main.c` uses them.

mod status;

use scramjet::prelude::*;
use scramjet::{Error, Result};
use status::guarded;
use std::collections::HashMap;
use std::ffi::{c_int, c_void};

scramjet::kernels!();

const CPU: c_int = -1;

/// What C knows as `bursts_plan`.
pub struct Plan {
    unique: UniqueByKey<i32, u32, Dynamic>,
    gpu: Option<Cuda>,
    /// A policy for each stream so far, since dropping one would wait for it.
    streams: HashMap<*mut c_void, Cuda>,
}

/// The equality. Its type is the same for every gap, so one plan suits all.
fn within(gap: u32) -> impl Fn(i32, i32) -> bool + Plain {
    move |previous, time| time.abs_diff(previous) <= gap
}

/// The pointer, unless it is not fit for `len` items.
fn checked<T>(name: &str, pointer: *const T, len: usize) -> Result<*mut T> {
    let flaw = match len.checked_mul(size_of::<T>()) {
        Some(0) => return Ok(std::ptr::dangling_mut()),
        Some(bytes) if bytes > isize::MAX as usize => "is too long",
        None => "is too long",
        _ if pointer.is_null() => "is null",
        _ if !pointer.is_aligned() => "is not aligned",
        _ => return Ok(pointer.cast_mut()),
    };
    Err(Error::invalid_argument(format!("`{name}` {flaw}")))
}

/// # Safety
/// `plan` is null, or can be written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bursts_build(device: c_int, plan: *mut *mut Plan) -> c_int {
    guarded(|| {
        let slot = checked("plan", plan, 1)?;
        // SAFETY: the caller's promise.
        unsafe { slot.write(std::ptr::null_mut()) };
        let gpu = match usize::try_from(device) {
            Ok(ordinal) => Some(Cuda::new(ordinal)?),
            Err(_) if device == CPU => None,
            Err(_) => return Err(Error::invalid_argument(format!("there is no device {device}"))),
        };
        let unique = UniqueByKey::plan(&gpu.as_ref().map_or(Auto::of(&Par), Auto::of), within(0))?;
        // SAFETY: as before.
        unsafe { slot.write(Box::into_raw(Box::new(Plan { unique, gpu, streams: HashMap::new() }))) };
        Ok(())
    })
}

/// # Safety
/// Each pointer is null or valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bursts_scratch_bytes(plan: *const Plan, len: usize, bytes: *mut usize) -> c_int {
    guarded(|| {
        // SAFETY: the caller's promise.
        unsafe { checked("bytes", bytes, 1)?.write((*checked("plan", plan, 1)?).unique.scratch_bytes(len)) };
        Ok(())
    })
}

/// # Safety
/// Each pointer is null or as `bursts.h` says, until the stream has run the work.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bursts_run(
    plan: *mut Plan,
    scratch: *mut u8,
    scratch_bytes: usize,
    times: *const i32,
    ids: *const u32,
    len: usize,
    gap: u32,
    out_times: *mut i32,
    out_ids: *mut u32,
    count: *mut usize,
    stream: *mut c_void,
) -> c_int {
    // SAFETY: the caller's promise, which covers the stream, the wait and each view.
    guarded(|| unsafe {
        let Plan { unique, gpu, streams } = &mut *checked("plan", plan, 1)?;
        let on = &match gpu {
            Some(gpu) => Auto::of(streams.entry(stream).or_insert_with(|| gpu.with_stream(stream).no_wait())),
            None => Auto::of(&Par),
        };
        unique.run(
            on,
            &mut Scratch::from_raw_parts(on, checked("scratch", scratch, scratch_bytes)?, scratch_bytes),
            View::from_raw_parts(on, checked("times", times, len)?, len),
            View::from_raw_parts(on, checked("ids", ids, len)?, len),
            ViewMut::from_raw_parts(on, checked("out_times", out_times, len)?, len),
            ViewMut::from_raw_parts(on, checked("out_ids", out_ids, len)?, len),
            ViewMut::from_raw_parts(on, checked("count", count, 1)?, 1),
            within(gap),
        )
    })
}

/// # Safety
/// `plan` is null, or came from [`bursts_build`] and is not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bursts_free(plan: *mut Plan) -> c_int {
    // SAFETY: the caller's promise.
    let plan = (!plan.is_null()).then(|| unsafe { Box::from_raw(plan) });
    guarded(|| plan.map_or(Ok(()), |plan| plan.streams.values().try_for_each(Cuda::synchronize)))
}
