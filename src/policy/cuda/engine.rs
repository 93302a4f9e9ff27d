//! A GPU as the engine of a queue.

use super::client::Client;
use super::graphs::Graphs;
use super::mailbox::Mailbox;
use crate::Result;
use crate::backend::Storage;
use crate::backend::queue::{Batch, Code, Engine, Failure, STOP_MARK};
use crate::base::Place;
use crate::base::limits::Needs;
use crate::base::profiling::CallSite;
use crate::driver::{Entered, Event, Function, Launch, Setting, Staging, Stream, stop_parameter};
use core::alloc::Layout;
use core::ptr::NonNull;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

/// The most launches in a graph that is not a loop.
const LONGEST_GRAPH: usize = 128;
/// The host leaves a mark after so many launches, and stays no more than some marks ahead of the GPU.
const LAUNCHES_PER_MARK: usize = 512;
const MOST_MARKS_AHEAD: usize = 4;

pub struct GpuEngine {
    client: Arc<Client>,
    functions: BTreeMap<(u64, usize, Option<CallSite>), &'static Function>,
    graphs: Graphs,
    mailbox: Mailbox,
    /// What a wait found that was only made to empty the mailbox.
    failure: Option<Failure>,
    staging: Staging,
    marks: VecDeque<Event>,
    since_mark: usize,
}

impl GpuEngine {
    pub fn new(client: Arc<Client>) -> Result<Self> {
        let (mailbox, graphs) = (Mailbox::new(&client.enter()?)?, Graphs::new(client.gpu().overlaps_launches));
        let (functions, failure, staging, marks, since_mark) = Default::default();
        Ok(Self { client, functions, graphs, mailbox, failure, staging, marks, since_mark })
    }

    fn stream(&self) -> &Stream {
        &self.client.queue.stream
    }

    /// The launches of a batch as the driver takes them, from `first` on and at most `most`.
    fn launches<'a>(
        &mut self,
        batch: &'a Batch,
        (first, most): (usize, usize),
        stop_word: *mut u32,
        place: Place,
    ) -> Vec<Launch<'a>> {
        let resolved = batch.iter().skip(first).take(most).map(|(launch, kernel)| {
            // The queue's own kernels may have been loaded in another call, and then have that one's name.
            let key = (launch.needs.id, launch.needs.most_threads(), launch.call.site);
            let any = || self.functions.range((key.0, key.1, None)..).next().map(|(_, function)| function);
            let function = *self.functions.get(&key).or_else(any).expect("each launch has been loaded");
            let can_fail = function.image.can_panic();
            let panic_slot =
                if can_fail { self.mailbox.panic_slot(function, Some(launch.call)) } else { core::ptr::null_mut() };
            let stop_word = stop_parameter(stop_word as u64, STOP_MARK as u8, launch.heeds_stop);
            Launch {
                function,
                geometry: launch.needs.geometry(launch.blocks),
                kernel,
                setting: Setting { panic_slot, stop_word, place },
            }
        });
        resolved.collect()
    }

    fn make_room_for(&mut self, launches: usize) -> Result<()> {
        if !self.mailbox.has_room_for(launches) {
            self.failure = self.wait()?;
        }
        Ok(())
    }

    /// Slows a host that is far ahead.
    fn pace(&mut self, inside: &Entered, launches: usize) -> Result<()> {
        self.since_mark += launches;
        if self.since_mark >= LAUNCHES_PER_MARK {
            self.since_mark = 0;
            self.marks.push_back(self.stream().mark(inside)?);
        }
        let is_far_ahead = self.marks.len() > MOST_MARKS_AHEAD;
        is_far_ahead.then(|| self.marks.pop_front()).flatten().map_or(Ok(()), |oldest| oldest.synchronize())
    }
}

impl Engine for GpuEngine {
    fn size(&self) -> (usize, usize) {
        (self.client.gpu().multiprocessors, self.client.gpu().shared.most_per_block)
    }

    fn is_shared(&self) -> bool {
        self.stream().is_exposed()
    }

    fn admit(&self) -> Result<()> {
        if self.is_shared() { self.client.enter().map(drop) } else { Ok(()) }
    }

