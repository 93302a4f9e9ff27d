//! Takes portions through a policy's memory in *beats*. In one beat a portion is worked on, the next is uploaded, and
//! the last is downloaded. Between two beats nothing is under way.

use super::columns::{Column, Relocate, columns_of, transfers};
use super::sizing::{DEFAULT_CAP, Needs};
use super::{Progress, Report, Streamed};
use crate::backend::Storage;
use crate::base::Place;
use crate::driver::{Link, Transfer};
use crate::memory::Scratch;
use crate::policy::Backend;
use crate::{Error, Policy, Result, WithScratch};
use std::alloc::Layout;
use std::ops::{ControlFlow, Range};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr::NonNull;
use std::sync::Arc;

/// The rows of the host that make up a portion, in its order.
pub type Fragments = Vec<Range<usize>>;

/// One pass over some data.
///
/// # Safety
/// The downloads may be made during the next beat, beside its work and its uploads. A portion is not kept after its
/// work.
pub unsafe trait Pass<R: Relocate>: Send {
    /// Whether portions are changed, and downloaded from where they are.
    const IS_IN_PLACE: bool;

    /// It is called before the beat in which the portion before is worked on.
    fn next_portion(&mut self) -> Option<Fragments>;

    /// Works on a portion, and then calls `finish`, which waits for the policy.
    fn work(&mut self, portion: R::Portion, finish: &dyn Fn() -> Result<()>) -> Result<ControlFlow<()>>;

    /// What is to be downloaded after that work, given the columns of its portion.
    fn downloads(&mut self, portion: &[Column]) -> Result<Vec<Transfer>>;
}

/// What the passes of one call share.
pub struct Pipeline<'a> {
    /// The most rows in a portion.
    pub portion_len: usize,
    pub progress: Progress,
    storage: Arc<dyn Storage>,
    link: Option<Link>,
    report: Option<&'a Report<'a>>,
}

impl<P: Policy> Streamed<'_, P> {
    /// Calls `passes` with a policy that cannot exceed the cap, since all its memory is one piece of no more than that.
    pub(super) fn run<T>(
        &self,
        needs: Needs,
        passes: impl FnOnce(&WithScratch<P>, &mut Pipeline) -> Result<T>,
    ) -> Result<T> {
        let mut cap = self.cap.unwrap_or(DEFAULT_CAP.max(needs.least()));
        let (portion_len, scratch) = loop {
            let rows = needs.portion_len(cap)?;
            let bytes = needs.bytes(rows.min(needs.len));
            match Scratch::new(&self.on, bytes) {
                Err(Error::OutOfMemory { .. }) if bytes > needs.least() => cap = needs.least().max(bytes / 2),
                scratch => break (rows, scratch?),
            }
        };
        let on = WithScratch::new(&self.on, scratch)?;
        let (storage, report) = (on.storage(), self.report.as_deref());
        storage.finish()?;
        let link = storage.stream().map(|stream| Link::new(stream.gpu)).transpose()?;
        let mut pipeline =
            Pipeline { portion_len, progress: Progress { done: 0, total: needs.len }, storage, link, report };
        let result = passes(&on, &mut pipeline)?;
        let total = pipeline.progress.total;
        _ = report.map(|report| report(Progress { done: total, total }));
        Ok(result)
    }
}

