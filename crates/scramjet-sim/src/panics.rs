//! Catches the panics of kernels, with their location and without printing them.

use crate::fiber::{CURRENT, Current};
use scramjet_kernels::origin::Origin;
use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::sync::Once;

/// A panic in a kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Panic {
    /// The path, as `file!()` gives it. It is `<unknown>` if the program has replaced our panic hook.
    pub file: String,
    /// The line, from 1; or 0 if it is unknown.
    pub line: u32,
    /// The column, from 1; or 0 if it is unknown.
    pub column: u32,
    /// What the panic said. It may be empty.
    pub message: String,
}

thread_local!(static LATEST: RefCell<Option<Panic>> = const { RefCell::new(None) });
thread_local!(static BLAMED: Cell<Origin> = const { Cell::new(Origin::NONE) });

/// Makes `origin` the location of the panic that a kernel is about to start.
pub fn blame(origin: Origin) {
    if CURRENT.with(Current::in_kernel) {
        BLAMED.set(origin);
    }
}

/// Puts a hook in front of the program's own, once. Only a hook is told where a panic happened.
pub fn watch() {
    static INSTALLED: Once = Once::new();
    // A panicking thread may not change the hook.
    if cfg!(panic = "unwind") && !std::thread::panicking() {
        INSTALLED.call_once(|| {
            let theirs = panic::take_hook();
            panic::set_hook(Box::new(move |info| if will_be_caught(info) { record(info) } else { theirs(info) }));
        });
    }
}

/// A panic that cannot unwind aborts, so it must be printed. Stable Rust tells which kind it is only through `Debug`.
fn will_be_caught(info: &PanicHookInfo) -> bool {
    CURRENT.with(Current::in_kernel) && !format!("{info:?}").contains("can_unwind: false")
}

fn record(info: &PanicHookInfo) {
    LATEST.set(BLAMED.replace(Origin::NONE).location().or(info.location()).map(|at| Panic {
        file: at.file().into(),
        line: at.line(),
        column: at.column(),
        message: info.payload_as_str().unwrap_or_default().into(),
    }));
}

/// Runs `body`, and tells whether it panicked.
pub fn catch(body: &dyn Fn()) -> bool {
    panic::catch_unwind(AssertUnwindSafe(body)).is_err()
}

/// The panic that [`catch`] has just reported.
pub fn take() -> Panic {
    LATEST.take().unwrap_or_else(|| Panic { file: "<unknown>".into(), line: 0, column: 0, message: String::new() })
}
