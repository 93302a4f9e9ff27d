//! Safe code cannot free or change what queued work still uses, or reach memory that is not the queue's.

use crate::support::*;
use crate::{cause_of, refused};
use scramjet::prelude::*;
use scramjet::{Error, PinnedBuffer, Scalar, WithScratch};
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use std::thread::{self, Thread};

under_every_policy!(other_memory_is_refused, vectors_change_hands, dropped_inputs_last, threads_share_a_queue);
under_every_policy!(transfers_take_their_turn, a_future_ends, plans_and_scratch);
under_every_policy!(only [sim, cuda]: a_captured_view_is_checked);

#[test]
fn the_simulator_puts_work_off() -> Outcome {
    let on = Sim::new().queued()?;
    let mut items = Vector::from_slice(&on, &[1u32])?;
    on.wait()?;
    fill(&on, &mut items, 2)?;
    // SAFETY: the simulator's memory is the host's, and its work runs on this thread.
    let peek = || unsafe { items.as_ptr().read_volatile() };
    assert_eq!(peek(), 1);
    on.wait()?;
    assert_eq!(peek(), 2);
    Ok(())
}

#[test]
fn a_queue_on_the_cpu_takes_slices_but_no_other_vectors() -> Outcome {
    let (on, mut items) = (Par.queued()?, [3, 1, 2]);
    sort(&on, &mut items)?;
    assert_eq!(items, [1, 2, 3]);
    refused(sort(&on, &mut Vector::from_slice(&Par, &items)?), "`hand_to`");
    refused(sort(&Par, &mut Vector::from_slice(&on, &items)?), "`hand_to`");
    Ok(())
}

fn other_memory_is_refused(on: &Auto) -> Outcome {
    let policies = [on.clone(), Auto::of(&on.queued()?), Auto::of(&on.queued()?)];
    for (maker, user) in itertools::iproduct!(0..3, 0..3) {
        let sum = reduce(&policies[user], &up(&policies[maker], &[1, 2]), 0, op::plus);
        assert!(if maker == user { sum? == 3 } else { matches!(sum, Err(Error::WrongPlace { .. })) });
    }
    // A queue of a queue is the same one.
    assert_eq!(reduce(&policies[1].queued()?, &up(&policies[1], &[1, 2]), 0, op::plus)?, 3);
    let elsewhere = if kind(on) == Kind::Host { Auto::of(&Sim::new()) } else { Auto::of(&Seq) };
    assert!(matches!(up(&elsewhere, &[1]).hand_to(&policies[1]), Err(Error::WrongPlace { .. })));
    Ok(())
}

fn a_captured_view_is_checked(on: &Auto) -> Outcome {
    let (queue, table) = (on.queued()?, up(on, &[1u32]));
    let view = table.view();
    let copied = collect(&queue, tabulated(1, move |i| view[i]))?;
    drop(table);
    assert!(matches!(cause_of(copied.to_vec()), Error::Panicked { .. }));
    Ok(())
}

/// Each policy adds to what the one before has yet to write. The memory is then freed while the last still uses it.
fn vectors_change_hands(on: &Auto) -> Outcome {
    let policies = [on.clone(), Auto::of(&on.queued()?), Auto::of(&on.queued()?)];
    let len = if kind(on) == Kind::Gpu { unless_small(1 << 22, 3000) } else { 3000 };
    for route in [[0, 1, 2, 1], [1, 2, 0, 2], [2, 1, 1, 0]] {
        let (maker, last) = (&policies[route[0]], &policies[route[3]]);
        let mut items = Vector::filled(maker, len, 0u32)?;
        for policy in route.map(|k| &policies[k]) {
            items.hand_to(policy)?;
            (0..5).try_for_each(|_| transform_in_place(policy, &mut items, |x| x + 1))?;
        }
        let copied = collect(last, &items)?;
        drop(items);
        let _reused = Vector::filled(maker, len, 9u32)?.first()?;
        assert_eq!(count(last, &copied, 20)?, len);
    }
    Ok(())
}

