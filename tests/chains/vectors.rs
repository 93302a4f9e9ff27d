//! The methods that give vectors.

use crate::support::*;
use itertools::Itertools;
use scramjet::prelude::*;

under_every_policy!(splits, scans, sorts_and_keeps_firsts, keeps_little_spare_capacity);

fn splits(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let x = case.words();
        let (x_up, odd, is_low) = (up(on, &x), filtered(&x, is_odd), |x: u32| x < 1 << 30);
        let got = on.iter(&x_up).filter(is_odd);
        selects(on, &odd, |out| got.copy_to(out));
        let (words, halves) = got.map(|x| (x, half(x))).unzip()?;
        assert_eq!((words.to_vec()?, halves.to_vec()?), (odd.clone(), mapped(&odd, half)));
        let (low, high) = got.partition(is_low)?;
        assert_eq!((low.to_vec()?, high.to_vec()?), odd.into_iter().partition(|&x| is_low(x)));
        Ok(())
    })
}

fn scans(on: &Auto) -> Outcome {
    let running = |init, maps: &[Affine]| {
        let step = |so_far: &mut Affine, &map| {
            *so_far = compose(*so_far, map);
            Some(*so_far)
        };
        std::iter::once(init).chain(maps.iter().scan(init, step)).collect_vec()
    };
    for_all(on, |case| {
        let maps = case.items(affine);
        let (maps_up, is_kept) = (up(on, &maps), |map: Affine| is_odd(map.1));
        same(&on.iter(&maps_up).exclusive_scan((3, 4), compose)?.to_vec()?, &running((3, 4), &maps)[..case.len]);
        let got = on.iter(&maps_up).filter(is_kept).inclusive_scan(compose)?;
        same(&got.to_vec()?, &running((1, 0), &filtered(&maps, is_kept))[1..]);
        same(&on.iter(constant(1u32)).take(case.len).running_sum()?.to_vec()?, &ids(1, case.len));
        Ok(())
    })
}

fn sorts_and_keeps_firsts(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let x = case.keys();
        let (x_up, odd) = (up(on, &x), filtered(&x, is_odd));
        let got = on.iter(&x_up).filter(is_odd);
        same(&got.sorted()?.to_vec()?, &sorted_on(&odd, |x| x));
        same(&got.sorted_by_key(|x| x as u8)?.to_vec()?, &sorted_on(&odd, |x| x as u8));
        same(&got.unique()?.to_vec()?, &odd.into_iter().unique().collect_vec());
        Ok(())
    })
}

fn keeps_little_spare_capacity(on: &Auto) -> Outcome {
    let few = on.iter(0..140_000u64).filter(|x| x % 50_000 == 1).collect()?;
    assert_eq!((few.to_vec()?, few.capacity()), (vec![1, 50_001, 100_001], 3));
    Ok(())
}
