//! Plans give what plain loops give, in the scratch that they ask for, and allocate nothing.

mod support;

use proptest::collection::vec;
use proptest::prelude::any;
use scramjet::prelude::*;
use scramjet::{Allocator, Error, Result, WithScratch};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ffi::c_void;
use std::ptr::NonNull;
use support::{for_any, under_every_policy, unless_small};

scramjet::kernels!();

under_every_policy!(selections, folds, sorts, costly_ranges_fit_the_same_scratch, refusals_write_nothing);
under_every_policy!(any_algorithm_works_in_the_scratch_that_it_asks_for);

/// One plan and one scratch, made for the last of these, serve them all.
const LENS: [usize; 7] = [0, 1, 2, 33, 4097, 8193, 20_011];
const LONGEST: usize = LENS[6];

/// Calls `check` with seeded items, at each length.
fn at_each_len(mut check: impl FnMut(&[u32]) -> Result<()>) {
    let lens = || LENS.into_iter().step_by(unless_small(1, 3));
    for_any(1, vec(any::<u32>(), LONGEST), |items| lens().try_for_each(|len| check(&items[..len])));
}

fn is_odd(x: u32) -> bool {
    x % 2 == 1
}

/// `x -> m * x + c`, after another such map. It does not commute.
fn compose(a: (u32, u32), b: (u32, u32)) -> (u32, u32) {
    (a.0.wrapping_mul(b.0), a.1.wrapping_mul(b.0).wrapping_add(b.1))
}

fn by_low_byte(a: u32, b: u32) -> bool {
    (a as u8) < (b as u8)
}

/// `argsort` makes vectors and runs several jobs. It starts with no scratch, and is given what each refusal names.
fn any_algorithm_works_in_the_scratch_that_it_asks_for(on: &Auto) -> Result<()> {
    at_each_len(|items| {
        let (input, mut bytes, mut refusals) = (Vector::from_slice(on, items)?, 0, 0);
        let order = loop {
            match argsort(&WithScratch::new(on, Scratch::new(on, bytes)?)?, &input) {
                Err(Error::ScratchTooSmall { needed, len, .. }) => {
                    assert!(len == bytes && needed > len, "{needed} bytes in place of {len}");
                    (bytes, refusals) = (needed, refusals + 1);
                }
                order => break order?,
            }
        };
        // The policy is gone, and the result has kept the scratch alive.
        assert_eq!(order.to_vec()?, support::sorted_on(&Vec::from_iter(0..items.len()), |i| items[i]));
        assert!(refusals <= 8 && (8 * items.len()..(2 << 20)).contains(&bytes), "{refusals} refusals, {bytes} bytes");

        // Each call gives back what it took.
        let lent = WithScratch::new(on, Scratch::new(on, bytes)?)?;
        (0..2).try_for_each(|_| argsort(&lent, &input).map(drop))
    });
    Ok(())
}

fn selections(on: &Auto) -> Result<()> {
    let same_third = |a: u32, b: u32| a % 3 == b % 3;
    let (odd, firsts) = (CopyIf::plan(on, is_odd)?, UniqueByKey::plan(on, same_third)?);
    let mut scratch = Scratch::new(on, odd.scratch_bytes(LONGEST).max(firsts.scratch_bytes(LONGEST)))?;
    at_each_len(|items| {
        let (input, mut count) = (Vector::from_slice(on, items)?, Vector::from_slice(on, &[77, 78])?);
        let mut out = Vector::from_slice(on, &vec![8; items.len()])?;
        odd.run(on, &mut scratch, &input, &mut out, &mut count, is_odd)?;
        let mut wanted: Vec<_> = items.iter().copied().filter(|&x| is_odd(x)).collect();
        assert_eq!(count.to_vec()?, [wanted.len(), 78]);
        wanted.resize(items.len(), 8);
        assert_eq!(out.to_vec()?, wanted);

        let positions = Vec::from_iter(0..items.len());
        let (values, mut starts) = (Vector::from_slice(on, &positions)?, Vector::from_slice(on, &positions)?);
        firsts.run(on, &mut scratch, &input, &values, &mut out, &mut starts, &mut count, same_third)?;
        let wanted: Vec<_> = (0..items.len()).filter(|&i| i == 0 || !same_third(items[i - 1], items[i])).collect();
        assert_eq!(count.to_vec()?, [wanted.len(), 78]);
        assert_eq!(starts.to_vec()?[..wanted.len()], wanted);
        assert_eq!(out.to_vec()?[..wanted.len()], Vec::from_iter(wanted.iter().map(|&i| items[i])));
        Ok(())
    });
    Ok(())
}

