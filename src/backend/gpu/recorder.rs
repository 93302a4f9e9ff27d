//! The recorder, in which a job writes what it needs of a device as a list of steps.
//!
//! Nothing runs meanwhile. Checking limits, loading kernels, adding up scratch, submitting to a stream and simulating
//! are then loops over the list. So a job that cannot be run whole is refused before it has changed anything.

use super::OnGpu;
use crate::base::Arena;
use crate::base::limits::{self, Needs};
use crate::{Error, Result};
use core::alloc::Layout;
use core::marker::PhantomData;
use core::mem::{self, MaybeUninit};
use core::ptr;
use scramjet_kernels::entry::{Geometry, Kernel};
use scramjet_kernels::range::{Address, Discard, Write};

/// Lent scratch is sized for the grids of a GPU with this many multiprocessors. A larger GPU gets the same grids.
const MOST_MULTIPROCESSORS: usize = 512;

/// More zeros than this are better made just before they are used, and so stay in cache.
pub const MOST_ALREADY_ZEROED: usize = 512 << 10;

/// The words that a queue keeps at zero between its jobs.
pub const LASTING_ZEROS: usize = 3584;

/// What will run the kernels. Only a GPU's asks for their PTX, so a program that only simulates builds none.
pub trait Target {
    /// What it needs to run a kernel whose type it no longer knows.
    type Code: Copy;
    fn code<K: Kernel>() -> Self::Code;
}

/// The target of steps that are only measured.
impl Target for () {
    type Code = ();
    fn code<K: Kernel>() {}
}

/// What a job may ask about the device.
#[derive(Clone, Copy)]
pub struct DeviceInfo {
    pub multiprocessors: usize,
    /// The most shared memory that a block can have.
    pub shared_bytes: usize,
    /// Where a kernel stores a `Fault`, or its first word. The call then fails with the error for it.
    pub fault_slot: Address<u32>,
}

/// One thing that a job needs, in the order of the stream.
pub enum Step<T: Target> {
    Allocate(Layout),
    Zero {
        first: *mut u8,
        bytes: usize,
    },
    /// `kernel` is the index of its value in the list's parameters.
    Launch {
        code: T::Code,
        needs: Needs,
        blocks: usize,
        kernel: usize,
    },
}

/// The steps of one job. A list can be used again, so that a small call allocates nothing.
pub struct StepList<T: Target> {
    list: Vec<Step<T>>,
    parameters: Vec<MaybeUninit<u128>>,
    /// Whether a kernel may leave a fault that does not stop the call.
    pub may_fault: bool,
}

/// Where a recorder gets its scratch.
pub enum ScratchSource<'a> {
    /// Nowhere: the steps are only looked at. A kernel is then listed once for each run of its launches.
    None,
    Policy(&'a mut (dyn FnMut(Layout) -> Result<*mut u8> + 'a)),
    Lent(Arena),
    /// As `Policy`, but an arena that is all zeros has the small things that must start so. The [`LASTING_ZEROS`] of a
    /// queue are for those that the job zeroes again.
    WithZeros(&'a mut (dyn FnMut(Layout) -> Result<*mut u8> + 'a), &'a mut Arena, Option<Address<u64>>),
}

/// What a job writes its steps to.
pub struct Recorder<'a, T: Target> {
    pub device: DeviceInfo,
    steps: &'a mut StepList<T>,
    source: ScratchSource<'a>,
    /// Why scratch could not be had. The job is still recorded to its end, which shows how much it needs.
    refusal: Option<Error>,
}

impl DeviceInfo {
    /// A device on which every job takes the most scratch: it has the most blocks, and the shortest tiles.
    pub fn greediest() -> Self {
        Self { multiprocessors: MOST_MULTIPROCESSORS, shared_bytes: 0, fault_slot: Address::new(ptr::null_mut()) }
    }
}

impl<T: Target> Default for StepList<T> {
    fn default() -> Self {
        Self { list: Vec::new(), parameters: Vec::new(), may_fault: false }
    }
}

