//! A failure poisons a queue and names its call. After a reset, nothing that was left unwritten can be read.

use crate::support::*;
use crate::{cause_of, refused};
use scramjet::prelude::*;
use scramjet::{Counted, Error, PinnedBuffer, Queued, Result, Scalar, counted};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

under_every_policy!(only [sim, cuda]: names_the_call, later_calls_do_not_run, a_reset_loses_only_what_is_unwritten);
under_every_policy!(only [sim, cuda]: reaches_whoever_takes_a_vector, a_download_gives_nothing_unwritten, is_told_at_a_drop);
under_every_policy!(a_lying_key_poisons, every_clone_must_be_reset);

fn boom(x: u32) -> u32 {
    assert!(x != 5, "it is five");
    x
}

/// A vector that is never written.
fn doomed(on: &Auto) -> Result<Items<u32>> {
    collect(on, (0..9000).into_range().map(boom))
}

/// Each layer between the program and a job passes the line on. These calls take different ways through them.
fn names_the_call(on: &Auto) -> Outcome {
    let mut on = on.queued()?;
    let (items, offsets) = (up(&on, &ids(0, 10)), up(&on, &[0, 4, 10]));
    let (mut out, mut scalar) = (Vector::filled(&on, 10, 0)?, Scalar::new(&on, 0)?);
    let mut kept = Counted::with_capacity(&on, 10)?;
    on.iter(&items).collect_into(&mut kept)?;
    on.wait()?;
    macro_rules! check {
        ($(($line:expr, $call:expr),)*) => {$({
            let outcome = $call.map(drop).and_then(|()| fill(&on, &mut out, 0)).and_then(|()| on.wait());
            let Err(Error::Poisoned { file, line, cause, .. }) = outcome else { panic!("{outcome:?}") };
            assert_eq!((&*file, line), (file!(), $line));
            assert!(matches!(*cause, Error::Panicked { .. }), "{cause}");
            on.reset()?;
        })*};
    }
    check! {
        (line!(), transform(&on, &items, &mut out, boom)),
        (line!(), collect(&on, items.view().map(boom))),
        (line!(), reduce(&on, items.view().map(boom), 0, u32::max)),
        (line!(), copy_if(&on, items.view().map(boom), &mut out, is_odd)),
        (line!(), inclusive_scan(&on, items.view().map(boom), &mut out, u32::max)),
        (line!(), copy(&on, &items, &mut out).and_then(|()| sort_on(&on, &mut out, boom))),
        (line!(), segmented_reduce(&on, items.view().map(boom), &offsets, &mut out, 0, u32::max)),
        (line!(), on.iter(&items).map(boom).sum_into(&mut scalar)),
        (line!(), on.iter(&items).flat_map(|x| 0..boom(x)).count()),
        (line!(), on.iter(&items).map(boom).counts()),
        (line!(), counted::sort_on(&on, &mut kept, boom)),
        (line!(), on.iter(&items).map(boom).collect_into(&mut kept)),
    }
    Ok(())
}

fn later_calls_do_not_run(on: &Auto) -> Outcome {
    let mut on = on.queued()?;
    let mut counts = up(&on, &[0usize; 3]);
    // So many rounds go through a graph, which must stop too.
    for round in 0..300u32 {
        transform_in_place(&on, &mut counts, |x| x + 1)?;
        for_each(&on, 0..1, move |_| assert!(round != 250))?;
    }
    histogram_even(&on, 0..9, &mut counts, 3, 0..9)?;
    refused(counts.to_vec(), "the queue is poisoned");
    refused(fill(&on, &mut counts, 0), "the queue is poisoned");
    on.reset()?;
    assert_eq!(counts.to_vec()?, [251; 3]);
    Ok(())
}

fn a_reset_loses_only_what_is_unwritten(on: &Auto) -> Outcome {
    let mut on = on.queued()?;
    let (uploaded, mut before) = (up(&on, &[1, 2]), collect(&on, 3..5u32)?);
    let mut lost = [doomed(&on)?, collect(&on, 5..7)?, up(&on, &[8])].map(Some);
    let [Some(first), _, Some(longer)] = &mut lost else { unreachable!() };
    longer.reserve(1)?;
    fill(&on, longer.spare(), 9)?;
    let (copied, old_view) = (first.try_clone()?, first.view());
    before.reserve(100)?;
    on.reset()?;

    refused(to_vec(&on, old_view), "after the queue's last reset");
    let captures = for_each(&on, 0..1, move |i| _ = old_view[i]).and_then(|()| on.wait());
    assert!(matches!(cause_of(captures), Error::Panicked { .. }));
    on.reset()?;
    assert_eq!([uploaded.to_vec()?, before.to_vec()?], [[1, 2], [3, 4]]);
    for mut vector in lost.into_iter().flatten().chain([copied]) {
        refused(vector.to_vec(), "lost");
        refused(vector.get(0), "lost");
        refused(vector.try_clone(), "lost");
        refused(reduce(&on, &vector, 0, u32::max), "lost");
        refused(fill(&on, vector.spare(), 0), "lost");
        vector.clear();
        copy(&on, 4..5, vector.spare())?;
        assert_eq!(vector.to_vec()?, [4]);
    }
    Ok(())
}

