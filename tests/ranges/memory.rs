//! Vectors and views.

use crate::support::*;
use scramjet::Error;
use scramjet::prelude::*;

under_every_policy!(
    grows_by_what_is_written,
    too_large,
    borrowed_memory,
    integer_atomics,
    float_atomics,
    float_atomics_keep_subnormal_numbers,
    shared_by_threads
);

fn grows_by_what_is_written(on: &Auto) -> Outcome {
    let mut numbers = Vector::with_capacity(on, 7)?;
    let mut spare = numbers.spare();
    copy(on, 0..2u32, &mut spare)?;
    copy(on, 5..6, &mut spare)?;
    fill(on, spare.take(2), 9)?;
    assert!(matches!(copy(on, 0..3, numbers.spare()), Err(Error::OutputTooShort { needed: 3, len: 2, .. })));
    assert_eq!((numbers.to_vec()?, numbers.capacity()), (vec![0, 1, 5, 9, 9], 7));

    numbers.truncate(9);
    assert_eq!(numbers.len(), 5);
    numbers.clear();
    fill(on, numbers.spare(), 1)?;
    assert_eq!(numbers.to_vec()?, [1; 7]);
    Ok(())
}

fn too_large(on: &Auto) -> Outcome {
    for (len, size) in [(1 << 55, 1 << 58), (usize::MAX / 2, usize::MAX)] {
        let error = Vector::<u64, _>::with_capacity(on, len).unwrap_err();
        assert!(matches!(error, Error::OutOfMemory { bytes, .. } if bytes == size), "{error}");
        assert!(matches!(to_vec(on, 0..len as u64), Err(Error::OutOfMemory { .. })));
    }
    assert_eq!(to_vec(on, 0..2u64)?, [0, 1]);
    Ok(())
}

fn borrowed_memory(on: &Auto) -> Outcome {
    fn larger_of_two_smallest<P: Policy, T: Ordered>(
        on: &P,
        data: impl InOut<P::Space, Item = T>,
    ) -> scramjet::Result<Option<T>> {
        let mut data = data.into_range();
        sort(on, &mut data)?;
        Ok(max_element(on, (&data).take(2))?.map(|(_, item)| item))
    }
    let mut owner = up(on, &[3u32, 9, 1]);
    // SAFETY: the vector has three items, and is not used while the view lives. A null view has none.
    let (data, none) = unsafe {
        (ViewMut::from_raw_parts(on, owner.as_mut_ptr(), 3), View::<u32, _>::from_raw_parts(on, std::ptr::null(), 0))
    };
    assert_eq!(larger_of_two_smallest(on, data)?, Some(3));
    assert_eq!((owner.to_vec()?, to_vec(on, none)?), (vec![1, 3, 9], vec![]));
    Ok(())
}

fn integer_atomics(on: &Auto) -> Outcome {
    let mut cells = up(on, &[0i64, 0, 0, 0, -1, 0, 0, 0, -1, 0, 0, 0]);
    let cell = cells.atomic_view();
    for_each(on, 0..30_000i64, move |i| {
        cell.fetch_add(0, i);
        cell.fetch_sub(1, 2);
        cell.fetch_min(2, -i);
        cell.fetch_max(3, i);
        cell.fetch_and(4, !(1 << (i % 8)));
        cell.fetch_or(5, 1 << (i % 8));
        cell.fetch_xor(6, i + 1);
        if i % 64 == 0 {
            cell.update(7, |old| old + 3);
        }
        cell.fetch_add(9, i64::from(cell.compare_exchange(8, -1, 1).is_ok()));
        cell.fetch_add(11, cell.load(8) - cell.swap(10, 1));
    })?;
    assert_eq!(cells.to_vec()?, [449_985_000, -60_000, -29_999, 29_999, -256, 255, 30_000, 1407, 1, 1, 1, 1]);
    Ok(())
}

fn float_atomics(on: &Auto) -> Outcome {
    let mut cells = up(on, &[0.0f32, 0.0, f32::NAN, -5.0]);
    let cell = cells.atomic_view();
    for_each(on, 0..2000u16, move |i| {
        cell.fetch_add(0, 0.5);
        cell.fetch_sub(1, 0.25);
        cell.fetch_min(2, -f32::from(i));
        cell.fetch_max(3, -f32::from(i) - 1.0);
    })?;
    assert_eq!(cells.to_vec()?, [1000.0, -500.0, -1999.0, -1.0]);
    Ok(())
}

