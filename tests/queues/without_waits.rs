//! Algorithms of several jobs, whose numbers stay on the device under a queue. They run in a loop, which refuses to
//! wait.

use crate::support::*;
use crate::{cause_of, refused};
use scramjet::prelude::*;
use scramjet::{Error, Result, for_each_segment, repeat};

under_every_policy!(segmented_calls, ranks, batched_copies, bad_arguments, in_portions);

type Call<'a, T> = &'a (dyn Fn(&Auto, &Items<T>, &Items<u32>, &mut Items<T>) -> Outcome + Sync);

/// Checks that a call on some items, some numbers and an output leaves the same in a replayed loop as under `Seq`.
fn agrees<T: Plain + PartialEq + std::fmt::Debug + 'static>(
    on: &Auto,
    items: &[T],
    numbers: &[u32],
    call: Call<T>,
) -> Outcome {
    let (plain, on) = (policy("seq"), Auto::of(&on.queued()?));
    let mut want = up(&plain, items);
    call(&plain, &up(&plain, items), &up(&plain, numbers), &mut want)?;
    let (mut got, items, numbers) = (up(&on, items), up(&on, items), up(&on, numbers));
    repeat(&on, &mut got, |got, round| {
        transform(&on, &items, &mut *got, |item| item)?;
        call(&on, &items, &numbers, got)?;
        round.again_if(|done| done < 2)
    })?;
    same(&got.to_vec()?, &want.to_vec()?);
    Ok(())
}

/// The segments start late or end early. They are all short, or one takes several passes of merges.
fn segmented_calls(on: &Auto) -> Outcome {
    let shapes: [(usize, &[usize], usize, usize); 6] = [
        (0, &[], 0, 0),
        (5, &[], 0, 5),
        (7, &[0], 3, 9),
        (0, &[3, 0, 40], 9, 0),
        (33, &[1, 700, 0, 90], 14, 500),
        (6001, &[2, 17_000, 3], 1, 9000),
    ];
    for (head, lengths, times, tail) in shapes {
        let layout = Layout::of(head, lengths.repeat(times), tail, 1);
        let (items, offsets) = (layout.words(), mapped(&layout.offsets, |offset| offset as u32));
        let check = |call: Call<u32>| agrees(on, &items, &offsets, call);
        check(&|on, items, offsets, out| segmented_reduce(on, items, offsets, out, 7, u32::wrapping_add))?;
        check(&|on, items, offsets, out| segmented_inclusive_scan(on, items, offsets, out, u32::wrapping_add))?;
        check(&|on, items, offsets, out| segmented_exclusive_scan(on, items, offsets, out, 3, u32::wrapping_add))?;
        check(&|on, _, offsets, out| segmented_sort(on, out, offsets))?;
        check(&|on, items, offsets, out| segmented_top_k(on, items, offsets, out, 2))?;
        check(&|on, _, offsets, out| for_each_segment(on, offsets, out, |_, part| part.reverse()))?;
        check(&|on, items, offsets, out| {
            let sorted = counting(0u32).take(items.len());
            let needles = items.view().map(|x| x % 30_000);
            segmented_lower_bound(on, sorted, offsets, needles, offsets, out.view_mut().map_write(|i: usize| i as u32))
        })?;
        if lengths.len() > 3 {
            let wide = mapped(&items, |x| [x; 17]);
            agrees(on, &wide, &offsets, &|on, _, offsets, out| segmented_sort_on(on, out, offsets, |x| x[3]))?;
        }
    }
    Ok(())
}

/// Keys that differ early, late or not at all, in inputs that are sorted whole and in those that are counted first.
fn ranks(on: &Auto) -> Outcome {
    for (len, mask) in [(1, 1), (300, 15), (9000, u32::MAX), (9000, 0x3ff), (12_000, 1)] {
        let pairs = paired(&mapped(&words(len, 3), |x| x & mask), &ids(0, len));
        let k = len * 2 / 3;
        for k in [k, k.min(40)] {
            agrees(on, &pairs, &[], &move |on, items, _, out| top_k_on(on, items, out, k, |pair| pair.0))?;
        }
        agrees(on, &pairs, &[], &move |on, _, _, out| nth_element_on(on, out, k, |pair| pair.0))?;
    }
    let keys = mapped(&words(2500, 4), |x| (u64::from(x % 9), u64::from(x % 700)));
    agrees(on, &keys, &[], &|on, items, _, out| transform(on, items.view().permute(&argsort(on, items)?), out, |x| x))
}

fn batched_copies(on: &Auto) -> Outcome {
    for (copies, longest) in [(0, 1), (4, 3000), (unless_small(30_000, 300), 2)] {
        let lengths = numbers(5, copies, longest + 1);
        agrees(on, &words(copies * longest as usize + 9, 6), &lengths, &move |on, items, lengths, out| {
            let out_starts = tabulated(copies, move |i| i * longest as usize + 9);
            batched_copy(on, items, counting(2usize), lengths, out_starts, out)
        })?;
    }
    Ok(())
}

/// The errors are those without a queue, and nothing is written.
fn bad_arguments(on: &Auto) -> Outcome {
    let calls: [(&[u32], Call<u32>); 7] = [
        (&[0, 3, 2], &|on, items, offsets, out| segmented_reduce(on, items, offsets, out, 0, op::plus)),
        (&[0, 2, 5], &|on, _, offsets, out| segmented_sort(on, out, offsets)),
        (&[9], &|on, _, offsets, out| for_each_segment(on, offsets, out, |_, part| part.fill(0))),
        (&[1, 4], &|on, items, offsets, out| {
            segmented_inclusive_scan(on, items, offsets, out.slice_mut(..3), op::plus)
        }),
        (&[2], &|on, items, lengths, out| batched_copy(on, items, constant(3), lengths, constant(0), out)),
        (&[2], &|on, items, lengths, out| batched_copy(on, items, constant(0), lengths, constant(3), out)),
        (&[2], &|on, items, lengths, out| batched_copy(on, items, constant(-1), lengths, constant(0), out)),
    ];
    let (items, mut queue) = ([4, 3, 2, 1], on.queued()?);
    for (numbers, call) in calls {
        let want = call(on, &up(on, &items), &up(on, numbers), &mut up(on, &items)).unwrap_err();
        let mut out = up(&queue, &items);
        let outcome = call(&queue, &up(&queue, &items), &up(&queue, numbers), &mut out).and_then(|()| queue.wait());
        assert_eq!(cause_of(outcome).to_string(), want.to_string());
        queue.reset()?;
        assert_eq!(out.to_vec()?, items);
    }

    let (mut calls, mut data) = (up(&queue, &[0u32]), up(&queue, &ids(0, 9000)));
    let calls = calls.atomic_view();
    let outcome = nth_element_on(&queue, &mut data, 4500, move |_| scramble(calls.fetch_add(0, 1)));
    assert!(matches!(cause_of(outcome.and_then(|()| queue.wait())), Error::UnsteadyKey { .. }));
    refused(data.to_vec(), "poisoned");
    queue.reset()?;
    same(&sorted_on(&data.to_vec()?, |x| x), &ids(0, 9000));
    Ok(())
}

/// So many runs that their offsets take several portions.
fn in_portions(on: &Auto) -> Result<()> {
    let (on, runs) = (Auto::of(&on.queued()?), unless_small(250_000, 2500));
    let want = Vec::from_iter((0..runs).flat_map(|run| std::iter::repeat_n(run, run % 3)));
    selects(&on, &want, |out| run_length_decode(&on, 0..runs, tabulated(runs, |run| run % 3), out));
    Ok(())
}
