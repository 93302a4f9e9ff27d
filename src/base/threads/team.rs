//! How a calling thread shares its tasks with helpers.
//!
//! A thread posts a [`TaskGroup`] on the board of its [`Team`], a shared list, and works through it. A helper is a
//! rayon job that steals tasks from the board until there are none. A task may post a group of its own there.
//!
//! While a thread waits for its group, it only steals within the group's [`StealScope`]. Those tasks belong to the call
//! that it is in, and must end before that call does in any case. So running one cannot cause a deadlock.
//!
//! Each calling thread keeps its team from call to call. A helper that starts too late for one call serves the next,
//! so a busy pool never has more of a team's helpers in its queues than it has threads.

use super::Tickets;
use super::pool::Pool;
use core::any::Any;
use core::cell::Cell;
use core::ptr;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

/// How often a waiting thread yields its core before it goes to sleep.
const YIELDS: usize = 256;
/// How often a thread tries the board's lock before it blocks. The lock is held far more briefly than a sleep takes.
const LOCK_TRIES: usize = 64;

thread_local! {
    /// The team for the calls that this thread makes outside any task.
    static OWN_TEAM: Cell<Option<Arc<Team>>> = const { Cell::new(None) };
    /// The group whose task this thread is running, or null.
    static RUNNING: Cell<*const TaskGroup<'static>> = const { Cell::new(ptr::null()) };
}

/// Does the task with a number.
type Task<'a> = &'a (dyn Fn(&TaskGroup, usize) + Sync);

/// Which tasks a thread may run while it waits for a group of its own.
#[derive(Clone, Copy)]
pub enum StealScope {
    /// Those of the group, and of the groups that are posted from within it.
    Own,
    /// Those within the scope of the group whose task posts this one. None of the user's code may lie between the two,
    /// since it might hold a lock. It keeps the threads of a recursion busy.
    Parents,
}

/// Numbered tasks, which have all ended when the thread that posted them goes on.
pub struct TaskGroup<'a> {
    task: Task<'a>,
    tickets: Tickets,
    team: &'a Arc<Team>,
    /// The group whose task posted this one.
    parent: Option<&'a TaskGroup<'a>>,
    scope: StealScope,
    /// How many threads have stolen a task from the board and are not done with the group. The board's lock guards it.
    thieves: AtomicUsize,
    /// What tasks have panicked with, and their numbers.
    panics: Mutex<Vec<(usize, Box<dyn Any + Send>)>>,
}

impl TaskGroup<'_> {
    /// As [`run`](super::run), but a task can [add](Self::add_task) more.
    pub fn run(count: usize, scope: StealScope, task: Task) {
        // SAFETY: a group outlives its tasks, and this call is inside one.
        let parent = unsafe { RUNNING.get().as_ref() }.filter(|parent| !parent.team.pool.is_lost());
        let team = match parent {
            Some(parent) => parent.team,
            None => &Team::of_this_thread(),
        };
        let (tickets, thieves, panics) = (Tickets::new(count), AtomicUsize::new(0), Mutex::default());
        let group = TaskGroup { task, tickets, team, parent, scope, thieves, panics };
        let first = group.tickets.take().expect("a group has a task");

        // From here until the group is off the board, nothing unwinds.
        let mut board = team.board();
        board.groups.push(Posted(group.erased()));
        team.offer(board, count - 1);
        group.work_from(first);
        group.wait_and_remove();

        let panics = group.panics.into_inner().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, payload)) = panics.into_iter().min_by_key(|(number, _)| *number) {
            resume_unwind(payload);
        }
    }

    /// Adds a task with the next number.
    pub fn add_task(&self) {
        let board = self.team.board();
        self.tickets.add();
        self.team.offer(board, 1);
    }

    /// Runs one task, and then each that nobody else has taken.
    fn work_from(&self, first: usize) {
        let (outer, mut next) = (RUNNING.replace(self.erased()), Some(first));
        while let Some(number) = next {
            if let Err(payload) = catch_unwind(AssertUnwindSafe(|| (self.task)(self, number))) {
                self.tickets.close();
                self.panics.lock().unwrap_or_else(PoisonError::into_inner).push((number, payload));
            }
            next = self.tickets.take();
        }
        RUNNING.set(outer);
    }

    /// Takes the group off the board once all its tasks have ended, and helps with them until then.
    fn wait_and_remove(&self) {
        let top = self.lineage().find(|group| matches!(group.scope, StealScope::Own)).unwrap_or(self);
        let has_thieves = || self.thieves.load(Relaxed) > 0;
        let mut board = self.team.board();
        loop {
            board = self.team.work(board, |group| group.is_within(if has_thieves() { top } else { self }));
            if !has_thieves() {
                return board.groups.retain(|posted| posted.0 != self.erased());
            }
            board = self.team.wait_for_change(board);
        }
    }

    fn is_within(&self, outer: &TaskGroup) -> bool {
        self.lineage().any(|group| group.erased() == outer.erased())
    }

    /// This group, its parent, and so on.
    fn lineage(&self) -> impl Iterator<Item = &TaskGroup<'_>> {
        core::iter::successors(Some(self), |group| group.parent)
    }

    fn erased(&self) -> *const TaskGroup<'static> {
        ptr::from_ref(self).cast()
    }
}

