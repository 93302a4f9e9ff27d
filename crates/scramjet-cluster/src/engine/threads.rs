//! Ranks that are threads. Each posts what it has, and the others take it from there.

use super::{Buffer, Engine, others};
use crate::Result;
use scramjet::Auto;
use std::sync::{Arc, Barrier, Mutex, MutexGuard, PoisonError};

pub struct Threads {
    rank: usize,
    board: Arc<Board>,
}

struct Board {
    posts: Vec<Mutex<Post>>,
    barrier: Barrier,
}

#[derive(Default)]
struct Post {
    bytes: Vec<u8>,
    buffer: Option<Buffer>,
}

// SAFETY: its pointer is only read through, while the rank that posted it waits.
unsafe impl Send for Post {}

impl Threads {
    /// The engine of each rank.
    pub fn new(size: usize) -> Vec<Self> {
        let board =
            Arc::new(Board { posts: (0..size).map(|_| Mutex::default()).collect(), barrier: Barrier::new(size) });
        (0..size).map(|rank| Self { rank, board: board.clone() }).collect()
    }

    fn post(&self, rank: usize) -> MutexGuard<'_, Post> {
        self.board.posts[rank].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Calls `take` once all ranks have posted, and returns once all have taken.
    fn meet<T>(&self, own: Post, take: impl FnOnce() -> T) -> T {
        *self.post(self.rank) = own;
        self.board.barrier.wait();
        let taken = take();
        self.board.barrier.wait();
        *self.post(self.rank) = Post::default();
        taken
    }
}

impl Engine for Threads {
    fn rank(&self) -> usize {
        self.rank
    }

    fn size(&self) -> usize {
        self.board.posts.len()
    }

    fn memory(&self) -> Option<Auto> {
        None
    }

    fn all_gather(&mut self, own: &[u8]) -> Result<Vec<u8>> {
        let mut all = Vec::with_capacity(own.len() * self.size());
        let take = || (0..self.size()).for_each(|rank| all.extend(&self.post(rank).bytes));
        self.meet(Post { bytes: own.to_vec(), buffer: None }, take);
        Ok(all)
    }

    unsafe fn all_to_all(&mut self, send: &Buffer, receive: &Buffer) -> Result<()> {
        let mut others = others(self.rank, self.size());
        let take = |rank| {
            let theirs = self.post(rank).buffer.clone().expect("all ranks are in this step");
            // SAFETY: the promise of both callers, who stay here until the second wait.
            unsafe { theirs.copy_part(self.rank, receive, rank) }
        };
        Ok(self.meet(Post { bytes: Vec::new(), buffer: Some(send.clone()) }, || others.try_for_each(take))?)
    }
}
