//! Turns PTX into machine code with the driver's compiler, on several threads.
//!
//! The driver keeps results on disk, so compiling is only slow the first time that a program runs. If one kernel proves
//! slow, the others will too. Spare cores then compile those that the program may need next.

use super::capture::Relaxed;
use super::form::Form;
use super::registry::{self, Image};
use super::{Entered, Gpu, has_forked, lock, sys};
use crate::base::profiling::CallSite;
use crate::{Error, Result};
use std::collections::{BTreeMap, VecDeque};
use std::ffi::CStr;
use std::ptr;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// A kernel that takes longer than this was not in the driver's cache.
const PATIENCE: Duration = Duration::from_millis(15);
/// A crate with more PTX than this is unlikely to need most of it in one run. One core compiles that much in 20 s.
const MOST_PTX_AHEAD: usize = 6 << 20;

/// One kernel's machine code, in the driver's hands. It is never unloaded.
#[derive(Clone, Copy)]
pub struct Compiled(sys::CUlibrary);

// SAFETY: any thread may use a library, and several at once.
unsafe impl Send for Compiled {}
// SAFETY: as for `Send`.
unsafe impl Sync for Compiled {}

/// Kernels that are compiled, or that some thread is compiling.
pub type CompiledForms = Mutex<BTreeMap<(u64, usize, Option<CallSite>), Arc<OnceLock<Result<Compiled>>>>>;

/// What is to be compiled ahead of its use, and the threads that do that.
struct Backlog {
    forms: VecDeque<(&'static Gpu, Form)>,
    workers: Vec<JoinHandle<()>>,
}

static BACKLOG: Mutex<Backlog> = Mutex::new(Backlog { forms: VecDeque::new(), workers: Vec::new() });

impl Entered {
    /// A kernel in this form. The `others` are those that will be needed next.
    pub(super) fn kernel_in(&self, form: Form, others: &[Form]) -> Result<sys::CUfunction> {
        // A driver refuses the code of a later toolkit, and can still compile the PTX. A copy is aligned as ELF asks.
        if let Some(cubin) = form.embedded(self.gpu.architecture)
            && let Ok(function) = self.compile(&Vec::from(cubin)).and_then(|code| self.entry_of(code, &form.entry()))
        {
            return Ok(function);
        }
        let (gpu, (done, waiting)) = (self.gpu, mpsc::channel::<()>());
        let compiled = thread::scope(|scope| {
            _ = thread::Builder::new().spawn_scoped(scope, move || {
                if waiting.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                    work_ahead(gpu, form, others);
                }
            });
            (self.compile_once(form), drop(done)).0
        });
        self.entry_of(compiled?, &form.entry())
    }

    /// After an error, such as a lack of memory, the next call tries again.
    fn compile_once(&self, form: Form) -> Result<Compiled> {
        let slot = lock(&self.gpu.compiled).entry(form.key()).or_default().clone();
        let compiled = slot.get_or_init(|| self.compile(form.ptx(self.gpu.overlaps_launches).as_bytes_with_nul()));
        compiled.clone().inspect_err(|_| _ = lock(&self.gpu.compiled).remove(&form.key()))
    }

    /// `code` is a whole cubin, or PTX that ends in a nul. It is loaded as a library: for a module, the driver would hold
    /// a lock for as long as it compiles.
    pub(super) fn compile(&self, code: &[u8]) -> Result<Compiled> {
        let (mut library, mut log) = (ptr::null_mut(), [0u8; 2048]);
        let mut options = [sys::CU_JIT_ERROR_LOG_BUFFER, sys::CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES];
        let mut values = [log.as_mut_ptr().cast(), ptr::without_provenance_mut(log.len() - 1)];
        let (options, values, none) = (options.as_mut_ptr(), values.as_mut_ptr(), ptr::null_mut::<u32>());
        // SAFETY: the code says where it ends, each option has its value, and the log is as long as it is said to be.
        let code = unsafe {
            sys::cuLibraryLoadData(&mut library, code.as_ptr().cast(), options, values, 2, none, none.cast(), 0)
        };
        self.gpu.check(code, "compile a kernel").map(|()| Compiled(library)).map_err(|mut error| {
            if let Error::Driver { description, .. } = &mut error {
                let log = CStr::from_bytes_until_nul(&log).unwrap_or_default().to_string_lossy();
                description.extend(log.lines().flat_map(|line| ["; ", line]));
            }
            error
        })
    }

    /// Puts the code on this GPU, and finds a function in it.
    pub(super) fn entry_of(&self, Compiled(library): Compiled, entry: &CStr) -> Result<sys::CUfunction> {
        let (mut module, mut function) = (ptr::null_mut(), ptr::null_mut());
        // SAFETY: the library is loaded, and the name ends in a nul.
        unsafe {
            self.gpu.check(sys::cuLibraryGetModule(&mut module, library), "load a kernel")?;
            self.gpu.check(sys::cuModuleGetFunction(&mut function, module, entry.as_ptr()), "find a kernel")?;
        }
        Ok(function)
    }
}

/// Has spare cores compile the `others`, and then the rest of the kernels of the `slow` one's crate, the longest first.
fn work_ahead(gpu: &'static Gpu, slow: Form, others: &[Form]) {
    let (table, ptx_bytes) = (registry::table_of(slow.image), |image: &Image| image.ptx.count_bytes());
    let is_small = slow.site.is_none() && table.iter().map(ptx_bytes).sum::<usize>() <= MOST_PTX_AHEAD;
    let mut rest = Vec::from_iter(table.iter().filter(|image| is_small && ptx_bytes(image) > 0));
    rest.sort_by_key(|image| std::cmp::Reverse(ptx_bytes(image)));
    let is_open =
        |form: &Form| form.embedded(gpu.architecture).is_none() && !lock(&gpu.compiled).contains_key(&form.key());

    let Backlog { forms, workers } = &mut *lock(&BACKLOG);
    others.iter().filter(|form| is_open(form)).for_each(|&form| forms.push_front((gpu, form)));
    workers.retain(|worker| !worker.is_finished());
    if workers.is_empty() {
        forms.extend(rest.into_iter().map(|image| Form::usual(image, gpu)).filter(is_open).map(|form| (gpu, form)));
    }
    let spare_cores = thread::available_parallelism().map_or(0, |cores| cores.get() - 1);
    let hire = |_| thread::Builder::new().name("scramjet-compiler".into()).spawn(work).ok();
    workers.extend((workers.len()..spare_cores.min(forms.len())).map_while(hire));
    finish_before_exit();
}

fn work() {
    let (_relaxed, next) = (Relaxed::new(), || lock(&BACKLOG).forms.pop_front());
    while let Some((gpu, form)) = next() {
        _ = gpu.enter().map(|inside| inside.compile_once(form));
        finish_before_exit();
    }
}

/// The driver must not shut down under a thread that is compiling. Handlers run last to first, and the compiler adds
/// its own as it goes, so this one is added again after each kernel.
fn finish_before_exit() {
    extern "C" fn finish() {
        if !has_forked() {
            let idle = Backlog { forms: VecDeque::new(), workers: Vec::new() };
            let Backlog { workers, .. } = std::mem::replace(&mut *lock(&BACKLOG), idle);
            workers.into_iter().for_each(|worker| _ = worker.join());
        }
    }
    #[cfg(unix)]
    // SAFETY: the handler only waits for this module's threads.
    unsafe {
        libc::atexit(finish);
    }
}
