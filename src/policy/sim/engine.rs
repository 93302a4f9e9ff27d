//! The simulator as the engine of a queue. It puts off all work for as long as a GPU might.

use super::call::judge;
use super::machine::{MULTIPROCESSORS, Machine};
use crate::Result;
use crate::backend::Storage;
use crate::backend::queue::{Batch, Code, Engine, Failure, STOP_MARK};
use crate::base::Place;
use crate::base::limits::Needs;
use crate::driver::registry;
use core::alloc::Layout;
use core::mem::MaybeUninit;
use core::ptr::NonNull;
use core::slice;
use scramjet_kernels::entry::kernel_id;
use scramjet_kernels::kernel::{signal::Signal, zero::Zero};
use std::collections::VecDeque;
use std::sync::Arc;

/// The oldest task runs when there are more than this many, or when their memory is more than this.
const MOST_TASKS: usize = 64;
const MOST_BYTES: usize = 64 << 20;

enum Task {
    Run(Batch, *mut u32, Place),
    Free(NonNull<u8>, Layout),
    Upload(*mut u8, Vec<MaybeUninit<u8>>),
    Copy(*mut u8, *const u8, usize),
}

impl Task {
    /// The memory that it keeps from being freed.
    fn bytes(&self) -> usize {
        match self {
            Self::Free(_, layout) => layout.size(),
            Self::Upload(_, bytes) => bytes.len(),
            Self::Run(..) | Self::Copy(..) => 0,
        }
    }
}

pub struct SimEngine {
    machine: Arc<Machine>,
    tasks: VecDeque<Task>,
    failure: Option<Failure>,
    holds_borrows: bool,
}

// SAFETY: its pointers are to memory that the queue keeps for these tasks.
unsafe impl Send for SimEngine {}

impl SimEngine {
    pub fn new(machine: Arc<Machine>) -> Self {
        Self { machine, tasks: VecDeque::new(), failure: None, holds_borrows: false }
    }

    /// # Safety
    /// The task is sound when its turn comes.
    unsafe fn put_off(&mut self, task: Task) {
        self.tasks.push_back(task);
        while self.tasks.len() > MOST_TASKS || self.tasks.iter().map(Task::bytes).sum::<usize>() > MOST_BYTES {
            self.run_oldest();
        }
    }

    fn run_all(&mut self) {
        while !self.tasks.is_empty() {
            self.run_oldest();
        }
    }

    fn run_oldest(&mut self) {
        // SAFETY: the promise made to `put_off`.
        unsafe {
            match self.tasks.pop_front() {
                Some(Task::Run(batch, stop_word, place)) => self.run(&batch, stop_word, place),
                Some(Task::Free(first, layout)) => self.machine.free(first, layout),
                Some(Task::Upload(to, bytes)) => to.copy_from(bytes.as_ptr().cast(), bytes.len()),
                Some(Task::Copy(to, from, bytes)) => to.copy_from(from, bytes),
                None => {}
            }
        }
    }

    /// # Safety
    /// As for [`Engine::submit`], and it is the batch's turn.
    unsafe fn run(&mut self, batch: &Batch, stop_word: *mut u32, place: Place) {
        for (launch, kernel) in batch.iter() {
            let Code::Native((run, name)) = launch.code else { unreachable!("the simulator's steps are native") };
            // SAFETY: the caller's promise.
            unsafe {
                if launch.heeds_stop && stop_word.read() == STOP_MARK {
                    continue;
                }
                let grid = self.machine.launch(launch.needs.geometry(launch.blocks), place);
                if let Err(cause) = judge(&self.machine, run(kernel.as_ptr().cast(), grid), name) {
                    stop_word.write(STOP_MARK);
                    self.failure.get_or_insert(Failure { cause, call: launch.call });
                }
            }
        }
    }
}

impl Engine for SimEngine {
    fn size(&self) -> (usize, usize) {
        (MULTIPROCESSORS, self.machine.shared_bytes)
    }

    fn holds_borrows(&self) -> bool {
        self.holds_borrows
    }

    fn load(&mut self, _: Code, needs: Needs) -> Result<bool> {
        // Only `kernels!()` can tell that a closure holds no reference: it builds no kernel that does.
        self.holds_borrows |=
            !registry::has(needs.id) && ![kernel_id::<Zero>(), kernel_id::<Signal>()].contains(&needs.id);
        Ok(true)
    }

    unsafe fn submit(&mut self, batch: &Batch, stop_word: *mut u32, place: Place) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.put_off(Task::Run(batch.clone(), stop_word, place)) };
        if core::mem::take(&mut self.holds_borrows) {
            self.run_all();
        }
        Ok(())
    }

    fn wait(&mut self) -> Result<Option<Failure>> {
        self.run_all();
        Ok(self.failure.take())
    }

    fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    fn allocate(&mut self, layout: Layout) -> Result<NonNull<u8>> {
        self.machine.allocate(layout)
    }

    unsafe fn free(&mut self, first: NonNull<u8>, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { self.put_off(Task::Free(first, layout)) }
    }

    unsafe fn upload(&mut self, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.put_off(Task::Upload(to, slice::from_raw_parts(from.cast(), bytes).to_vec())) };
        Ok(())
    }

    unsafe fn copy(&mut self, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.put_off(Task::Copy(to, from, bytes)) };
        Ok(())
    }

    unsafe fn download(&mut self, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { to.copy_from(from, bytes) };
        Ok(())
    }
}

impl Drop for SimEngine {
    fn drop(&mut self) {
        self.run_all();
    }
}
