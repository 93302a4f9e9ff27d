//! Ranks that are MPI's. Its counts have 32 bits, so long messages go in pieces.

use super::{Buffer, Engine, others};
use crate::{Error, Result};
use itertools::Itertools;
use mpi::datatype::{DynBuffer, DynBufferMut};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Equivalence, Source};
use scramjet::{Auto, Seq};
use std::mem::ManuallyDrop;

const PIECE_BYTES: usize = 1 << 30;

pub struct Mpi {
    /// A duplicate, so that no message of the program's is taken for one of these.
    communicator: ManuallyDrop<SimpleCommunicator>,
    rank: usize,
    size: usize,
}

impl Mpi {
    pub fn new(communicator: &impl Communicator) -> Self {
        let (rank, size) = (communicator.rank() as usize, communicator.size() as usize);
        Self { communicator: ManuallyDrop::new(communicator.duplicate()), rank, size }
    }

    /// The pieces of all parts, each with its rank. Those of one rank arrive in order.
    fn pieces<'a>(&self, buffer: &'a Buffer) -> impl Iterator<Item = (i32, *mut u8, i32)> + use<'a> {
        others(self.rank, self.size).flat_map(|rank| {
            let (first, bytes) = buffer.part(rank);
            let piece = move |start| (rank as i32, first.wrapping_add(start), PIECE_BYTES.min(bytes - start) as i32);
            (0..bytes).step_by(PIECE_BYTES).map(piece)
        })
    }
}

impl Engine for Mpi {
    fn rank(&self) -> usize {
        self.rank
    }

    fn size(&self) -> usize {
        self.size
    }

    fn memory(&self) -> Option<Auto> {
        Some(Auto::of(&Seq))
    }

    fn all_gather(&mut self, own: &[u8]) -> Result<Vec<u8>> {
        if mpi::environment::is_finalized() {
            return Err(Error::engine("MPI has ended: keep its `Universe` for as long as the cluster"));
        }
        let mut all = vec![0; own.len() * self.size];
        self.communicator.all_gather_into(own, &mut all[..]);
        Ok(all)
    }

    unsafe fn all_to_all(&mut self, send: &Buffer, receive: &Buffer) -> Result<()> {
        let (byte, process) = (u8::equivalent_datatype(), |rank| self.communicator.process_at_rank(rank));
        // SAFETY: the caller's promise. Only MPI reads the bytes, so padding does no harm.
        let (sent, mut received) = unsafe {
            let sent = self.pieces(send).map(|(rank, first, len)| (rank, DynBuffer::from_raw(first, len, byte)));
            let received =
                self.pieces(receive).map(|(rank, first, len)| (rank, DynBufferMut::from_raw(first, len, byte)));
            (sent.collect_vec(), received.collect_vec())
        };
        mpi::request::scope(|scope| {
            let receives = received.iter_mut().map(|(rank, piece)| process(*rank).immediate_receive_into(scope, piece));
            let receives = receives.collect_vec();
            let sends = sent.iter().map(|(rank, piece)| process(*rank).immediate_send(scope, piece)).collect_vec();
            receives.into_iter().for_each(|request| request.wait_without_status());
            sends.into_iter().for_each(|request| request.wait_without_status());
        });
        Ok(())
    }
}

impl Drop for Mpi {
    fn drop(&mut self) {
        if !mpi::environment::is_finalized() {
            // SAFETY: the field is not used again.
            unsafe { ManuallyDrop::drop(&mut self.communicator) }
        }
    }
}
