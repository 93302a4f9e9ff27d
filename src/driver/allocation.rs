//! What the driver knows of an address or a stream that came from elsewhere.

use super::sys;
use std::ptr;

/// Memory that the driver allocated or pinned.
#[cfg_attr(not(feature = "cust"), expect(dead_code))]
pub struct Allocation {
    pub ordinal: usize,
    /// Memory from a pool has none.
    pub context: Option<sys::CUcontext>,
}

impl Allocation {
    /// The one in which all `bytes` at `address` lie, if there is one.
    pub fn holding(address: u64, bytes: usize) -> Option<Self> {
        super::device_count().ok()?;
        let (mut ordinal, mut context, mut start, mut size): (i32, sys::CUcontext, u64, usize) =
            (0, ptr::null_mut(), 0, 0);
        let mut asked = [
            sys::CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
            sys::CU_POINTER_ATTRIBUTE_CONTEXT,
            sys::CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
            sys::CU_POINTER_ATTRIBUTE_RANGE_SIZE,
        ];
        let mut answers =
            [(&raw mut ordinal).cast(), (&raw mut context).cast(), (&raw mut start).cast(), (&raw mut size).cast()];
        // SAFETY: the driver has started, and each local has its attribute's type. Any address may be asked about.
        let code = unsafe { sys::cuPointerGetAttributes(4, asked.as_mut_ptr(), answers.as_mut_ptr(), address) };
        if code != sys::CUDA_SUCCESS {
            return None;
        }
        let room = size.checked_sub(address.checked_sub(start)? as usize)?;
        let context = (!context.is_null()).then_some(context);
        (bytes <= room).then_some(Self { ordinal: ordinal.try_into().ok()?, context })
    }
}

/// The ordinal of a stream's GPU, and the stream's context.
///
/// # Safety
/// `stream` was created by the driver, and is alive.
#[cfg(feature = "cust")]
pub unsafe fn context_of_stream(stream: *mut std::ffi::c_void) -> crate::Result<(usize, sys::CUcontext)> {
    use super::library::{check, unavailable};
    const ACTION: &str = "find the GPU of a stream";
    let count = super::device_count()?;
    let (mut context, mut device) = (ptr::null_mut(), 0);
    // SAFETY: the caller's promise. The calls write only to locals, and the thread gets its own context back.
    unsafe {
        check(sys::cuStreamGetCtx(stream, &mut context), ACTION)?;
        check(sys::cuCtxPushCurrent_v2(context), ACTION)?;
        let asked = check(sys::cuCtxGetDevice(&mut device), ACTION);
        check(sys::cuCtxPopCurrent_v2(&mut context), ACTION).and(asked)?;
    }
    let ordinal = (0..count).find(|&ordinal| {
        let mut listed = 0;
        // SAFETY: `listed` is a local.
        let code = unsafe { sys::cuDeviceGet(&mut listed, ordinal as i32) };
        code == sys::CUDA_SUCCESS && listed == device
    });
    Ok((ordinal.ok_or_else(|| unavailable("the driver does not list the stream's GPU".into()))?, context))
}
