//! A B-tree of evenly spaced samples of a sorted range, and the kernel that fills it.
//!
//! The root is as wide as shared memory allows. Below it, a node of `n` samples has `n + 1` children, so no sample is
//! stored twice. Levels lie one after the other, and are full: samples past the end repeat the last item.

use crate::entry::Kernel;
use crate::range::{Memory, Read, Write};
use crate::thread::{self, intrinsics, min};

const THREADS: usize = 256;
const RESIDENT: usize = 8;

/// The shape of a tree.
#[derive(Clone, Copy)]
pub struct Outline {
    /// Samples in a node: a power of two.
    pub node: usize,
    /// Samples in the root.
    pub root: usize,
    /// Levels below the root.
    pub levels: u32,
    /// Each sample is the last of this many items: a multiple of `node`.
    pub stride: usize,
}

impl Outline {
    /// The finest tree over `len` items with a root of at most `widest_root` samples, and at most `most_slots` in all.
    ///
    /// `most_slots` is at least `node`.
    pub fn new(len: usize, node: usize, widest_root: usize, most_slots: usize) -> Self {
        let mut stride = node;
        loop {
            let (mut root, mut levels) = (len / stride, 0);
            while root > widest_root {
                (root, levels) = (root / (node + 1), levels + 1);
            }
            let outline = Self { node, root, levels, stride };
            if len / stride <= most_slots && outline.slots() <= most_slots {
                return outline;
            }
            stride *= 2;
        }
    }

    /// The slot at which the level below the root starts.
    #[inline]
    pub fn first_level(&self) -> usize {
        (self.root + self.node - 1) & !(self.node - 1)
    }

    /// The slots of all levels.
    pub fn slots(&self) -> usize {
        self.first_level() + (self.root + 1) * ((self.node + 1).pow(self.levels) - 1)
    }
}

/// A tree in device memory.
#[derive(Clone, Copy)]
pub struct Tree<T> {
    /// Its shape, with fewer than 2^31 slots.
    pub outline: Outline,
    /// Scratch with that many slots.
    pub samples: Memory<T>,
}

/// Fills a tree.
#[derive(Clone, Copy)]
pub struct SampleTree<S: Read> {
    /// The number of items: not 0.
    pub len: usize,
    /// The items.
    pub sorted: S,
    /// The tree.
    pub tree: Tree<S::Item>,
}

impl<S: Read> SampleTree<S> {
    /// The size of the grid.
    pub fn blocks(outline: Outline, multiprocessors: usize) -> usize {
        outline.slots().div_ceil(THREADS).clamp(1, multiprocessors * RESIDENT)
    }
}

// SAFETY: it uses no shared memory.
unsafe impl<S: Read> Kernel for SampleTree<S> {
    const THREADS: usize = THREADS;

    #[inline]
    unsafe fn run(&self) {
        let (Outline { node, root, levels, stride }, samples) = (self.tree.outline, self.tree.samples);
        let (mut start, mut nodes, mut slots) = (0, root + 1, root);
        for level in 0..levels + 1 {
            let spacing = stride.saturating_mul((node + 1).wrapping_pow(levels - level));
            let mut slot = intrinsics::block() as usize * THREADS + thread::index();
            while slot < slots {
                // Between two nodes lies a sample of a level above.
                let sample = if level == 0 { slot } else { slot + (slot >> node.trailing_zeros()) };
                let index = min((sample + 1).saturating_mul(spacing), self.len) - 1;
                // SAFETY: the index is below the length, and the slot is this thread's alone.
                unsafe { samples.put(start + slot, self.sorted.get(index)) };
                slot += intrinsics::blocks() as usize * THREADS;
            }
            start = if level == 0 { self.tree.outline.first_level() } else { start + slots };
            (slots, nodes) = (nodes * node, nodes * (node + 1));
        }
    }
}
