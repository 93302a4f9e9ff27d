//! The policy that is chosen at run time.

use super::cuda::Ptx;
use super::{Cuda, Par, Policy, Seq, Sim};
use crate::backend::gpu::StepList;
use crate::backend::queue::Handle;
use crate::backend::{Primitive, Storage};
use crate::base::Dynamic;
use crate::base::Place;
use crate::driver::registry::NoImage;
use crate::policy::Backend;
use crate::{Error, Result, driver};
use core::cell::Cell;
use core::fmt;
use core::str::FromStr;
use scramjet_kernels::range::{Memory, Write};
use std::sync::Arc;

/// Any of the other policies, chosen at run time. It displays as the one in use.
///
/// What works under it on a laptop works on a GPU too: it takes no host slices, and it reports a missing
/// `scramjet::kernels!();` even when it runs on the CPU.
///
/// ```
/// use scramjet::{Auto, Seq};
///
/// let on = Auto::new();
/// println!("running on {on}");
/// if let Some(why) = on.why_not_gpu() {
///     println!("no GPU is used: {why}");
/// }
/// assert_eq!(Auto::of(&Seq).to_string(), "seq");
/// assert_eq!("sim".parse::<Auto>()?.to_string(), "sim (seed 0)");
/// # Ok::<(), scramjet::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Auto(Chosen, Option<Handle>);

#[derive(Clone, Debug)]
pub(super) enum Chosen {
    Seq,
    Par,
    /// `Par`, because this error kept [`Auto::new`] from a GPU.
    Fallback(Arc<Error>),
    Sim(Sim),
    Cuda(Cuda),
}

/// Which policy an [`Auto`] stands for: see [`Auto::kind`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PolicyKind {
    /// [`Seq`], on the calling thread.
    Seq,
    /// [`Par`], on all cores.
    Par,
    /// [`Sim`], in the simulator.
    Sim,
    /// [`Cuda`], on a GPU.
    Cuda,
}

/// Evaluates an expression with the policy that was chosen.
macro_rules! with_chosen {
    ($auto:expr, |$on:ident| $body:expr) => {
        match (&$auto.0, &Seq, &Par) {
            (Chosen::Seq, $on, _) => $body,
            (Chosen::Par | Chosen::Fallback(_), _, $on) => $body,
            (Chosen::Sim($on), ..) => $body,
            (Chosen::Cuda($on), ..) => $body,
        }
    };
}

impl Auto {
    pub(super) fn plain(chosen: Chosen) -> Self {
        Self(chosen, None)
    }

    /// The first GPU that can be used, or else [`Par`]. [`why_not_gpu`](Self::why_not_gpu) then tells why.
    pub fn new() -> Self {
        let another = || (1..driver::device_count().unwrap_or(0)).find_map(|ordinal| Cuda::new(ordinal).ok());
        Self::plain(match Cuda::new(0).or_else(|why| another().ok_or(why)) {
            Ok(cuda) => Chosen::Cuda(cuda),
            Err(why) => Chosen::Fallback(Arc::new(why)),
        })
    }

    /// The given policy, with its stream, allocator, seed or queue.
    pub fn of(on: &impl Policy) -> Self {
        on.to_auto()
    }

    /// Which policy is in use.
    pub fn kind(&self) -> PolicyKind {
        match self.0 {
            Chosen::Seq => PolicyKind::Seq,
            Chosen::Par | Chosen::Fallback(_) => PolicyKind::Par,
            Chosen::Sim(_) => PolicyKind::Sim,
            Chosen::Cuda(_) => PolicyKind::Cuda,
        }
    }

    /// Why [`new`](Self::new) fell back to the CPU: the error that [`Cuda::new`] gave for GPU 0.
    ///
    /// It is `None` on a GPU, and for a policy that the program chose itself.
    pub fn why_not_gpu(&self) -> Option<&Error> {
        match &self.0 {
            Chosen::Fallback(why) => Some(why),
            _ => None,
        }
    }
}

impl Default for Auto {
    fn default() -> Self {
        Self::new()
    }
}

/// Reads `seq`, `par`, `sim`, `cuda`, `cuda:N` or `auto`.
impl FromStr for Auto {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Ok(match (name, name.strip_prefix("cuda:").map(str::parse)) {
            ("seq", _) => Self::of(&Seq),
            ("par", _) => Self::of(&Par),
            ("sim", _) => Self::of(&Sim::new()),
            ("cuda", _) => Self::of(&Cuda::new(0)?),
            (_, Some(Ok(ordinal))) => Self::of(&Cuda::new(ordinal)?),
            ("auto", _) => Self::new(),
            _ => {
                let reason = format!("{name:?} is not a policy: use seq, par, sim, cuda, cuda:N or auto");
                return Err(Error::invalid_argument(reason));
            }
        })
    }
}

