//! Loops that end on the device.

use crate::support::*;
use crate::{cause_of, refused};
use scramjet::prelude::*;
use scramjet::{Counted, Error, Queued, Result, Scalar, repeat};
use std::mem::swap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

under_every_policy!(end_after_any_round, search_a_graph, bodies_that_cannot_be_replayed, another_thread_may_join_in);
under_every_policy!(only [sim, cuda]: a_late_panic_loses_what_the_body_fills);

/// The policy, a queue, and a queue that has no conditional nodes.
fn every_way(on: &Auto) -> Result<[Auto; 3]> {
    let old = on.queued()?;
    old.__act_as_oldest_driver();
    Ok([on.clone(), Auto::of(&on.queued()?), Auto::of(&old)])
}

/// Three vectors take turns, so the device may stop anywhere in the rounds that it replays.
fn end_after_any_round(on: &Auto) -> Outcome {
    for (way, on) in every_way(on)?.iter().enumerate() {
        for rounds in (1..12).chain([100]) {
            let (mut state, calls) = ([0u64, 1, 0].map(|first| up(on, &[first; 5])), AtomicUsize::new(0));
            let done = repeat(on, &mut state, |state, round| {
                calls.fetch_add(1, Relaxed);
                let [a, b, c] = state;
                let sums = collect(on, zip((&*a, &*b)).map(|(a, b)| u64::wrapping_add(a, b)))?;
                copy(on, &sums, c)?;
                state.rotate_left(1);
                round.again_if(move |done| done < rounds)
            })?;
            let (a, b) = (0..rounds).fold((0u64, 1u64), |(a, b), _| (b, a.wrapping_add(b)));
            assert_eq!((done, state[0].to_vec()?, state[1].to_vec()?), (rounds, vec![a; 5], vec![b; 5]));
            assert_eq!(calls.into_inner(), if way > 0 && kind(on) != Kind::Host { rounds.min(3) } else { rounds });
        }
    }
    Ok(())
}

/// Vertex `v` leads to `v + 1` and `2 v`.
fn search_a_graph(on: &Auto) -> Outcome {
    const LEN: u32 = 3000;
    let mut want = vec![0, 1];
    (2..LEN as usize).for_each(|v| want.push(1 + if v % 2 == 0 { want[v / 2].min(want[v - 1]) } else { want[v - 1] }));
    for on in &every_way(on)? {
        let mut levels = collect(on, tabulated(LEN as usize, |v| if v == 0 { 0 } else { u32::MAX }))?;
        let mut state = (Counted::with_capacity(on, LEN as usize)?, Counted::with_capacity(on, LEN as usize)?);
        on.iter(0..1u32).collect_into(&mut state.0)?;
        let seen = levels.atomic_view();
        let rounds = repeat(on, &mut state, |(frontier, next), round| {
            let level = round.number();
            let claim =
                move |v: u32| v < LEN && seen.compare_exchange(v as usize, u32::MAX, level.get() as u32 + 1).is_ok();
            let neighbours = |v: u32| tabulated(2, move |k| if k == 0 { v + 1 } else { 2 * v });
            on.iter(&*frontier).flat_map(neighbours).filter(claim).collect_into(next)?;
            swap(frontier, next);
            let len = frontier.count();
            round.again_if(move |_| len.get() > 0)
        })?;
        same(&levels.to_vec()?, &want);
        let deepest = *want.iter().max().unwrap();
        assert_eq!((rounds as u32, state.0.len()?), (deepest + 1, 0));
        assert_eq!(state.1.len()?, want.iter().filter(|&&level| level == deepest).count());
    }
    Ok(())
}

fn bodies_that_cannot_be_replayed(on: &Auto) -> Outcome {
    let on = &on.queued()?;
    let (outside, sum) = (Mutex::new(vec![up(on, &[1u32])]), Scalar::new(on, 0u32)?);
    let check = |words: &str, body: &(dyn Fn(&Queued<Auto>, &mut Items<u32>) -> Outcome + Sync)| {
        let mut state = up(on, &[1, 2]);
        refused(
            repeat(on, &mut state, |state, round| body(on, state).and_then(|()| round.again_if(|done| done < 9))),
            words,
        );
        on.wait()
    };
    check("cannot read", &|_, _| sum.read().map(drop))?;
    check("cannot give a value", &|on, items| on.iter(&*items).sum().map(drop))?;
    check("cannot wait", &|on, _| on.wait())?;
    check("cannot copy", &|_, items| items.set(0, 5))?;
    check("cannot hold another loop", &|on, items| repeat(on, items, |_, round| round.again_if(|_| false)).map(drop))?;
    check("changed the memory or the length", &|_, items| {
        items.truncate(1);
        Ok(())
    })?;
    check("must drop all vectors that it makes", &|on, items| collect(on, &*items).map(|new| *items = new))?;
    check("must drop all vectors that it makes", &|on, items| {
        collect(on, &*items).map(|new| outside.lock().unwrap().push(new))
    })?;
    check("must drop all vectors that it makes", &|_, _| {
        outside.lock().unwrap().clear();
        Ok(())
    })?;

    let goes_on = repeat(on, &mut up(on, &[1]), |items, round| {
        let again = round.again_if(|done| done < 9)?;
        fill(on, items, 0u32).map(|()| again)
    });
    refused(goes_on, "must be the last call");
    Ok(())
}

/// Its calls must not become part of the loop.
fn another_thread_may_join_in(on: &Auto) -> Outcome {
    let on = on.queued()?;
    let (mut own, other) = (up(&on, &[0u32]), Mutex::new(Some(up(&on, &[0u32]))));
    let visited = Mutex::new(None);
    repeat(&on, &mut own, |own, round| {
        if let Some(mut items) = other.lock().unwrap().take() {
            std::thread::scope(|scope| scope.spawn(|| transform_in_place(&on, &mut items, |x| x + 1)).join().unwrap())?;
            *visited.lock().unwrap() = Some(items);
        }
        transform_in_place(&on, own, |x| x + 1)?;
        round.again_if(|done| done < 9)
    })?;
    assert_eq!((own.to_vec()?, visited.into_inner().unwrap().unwrap().to_vec()?), (vec![9], vec![1]));
    Ok(())
}

fn a_late_panic_loses_what_the_body_fills(on: &Auto) -> Outcome {
    for is_old in [false, true] {
        let mut on = on.queued()?;
        if is_old {
            on.__act_as_oldest_driver();
        }
        let mut state = (Counted::with_capacity(&on, 9000)?, up(&on, &[0u32]));
        let outcome = repeat(&on, &mut state, |(kept, rounds), round| {
            let number = round.number();
            on.iter(0..9000)
                .filter(move |x| x < number.get() * 100 || (number.get() == 50 && [0][x] == 0))
                .collect_into(kept)?;
            transform_in_place(&on, rounds, |x| x + 1)?;
            round.again_if(|_| true)
        });
        assert!(matches!(cause_of(outcome), Error::Panicked { .. }));
        on.reset()?;
        refused(state.0.to_vec(), "lost");
        assert_eq!(state.1.to_vec()?, [50]);
    }
    Ok(())
}
