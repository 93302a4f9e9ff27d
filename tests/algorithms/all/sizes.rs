//! Items of every size and alignment, in views at any offset, through each primitive.

use crate::support::*;
use scramjet::prelude::*;
use std::fmt::Debug;

under_every_policy!(no_bytes, one_byte, three_bytes, sixteen_bytes, over_aligned, one_kibibyte);

trait Item: Plain + PartialEq + Debug {
    fn new(word: u32) -> Self;
    fn rank(self) -> u8;
}

macro_rules! item {
    ($T:ty, $new:expr, $rank:expr) => {
        impl Item for $T {
            fn new(word: u32) -> Self {
                $new(word)
            }
            fn rank(self) -> u8 {
                $rank(self)
            }
        }
    };
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
struct Aligned(u32);

item!((), |_| (), |()| 0);
item!(u8, |word| word as u8, |byte| byte / 4);
item!([u8; 3], |word| [word as u8, (word >> 8) as u8, (word >> 16) as u8], |bytes: Self| bytes[2]);
item!(u128, |word| u128::from(word) * (1 << 96 | 1 << 40 | 1), |wide| (wide >> 100) as u8);
item!(Aligned, Aligned, |item: Self| item.0 as u8);
item!([u32; 256], |word| std::array::from_fn(|k| word ^ k as u32), |words: Self| words[255] as u8);

fn less<T: Item>(a: T, b: T) -> bool {
    a.rank() < b.rank()
}

fn is_high<T: Item>(item: T) -> bool {
    is_odd(item.rank().into())
}

/// The first of the highest: associative, and not commutative.
fn best<T: Item>(a: T, b: T) -> T {
    if less(a, b) { b } else { a }
}

/// That a call writes `want` to a view at an offset, and nothing beside it.
#[track_caller]
fn writes_at<T: Item>(
    on: &Auto,
    offset: usize,
    before: &[T],
    want: &[T],
    call: impl FnOnce(ViewMut<T, Dynamic>) -> Outcome,
) {
    let framed = |items: &[T]| [&vec![T::new(7); offset], items, &[T::new(7); 17]].concat();
    turns(on, &framed(before), &framed(want), |all| call(all.slice_mut(offset..offset + before.len())));
}

fn primitives<T: Item>(on: &Auto, case: &mut Case) -> Outcome {
    case.len = case
        .len
        .min((if kind(on) == Kind::Sim { 1 << 20 } else { unless_small(1 << 24, 1 << 20) }) / size_of::<T>().max(1));
    let (x, from, to) = (mapped(&case.words(), T::new), case.up_to(3), case.up_to(3));
    let (stored, blank) = (up(on, &[&vec![T::new(9); from], &x[..]].concat()), vec![T::new(8); x.len()]);
    let xs = stored.slice(from..);

    writes_at(on, to, &blank, &x, |out| copy(on, xs, out));
    assert_eq!(reduce(on, xs, T::new(0), best)?, x.iter().copied().fold(T::new(0), best));

    let mut fold = x.first().copied();
    let records = mapped(&x, |item| *fold.insert(best(fold.unwrap(), item)));
    writes_at(on, to, &blank, &records, |out| inclusive_scan(on, xs, out, best));

    let high = filtered(&x, is_high);
    writes_at(on, to, &blank[..high.len()], &high, |out| copy_if(on, xs, out, is_high).map(drop));

    let mut sorted = x.clone();
    sorted.sort_by_key(|item| item.rank());
    writes_at(on, to, &x, &sorted, |data| sort_by(on, data, less));
    writes_at(on, to, &x, &sorted, |data| sort_by_key(on, &mut up(on, &mapped(&x, T::rank)), data));

    let (low, rest) = (up(on, &filtered(&sorted, |item| !is_high(item))), up(on, &filtered(&sorted, is_high)));
    writes_at(on, to, &blank, &sorted, |out| merge_by(on, &low, &rest, out, less));
    writes_at(on, to, &blank, &sorted, |out| set_union_by(on, &low, &rest, out, less).map(drop));
    Ok(())
}

macro_rules! sizes {
    ($($test:ident: $T:ty),*) => {$(
        fn $test(on: &Auto) -> Outcome {
            for_all(on, |case| primitives::<$T>(on, case))
        }
    )*};
}
sizes!(no_bytes: (), one_byte: u8, three_bytes: [u8; 3], sixteen_bytes: u128, over_aligned: Aligned, one_kibibyte: [u32; 256]);