impl fmt::Display for Auto {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Chosen::Seq => f.write_str("seq"),
            Chosen::Par | Chosen::Fallback(_) => match crate::base::threads::count() {
                1 => f.write_str("par (1 thread)"),
                threads => write!(f, "par ({threads} threads)"),
            },
            Chosen::Sim(sim) => write!(f, "sim (seed {})", sim.seed()),
            Chosen::Cuda(cuda) => write!(f, "cuda:{} ({})", cuda.ordinal(), cuda.name()),
        }
    }
}

impl Policy for Auto {
    type Space = Dynamic;
}

impl Backend for Auto {
    #[inline]
    fn place(&self) -> Place {
        self.1.as_ref().map_or_else(|| with_chosen!(self, |on| on.place()), |handle| handle.place)
    }

    fn storage(&self) -> Arc<dyn Storage> {
        self.1.as_ref().map_or_else(|| with_chosen!(self, |on| on.storage()), |handle| handle.queue.clone())
    }

    fn to_auto(&self) -> Auto {
        self.clone()
    }

    fn for_inner_jobs(&self) -> Self {
        match &self.0 {
            Chosen::Cuda(cuda) if self.1.is_none() => Self::plain(Chosen::Cuda(cuda.for_inner_jobs())),
            _ => self.clone(),
        }
    }

    const MAY_QUEUE: bool = true;

    fn queue(&self) -> Option<&Handle> {
        self.1.as_ref()
    }

    #[inline]
    fn open_queue(&self) -> Result<Handle> {
        with_chosen!(self, |on| on.open_queue())
    }

    fn in_queue(&self, handle: &Handle) -> Self {
        Self(self.0.clone(), Some(handle.clone()))
    }

    unsafe fn push<J: Primitive, W: Write<Item = J::Output>>(&self, to: &Handle, job: J, result: W) -> Result<()> {
        self.check_kernels(job, result)?;
        // SAFETY: the caller's promise.
        with_chosen!(self, |on| unsafe { on.push(to, job, result) })
    }

    unsafe fn run<J: Primitive>(&self, job: J) -> Result<J::Output> {
        if let Some(handle) = &self.1 {
            // SAFETY: the caller's promise, and the job writes its output.
            return unsafe { handle.output_of(|slot| self.push(handle, job, slot)) };
        }
        self.check_kernels(job, Memory::new(core::ptr::null_mut()))?;
        // SAFETY: the caller's promise.
        with_chosen!(self, |on| unsafe { on.run(job) })
    }

    unsafe fn run_into<J: Primitive, W: Write<Item = J::Output>>(&self, job: J, result: W) -> Result<()> {
        if let Some(handle) = &self.1 {
            // SAFETY: the caller's promise.
            return unsafe { self.push(handle, job, result) };
        }
        self.check_kernels(job, result)?;
        // SAFETY: the caller's promise.
        with_chosen!(self, |on| unsafe { on.run_into(job, result) })
    }

    fn load<J: Primitive, W: Write<Item = J::Output>>(&self, job: J, result: W) -> Result<()> {
        self.check_kernels(job, result)?;
        with_chosen!(self, |on| on.load(job, result))
    }
}

impl Auto {
    /// Finds a missing `kernels!()` where there is no GPU to find it. A platform that cannot build GPU code is no
    /// mistake.
    fn check_kernels<J: Primitive>(&self, job: J, result: impl Write<Item = J::Output>) -> Result<()> {
        thread_local!(static SPARE: Cell<StepList<Ptx>> = Cell::default());
        if matches!(self.0, Chosen::Cuda(_)) {
            return Ok(());
        }
        let mut steps = SPARE.try_with(Cell::take).unwrap_or_default();
        // Scratch that is too large for any memory is for the chosen policy to report.
        _ = steps.record_dry(job, result);
        let missing = steps.kernels().find_map(|(image, _)| image().err());
        _ = SPARE.try_with(|spare| spare.set(steps));
        match missing {
            Some(missing @ NoImage::NoKernels { .. }) => Err(missing.into()),
            _ => Ok(()),
        }
    }
}