/// A calling thread and its helpers.
struct Team {
    pool: Pool,
    board: Mutex<Board>,
    /// Counts the changes to the board that may end a wait. It is written under the lock, and polled without it.
    changes: AtomicUsize,
    changed: Condvar,
}

#[derive(Default)]
struct Board {
    /// The oldest come first. They tend to have the largest tasks.
    groups: Vec<Posted>,
    /// Helpers that are queued or at work.
    helpers: usize,
    /// Threads that wait on [`Team::changed`].
    sleepers: usize,
}

/// A group on the board. It is live while the board is locked, and for as long as it has thieves.
struct Posted(*const TaskGroup<'static>);

// SAFETY: it stands for a shared reference, and a group is `Sync`.
unsafe impl Send for Posted where TaskGroup<'static>: Sync {}

type Locked<'a> = MutexGuard<'a, Board>;

impl Team {
    fn of_this_thread() -> Arc<Self> {
        let pool = Pool::current();
        // The thread-local is gone if the call comes from the destructor of another.
        let kept = OWN_TEAM.try_with(Cell::take).ok().flatten().filter(|team| team.pool == pool);
        let team = kept.unwrap_or_else(|| {
            Arc::new(Self { pool, board: Mutex::default(), changes: AtomicUsize::new(0), changed: Condvar::new() })
        });
        _ = OWN_TEAM.try_with(|own| own.set(Some(team.clone())));
        team
    }

    /// Tells waiting threads of new tasks, and queues a helper for each, as far as the pool has threads.
    fn offer(self: &Arc<Self>, mut board: Locked, tasks: usize) {
        let more = tasks.min(self.pool.threads - 1 - board.helpers);
        board.helpers += more;
        self.note_change(&board);
        drop(board);
        for _ in 0..more {
            let team = self.clone();
            self.pool.spawn(move || team.work(team.board(), |_| true).helpers -= 1);
        }
    }

    /// Runs the tasks of the groups that are `wanted`, until none has a task left to begin.
    fn work<'a>(&'a self, mut board: Locked<'a>, wanted: impl Fn(&TaskGroup) -> bool) -> Locked<'a> {
        loop {
            // SAFETY: the board is locked, and the group that is chosen has a thief until it is locked again.
            let groups = board.groups.iter().map(|posted| unsafe { &*posted.0 });
            let found = groups.filter(|group| wanted(group)).find_map(|group| Some((group, group.tickets.take()?)));
            let Some((group, first)) = found else { return board };
            group.thieves.fetch_add(1, Relaxed);
            drop(board);
            group.work_from(first);
            board = self.board();
            if group.thieves.fetch_sub(1, Relaxed) == 1 {
                self.note_change(&board);
            }
        }
    }

    fn note_change(&self, board: &Locked) {
        self.changes.fetch_add(1, Relaxed);
        if board.sleepers > 0 {
            self.changed.notify_all();
        }
    }

    fn wait_for_change<'a>(&'a self, board: Locked<'a>) -> Locked<'a> {
        let seen = self.changes.load(Relaxed);
        let is_same = || self.changes.load(Relaxed) == seen;
        drop(board);
        (0..YIELDS).take_while(|_| is_same()).for_each(|_| std::thread::yield_now());
        let mut board = self.board();
        board.sleepers += 1;
        board = self.changed.wait_while(board, |_| is_same()).unwrap_or_else(PoisonError::into_inner);
        board.sleepers -= 1;
        board
    }

    fn board(&self) -> Locked<'_> {
        for tries in 0..LOCK_TRIES {
            if let Ok(board) = self.board.try_lock() {
                return board;
            }
            (0..=tries / 4).for_each(|_| core::hint::spin_loop());
        }
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
