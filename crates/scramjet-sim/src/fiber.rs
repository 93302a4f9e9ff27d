//! One GPU thread, and what it says to the scheduler.

use crate::shared::SharedMemory;
use crate::{LaunchError, panics};
use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};
use std::cell::Cell;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ptr;

/// Why a thread handed control back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    /// It offers `word` to its warp. A shuffle takes the word of lane `from`.
    Warp { op: WarpOp, from: u8, word: u32 },
    /// It waits for its block. The answer is whether any thread's flag is set.
    Barrier { votes: bool, flag: bool },
    /// It waits for another block.
    Pause,
    /// It has made an atomic access, and could go on.
    Atomic { wrote: bool },
    /// It must not go on.
    BadAddress,
    /// It has broken a rule, and has left the error in [`Current::refusal`].
    Refused,
    /// It has returned.
    Exit,
    /// It has panicked.
    Panic,
}

/// The kinds of warp operation. All lanes must be at the same kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WarpOp {
    Barrier,
    Shuffle,
    ShuffleUp,
    ShuffleDown,
    Ballot,
}

/// What the intrinsics know of the thread that is running. The scheduler keeps it up to date.
pub struct Current {
    pub thread: Cell<u32>,
    pub block: Cell<u32>,
    /// 0 outside a kernel.
    pub blocks: Cell<u32>,
    /// The sizes of the grid and of a block.
    pub axes: Cell<[[u32; 3]; 2]>,
    /// That of the running block.
    pub watched: Cell<*mut SharedMemory>,
    /// It is taken as soon as it is set, and so a thread has nothing to drop when it ends.
    pub refusal: ManuallyDrop<Cell<Option<LaunchError>>>,
    pub place: Cell<u32>,
    pub shared: Cell<*mut [u8]>,
    /// How many atomic accesses may pass before one stops its thread.
    pub patience: Cell<u32>,
    /// Whether anything has happened that a waiting thread might be waiting for.
    pub progress: Cell<bool>,
    /// Null unless a fiber is running.
    yielder: Cell<*const Yielder<u32, Stop>>,
}

const NO_MEMORY: *mut [u8] = ptr::slice_from_raw_parts_mut(ptr::null_mut(), 0);

thread_local! {
    pub static CURRENT: Current = const {
        Current {
            thread: Cell::new(0),
            block: Cell::new(0),
            blocks: Cell::new(0),
            axes: Cell::new([[1; 3]; 2]),
            watched: Cell::new(ptr::null_mut()),
            refusal: ManuallyDrop::new(Cell::new(None)),
            place: Cell::new(0),
            shared: Cell::new(NO_MEMORY),
            patience: Cell::new(0),
            progress: Cell::new(false),
            yielder: Cell::new(ptr::null()),
        }
    };
}

impl Current {
    /// Whether the caller is a thread of a kernel.
    pub fn in_kernel(&self) -> bool {
        !self.yielder.get().is_null()
    }

    /// Forgets the launch, so that the thread is the host again.
    pub fn leave(&self) {
        [&self.thread, &self.block, &self.blocks, &self.place].into_iter().for_each(|field| field.set(0));
        self.shared.set(NO_MEMORY);
    }

    /// Hands control to the scheduler, and gives its answer.
    #[inline]
    pub fn stop(&self, why: Stop) -> u32 {
        let yielder = self.yielder.get();
        assert!(!yielder.is_null(), "a GPU intrinsic was called outside a kernel");
        // SAFETY: it is the running fiber's yielder, which lives as long as that fiber's body.
        let answer = unsafe { (*yielder).suspend(why) };
        self.yielder.set(yielder);
        answer
    }
}

/// A thread that has a stack.
pub struct Fiber<'a> {
    coroutine: Coroutine<u32, Stop, Stop, DefaultStack>,
    body: PhantomData<&'a dyn Fn()>,
}

impl<'a> Fiber<'a> {
    pub fn new(stack: DefaultStack, body: &'a dyn Fn()) -> Self {
        let start = move |yielder: &Yielder<u32, Stop>, _| {
            CURRENT.with(|current| current.yielder.set(yielder));
            if panics::catch(body) { Stop::Panic } else { Stop::Exit }
        };
        // SAFETY: the coroutine borrows only `body`, and this struct cannot outlive that.
        Self { coroutine: unsafe { Coroutine::with_stack_unchecked(stack, start) }, body: PhantomData }
    }

    /// Runs the thread to its next stop. `answer` is the result of its last one.
    #[inline]
    pub fn resume(&mut self, current: &Current, answer: u32) -> Stop {
        let (CoroutineResult::Yield(why) | CoroutineResult::Return(why)) = self.coroutine.resume(answer);
        current.yielder.set(ptr::null());
        why
    }

    /// Ends the thread wherever it is, as `exit` does on a GPU.
    pub fn into_stack(mut self) -> DefaultStack {
        // SAFETY: a thread stops only in device code, which has nothing on its stack that must be dropped:
        // for a user's own kernel, that is in the contract of its launch.
        unsafe { self.coroutine.force_reset() };
        self.coroutine.into_stack()
    }
}
