//! Runs as items: threads share out the output, and each walks the runs from the start of a group.

use super::*;
use crate::primitive::Expand;
use scramjet_kernels::kernel::expand::GroupedRuns;

// SAFETY: the pieces cover the length, and the last run of a group reaches its end.
unsafe impl<R: Read<Item = usize>, V: Read, W: Write, F: Fn(V::Item, usize) -> W::Item + Plain> OnCpu
    for Expand<R, V, W, F>
{
    unsafe fn run(self, cores: Cores, _: &mut CpuScratch) -> Result<()> {
        let Self { runs: GroupedRuns { runs, lengths, group, starts }, values, output, f } = self;
        // SAFETY: the runs of a group are live, and a piece's slots are its own.
        parallel_for(cores, starts.len, 1, &move |Range { start: mut next, end: to }| unsafe {
            while next < to {
                let number = starts.find_if_even(next);
                let (mut start, limit, members) =
                    (starts.start(number), starts.start(number + 1), piece(0..runs, group, number));
                for segment in members.clone() {
                    let length = if segment + 1 < members.end { lengths.get(segment) } else { usize::MAX };
                    let end = start.saturating_add(length).min(limit).min(to);
                    if next < end {
                        let value = values.get(segment);
                        (next..end).for_each(|i| output.put(i, f(value, i - start)));
                    }
                    (start, next) = (end, next.max(end));
                    if next == to {
                        return;
                    }
                }
            }
        });
        Ok(())
    }
}
