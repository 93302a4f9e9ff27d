//! Names the kernel when LLVM aborts or crashes, which takes the whole process with it.

use std::cell::RefCell;
use std::ffi::c_int;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::RwLock;

/// How every message about a failure inside LLVM starts.
pub const HEADING: &str = "LLVM could not compile a kernel for the GPU: ";

/// The exit status of a process whose LLVM crashed on the probe. The build goes on without GPU code.
pub const UNUSABLE_LLVM: i32 = 3;

/// What stands before and after the reason for a crash, while the fault could only be LLVM's.
static BLAME: RwLock<Option<[String; 2]>> = RwLock::new(None);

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

/// Runs `work`, in which any failure shows that LLVM is unusable. Its reason is put between `heading` and `fix`.
pub fn blaming_llvm(heading: &str, fix: &str, work: impl FnOnce() -> Result<(), String>) -> Result<(), String> {
    let set = |blame| *BLAME.write().expect("no writer panics") = blame;
    set(Some([format!("{heading}in a test kernel "), format!(". {fix}")]));
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err("it behaves unlike any known".into()));
    set(None);
    outcome.map_err(|why| format!("{heading}{why}. {fix}"))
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
    if let Ok(Some([heading, fix])) = BLAME.try_read().as_deref() {
        [heading, reason.trim_end(), fix].into_iter().for_each(say);
        _exit(UNUSABLE_LLVM)
    }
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