fn folds(on: &Auto) -> Result<()> {
    const INIT: (u32, u32) = (3, 5);
    let total = Reduce::plan(on, compose)?;
    let (inclusive, exclusive) = (InclusiveScan::plan(on, compose)?, ExclusiveScan::plan(on, compose)?);
    at_each_len(|items| {
        let maps: Vec<_> = items.iter().map(|&x| (x | 1, x >> 7)).collect();
        let running = |init| maps.iter().scan(init, |sum, &map| Some(std::mem::replace(sum, compose(*sum, map))));
        let before: Vec<_> = running(INIT).collect();
        let through: Vec<_> = running((1, 0)).zip(&maps).map(|(sum, &map)| compose(sum, map)).collect();
        let (mut data, mut out) = (Vector::from_slice(on, &maps)?, Vector::with_capacity(on, 2 * maps.len() + 1)?);

        let mut scratch = Scratch::new(on, total.scratch_bytes(maps.len()))?;
        total.run(on, &mut scratch, &data, out.spare(), INIT, compose)?;
        let mut scratch = Scratch::new(on, inclusive.scratch_bytes(maps.len()))?;
        inclusive.run(on, &mut scratch, &data, out.spare(), compose)?;
        exclusive.run(on, &mut scratch, &data, out.spare(), INIT, compose)?;
        assert_eq!(out.to_vec()?, [&[maps.iter().copied().fold(INIT, compose)], &through[..], &before].concat());

        inclusive.run_in_place(on, &mut scratch, &mut data, compose)?;
        assert_eq!(data.to_vec()?, through);
        let mut data = Vector::from_slice(on, &maps)?;
        exclusive.run_in_place(on, &mut scratch, &mut data, INIT, compose)?;
        assert_eq!(data.to_vec()?, before);
        Ok(())
    });
    Ok(())
}

fn sorts(on: &Auto) -> Result<()> {
    let (whole, keyed, compared) = (Sort::plan(on)?, SortByKey::plan(on)?, SortBy::plan(on, by_low_byte)?);
    at_each_len(|items| {
        let mut wanted = items.to_vec();
        wanted.sort_by_key(|&x| x as u8);

        let mut data = Vector::from_slice(on, items)?;
        compared.run(on, &mut Scratch::new(on, compared.scratch_bytes(items.len()))?, &mut data, by_low_byte)?;
        assert_eq!(data.to_vec()?, wanted);

        let low_bytes = Vec::from_iter(items.iter().map(|&x| x as u8));
        let (mut keys, mut values) = (Vector::from_slice(on, &low_bytes)?, Vector::from_slice(on, items)?);
        keyed.run(on, &mut Scratch::new(on, keyed.scratch_bytes(items.len()))?, &mut keys, &mut values)?;
        assert_eq!(values.to_vec()?, wanted);

        // The plan is for pairs, and here gets them as two columns.
        let high_bytes = Vec::from_iter(items.iter().map(|&x| (x >> 24) as u8));
        let mut wanted = Vec::from_iter(low_bytes.iter().copied().zip(high_bytes.iter().copied()));
        wanted.sort();
        let (mut low, mut high) = (Vector::from_slice(on, &low_bytes)?, Vector::from_slice(on, &high_bytes)?);
        whole.run(on, &mut Scratch::new(on, whole.scratch_bytes(items.len()))?, zip((&mut low, &mut high)))?;
        assert_eq!(Vec::from_iter(low.to_vec()?.into_iter().zip(high.to_vec()?)), wanted);
        Ok(())
    });
    Ok(())
}

/// Each `u32` here comes from 160 bytes, which makes tiles as short as they can be. And the scratch is not aligned.
fn costly_ranges_fit_the_same_scratch(on: &Auto) -> Result<()> {
    let len = 9000;
    let rows = Vector::from_slice(on, &Vec::from_iter((0..len as u32).map(|i| [i; 40])))?;
    let items = rows.view().map(|row| row[39]);
    let (mut out, mut count) = (Vector::from_slice(on, &vec![0; len])?, Vector::from_slice(on, &[0])?);
    let (odd, total, sums) =
        (CopyIf::plan(on, is_odd)?, Reduce::plan(on, op::plus)?, InclusiveScan::plan(on, op::plus)?);
    let mut memory = Vector::<u8, _>::with_capacity(on, 1 << 20)?;
    let mut scratch = |bytes| {
        assert!(bytes < memory.capacity());
        // SAFETY: the bytes lie in the vector, and each scratch is dropped before the next is made.
        unsafe { Scratch::from_raw_parts(on, memory.as_mut_ptr().wrapping_add(1), bytes) }
    };
    odd.run(on, &mut scratch(odd.scratch_bytes(len)), items, &mut out, &mut count, is_odd)?;
    assert_eq!((count.to_vec()?[0], out.to_vec()?[4499]), (4500, 8999));
    total.run(on, &mut scratch(total.scratch_bytes(len)), items, &mut out, 0, op::plus)?;
    assert_eq!(out.to_vec()?[0], 4500 * 8999);
    sums.run(on, &mut scratch(sums.scratch_bytes(len)), items, &mut out, op::plus)?;
    assert_eq!(out.to_vec()?, Vec::from_iter((0..len as u32).map(|i| i * (i + 1) / 2)));
    Ok(())
}