fn dropped_inputs_last(on: &Auto) -> Outcome {
    let on = on.queued()?;
    let mut sums = Vector::with_capacity(&on, 200)?;
    for round in 0..200u32 {
        let mut host = vec![round; 100 + round as usize % 3];
        let table = up(&on, &host);
        host.fill(0);
        let view = table.view();
        reduce_into(&on, tabulated(100, move |i| view[i]), sums.spare(), 0, op::plus)?;
        if round == 7 {
            std::mem::forget(table);
        }
    }
    // The vector keeps the queue alive.
    drop(on);
    same(&sums.to_vec()?, &mapped(&ids(0, 200), |round| 100 * round));
    Ok(())
}

fn threads_share_a_queue(on: &Auto) -> Outcome {
    let on = on.queued()?;
    let shared = up(&on, &ids(0, 500));
    on_threads(4, |thread| {
        let (mut own, mut sum) = (Vector::filled(&on, 500, 0)?, Scalar::new(&on, 0)?);
        for round in 1..=40 {
            transform_in_place_with(&on, &shared, &mut own, move |x, own| own + x + thread as u32)?;
            on.iter(&own).sum_into(&mut sum)?;
            if round % 20 == 0 {
                assert_eq!(sum.read()?, round * (124_750 + 500 * thread as u32));
            }
        }
        Ok(())
    })
}

fn transfers_take_their_turn(on: &Auto) -> Outcome {
    let len = if kind(on) == Kind::Gpu { unless_small(10 << 20, 3000) } else { 3000 };
    for (copies, work) in [(on.clone(), on.clone()), (Auto::of(&on.queued()?), Auto::of(&on.queued()?))] {
        let mut hosts = [PinnedBuffer::filled(on, len, 0u32)?, PinnedBuffer::filled(on, len, 0)?];
        for round in 0..4 {
            let (host, mut items) = (&mut hosts[round % 2], Vector::with_capacity(&copies, len)?);
            host[len - 1] += 10;
            items.start_upload(host)?;
            items.hand_to(&work)?;
            transform_in_place(&work, &mut items, |x| x + 1)?;
            items.hand_to(&copies)?;
            items.start_download(host)?;
        }
        assert!(hosts.iter().all(|host| (host[0], host[len - 1]) == (2, 22)));
        refused(Vector::with_capacity(&copies, 1)?.start_upload(&mut hosts[0]), "room for 1 items");
        refused(up(&copies, &[1]).start_download(&mut hosts[0]), "different lengths");

        // A plain upload has taken the bytes on return, pinned or not.
        let items = Vector::from_slice(&work, &hosts[0])?;
        hosts[0].fill(0);
        assert_eq!(count(&work, &items, 2)?, len - 1);
    }
    Ok(())
}

/// The smallest executor: it sleeps until it is woken, and so would hang if it never were.
fn block_on<F: Future>(future: F) -> F::Output {
    struct Unparks(Thread);
    impl Wake for Unparks {
        fn wake(self: Arc<Self>) {
            self.0.unpark();
        }
    }
    let (waker, mut future) = (Waker::from(Arc::new(Unparks(thread::current()))), std::pin::pin!(future));
    loop {
        match future.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(output) => return output,
            Poll::Pending => thread::park(),
        }
    }
}

fn a_future_ends(on: &Auto) -> Outcome {
    let on = on.queued()?;
    let len = if kind(&on) == Kind::Gpu { unless_small(1 << 26, 3000) } else { 3000 };
    let mut items = Vector::filled(&on, len, 1u32)?;
    (0..9).try_for_each(|_| transform_in_place(&on, &mut items, |x| x + 1))?;
    drop(on.finished());
    block_on(on.finished())?;
    assert_eq!(items.last()?, Some(10));

    let failed = on.iter(&items).collect_into(&mut scramjet::Counted::with_capacity(&on, 1)?);
    assert_eq!(failed.is_err(), kind(&on) == Kind::Host);
    refused(block_on(on.finished()), "room for 1 items");
    Ok(())
}

fn plans_and_scratch(on: &Auto) -> Outcome {
    let (on, keys) = (on.queued()?, words(20_000, 3));
    let lent = WithScratch::new(&on, Scratch::new(&on, 1 << 20)?)?;
    refused(lent.queued(), "cannot be queued");
    let mut items = up(&on, &keys);
    sort(&lent, &mut items)?;
    let doubled = collect(&lent, items.view().chain(items.view()))?;
    drop((lent, items));
    same(&doubled.to_vec()?, &sorted_on(&keys, |key| key).repeat(2));
    Ok(())
}
