//! Launches that are sent together.

use super::{Call, Code};
use crate::base::limits::Needs;
use core::mem::MaybeUninit;
use core::slice;

/// A batch of this many pays for the launch of a graph.
const SHORTEST: usize = 32;
const LONGEST: usize = 96;

#[derive(Clone, Copy)]
pub struct Launch {
    pub code: Code,
    pub needs: Needs,
    pub blocks: u32,
    pub call: Call,
    /// Whether the kernel leaves at once if the stop word is set.
    pub heeds_stop: bool,
}

#[derive(Clone, Default)]
pub struct Batch {
    /// Each with the index of its kernel's value in the parameters.
    launches: Vec<(Launch, usize)>,
    parameters: Vec<MaybeUninit<u128>>,
}

impl Batch {
    pub fn len(&self) -> usize {
        self.launches.len()
    }

    pub fn is_empty(&self) -> bool {
        self.launches.is_empty()
    }

    pub fn clear(&mut self) {
        self.launches.clear();
        self.parameters.clear();
    }

    /// Each launch, and the bytes of its kernel's value. They are aligned to 16.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Launch, &[MaybeUninit<u8>])> {
        self.launches.iter().map(|(launch, index)| {
            // SAFETY: `insert` made room for that many bytes there.
            (launch, unsafe { slice::from_raw_parts(self.parameters[*index..].as_ptr().cast(), launch.needs.bytes) })
        })
    }

    /// # Safety
    /// `kernel` points to as many bytes as the launch needs.
    pub unsafe fn insert(&mut self, position: usize, launch: Launch, kernel: *const u8) {
        let (index, bytes) = (self.parameters.len(), launch.needs.bytes);
        self.parameters.resize(index + bytes.div_ceil(size_of::<u128>()), MaybeUninit::uninit());
        // SAFETY: the caller's promise, and there is room.
        unsafe { self.parameters[index..].as_mut_ptr().cast::<u8>().copy_from_nonoverlapping(kernel, bytes) };
        self.launches.insert(position, (launch, index));
    }

    /// Appends the launches of `other`, each as `change` leaves it.
    pub fn extend(&mut self, other: &Self, change: impl Fn(Launch) -> Launch) {
        for (&launch, kernel) in other.iter() {
            // SAFETY: these are the launch's bytes.
            unsafe { self.insert(self.len(), change(launch), kernel.as_ptr().cast()) };
        }
    }

    /// Whether the batch should end after its last job, which added the launches from `first` on.
    ///
    /// It ends at the kernel with the least id. A loop's batches then all start at one point of its body, whatever came
    /// before the loop, and so they recur.
    pub fn should_end(&self, first: usize) -> bool {
        let least = |launches: &[(Launch, usize)]| launches.iter().map(|(launch, _)| launch.needs.id).min();
        self.len() >= LONGEST || (self.len() >= SHORTEST && least(&self.launches[first..]) == least(&self.launches))
    }
}