/// A GPU's own addition of `f32` takes them for zero, and so does the simulator's.
fn float_atomics_keep_subnormal_numbers(on: &Auto) -> Outcome {
    macro_rules! check {
        ($($T:ty),*) => {$(
            let powers = (0..30).map(|k| <$T>::MIN_POSITIVE * (1 << k) as $T).chain([0.0, 1.0]);
            let near = powers.flat_map(|x| [x.next_down(), x, x.next_up(), 0.75 * x]);
            let edges = Vec::from_iter(near.flat_map(|x| [x, -x]));
            let pairs = Vec::from_iter(edges.iter().flat_map(|&a| edges.iter().map(move |&b| (a, b))));
            let (olds, terms) = (mapped(&pairs, |pair| pair.0), up(on, &mapped(&pairs, |pair| pair.1)));
            let (mut sums, mut differences) = (up(on, &olds), up(on, &olds));
            let (sum, difference) = (sums.atomic_view(), differences.atomic_view());
            let apply = move |(i, term)| (sum.fetch_add(i, term).to_bits(), difference.fetch_sub(i, term).to_bits());
            same(&to_vec(on, terms.view().enumerate().map(apply))?, &mapped(&olds, |x| (x.to_bits(), x.to_bits())));
            same(&mapped(&sums.to_vec()?, <$T>::to_bits), &mapped(&pairs, |(a, b)| (a + b).to_bits()));
            same(&mapped(&differences.to_vec()?, <$T>::to_bits), &mapped(&pairs, |(a, b)| (a - b).to_bits()));
        )*};
    }
    check!(f32, f64);
    Ok(())
}

fn shared_by_threads(on: &Auto) -> Outcome {
    let (numbers, mut out) = (up(on, &[5u32, 6]), up(on, &[0; 4]));
    let (front, back) = out.view_mut().split_at(2);
    let halves = std::sync::Mutex::new(vec![front, back]);
    let take = || halves.lock().unwrap().pop().unwrap();
    on_threads(2, |_| copy(on, &numbers, take()))?;
    assert_eq!(std::thread::spawn(move || out.to_vec()).join().unwrap()?, [5, 6, 5, 6]);
    Ok(())
}

#[test]
fn places_are_checked() -> Outcome {
    let (sim, par) = (Auto::of(&Sim::new()), Auto::of(&Par));
    let (mut far, mut near) = (up(&sim, &[1u32]), up(&par, &[1u32]));
    let outcomes = [
        to_vec(&par, &far).map(drop),
        copy(&par, &near, &mut far),
        copy(&sim, &near, &mut far),
        sort(&sim, &mut near),
        gather(&par, &far, &near, discard()),
        reverse(&par, &mut far),
    ];
    for outcome in outcomes {
        assert!(matches!(outcome, Err(Error::WrongPlace { .. })), "{outcome:?}");
    }
    assert!(panic_message(|| far.view()[0]).contains("the data is on the simulator"));
    assert!(panic_message(|| far.view().at(0)).contains("the data is on the simulator"));
    let view = near.view();
    assert!(matches!(for_each(&sim, 0..1, move |i| _ = view[i]), Err(Error::Panicked { .. })));
    near.view_mut()[0] = 4;
    assert_eq!(near.view()[..], [4]);
    Ok(())
}

#[test]
fn slices_are_checked() -> Outcome {
    let numbers = Vector::from_slice(&Seq, &[1, 2, 3])?;
    assert_eq!((&numbers.slice(1..=1)[..], numbers.slice(3..).len()), (&[2][..], 0));
    for (start, last) in [(0, 3), (4, 3), (2, 0), (0, usize::MAX)] {
        let said = panic_message(|| numbers.slice(start..=last).len());
        assert!(said.contains(if last == usize::MAX { "past `usize::MAX`" } else { "out of bounds" }), "{said}");
    }
    Ok(())
}