/// A GPU's second queue finds out later, and any other policy at once.
fn reaches_whoever_takes_a_vector(on: &Auto) -> Outcome {
    let (source, mut target) = (on.queued()?, on.queued()?);
    let mut items = doomed(&source)?;
    let handed = items.hand_to(&target);
    assert_eq!(handed.is_ok(), kind(on) == Kind::Gpu);
    refused(handed.and_then(|()| reduce(&target, &items, 0, u32::max)), "the queue is poisoned");
    target.reset()?;
    assert!(items.to_vec().is_err() && source.wait().is_err());
    refused(doomed(&Auto::of(&on.queued()?))?.hand_to(on), "the queue is poisoned");
    Ok(())
}

fn a_download_gives_nothing_unwritten(on: &Auto) -> Outcome {
    let on = on.queued()?;
    let (items, mut host, mut plain) = (doomed(&on)?, PinnedBuffer::filled(&on, 9000, 7)?, vec![7; 9000]);
    if items.start_download(&mut host).is_ok() {
        assert!(panic_message(|| host[0]).contains("a copy to this buffer has failed"));
        refused(host.wait(), "the queue is poisoned");
    }
    refused(items.copy_to_slice(&mut plain), "the queue is poisoned");
    assert!(*host == plain && plain == [7; 9000]);
    Ok(())
}

/// The test starts itself again, to see what a program prints.
fn is_told_at_a_drop(on: &Auto) -> Outcome {
    const CHILD: &str = "SCRAMJET_TEST_DROPS";
    if std::env::var_os(CHILD).is_some() {
        let (unread, read) = (on.queued()?, on.queued()?);
        return doomed(&unread).and(doomed(&read)).map(|items| assert!(items.to_vec().is_err()));
    }
    let (test, mut child) = (std::thread::current(), std::process::Command::new(std::env::current_exe().unwrap()));
    child.args([test.name().unwrap(), "--exact", "--include-ignored", "--nocapture"]).env(CHILD, "1");
    let said = String::from_utf8(child.output().unwrap().stderr).unwrap();
    assert_eq!(said.matches("dropped with a failure that nothing had read").count(), 1, "{said}");
    assert!(said.contains(file!()), "{said}");
    Ok(())
}

/// A sort goes on to its end after such a fault, and still the calls after it must not run.
fn a_lying_key_poisons(on: &Auto) -> Outcome {
    let mut on = on.queued()?;
    let (mut items, mut calls, mut mark) = (up(&on, &ids(0, 50_000)), up(&on, &[0u32]), up(&on, &[0]));
    let calls = calls.atomic_view();
    let (line, sorted) = (line!(), sort_on(&on, &mut items, move |_| scramble(calls.fetch_add(0, 1))));
    let outcome = sorted.and_then(|()| fill(&on, &mut mark, 1)).and_then(|()| on.wait());
    let Err(Error::Poisoned { line: at, cause, .. }) = outcome else { panic!("{outcome:?}") };
    assert!(at == line && matches!(*cause, Error::UnsteadyKey { .. }), "{cause} at line {at}");
    on.reset()?;
    assert_eq!(mark.to_vec()?, [0]);
    same(&sorted_on(&items.to_vec()?, |x| x), &ids(0, 50_000));
    Ok(())
}

fn every_clone_must_be_reset(on: &Auto) -> Outcome {
    let mut first = on.queued()?;
    let (mut second, as_auto) = (first.clone(), Auto::of(&first));
    let overflows =
        |on: &Queued<Auto>| on.iter(0..9).collect_into(&mut Counted::with_capacity(on, 1)?).and_then(|()| on.wait());
    refused(overflows(&first), "room for 1 items");
    first.reset()?;
    assert_eq!(first.iter(0..9).sum()?, 36);
    refused(second.wait(), "room for 1 items");
    refused(as_auto.iter(0..9).sum(), "room for 1 items");
    second.reset()?;
    assert_eq!(second.iter(&up(&first, &[1, 2])).sum()?, 3);
    Ok(())
}

/// The count is a static's, which no closure for a GPU may use. So the closure is only for the CPU.
#[test]
fn a_panic_on_the_cpu_unwinds_and_leaves_the_queue_usable() -> Outcome {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    let on = Seq.queued()?;
    assert!(
        panic_message(|| for_each(&on, 0..9, |x| _ = CALLS.fetch_add(boom(x).min(1), Relaxed))).contains("it is five")
    );
    assert_eq!((CALLS.load(Relaxed), on.iter(&[1, 2]).sum()?), (4, 3));
    Ok(())
}