impl<T: Target> StepList<T> {
    /// Replaces the steps with those of `job`, whose output goes to index 0 of `result`, and gets their scratch.
    pub fn record<'a, J: OnGpu>(
        &'a mut self,
        job: J,
        result: impl Write<Item = J::Output>,
        device: DeviceInfo,
        source: ScratchSource<'a>,
    ) -> Result<()> {
        self.list.clear();
        self.parameters.clear();
        self.may_fault = false;
        let mut recorder = Recorder { device, steps: self, source, refusal: None };
        // SAFETY: recording touches no memory. Whoever runs the steps answers for the job's conditions.
        unsafe { job.record(&mut recorder, result, J::Tuning::default()) };
        recorder.end()
    }

    /// Replaces the steps with a list of the kernels that `job` takes on a small device.
    pub fn record_dry<J: OnGpu, W: Write<Item = J::Output>>(&mut self, job: J, result: W) -> Result<()> {
        let device = DeviceInfo { multiprocessors: 1, shared_bytes: usize::MAX, ..DeviceInfo::greediest() };
        self.record(job, result, device, ScratchSource::None)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Step<T>> {
        self.list.iter()
    }

    /// The value of the kernel of a [`Step::Launch`]. It is aligned to 16 bytes.
    pub fn kernel(&self, index: usize) -> *const u8 {
        self.parameters[index..].as_ptr().cast()
    }

    /// The code and the needs of each launch.
    pub fn kernels(&self) -> impl Iterator<Item = (T::Code, Needs)> {
        self.iter()
            .filter_map(|step| if let Step::Launch { code, needs, .. } = *step { Some((code, needs)) } else { None })
    }

    /// The bytes of lent scratch that are enough for the steps, wherever that scratch starts.
    pub fn scratch_bytes(&self) -> usize {
        let bytes = |step: &Step<T>| if let Step::Allocate(layout) = step { layout.size() + layout.align() } else { 0 };
        self.iter().map(bytes).fold(0, usize::saturating_add)
    }
}