impl Pipeline<'_> {
    /// # Panics
    /// If a portion is too long, or has rows that the range lacks.
    pub fn run<R: Relocate, A: Pass<R>>(&mut self, range: &R, pass: &mut A) -> Result<()> {
        let ((host, len), place) = (columns_of(range)?, self.storage.place());
        let (storage, report) = (self.storage.clone(), self.report);
        let turns = if A::IS_IN_PLACE { 3 } else { 2 };
        let mut buffers = Buffers { storage: &*storage, turns, rows: self.portion_len.min(len), taken: Vec::new() };
        let (mut current, mut downloads): (Option<Portion>, _) = (None, Vec::new());
        for beat in 0.. {
            let fragments = pass.next_portion();
            let next = fragments.map(|rows| buffers.place(beat, (&host, len), &rows, A::IS_IN_PLACE)).transpose()?;
            let (progress, mut worked) = (self.progress, Ok(Ok(ControlFlow::Continue(()))));
            let mut work = || {
                let Some(Portion { columns, rows, .. }) = &current else { return };
                // A panic must not keep the last portion from coming back.
                worked = catch_unwind(AssertUnwindSafe(|| {
                    if report.is_some_and(|report| report(progress).is_break()) {
                        return Err(Error::Cancelled {});
                    }
                    // SAFETY: the last beat has filled the columns, and this one's copies use other buffers.
                    let portion = unsafe { R::portion(range, &mut columns.iter(), rows.clone(), place) };
                    pass.work(portion, &|| storage.finish())
                }));
            };
            let uploads = next.as_ref().map_or(&[][..], |next| &next.uploads);
            // SAFETY: the uploads were checked, and go to a buffer whose last use has ended. The pass vouches for the
            // rest.
            let copied = unsafe { self.during((uploads, &downloads), &mut work) };
            if worked.unwrap_or_else(|panic| resume_unwind(panic)).and_then(|flow| copied.map(|()| flow))?.is_break() {
                break;
            }
            if current.is_none() && next.is_none() {
                break;
            }
            self.progress.done += current.as_ref().map_or(0, |portion| portion.rows.len());
            downloads = current.map_or(Ok(Vec::new()), |portion| pass.downloads(&portion.columns))?;
            current = next;
        }
        Ok(())
    }

    /// # Safety
    /// As for [`Link::during`].
    unsafe fn during(&mut self, copies: (&[Transfer], &[Transfer]), work: &mut (dyn FnMut() + Send)) -> Result<()> {
        // SAFETY: the caller's promise. Without a GPU, all memory is the host's.
        unsafe {
            if let Some(link) = &mut self.link {
                return link.during(copies, work);
            }
            Transfer::on_all_cores(&[copies.0, copies.1].concat());
        }
        work();
        Ok(())
    }
}

/// A portion in the policy's memory, or on its way there.
struct Portion {
    columns: Vec<Column>,
    /// Its rows, as if they all followed the first.
    rows: Range<usize>,
    uploads: Vec<Transfer>,
}

/// The memory for portions. Each turn has a buffer for each column, from when it is first needed.
struct Buffers<'a> {
    storage: &'a dyn Storage,
    turns: usize,
    rows: usize,
    taken: Vec<Vec<Column>>,
}

impl Buffers<'_> {
    /// Where the portion with this number goes, of some host columns and their length.
    fn place(
        &mut self,
        number: usize,
        (host, len): (&[Column], usize),
        fragments: &[Range<usize>],
        is_changed: bool,
    ) -> Result<Portion> {
        let first = fragments.first().map_or(0, |rows| rows.start);
        let count: usize = fragments.iter().map(Range::len).sum();
        assert!(count <= self.rows && fragments.iter().all(|rows| rows.end <= len), "a portion lies within its data");
        let rows = first..first + count;
        if !is_changed && fragments.len() == 1 && self.storage.place().reaches(Place::BORROWED) {
            let columns = host.iter().map(|&column| column.starting_at(column.at(first)));
            return Ok(Portion { columns: columns.collect(), rows, uploads: Vec::new() });
        }
        let columns = self.of_turn(number % self.turns, host)?;
        let (mut uploads, mut filled) = (Vec::new(), 0);
        for rows in fragments {
            uploads.extend(transfers(host, rows.clone(), &columns, filled));
            filled += rows.len();
        }
        Ok(Portion { columns, rows, uploads })
    }

    fn of_turn(&mut self, turn: usize, host: &[Column]) -> Result<Vec<Column>> {
        self.taken.resize(self.turns, Vec::new());
        for column in &host[self.taken[turn].len()..] {
            let first = self.storage.allocate(self.layout(column.item))?;
            self.taken[turn].push(column.starting_at(first.as_ptr()));
        }
        Ok(self.taken[turn].clone())
    }

    fn layout(&self, item: Layout) -> Layout {
        Layout::from_size_align((item.size() * self.rows).max(1), item.align()).expect("the host has as many items")
    }
}

impl Drop for Buffers<'_> {
    fn drop(&mut self) {
        for column in self.taken.iter().flatten() {
            let first = NonNull::new(column.at(0)).expect("it was allocated");
            // SAFETY: `of_turn` allocated it with this layout, and the last beat is over.
            unsafe { self.storage.free(first, self.layout(column.item)) }
        }
    }
}
