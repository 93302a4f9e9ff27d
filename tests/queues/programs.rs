//! Random programs give the same results with a queue as without one.

use crate::cause_of;
use crate::support::*;
use proptest::prelude::*;
use scramjet::prelude::*;
use scramjet::{Counted, Error, Result, Scalar, counted, repeat};
use std::mem::swap;

under_every_policy!(mean_the_same);

const VECTORS: usize = 3;

/// Each works on the first vector, or on the first two.
#[derive(Clone, Debug)]
enum Step {
    Make(usize, u32),
    Upload(usize, u32),
    Swap(usize),
    Mix(u32),
    Scan,
    Sort,
    Append,
    Copy,
    Normalise,
    Select(u32),
    Read,
    Count,
    /// It panics if an item has this remainder.
    Check(u32),
    /// The host goes round. Every third time it leaves out the first step.
    Loop(usize, Vec<Step>),
    /// The device goes round.
    Repeat(usize),
}

fn step(may_panic: bool, most_rounds: usize) -> impl Strategy<Value = Step> {
    let simple = prop_oneof![
        (lengths(14), any::<u32>()).prop_map(|(len, seed)| Step::Make(len, seed)),
        (lengths(10), any::<u32>()).prop_map(|(len, seed)| Step::Upload(len, seed)),
        (1..VECTORS).prop_map(Step::Swap),
        any::<u32>().prop_map(Step::Mix),
        (2..5u32).prop_map(Step::Select),
        (0..4096u32).prop_map(move |rest| if may_panic { Step::Check(rest) } else { Step::Scan }),
        (1..8usize).prop_map(Step::Repeat),
        proptest::sample::select(vec![
            Step::Scan,
            Step::Sort,
            Step::Append,
            Step::Copy,
            Step::Normalise,
            Step::Read,
            Step::Count
        ]),
    ];
    let looped = (2..most_rounds, prop::collection::vec(simple.clone(), 1..5));
    prop_oneof![4 => simple, 1 => looped.prop_map(|(rounds, body)| Step::Loop(rounds, body))]
}

struct Machine<'a> {
    on: &'a Auto,
    vectors: [Items<u32>; VECTORS],
    kept: Counted<u32, Dynamic>,
    total: Scalar<u32, Dynamic>,
    /// All that the program has read.
    seen: Vec<Vec<u32>>,
}

impl Machine<'_> {
    fn take(&mut self, step: &Step) -> Result<()> {
        let (on, [first, second, _]) = (self.on, &mut self.vectors);
        match *step {
            Step::Make(len, seed) => *first = collect(on, tabulated(len, move |i| scramble(i as u32 ^ seed)))?,
            Step::Upload(len, seed) => *first = Vector::from_slice(on, &words(len, seed))?,
            Step::Swap(other) => self.vectors.swap(0, other),
            Step::Mix(by) => transform_in_place(on, first, move |x| scramble(x ^ by))?,
            Step::Scan => inclusive_scan_in_place(on, first, u32::wrapping_add)?,
            Step::Sort => sort(on, first)?,
            Step::Append => {
                first.truncate(9000);
                first.reserve(second.len())?;
                copy(on, &*second, first.spare())?;
            }
            Step::Copy => *second = first.try_clone()?,
            Step::Normalise => {
                on.iter(&self.kept).fold_into(0, u32::wrapping_add, u32::wrapping_add, &mut self.total)?;
                let total = self.total.view();
                transform_in_place(on, first, move |x| x ^ total.get())?;
            }
            Step::Select(modulus) => {
                on.iter(&*first).filter(move |x| x % modulus == 0).collect_into(&mut self.kept)?;
                counted::inclusive_scan_in_place(on, &mut self.kept, u32::wrapping_add)?;
            }
            Step::Read => self.seen.push(first.to_vec()?),
            Step::Count => self.seen.push(vec![count_if(on, &*first, is_odd)? as u32]),
            Step::Check(rest) => {
                *second =
                    collect(on, first.view().map(move |x| if x % 4096 == rest { panic!("it is there") } else { x }))?;
            }
            Step::Loop(rounds, ref body) => {
                (0..rounds)
                    .flat_map(|round| &body[usize::from(round % 3 == 2)..])
                    .try_for_each(|step| self.take(step))?;
            }
            Step::Repeat(rounds) => {
                let mut pair = (first.try_clone()?, first.try_clone()?);
                let done = repeat(on, &mut pair, |(old, new), round| {
                    let number = round.number();
                    transform(on, old.view().rev(), &mut *new, move |x| scramble(x ^ number.get() as u32))?;
                    swap(old, new);
                    round.again_if(move |done| done < rounds)
                })?;
                assert_eq!(done, rounds);
                (*first, *second) = pair;
            }
        }
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        for vector in &self.vectors {
            self.seen.push(vector.to_vec()?);
        }
        self.seen.extend([self.kept.to_vec()?, vec![self.total.read()?]]);
        Ok(())
    }
}

/// What the program read, and the line of the panic that ended it.
fn run(on: &Auto, program: &[Step]) -> Result<(Vec<Vec<u32>>, Option<u32>)> {
    let vectors = [0, 700, 5000].map(|len| up(on, &words(len, 7)));
    let (kept, total) = (Counted::with_capacity(on, 1 << 20)?, Scalar::new(on, 0)?);
    let mut machine = Machine { on, vectors, kept, total, seen: Vec::new() };
    let outcome = program.iter().try_for_each(|step| machine.take(step)).and_then(|()| machine.end());
    let line = match outcome.is_err().then(|| cause_of(outcome)) {
        None => None,
        Some(Error::Panicked { line, .. }) => Some(line),
        Some(other) => return Err(other),
    };
    // A count of no items needs no work, and so is given even by a queue that has yet to find its failure.
    machine.seen.retain(|read| line.is_none() || read != &[0]);
    Ok((machine.seen, line))
}

/// One queue runs all programs, so they also meet its graphs, its cache and its resets.
fn mean_the_same(on: &Auto) -> Outcome {
    let (cases, most_rounds) = if kind(on) == Kind::Sim { (20, 5) } else { (150, unless_small(60, 12)) };
    let (mut queued, mut panics) = (on.queued()?, 0);
    for_any(cases, prop::collection::vec(step(kind(on) != Kind::Host, most_rounds), 1..12), |program| {
        let (plain, got) = (run(on, &program)?, run(&queued, &program)?);
        assert!(got == plain);
        panics += usize::from(got.1.is_some());
        queued.reset()
    });
    assert!(panics > 0 || kind(on) == Kind::Host || unless_small(false, true));
    Ok(())
}