fn refusals_write_nothing(on: &Auto) -> Result<()> {
    let plan = CopyIf::plan(on, is_odd)?;
    let (input, bytes) = (Vector::from_slice(on, &[1, 2, 4])?, plan.scratch_bytes(3));
    let (mut out, mut count) = (Vector::from_slice(on, &[8; 3])?, Vector::from_slice(on, &[9])?);
    let mut run = |mut scratch, room, counts| {
        plan.run(on, &mut scratch, &input, out.slice_mut(..room), count.slice_mut(..counts), is_odd).unwrap_err()
    };
    let error = run(Scratch::new(on, bytes - 1)?, 3, 1);
    assert!(matches!(error, Error::ScratchTooSmall { needed, len, .. } if (needed, len) == (bytes, bytes - 1)));
    assert!(matches!(run(Scratch::new(on, bytes)?, 2, 1), Error::OutputTooShort { needed: 3, len: 2, .. }));
    assert!(matches!(run(Scratch::new(on, bytes)?, 3, 0), Error::OutputTooShort { needed: 1, len: 0, .. }));
    let elsewhere = if on.to_string().starts_with("sim") { Auto::of(&Seq) } else { Auto::of(&Sim::new()) };
    assert!(matches!(run(Scratch::new(&elsewhere, bytes)?, 3, 1), Error::WrongPlace { .. }));
    assert_eq!((out.to_vec()?, count.to_vec()?), (vec![8; 3], vec![9]));
    Ok(())
}

#[test]
fn budgets_grow_with_the_length_and_no_faster() -> Result<()> {
    for on in [Auto::of(&Par), Auto::of(&Sim::new())] {
        let (odd, total) = (CopyIf::plan(&on, is_odd)?, Reduce::plan(&on, compose)?);
        let (sums, sort) = (InclusiveScan::plan(&on, compose)?, SortBy::plan(&on, by_low_byte)?);
        let keyed = SortByKey::<u8, u32, _>::plan(&on)?;
        let bytes = |n| {
            let streaming = [odd.scratch_bytes(n), total.scratch_bytes(n), sums.scratch_bytes(n)];
            [streaming[0], streaming[1], streaming[2], sort.scratch_bytes(n), keyed.scratch_bytes(n)]
        };
        let mut len = 0;
        while len < 1 << 36 {
            let next = len + len / 7 + 1;
            assert!(bytes(len).into_iter().zip(bytes(next)).all(|(a, b)| 0 < a && a <= b), "at {len} on {on}");
            len = next;
        }
        let hundredths_per_item = bytes(len).map(|bytes| 100 * bytes / len);
        assert!(hundredths_per_item.into_iter().zip([8, 0, 8, 404, 530]).all(|(found, most)| found <= most));
        assert_eq!(bytes(usize::MAX), [usize::MAX; 5]);
    }
    Ok(())
}

thread_local!(static ALLOCATED: Cell<usize> = const { Cell::new(0) });

/// The system's allocator, which counts the bytes that each thread asks for.
struct Counted;

// SAFETY: it passes both calls on to one allocator.
unsafe impl GlobalAlloc for Counted {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATED.set(ALLOCATED.get().saturating_add(layout.size()));
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, first: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(first, layout) }
    }
}

#[global_allocator]
static COUNTED: Counted = Counted;

