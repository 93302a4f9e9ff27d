//! A partition into three, as a scan of counts.

use super::*;
use crate::primitive::ThreeWay;
use scramjet_kernels::kernel::three_way::{Counts, Way};

// SAFETY: the scan does the same work.
unsafe impl<T: Plain, R: Read<Item = (Way, T)>, A: Write<Item = T>, B: Write<Item = T>, C: Write<Item = T>> OnCpu
    for ThreeWay<R, A, B, C>
{
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<Counts> {
        let mut totals = (0, 0);
        // SAFETY: the caller's promise, and the totals outlive the scan.
        unsafe { self.as_scan(Memory::new(&raw mut totals)).run(cores, scratch)? };
        Ok(totals)
    }
}
