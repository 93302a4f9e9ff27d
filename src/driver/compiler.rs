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
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{ptr, slice};

/// A kernel that takes longer than this was not in the driver's cache.
const PATIENCE: Duration = Duration::from_millis(15);
/// A crate with more PTX than this is unlikely to need most of it in one run. One core compiles that much in 20 s.
const MOST_PTX_AHEAD: usize = 6 << 20;

/// Kernels that are compiled, or that some thread is compiling.
pub type Cubins = Mutex<BTreeMap<(u64, usize, Option<CallSite>), Arc<OnceLock<Result<Vec<u8>>>>>>;

/// What is to be compiled ahead of its use, and the threads that do that.
struct Backlog {
    forms: VecDeque<(&'static Gpu, Form)>,
    workers: Vec<JoinHandle<()>>,
}

static BACKLOG: Mutex<Backlog> = Mutex::new(Backlog { forms: VecDeque::new(), workers: Vec::new() });

impl Entered {
    /// Calls `load` with the machine code of a kernel. The `others` are those that will be needed next.
    pub(super) fn with_cubin<T>(&self, form: Form, others: &[Form], load: impl Fn(&[u8]) -> Result<T>) -> Result<T> {
        // A driver refuses the code of a later toolkit, and can still compile the PTX. A copy is aligned as ELF asks.
        if let Some(Ok(loaded)) = form.embedded(self.gpu.architecture).map(|cubin| load(&Vec::from(cubin))) {
            return Ok(loaded);
        }
        let (gpu, (done, waiting)) = (self.gpu, mpsc::channel::<()>());
        let slot = thread::scope(|scope| {
            _ = thread::Builder::new().spawn_scoped(scope, move || {
                if waiting.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                    work_ahead(gpu, form, others);
                }
            });
            (self.compiled(form), drop(done)).0
        });
        // After an error, such as a lack of memory, the next call tries again.
        let cubin = slot.wait().as_ref().inspect_err(|_| _ = lock(&gpu.cubins).remove(&form.key()));
        load(cubin.map_err(Error::clone)?)
    }

    /// The slot of a kernel, once this thread or another has filled it.
    fn compiled(&self, form: Form) -> Arc<OnceLock<Result<Vec<u8>>>> {
        let slot = lock(&self.gpu.cubins).entry(form.key()).or_default().clone();
        slot.get_or_init(|| self.compile(&form.ptx(self.gpu.overlaps_launches)));
        slot
    }

    /// It goes through the driver's linker. Loading the PTX as a module would hold a lock for as long as that compiles.
    pub(super) fn compile(&self, ptx: &CStr) -> Result<Vec<u8>> {
        if std::env::var_os("JIT_MODULE").is_some() {
            return Ok(ptx.to_bytes_with_nul().to_vec());
        }
        let (mut linker, mut log) = (ptr::null_mut(), [0u8; 2048]);
        let mut options = [sys::CU_JIT_ERROR_LOG_BUFFER, sys::CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES];
        let mut values = [log.as_mut_ptr().cast(), ptr::without_provenance_mut(log.len() - 1)];
        let check = |code| self.gpu.check(code, "compile a kernel");
        // SAFETY: each option has its value, the log is as long as it is said to be, and all outlive the linker. So does
        // the PTX, which ends in a nul. The code is copied while the linker still has it.
        let cubin = unsafe {
            check(sys::cuLinkCreate_v2(2, options.as_mut_ptr(), values.as_mut_ptr(), &mut linker))?;
            let (text, len, none) = (ptx.as_ptr().cast(), ptx.count_bytes() + 1, ptr::null_mut::<u32>());
            let (mut first, mut bytes) = (ptr::null_mut(), 0);
            let added = sys::cuLinkAddData_v2(
                linker,
                sys::CU_JIT_INPUT_PTX,
                text,
                len,
                c"kernel".as_ptr(),
                0,
                none,
                none.cast(),
            );
            let linked = check(added).and_then(|()| check(sys::cuLinkComplete(linker, &mut first, &mut bytes)));
            let cubin = linked.map(|()| slice::from_raw_parts(first.cast(), bytes).to_vec());
            sys::cuLinkDestroy(linker);
            cubin
        };
        cubin.map_err(|mut error| {
            if let Error::Driver { description, .. } = &mut error {
                let log = CStr::from_bytes_until_nul(&log).unwrap_or_default().to_string_lossy();
                description.extend(log.lines().flat_map(|line| ["; ", line]));
            }
            error
        })
    }
}

/// Has spare cores compile the `others`, and then the rest of the kernels of the `slow` one's crate, the longest first.
fn work_ahead(gpu: &'static Gpu, slow: Form, others: &[Form]) {
    let (table, ptx_bytes) = (registry::table_of(slow.image), |image: &Image| image.ptx.count_bytes());
    let is_small = slow.site.is_none() && table.iter().map(ptx_bytes).sum::<usize>() <= MOST_PTX_AHEAD;
    let mut rest = Vec::from_iter(table.iter().filter(|image| is_small && ptx_bytes(image) > 0));
    rest.sort_by_key(|image| std::cmp::Reverse(ptx_bytes(image)));
    let is_open =
        |form: &Form| form.embedded(gpu.architecture).is_none() && !lock(&gpu.cubins).contains_key(&form.key());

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
        _ = gpu.enter().map(|inside| inside.compiled(form));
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
