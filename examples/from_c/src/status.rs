//! Errors and panics as the codes of `bursts.h`, each with a message.

use scramjet::{Error, Result};
use std::cell::RefCell;
use std::ffi::{CString, c_char, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};

const OK: c_int = 0;
const INVALID_ARGUMENT: c_int = 1;
const SCRATCH_TOO_SMALL: c_int = 2;
const NO_GPU: c_int = 3;
const PANICKED: c_int = 4;
const FAILED: c_int = 5;

thread_local!(static LAST_ERROR: RefCell<CString> = RefCell::default());

/// The code for how `call` ends. No panic gets past it.
pub fn guarded(call: impl FnOnce() -> Result<()>) -> c_int {
    let (code, message) = match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => return OK,
        Ok(Err(error)) => (code_of(&error), error.to_string()),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            (PANICKED, format!("the library panicked: {}", text.unwrap_or_default()))
        }
    };
    // A thread that is ending has nowhere to keep it.
    _ = LAST_ERROR.try_with(|last| last.replace(CString::new(message.replace('\0', " ")).unwrap_or_default()));
    code
}

fn code_of(error: &Error) -> c_int {
    match error {
        Error::InvalidArgument { .. } => INVALID_ARGUMENT,
        Error::ScratchTooSmall { .. } => SCRATCH_TOO_SMALL,
        Error::GpuUnavailable { .. } => NO_GPU,
        Error::Panicked { .. } => PANICKED,
        _ => FAILED,
    }
}

#[unsafe(no_mangle)]
extern "C" fn bursts_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_a_code_with_its_message() {
        assert_eq!(guarded(|| panic!("no {}\0more", 7)), PANICKED);
        assert_eq!(LAST_ERROR.take().to_str(), Ok("the library panicked: no 7 more"));
    }
}