    fn load(&mut self, code: Code, needs: Needs) -> Result<bool> {
        let key = (needs.id, needs.most_threads(), CallSite::for_names());
        let function = match (self.functions.get(&key), code) {
            (Some(&known), _) => known.fitting(needs)?,
            (None, Code::Ptx(image)) => self.client.enter()?.function((image, needs), core::iter::empty)?,
            (None, Code::Native(_)) => unreachable!("the steps for a GPU are PTX"),
        };
        Ok(self.functions.entry(key).or_insert(function).image.can_panic())
    }

    unsafe fn submit(&mut self, batch: &Batch, stop_word: *mut u32, place: Place) -> Result<()> {
        let inside = self.client.enter()?;
        for first in (0..batch.len()).step_by(LONGEST_GRAPH) {
            self.make_room_for(LONGEST_GRAPH)?;
            let launches = self.launches(batch, (first, LONGEST_GRAPH), stop_word, place);
            let stream = &self.client.queue.stream;
            // SAFETY: the caller's promise. The mailbox is kept until the queue has waited.
            unsafe {
                match self.graphs.of(&inside, &launches, None) {
                    Some(graph) => graph.launch(&inside, stream)?,
                    None => launches.iter().try_for_each(|launch| stream.launch(&inside, launch, true))?,
                }
            }
        }
        self.pace(&inside, batch.len())
    }

    unsafe fn repeat(&mut self, batch: &Batch, stop_word: *mut u32, place: Place) -> Result<bool> {
        self.make_room_for(batch.len())?;
        let (inside, launches) = (self.client.enter()?, self.launches(batch, (0, usize::MAX), stop_word, place));
        let Some(graph) = self.graphs.of(&inside, &launches, Some(stop_word)) else { return Ok(false) };
        // SAFETY: as in `submit`.
        unsafe { graph.launch(&inside, &self.client.queue.stream) }.map(|()| true)
    }

    fn keep(&mut self, batch: &Batch) -> Result<()> {
        self.launches(batch, (0, usize::MAX), core::ptr::null_mut(), Place::HOST);
        self.mailbox.keep_slots()
    }

    unsafe fn launch_kept(&mut self, batch: &Batch, stop_word: *mut u32, place: Place) -> Result<()> {
        let (inside, launches) = (self.client.gpu().enter()?, self.launches(batch, (0, usize::MAX), stop_word, place));
        // SAFETY: the caller's promise, and their panic slots are kept.
        launches.iter().try_for_each(|launch| unsafe { self.stream().launch(&inside, launch, false) })
    }

    fn wait(&mut self) -> Result<Option<Failure>> {
        self.stream().synchronize(&self.client.gpu().enter()?)?;
        self.marks.clear();
        self.since_mark = 0;
        // SAFETY: the stream has finished.
        let panic = unsafe { self.mailbox.take_panic() };
        let found = panic.map(|(cause, call)| Failure { cause, call: call.expect("each launch has its call") });
        Ok(self.failure.take().or(found))
    }

    fn has_failed(&self) -> bool {
        self.failure.is_some() || self.mailbox.shows_a_panic() || self.stream().has_failed()
    }

    fn mark(&mut self) -> Result<Option<Event>> {
        self.stream().mark(&self.client.enter()?).map(Some)
    }

    fn allocate(&mut self, layout: Layout) -> Result<NonNull<u8>> {
        self.client.allocate_on_stream(&self.client.enter()?, layout)
    }

    unsafe fn free(&mut self, first: NonNull<u8>, layout: Layout) {
        let wait = || self.stream().synchronize(&self.client.gpu().enter_to_release()?);
        if self.client.frees_in_order() || wait().is_ok() {
            // SAFETY: the caller's promise.
            unsafe { self.client.free(first, layout) }
        }
    }

    unsafe fn upload(&mut self, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise, and a queue waits before it drops its engine.
        unsafe { self.staging.upload(&self.client.enter()?, &self.client.queue.stream, to, from, bytes) }
    }

    unsafe fn copy(&mut self, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        let inside = self.client.enter()?;
        // SAFETY: the caller's promise.
        unsafe { self.stream().start_copy(&inside, to, from, bytes)? };
        self.pace(&inside, 1)
    }

    unsafe fn download(&mut self, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.stream().download(&self.client.enter()?, to, from, bytes) }
    }

    fn act_as_oldest_driver(&mut self) {
        (self.graphs.may_overlap, self.graphs.may_repeat) = (false, false);
    }
}
