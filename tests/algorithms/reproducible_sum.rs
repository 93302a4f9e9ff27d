//! Sums of floats that do not depend on their order.

use crate::support::*;
use scramjet::prelude::*;
use scramjet::{Error, reproducible_sum};

under_every_policy!(is_the_exact_sum_rounded_once, has_the_same_bits_in_any_order, extremes);

/// The items are whole multiples of a power of two, and span fewer bits than the grid keeps. So the model is exact.
fn is_the_exact_sum_rounded_once(on: &Auto) -> Outcome {
    for_all_and_long(on, |case| {
        let whole = case.items(|rng| i128::from(rng.i32(-(1 << 24)..1 << 24)) << rng.u32(..20));
        let (unit, exact) = (2f64.powi(case.up_to(220) as i32 - 149), whole.iter().sum::<i128>());
        let sum = reproducible_sum(on, &up(on, &mapped(&whole, |x| (x as f64 * unit) as f32)))?;
        assert_eq!(sum, (f64::from(exact as f32) * unit) as f32);

        let whole = case.items(|rng| i128::from(rng.i64(-(1 << 53)..1 << 53)) << rng.u32(..48));
        let (unit, exact) = (2f64.powi(case.up_to(1900) as i32 - 1000), whole.iter().sum::<i128>());
        assert_eq!(reproducible_sum(on, &up(on, &mapped(&whole, |x| x as f64 * unit)))?, exact as f64 * unit);
        Ok(())
    })
}

/// The largest items cancel, so that the sum is what the grid has left of the others.
fn has_the_same_bits_in_any_order(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let mut wide = case.items(|rng| (rng.f64() - 0.5) * 2f64.powi(rng.i32(-60..0)));
        let large = 2f64.powi(case.up_to(70) as i32);
        wide.extend([large, -large]);
        let mut narrow = mapped(&wide, |x| x as f32);
        let want = (reproducible_sum(&Seq, &wide)?, reproducible_sum(&Seq, &narrow)?);
        let (plain, error) = (wide[..case.len].iter().sum::<f64>(), case.len as f64 * large * 2f64.powi(-44));
        assert!((f64::from(want.1) - plain).abs() <= error + 1e-4);
        shuffle(&Seq, zip((&mut wide, &mut narrow)), case.len as u64)?;
        assert_eq!(reproducible_sum(on, &up(on, &wide))?.to_bits(), want.0.to_bits());
        assert_eq!(reproducible_sum(on, &up(on, &narrow))?.to_bits(), want.1.to_bits());
        Ok(())
    })
}

fn extremes(on: &Auto) -> Outcome {
    macro_rules! check {
        ($($T:ident)*) => {$(
            let (most, least, infinity) = ($T::MAX, $T::from_bits(1), $T::INFINITY);
            let cases: [(&[$T], $T); 9] = [
                (&[], 0.0),
                (&[-0.0], 0.0),
                (&[least, least, -least, least], 2.0 * least),
                (&[most, most, -most], most),
                (&[-most, -most], -infinity),
                (&[1.0, infinity, -most], infinity),
                (&[infinity, 1.0, -infinity], $T::NAN),
                (&[1.0, -$T::NAN], $T::NAN),
                // Without the last item this would be a tie, and round down.
                (&[1.0, $T::EPSILON / 2.0, $T::EPSILON / 1024.0], 1.0 + $T::EPSILON),
            ];
            for (items, want) in cases {
                assert_eq!(reproducible_sum(on, &up(on, items))?.to_bits(), want.to_bits(), "{items:?}");
            }
        )*};
    }
    check!(f32 f64);
    let too_many = reproducible_sum(on, constant(1f32).take((1 << 41) + 1));
    assert!(matches!(too_many, Err(Error::LimitExceeded { .. })));
    Ok(())
}
