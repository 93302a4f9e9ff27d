//! Where on the host the rows of each portion lie, while a pass rearranges the data in place.
//!
//! The data is cut into *regions* as long as a portion, and portion `k` is to end up in region `k`. Once that portion
//! is on the device, its old rows are *holes*. There are just as many holes after its region as there are rows of later
//! portions within it, so those are moved to the holes. If a row can go to the region in which it will end, it does,
//! and then never moves again. Of evenly mixed data, half is moved once.

#![forbid(unsafe_code)]

use super::pipeline::Fragments;
use std::collections::BTreeMap;
use std::ops::Range;

/// Each fragment has a *start* on the host, and a *goal*: where it would be if the portions were laid end to end.
pub struct Layout {
    region_len: usize,
    /// The goal and the length of each fragment, by its start. None crosses the end of a region.
    by_start: BTreeMap<usize, (usize, usize)>,
    /// The start and the length, by the goal.
    by_goal: BTreeMap<usize, (usize, usize)>,
}

/// Some rows, and the first of the rows to which they are to be copied.
pub type Move = (Range<usize>, usize);

impl Layout {
    /// The portions have each row once, and all but the last are `region_len` long.
    pub fn new(region_len: usize, portions: impl Iterator<Item = Fragments>) -> Self {
        let (mut layout, mut goal) = (Self { region_len, by_start: BTreeMap::new(), by_goal: BTreeMap::new() }, 0);
        for mut rows in portions.flatten() {
            while !rows.is_empty() {
                let len = rows.len().min(region_len - rows.start % region_len).min(region_len - goal % region_len);
                layout.insert(rows.start, goal, len);
                (rows.start, goal) = (rows.start + len, goal + len);
            }
        }
        layout
    }

    fn insert(&mut self, start: usize, goal: usize, len: usize) {
        self.by_start.insert(start, (goal, len));
        self.by_goal.insert(goal, (start, len));
    }

    fn region(&self, number: usize) -> Range<usize> {
        number * self.region_len..(number + 1) * self.region_len
    }

    /// Where a portion lies now, unless it is past the last.
    pub fn fragments(&self, portion: usize) -> Option<Fragments> {
        let fragments = self.by_goal.range(self.region(portion)).map(|(_, &(start, len))| start..start + len);
        Some(Vec::from_iter(fragments)).filter(|fragments| !fragments.is_empty())
    }

    /// Forgets the first portion that is left, and gives the moves that clear its region.
    pub fn clear_region(&mut self, portion: usize) -> Vec<Move> {
        let (region, mut holes, mut moves) = (self.region(portion), BTreeMap::new(), Vec::new());
        for (_, (start, len)) in self.by_goal.extract_if(region.clone(), |_, _| true) {
            self.by_start.remove(&start);
            holes.extend((start >= region.end).then_some((start, len)));
        }
        let mut leaving = Vec::from_iter(self.by_start.extract_if(region, |_, _| true));
        for goes_anywhere in [false, true] {
            for (start, (goal, len)) in &mut leaving {
                let within = if goes_anywhere { 0..usize::MAX } else { self.region(*goal / self.region_len) };
                while *len > 0
                    && let Some((&hole, &room)) = holes.range(within.clone()).next_back()
                {
                    let moved = room.min(*len);
                    holes.remove(&hole);
                    holes.extend((moved < room).then_some((hole + moved, room - moved)));
                    moves.push((*start..*start + moved, hole));
                    self.insert(hole, *goal, moved);
                    (*start, *goal, *len) = (*start + moved, *goal + moved, *len - moved);
                }
            }
        }
        assert!(leaving.iter().all(|(_, (_, len))| *len == 0), "there is a hole for each row");
        moves
    }
}
