//! Names the kernel when LLVM aborts or crashes, which takes the whole process with it.

use std::cell::RefCell;
use std::ffi::c_int;

/// How every message about a failure inside LLVM starts.
pub const HEADING: &str = "LLVM could not compile a kernel for the GPU: ";

thread_local! {
    static KERNEL: RefCell<String> = const { RefCell::new(String::new()) };
}

unsafe extern "C" {
    fn signal(number: c_int, handler: extern "C" fn(c_int)) -> usize;
    fn write(file: c_int, bytes: *const u8, len: usize) -> isize;
    safe fn _exit(status: c_int) -> !;
}

/// Notes what this thread is compiling from now on.
pub fn working_on(kernel: &str) {
    KERNEL.set(format!("\n  in {kernel}"));
}

/// Turns the signals by which LLVM dies into a [`report`].
pub fn catch_signals() {
    const ILLEGAL_INSTRUCTION: c_int = 4;
    const ABORT: c_int = 6;
    const SEGMENTATION_FAULT: c_int = 11;

    extern "C" fn crashed(_: c_int) {
        report("it crashed")
    }
    for number in [ILLEGAL_INSTRUCTION, ABORT, SEGMENTATION_FAULT] {
        // SAFETY: the handler does not allocate, lock or return.
        unsafe { signal(number, crashed) };
    }
}

/// Ends the process with a message on stderr. The heap may be corrupt and other threads are running.
pub fn report(reason: &str) -> ! {
    // SAFETY: the pointer and length are those of a `str`.
    let say = |text: &str| _ = unsafe { write(2, text.as_ptr(), text.len()) };
    say(HEADING);
    say(reason.trim_end());
    _ = KERNEL.try_with(|kernel| kernel.try_borrow().map(|kernel| say(&kernel)));
    say("\n  help: the closure uses something that the GPU's code generator lacks; write that step another way\n");
    _exit(1)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;
    use std::process::Command;

    /// Runs itself as a child, in which one of two busy threads aborts.
    #[test]
    fn an_abort_names_the_kernel_of_its_thread() {
        const CHILD: &str = "SCRAMJET_TEST_ABORT";
        if std::env::var_os(CHILD).is_some() {
            catch_signals();
            working_on("the innocent kernel");
            let guilty = || {
                working_on("the guilty kernel");
                std::process::abort()
            };
            _ = std::thread::spawn(guilty).join();
        }
        let mut child = Command::new(std::env::current_exe().unwrap());
        let output = child.arg("an_abort_names_the_kernel").env(CHILD, "1").output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(
            said.starts_with(HEADING) && said.contains("in the guilty kernel") && !said.contains("innocent"),
            "{said}"
        );
    }
}