/// Runs a plan of each kind under `running`, and gives the bytes that this thread took from the heap meanwhile.
fn run_each_kind(on: &Auto, running: &Auto) -> Result<usize> {
    let len = 200_000;
    let items = Vec::from_iter((0..len as u32).map(|i| i.wrapping_mul(0x9E37_79B9)));
    let low_bytes = Vec::from_iter(items.iter().map(|&x| x as u8));
    let (input, mut keys) = (Vector::from_slice(on, &items)?, Vector::from_slice(on, &low_bytes)?);
    let (mut out, mut count) = (Vector::from_slice(on, &items)?, Vector::from_slice(on, &[0])?);
    let (mut values, mut maps) = (Vector::from_slice(on, &items)?, Vector::from_slice(on, &vec![(1, 1); len])?);
    let mut fold = Vector::from_slice(on, &[(0, 0)])?;
    let (odd, total, sums) = (CopyIf::plan(on, is_odd)?, Reduce::plan(on, compose)?, InclusiveScan::plan(on, compose)?);
    let (keyed, compared) = (SortByKey::plan(on)?, SortBy::plan(on, by_low_byte)?);
    let mut scratch = Scratch::new(on, keyed.scratch_bytes(len))?;

    let before = ALLOCATED.get();
    keyed.run(running, &mut scratch, &mut keys, &mut values)?;
    odd.run(running, &mut scratch, &input, &mut out, &mut count, is_odd)?;
    compared.run(running, &mut scratch, out.slice_mut(..len / 2), by_low_byte)?;
    total.run(running, &mut scratch, &maps, &mut fold, (1, 0), compose)?;
    sums.run_in_place(running, &mut scratch, &mut maps, compose)?;
    let allocated = ALLOCATED.get() - before;

    let mut wanted = items;
    wanted.sort_by_key(|&x| x as u8);
    assert_eq!(values.to_vec()?, wanted);
    wanted.retain(|&x| is_odd(x));
    assert_eq!((count.to_vec()?[0], &out.to_vec()?[..len / 2]), (len / 2, &wanted[..]));
    assert_eq!([fold.to_vec()?[0], maps.to_vec()?[len - 1]], [(1, len as u32); 2]);
    Ok(allocated)
}

#[test]
fn seq_allocates_nothing() -> Result<()> {
    assert_eq!(run_each_kind(&Auto::of(&Par), &Auto::of(&Seq))?, 0);
    Ok(())
}

#[test]
fn par_allocates_little_in_a_larger_pool_than_the_plan_saw() -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(7).build().unwrap();
    assert!(pool.install(|| run_each_kind(&Auto::of(&Seq), &Auto::of(&Par)))? < 7 * (16 << 10));
    Ok(())
}

struct Refuses;

// SAFETY: it gives no memory.
unsafe impl Allocator for Refuses {
    fn allocate(&self, _: Layout, _: *mut c_void) -> Option<NonNull<u8>> {
        None
    }

    unsafe fn free(&self, _: NonNull<u8>, _: Layout, _: *mut c_void) {}
}

#[test]
#[ignore = "needs a GPU"]
fn cuda_allocates_nothing() -> Result<()> {
    let on = Cuda::new(0)?;
    // SAFETY: everything is made on this stream, and is read back on it before it is dropped.
    let running = unsafe { on.with_allocator(Refuses).no_wait() };
    run_each_kind(&Auto::of(&on), &Auto::of(&running)).map(drop)
}

/// A call that waited would have to report the panic.
#[test]
#[ignore = "needs a GPU"]
fn cuda_does_not_wait_under_no_wait() -> Result<()> {
    let on = Cuda::new(0)?;
    let plan = CopyIf::plan(&on, is_odd)?;
    let (input, mut out) = (Vector::from_slice(&on, &[1, 2, 3])?, Vector::from_slice(&on, &[0; 3])?);
    let (mut scratch, mut count) = (Scratch::new(&on, plan.scratch_bytes(3))?, Vector::from_slice(&on, &[0])?);
    // SAFETY: everything is on this stream, and outlives the wait.
    let eager = unsafe { on.no_wait() };
    for_each(&eager, 0..1, |i| assert!(i > 0))?;
    plan.run(&eager, &mut scratch, &input, &mut out, &mut count, is_odd)?;
    assert!(matches!(on.synchronize(), Err(Error::Panicked { .. })));
    assert_eq!((out.to_vec()?, count.to_vec()?), (vec![1, 3, 0], vec![2]));
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn cuda_takes_a_64_bit_length() -> Result<()> {
    let bits = unless_small(30, 14);
    let (on, len) = (Cuda::new(0)?, (4 << bits) + 3);
    let plan = UniqueByKey::plan(&on, op::equal)?;
    let (mut scratch, mut count) = (Scratch::new(&on, plan.scratch_bytes(len))?, Vector::from_slice(&on, &[0])?);
    let keys = tabulated(len, move |i| i >> bits);
    plan.run(&on, &mut scratch, keys, constant(()), discard(), discard(), &mut count, op::equal)?;
    assert_eq!(count.to_vec()?, [5]);
    Ok(())
}
