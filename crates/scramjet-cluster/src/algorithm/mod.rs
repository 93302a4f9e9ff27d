//! The algorithms, a file for each family. Each is local calls of `scramjet`, with gathers and exchanges between them.
//!
//! The examples run on two ranks.

#![forbid(unsafe_code)]

mod find;
mod grouped;
mod histogram;
mod join;
mod moves;
mod reduce;
mod scan;
mod set;
mod sort;
mod top_k;
mod unique;

pub use grouped::Grouped;

use crate::call::{Call, end_to_end, fold_in_order, named};
use crate::exchange::Received;
use crate::{Cluster, Error, Item, Result, cuts, internal};
use scramjet::iter::{Arithmetic, Iter, Stage};
use scramjet::prelude::*;
