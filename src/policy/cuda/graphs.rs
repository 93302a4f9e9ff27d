//! The graphs of a queue. A row of kernels gets one when it comes for the second time.

use crate::Result;
use crate::driver::{Entered, Form, Graph, Launch};
use std::hash::{DefaultHasher, Hash, Hasher};

/// The rows that are remembered. The one that was used longest ago makes room for a new one.
const MOST_ROWS: usize = 64;
/// The environment variable that has the host drive all loops. compute-sanitizer crashes in the body of a while node.
const NO_WHILE_NODES: &str = "SCRAMJET_NO_WHILE_NODES";

pub struct Graphs {
    /// The one that was used last comes last.
    rows: Vec<(u64, Option<Graph>)>,
    /// Whether to ask the driver for these, which came with CUDA 12.3.
    pub may_overlap: bool,
    pub may_repeat: bool,
}

impl Graphs {
    pub fn new(may_overlap: bool) -> Self {
        Self { rows: Vec::new(), may_overlap, may_repeat: std::env::var_os(NO_WHILE_NODES).is_none() }
    }

    /// A graph of these launches, if they are a loop or have come before, and the driver can build one.
    pub fn of(&mut self, inside: &Entered, launches: &[Launch], repeats_until: Option<*mut u32>) -> Option<&Graph> {
        let is_loop = repeats_until.is_some();
        if (is_loop && !self.may_repeat) || (!is_loop && launches.len() < 2) {
            return None;
        }
        let key = key_of(launches, is_loop);
        let known = self.rows.iter().rposition(|row| row.0 == key).map(|position| self.rows.remove(position).1);
        let graph = if known.is_some() || is_loop {
            self.ready(inside, known.flatten(), launches, repeats_until)
        } else {
            None
        };
        if self.rows.len() == MOST_ROWS {
            self.rows.remove(0);
        }
        self.rows.push((key, graph));
        self.rows.last()?.1.as_ref()
    }

    /// The old graph with new parameters, or else a new one.
    fn ready(
        &mut self,
        inside: &Entered,
        old: Option<Graph>,
        launches: &[Launch],
        repeats_until: Option<*mut u32>,
    ) -> Option<Graph> {
        if let Some(mut graph) = old.filter(|graph| graph.fits(launches))
            && graph.update(inside, launches).is_ok()
        {
            return Some(graph);
        }
        let build = |overlaps| -> Result<Graph> { Graph::new(inside, launches, Form { overlaps, repeats_until }) };
        if self.may_overlap
            && let Ok(graph) = build(true)
        {
            return Some(graph);
        }
        let plain = build(false).ok();
        // What the driver has refused once is not asked for again.
        self.may_overlap &= plain.is_none();
        self.may_repeat &= plain.is_some() || repeats_until.is_none();
        plain
    }
}

fn key_of(launches: &[Launch], is_loop: bool) -> u64 {
    let mut hasher = DefaultHasher::new();
    is_loop.hash(&mut hasher);
    launches.iter().for_each(|launch| core::ptr::from_ref(launch.function).hash(&mut hasher));
    hasher.finish()
}
