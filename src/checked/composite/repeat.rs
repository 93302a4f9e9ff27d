//! A loop whose condition stays in the policy's memory.

use super::loop_state::{Exchange, LoopState, Shape};
use crate::backend::queue::{Recorded, last_call};
use crate::checked::*;
use crate::primitive::ForEach;
use crate::{Range, Scalar, ScalarView};
use core::fmt;
use core::marker::PhantomData;
use core::mem::offset_of;
use scramjet_kernels::range::{Address, Counting, Discard, Map};

/// The most rounds after which the vectors of a state must be back in their places, for those rounds to be replayed.
const LONGEST_PERIOD: usize = 6;

/// How far a loop has come.
#[derive(Clone, Copy)]
#[repr(C)]
struct Progress {
    /// The rounds that have ended. It comes first, so that a view of the whole is also one of this.
    rounds: usize,
    has_ended: u32,
    is_replaying: u32,
}

/// One round of [`repeat`].
pub struct Round<'a, P: Policy> {
    on: &'a P,
    /// It is borrowed uniquely by the loop, but for the views that [`number`](Self::number) gives.
    progress: &'a Scalar<Progress, P::Space>,
    stop: Option<(Address<u32>, u32)>,
}

/// Proof that a round has said whether another follows. [`Round::again_if`] gives it.
#[derive(Debug)]
pub struct Again<'a> {
    last_call: u64,
    /// It belongs to one round of one loop.
    round: PhantomData<fn(&'a ()) -> &'a ()>,
}

impl<'a, P: Policy> Round<'a, P> {
    /// The number of rounds before this one, for closures.
    pub fn number(&self) -> ScalarView<'_, usize, P::Space> {
        // SAFETY: the progress starts with that number, which changes only once the round has been given up.
        unsafe { self.progress.view().first_field() }
    }

    /// Ends the round. Another follows if `condition` holds, which gets the number of rounds so far. It runs once,
    /// where closures do. This must be the last call of the body.
    #[track_caller]
    pub fn again_if(self, condition: impl Fn(usize) -> bool + Plain) -> Result<Again<'a>> {
        let progress = reachable(self.on, &self.progress.0.view())?.0.0;
        // SAFETY: no view of the progress is left. The stop word is the queue's, and is set only in a replay.
        unsafe {
            let input = Map(Counting(0), ending_round(condition, progress, self.stop));
            self.on.run(ForEach { len: 1, input, output: Discard(PhantomData) })?;
        }
        Ok(Again { last_call: last_call(), round: PhantomData })
    }
}

/// # Safety
/// The closure is only called while it has the progress to itself, and the stop word is live.
unsafe fn ending_round(
    condition: impl Fn(usize) -> bool + Plain,
    progress: Address<Progress>,
    stop: Option<(Address<u32>, u32)>,
) -> impl Fn(usize) + Plain {
    // SAFETY: the caller's promise.
    move |_| unsafe {
        let before = progress.at(0).read();
        let rounds = before.rounds.wrapping_add(1);
        let has_ended = !condition(rounds);
        progress.at(0).write(Progress { rounds, has_ended: has_ended.into(), ..before });
        if let Some((word, mark)) = stop.filter(|_| has_ended && before.is_replaying != 0) {
            word.at(0).write(mark);
        }
    }
}

/// Runs `body` until it says that no other round follows, and gives the number of rounds.
///
/// Under a [`Queued`](crate::Queued) policy on a device, the body is called for the first round or two, and the device
/// then repeats the calls that it made. The host waits for those rounds and for the end. So the body must make the same
/// calls each time: it is an `Fn`, and gets all that it changes through `state`. That is a [`Vector`], a
/// [`Counted`](crate::Counted), a [`Scalar`] or a tuple of them. It may swap those, and make others that it drops again.
///
/// ```
/// # use scramjet::prelude::*;
/// # use scramjet::{Scalar, repeat};
/// // Halves some numbers until their sum is under 10.
/// let on = Sim::new().queued()?;
/// let mut state = (Vector::from_slice(&on, &[40, 100])?, Scalar::new(&on, 0)?);
/// let rounds = repeat(&on, &mut state, |(numbers, sum), round| {
///     transform_in_place(&on, &mut *numbers, |x| x / 2)?;
///     on.iter(&*numbers).sum_into(sum)?;
///     let sum = sum.view();
///     round.again_if(move |_| sum.get() >= 10)
/// })?;
/// assert_eq!((rounds, state.0.to_vec()?), (4, vec![2, 6]));
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`InvalidArgument`](Error::InvalidArgument) if a round changes the memory or the length of a vector in the state.
/// Under a queue, also if it reads a value, copies or uploads items, keeps a vector that it made, or makes a call after
/// [`again_if`](Round::again_if). After any error, the vectors of the state may have changed places.
#[doc(alias = "while", alias = "do_while", alias = "loop")]
#[track_caller]
pub fn repeat<P: Policy, T: LoopState>(
    on: &P,
    state: &mut T,
    body: impl for<'a> Fn(&mut T, Round<'a, P>) -> Result<Again<'a>> + Sync,
) -> Result<usize> {
    let start = crate::constant(Progress { rounds: 0, has_ended: 0, is_replaying: 0 }).take(1);
    let (progress, first) = (Scalar(collect(on, start)?), Shape::of(state));
    let recorded = on.queue().map(Recorded::begin).transpose()?;
    let stop = recorded.as_ref().and_then(Recorded::stop_word);
    // How the vectors lay after each round so far, while those rounds may yet be replayed.
    let mut exchanges = Some(Vec::<Exchange>::new());
    loop {
        let mut round = || match body(state, Round { on, progress: &progress, stop })? {
            again if again.last_call == last_call() || on.queue().is_none() => Ok(()),
            _ => Err(Error::invalid_argument("`again_if` must be the last call in the body of `repeat`")),
        };
        match &recorded {
            Some(recorded) => recorded.round(round)?,
            None => round()?,
        }
        let (exchange, Progress { rounds, has_ended, .. }) = (first.exchange_to(state)?, progress.read()?);
        if has_ended != 0 {
            return Ok(rounds);
        }
        if !exchange.is_none() {
            exchanges = exchanges.filter(|_| rounds < LONGEST_PERIOD);
            exchanges.iter_mut().for_each(|exchanges| exchanges.push(exchange.clone()));
        } else if let Some((recorded, exchanges)) = recorded.as_ref().zip(exchanges.take()) {
            let word = |offset| Address::new(progress.0.as_ptr().cast_mut().wrapping_byte_add(offset).cast());
            // SAFETY: reading the progress has waited, the body is still borrowed, and the state lies as at first.
            if unsafe {
                recorded.replay(word(offset_of!(Progress, is_replaying)), word(offset_of!(Progress, has_ended)))?
            } {
                let all = progress.read()?.rounds;
                (all % rounds).checked_sub(1).inspect(|&last| exchanges[last].apply(state));
                return Ok(all);
            }
        }
    }
}

impl<P: Policy> fmt::Debug for Round<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Round").field("on", self.on).finish_non_exhaustive()
    }
}
