//! Sources, sinks and adaptors, against the iterators of `std`.

use crate::support::*;
use scramjet::prelude::*;

under_every_policy!(sources, reading, writing, in_place, two_way, wide_zips, ranges_in_closures, ranges_of_your_own);

fn sources(on: &Auto) -> Outcome {
    assert_eq!(to_vec(on, counting(126i8).take(4))?, [126, 127, -128, -127]);
    assert_eq!(to_vec(on, i8::MIN..=i8::MAX)?, Vec::from_iter(i8::MIN..=i8::MAX));
    assert_eq!(to_vec(on, i8::MIN..i8::MAX)?, Vec::from_iter(i8::MIN..i8::MAX));
    let (high, low) = (5i8, 3);
    assert_eq!((to_vec(on, high..low)?, to_vec(on, high..=low)?, to_vec(on, low..=low)?), (vec![], vec![], vec![3]));
    assert_eq!(to_vec(on, (u128::MAX - 1..).into_range().take(3))?, [u128::MAX - 1, u128::MAX, 0]);
    assert_eq!(to_vec(on, constant(7u32).take(2))?, [7, 7]);
    assert_eq!(get(on, counting(0u64), 1 << 50)?, Some(1 << 50));
    Ok(())
}

fn reading(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (x, y) = (case.words(), ids(0, case.up_to(300)));
        let (skip, step, take) = (case.up_to(9), 1 + case.up_to(2), case.up_to(2 * case.len));
        let (xs, ys) = (up(on, &x), up(on, &y));
        let want = x.iter().copied().skip(skip).take(take);
        same(&to_vec(on, xs.view().skip(skip).take(take))?, &Vec::from_iter(want.clone()));
        let shifted = xs.view().map(half).skip(skip).take(take).enumerate();
        same(&to_vec(on, shifted)?, &Vec::from_iter(want.map(half).enumerate()));

        let want = x.iter().rev().chain(&y).step_by(step).zip(&x).map(|(a, b)| a ^ b);
        let mixed = zip_shortest((xs.view().rev().chain(&ys).step_by(step), &xs)).map(|(a, b)| a ^ b);
        same(&to_vec(on, mixed)?, &Vec::from_iter(want));
        Ok(())
    })
}

fn writing(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (x, split) = (case.words(), case.up_to(case.len));
        let xs = up(on, &x);
        let mut want = vec![0; 2 * case.len + 3];
        want.iter_mut().skip(3).rev().step_by(2).zip(&x).for_each(|(slot, &x)| *slot = half(x));
        turns(on, &vec![0; want.len()], &want, |out| {
            copy(on, &xs, out.view_mut().skip(3).rev().step_by(2).map_write(half))
        });

        let (mut front, mut back) = (Vector::with_capacity(on, split)?, Vector::with_capacity(on, case.len)?);
        let mut seen = up(on, &vec![0; case.len]);
        let slots = seen.atomic_view();
        let record = write_with(move |i, x: u32| _ = slots.fetch_add(i, x));
        copy(on, zip((&xs, &xs, &xs)), zip((front.spare().chain(back.spare()), discard(), record)))?;
        same(&front.to_vec()?, &x[..split]);
        same(&back.to_vec()?, &x[split..]);
        same(&seen.to_vec()?, &x);
        Ok(())
    })
}

fn in_place(on: &Auto) -> Outcome {
    for_all(on, |case| {
        // The sorted range is the back of the data, reversed, and then every other item of its front.
        let (x, split) = (mapped(&case.keys(), |key| key as u8), case.up_to(case.len));
        let slots: Vec<usize> = (split..case.len).rev().chain((0..split).step_by(2)).collect();
        let (mut sorted, mut want) = (mapped(&slots, |i| x[i]), x.clone());
        sorted.sort_unstable();
        slots.iter().zip(sorted).for_each(|(&i, item)| want[i] = item);
        turns(on, &x, &want, |data| {
            let (front, back) = data.view_mut().split_at(split);
            sort(on, back.rev().chain(front.step_by(2)))
        });
        Ok(())
    })
}

