//! The job that sends each item to one of two outputs.

use super::*;

/// Evaluates each item once, and writes it to `yes` or to `no` by its flag, in order, as far as each has room.
///
/// Gives the number of `true` flags.
#[derive(Clone, Copy)]
pub struct Partition<R, Y, N> {
    pub len: usize,
    pub input: R,
    pub yes: Y,
    pub yes_room: usize,
    pub no: N,
    pub no_room: usize,
}

impl<R: Plain, Y: Plain, N: Plain> Job for Partition<R, Y, N> {
    type Output = usize;
}