impl<T: Target> Recorder<'_, T> {
    /// Takes all later scratch from `arena`, unless the steps are only looked at.
    pub fn lend(&mut self, arena: Arena) {
        self.device.multiprocessors = self.device.multiprocessors.min(MOST_MULTIPROCESSORS);
        if !matches!(self.source, ScratchSource::None) {
            self.source = ScratchSource::Lent(arena);
        }
    }

    /// Device memory for `len` items of layout `item`: not initialised, and aligned to at least 256 bytes.
    pub fn scratch(&mut self, item: Layout, len: usize) -> *mut u8 {
        let first = limits::scratch_layout(item, len).and_then(|layout| {
            if layout.size() == 0 {
                return Ok(ptr::without_provenance_mut(layout.align()));
            }
            self.steps.list.push(Step::Allocate(layout));
            match &mut self.source {
                ScratchSource::Policy(allocate) | ScratchSource::WithZeros(allocate, ..) if self.refusal.is_none() => {
                    allocate(layout)
                }
                ScratchSource::Lent(arena) => arena.lend(layout),
                _ => Ok(ptr::null_mut()),
            }
        });
        first.map_err(|error| self.refusal.get_or_insert(error)).unwrap_or(ptr::null_mut())
    }

    /// Scratch that is zero already, if there is any to be had.
    pub(super) fn already_zeroed(&mut self, item: Layout, len: usize) -> Option<*mut u8> {
        let ScratchSource::WithZeros(_, zeros, _) = &mut self.source else { return None };
        let layout = limits::scratch_layout(item, len).ok()?;
        (1..=MOST_ALREADY_ZEROED).contains(&layout.size()).then(|| zeros.lend(layout).ok())?
    }

    /// So many of the words that are zero between jobs, if there are such. A job asks only once.
    pub(super) fn lasting_zeros(&self, len: usize) -> Option<Address<u64>> {
        let ScratchSource::WithZeros(.., words) = self.source else { return None };
        words.filter(|_| len <= LASTING_ZEROS)
    }

    /// Says that a kernel may leave a fault and go on, if it `may`.
    pub fn may_fault(&mut self, may: bool) {
        self.steps.may_fault |= may;
    }

    /// # Safety
    /// The bytes are scratch of this job, or slots of its output for which zero is an item.
    pub unsafe fn zero(&mut self, first: *mut u8, bytes: usize) {
        if bytes > 0 && !matches!(self.source, ScratchSource::None) {
            self.steps.list.push(Step::Zero { first, bytes });
        }
    }

    /// A grid of `blocks` blocks. An empty one is left out.
    ///
    /// # Safety
    /// When the steps before it have run, the conditions on the kernel's fields hold for this grid.
    #[inline]
    pub unsafe fn launch<K: Kernel>(&mut self, kernel: K, blocks: usize) {
        self.list_kernel(kernel, Needs::of::<K>(), blocks);
    }

    /// The same for a kernel that leaves all sizes to its launch.
    ///
    /// # Safety
    /// As for [`launch`](Self::launch).
    pub unsafe fn launch_in<K: Kernel>(&mut self, kernel: K, geometry: Geometry) {
        self.list_kernel(kernel, Needs::of::<K>().of_geometry(geometry), geometry.blocks[0] as usize);
    }

    #[inline]
    fn list_kernel<K: Kernel>(&mut self, kernel: K, needs: Needs, blocks: usize) {
        let room = self.list_launch(T::code::<K>(), needs, blocks);
        // SAFETY: there is room for the bytes of a `K`.
        room.inspect(|room| unsafe { room.cast::<K>().write_unaligned(kernel) });
    }

    /// Gives room for the kernel's value, if it may be launched.
    fn list_launch(&mut self, code: T::Code, needs: Needs, blocks: usize) -> Option<*mut u8> {
        let (StepList { list, parameters, .. }, is_dry) =
            (&mut *self.steps, matches!(self.source, ScratchSource::None));
        let kernel = parameters.len();
        if blocks > 0
            && !(is_dry && matches!(list.last(), Some(Step::Launch { needs: last, .. }) if last.id == needs.id))
        {
            list.push(Step::Launch { code, needs, blocks, kernel });
        }
        (!is_dry).then(|| {
            parameters.resize(kernel + needs.bytes.div_ceil(size_of::<u128>()), MaybeUninit::uninit());
            parameters[kernel..].as_mut_ptr().cast()
        })
    }

    /// The steps of another job, with its own tuning.
    ///
    /// # Safety
    /// When the steps before them have run, the conditions of that job hold.
    pub unsafe fn include<J: OnGpu<Output = ()>>(&mut self, job: J) {
        // SAFETY: the caller's promise.
        unsafe { job.record(self, Discard(PhantomData), J::Tuning::default()) }
    }

    /// Refuses steps that go beyond the device's limits, or that lack scratch.
    fn end(&mut self) -> Result<()> {
        for step in self.steps.iter().filter(|_| !matches!(self.source, ScratchSource::None)) {
            if let Step::Launch { needs, blocks, .. } = step {
                needs.check(self.device.shared_bytes).and(limits::check_grid(*blocks))?;
            }
        }
        match mem::take(&mut self.refusal) {
            Some(Error::ScratchTooSmall { len, .. }) => {
                Err(Error::ScratchTooSmall { needed: self.steps.scratch_bytes(), len })
            }
            refusal => refusal.map_or(Ok(()), Err),
        }
    }
}

/// The most scratch that `job` takes on any device.
pub fn scratch_bytes<J: OnGpu>(job: J) -> usize {
    let mut steps = StepList::<()>::default();
    steps
        .record(job, Discard(PhantomData), DeviceInfo::greediest(), ScratchSource::None)
        .map_or(usize::MAX, |()| steps.scratch_bytes())
}