fn two_way(on: &Auto) -> Outcome {
    fn widened(data: &mut Items<u16>) -> impl InPlace<Dynamic, Item = u32> {
        data.view_mut().bimap(|x| u32::from(!x), |x| !(x as u16))
    }
    for_all(on, |case| {
        let x = mapped(&case.keys(), |key| key as u16);
        turns(on, &x, &mapped(&x, |x| !(!x / 2)), |data| transform_in_place(on, widened(data), half));
        let mut falling = x.clone();
        falling.sort_by(|a, b| b.cmp(a));
        turns(on, &x, &falling, |data| sort(on, widened(data)));
        Ok(())
    })
}

fn wide_zips(on: &Auto) -> Outcome {
    let (bytes, words) = (up(on, &[1u8, 2]), up(on, &[3u64, 4]));
    let (b, w) = (&bytes, &words);
    let twelve = zip((b, w, b, w, b, w, b, w, b, w, zip((b,)), counting(0i8)));
    assert_eq!(to_vec(on, twelve)?[1], (2, 4, 2, 4, 2, 4, 2, 4, 2, 4, (2,), 1));
    Ok(())
}

fn ranges_in_closures(on: &Auto) -> Outcome {
    let (letters, order) = (up(on, b"abcd"), up(on, &[3, 1, 0]));
    let (picked, all) = (zip((letters.view().permute(&order).rev(), 10..13)), letters.view());
    let items = tabulated(3, move |i| (picked.at(2 - i), all[i..].len(), all.slice(1..)[i]));
    assert_eq!(to_vec(on, items)?, [((b'd', 12), 4, b'b'), ((b'b', 11), 3, b'c'), ((b'a', 10), 2, b'd')]);
    Ok(())
}

fn ranges_of_your_own(on: &Auto) -> Outcome {
    #[derive(Clone, Copy)]
    struct Tiled<'a, S: Space>(View<'a, i32, S>);
    impl<S: Space> CustomRange for Tiled<'_, S> {
        type Value = i32;

        fn size(&self) -> Option<usize> {
            None
        }
        fn value(&self, i: usize) -> i32 {
            self.0[i % self.0.len()]
        }
    }
    fn squares<S: Space>(input: impl Input<S, Item = i32>) -> impl Source<S, Item = i32> {
        input.into_range().map(|x| x * x)
    }
    let tile = up(on, &[1, 2]);
    assert_eq!(to_vec(on, squares::<Dynamic>(custom(Tiled(tile.view())).skip(1)).take(3))?, [4, 1, 4]);
    assert!(matches!(custom(Tiled(tile.view())).try_len(), Err(scramjet::Error::Unbounded { .. })));
    Ok(())
}

#[test]
fn host_containers_are_ranges() -> Outcome {
    let (mut array, mut vec, mut boxed) = ([2, 1], vec![4, 3], Box::<[i32]>::from([6, 5]));
    sort(&Par, zip((&mut array, &mut vec, &mut boxed)))?;
    assert_eq!(to_vec(&Seq, zip((&array, &vec, &boxed, &vec[..])))?, [(1, 3, 5, 3), (2, 4, 6, 4)]);

    let owned = ["a".to_string(), "b".to_string()];
    assert_eq!(mismatch_by(&Par, refs(&owned), &["a", "c"], |a, b| a.as_str() == b)?, Some(1));
    Ok(())
}

#[test]
fn std_keeps_its_names() {
    let (array, all): (_, std::ops::Range<usize>) = (&[1, 2], 0..2);
    assert_eq!(array.map(|x| x + 1), [2, 3]);
    assert_eq!(all.map(|x| x + 1).zip(array).take(5).count(), 2);
}

#[test]
fn debug_shows_no_closure_and_no_item() {
    let text = format!("{:?}", [7].as_slice().into_range().map(|x: i32| x).take(1));
    assert_eq!(text, "Take { inner: Map { inner: View { len: 1, place: the host, .. }, .. }, n: 1 }");
}
