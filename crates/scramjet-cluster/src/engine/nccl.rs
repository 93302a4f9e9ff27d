//! Ranks that exchange device memory through NCCL.

use super::nccl_library::{BYTE, Communicator, Library, UniqueId};
use super::{Buffer, Engine};
use crate::{Error, Result};
use scramjet::cudarc::driver::{CudaContext, sys};
use scramjet::{Auto, Cuda, Device, Vector};
use std::fmt::Display;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Host bytes are gathered through device memory that is kept, so that a full GPU can still say so. This is its size
/// for each rank.
const GATHERED_BYTES: usize = 16 << 10;

/// What the ranks of one [`Cluster::nccl`](crate::Cluster::nccl) find each other by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NcclId(UniqueId);

impl NcclId {
    /// A new one, for one cluster. The process that makes it must stay alive until all ranks have joined.
    ///
    /// # Errors
    /// [`Engine`](Error::Engine) if NCCL cannot be loaded.
    pub fn new() -> Result<Self> {
        let (nccl, mut id) = (Library::get()?, UniqueId([0; 128]));
        // SAFETY: `id` is a local.
        nccl.check(unsafe { (nccl.unique_id)(&mut id) }, "make an id").map(|()| Self(id))
    }

    /// Its bytes, for the launcher to pass to the other ranks.
    pub fn to_bytes(self) -> [u8; 128] {
        self.0.0
    }

    /// The one that has these bytes.
    pub fn from_bytes(bytes: [u8; 128]) -> Self {
        Self(UniqueId(bytes))
    }
}

pub struct Nccl {
    nccl: &'static Library,
    /// It is null before the rank has joined, and after an abort.
    communicator: Communicator,
    rank: usize,
    size: usize,
    timeout: Duration,
    on: Cuda,
    context: Arc<CudaContext>,
    gathered: Vector<u8, Device>,
}

fn gpu_failed(error: impl Display) -> Error {
    Error::engine(format!("NCCL's GPU has failed: {error}"))
}

impl Nccl {
    /// Does all that can fail on this rank alone.
    pub fn new(gpu: usize, (rank, size): (usize, usize), timeout: Duration) -> Result<Self> {
        let (on, nccl) = (Cuda::new(gpu)?, Library::get()?);
        let gathered = Vector::from_slice(&on, &vec![0; size * GATHERED_BYTES])?;
        let context = CudaContext::new(gpu).map_err(gpu_failed)?;
        Ok(Self { nccl, communicator: std::ptr::null_mut(), rank, size, timeout, on, context, gathered })
    }

    /// Waits for all other ranks.
    pub fn join(mut self, id: NcclId) -> Result<Self> {
        self.context.bind_to_thread().map_err(gpu_failed)?;
        let mut communicator = std::ptr::null_mut();
        // SAFETY: the GPU's context is current, and `communicator` is a local.
        let code = unsafe { (self.nccl.init_rank)(&mut communicator, self.size as _, id.0, self.rank as _) };
        self.nccl.check(code, "join the other ranks")?;
        self.communicator = communicator;

        // NCCL connects two ranks at their first message, and no timeout could end that wait.
        let (on, first) = (Auto::of(&self.on), self.gathered.as_mut_ptr());
        let parts = Vec::from_iter((0..self.size).map(|rank| rank..rank + usize::from(rank != self.rank)));
        let send = Buffer { on, first, parts };
        // SAFETY: the vector has room for both buffers, and every rank sends every other one byte.
        unsafe { self.all_to_all(&send, &Buffer { first: first.wrapping_add(self.size), ..send.clone() })? };
        self.all_gather(&[0]).map(|_| self)
    }

    /// Waits for what `enqueue` puts on the stream. On an error it is aborted, and so no longer uses its buffers.
    fn run(&mut self, enqueue: impl FnOnce(&Self) -> Result<()>) -> Result<()> {
        let ran = self.context.bind_to_thread().map_err(gpu_failed).and_then(|()| enqueue(self));
        ran.and_then(|()| self.wait()).inspect_err(|_| {
            // SAFETY: the communicator is not used again.
            unsafe { (self.nccl.abort)(std::mem::replace(&mut self.communicator, std::ptr::null_mut())) };
            _ = self.on.synchronize();
        })
    }

    fn wait(&self) -> Result<()> {
        let began = Instant::now();
        loop {
            let mut failure = 0;
            // SAFETY: the stream and the communicator are alive, and `failure` is a local.
            let (state, asked) = unsafe {
                (sys::cuStreamQuery(self.on.stream().cast()), (self.nccl.async_error)(self.communicator, &mut failure))
            };
            self.nccl.check(asked.max(failure), "reach another rank")?;
            if state != sys::CUresult::CUDA_ERROR_NOT_READY {
                return state.result().map_err(gpu_failed);
            } else if began.elapsed() > self.timeout {
                return Err(Error::engine(format!("another rank has not answered within {:?}", self.timeout)));
            }
            std::thread::yield_now();
        }
    }
}

impl Engine for Nccl {
    fn rank(&self) -> usize {
        self.rank
    }

    fn size(&self) -> usize {
        self.size
    }

    fn memory(&self) -> Option<Auto> {
        Some(Auto::of(&self.on))
    }

    fn all_gather(&mut self, own: &[u8]) -> Result<Vec<u8>> {
        let mut all = vec![Vec::with_capacity(own.len()); self.size];
        for piece in own.chunks(GATHERED_BYTES) {
            let (first, len) = (self.gathered.as_mut_ptr(), piece.len());
            self.gathered.copy_from_slice_at(self.rank * len, piece).map_err(gpu_failed)?;
            self.run(|Self { nccl, communicator, rank, on, .. }| {
                // SAFETY: the vector has room for every rank's piece, and this rank's is in its place.
                let code =
                    unsafe { (nccl.all_gather)(first.add(rank * len), first, len, BYTE, *communicator, on.stream()) };
                nccl.check(code, "gather")
            })?;
            let pieces = scramjet::to_vec(&self.on, self.gathered.slice(..self.size * len)).map_err(gpu_failed)?;
            all.iter_mut().zip(pieces.chunks(len)).for_each(|(bytes, piece)| bytes.extend(piece));
        }
        Ok(all.concat())
    }

    unsafe fn all_to_all(&mut self, send: &Buffer, receive: &Buffer) -> Result<()> {
        self.run(|&Self { nccl, communicator, size, ref on, .. }| {
            let check = |code| nccl.check(code, "exchange items");
            // SAFETY: the caller's promise, and `run` waits.
            unsafe {
                check((nccl.group_start)())?;
                let posted = (0..size).try_for_each(|rank| {
                    if let (from, bytes @ 1..) = send.part(rank) {
                        check((nccl.send)(from, bytes, BYTE, rank as _, communicator, on.stream()))?;
                    }
                    if let (to, bytes @ 1..) = receive.part(rank) {
                        check((nccl.receive)(to, bytes, BYTE, rank as _, communicator, on.stream()))?;
                    }
                    Ok(())
                });
                posted.and(check((nccl.group_end)()))
            }
        })
    }
}

impl Drop for Nccl {
    fn drop(&mut self) {
        if !self.communicator.is_null() {
            // SAFETY: all its work has been waited for, and it is not used again.
            unsafe { (self.nccl.destroy)(self.communicator) };
        }
    }
}
