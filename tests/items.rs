//! The items and the maths that users bring, through transform, reduce, scan and sort.

mod support;

use glam::{Mat3, Quat, Vec3};
use half::{bf16, f16};
use num_complex::Complex;
use num_traits::{Float, PrimInt};
use proptest::collection::vec;
use proptest::prelude::*;
use scramjet::Result;
use scramjet::prelude::*;
use std::cmp::Ordering;
use std::fmt::Debug;
use support::{for_any, under_every_policy};

scramjet::kernels!();

under_every_policy!(halves, brain_floats, complex_numbers, vectors, wide_integers, generic_maths, float_methods);

/// More than a tile of any sort, for all items here.
const LEN: usize = 17_000;

/// Takes the items through `f`, and then through `op`, which is exactly associative on what `f` gives.
fn streams<T: Plain + Debug + PartialEq>(
    on: &Auto,
    items: impl Strategy<Value = T>,
    f: impl Fn(T) -> T + Plain,
    op: impl Fn(T, T) -> T + Plain,
) {
    for_any(1, vec(items, LEN), |items| {
        let (mut data, mut wanted) = (Vector::from_slice(on, &items)?, Vec::from_iter(items.into_iter().map(f)));
        transform_in_place(on, &mut data, f)?;
        assert_eq!(data.to_vec()?, wanted);
        assert_eq!(Some(reduce(on, data.slice(1..), wanted[0], op)?), wanted.iter().copied().reduce(op));
        inclusive_scan_in_place(on, &mut data, op)?;
        (1..LEN).for_each(|i| wanted[i] = op(wanted[i - 1], wanted[i]));
        assert_eq!(data.to_vec()?, wanted);
        Ok(())
    });
}

/// Compares `sort` with the stable sort of `std`, by what `bits` shows.
fn sorts<T: Plain + Debug, B: Debug + PartialEq>(
    on: &Auto,
    items: impl Strategy<Value = T>,
    sort: impl Fn(&mut Vector<T, Dynamic>) -> Result<()>,
    order: impl Fn(&T, &T) -> Ordering,
    bits: impl Fn(T) -> B,
) {
    for_any(1, vec(items, LEN), |mut items| {
        let mut data = Vector::from_slice(on, &items)?;
        sort(&mut data)?;
        items.sort_by(&order);
        assert!(data.to_vec()?.into_iter().map(&bits).eq(items.into_iter().map(&bits)));
        Ok(())
    });
}

/// The zeros are equal, and NaNs come last.
fn numpy_order<T: Float>(a: &T, b: &T) -> Ordering {
    a.partial_cmp(b).unwrap_or(a.is_nan().cmp(&b.is_nan()))
}

/// Any bits, and often those of the two zeros and of the infinities of both types.
fn half_bits() -> impl Strategy<Value = u16> {
    prop_oneof![9 => any::<u16>(), 1 => prop::sample::select(&[0, 0x8000, 0x7c00, 0xfc00, 0x7f80, 0xff80][..])]
}

fn halves(on: &Auto) -> Result<()> {
    // Adding in software at every step of a scan makes a kernel that takes a minute to assemble.
    streams(on, (-9.0..9.0f32).prop_map(f16::from_f32), |x| x * x - f16::PI, op::max);
    sorts(on, half_bits().prop_map(f16::from_bits), |data| sort(on, data), numpy_order, f16::to_bits);
    Ok(())
}

fn brain_floats(on: &Auto) -> Result<()> {
    // The operators of `bf16` are not `#[inline]`, so without bitcode of dependencies a kernel goes through `f32`.
    streams(on, (-9.0..9.0f32).prop_map(bf16::from_f32), |x| bf16::from_f32(x.to_f32() * 1.7 - 3.0), op::max);
    sorts(on, half_bits().prop_map(bf16::from_bits), |data| sort(on, data), numpy_order, bf16::to_bits);
    Ok(())
}

fn complex_numbers(on: &Auto) -> Result<()> {
    let items = || (-9i8..9, -9i8..9).prop_map(|(re, im)| Complex::new(f64::from(re), f64::from(im)));
    streams(on, items(), |z| z * z.conj() + z / Complex::i(), op::plus);
    let by_size = |a: &Complex<f64>, b: &Complex<f64>| a.norm_sqr().total_cmp(&b.norm_sqr());
    sorts(on, items(), |data| sort_on(on, data, |z| z.norm_sqr()), by_size, |z| z);

    let waves = |i| (Complex::from_polar(2.0, i as f64 / 50.0).exp().sqrt() + 2.0).ln().powf(1.5).sin();
    let found = to_vec(on, tabulated(300, waves))?;
    assert!((0..300).all(|i| (found[i] - waves(i)).norm() < 1e-13));
    Ok(())
}

fn vectors(on: &Auto) -> Result<()> {
    let items = || prop::array::uniform3(-9i8..9).prop_map(|parts| Vec3::from(parts.map(f32::from)));
    let shear = Mat3::from_cols(Vec3::X, Vec3::ONE, Vec3::Z);
    streams(on, items(), move |v| (shear * v).cross(Vec3::Y).max(v).floor(), op::plus);
    let by_length = |a: &Vec3, b: &Vec3| a.length().total_cmp(&b.length());
    sorts(on, items(), |data| sort_by(on, data, |a, b| a.length() < b.length()), by_length, |v| v);

    let turned = |i| Quat::from_rotation_z(i as f32 / 50.0) * Vec3::new(3.0, 0.0, 4.0).normalize();
    let found = to_vec(on, tabulated(300, turned))?;
    assert!((0..300).all(|i| found[i].abs_diff_eq(turned(i), 1e-5)));
    Ok(())
}

fn wide_integers(on: &Auto) -> Result<()> {
    streams(on, any::<u128>(), |x| (x.rotate_left(70) / 3) | 1, u128::wrapping_mul);
    let items = (any::<i8>(), any::<u8>()).prop_map(|(high, low)| i128::from(high) << 120 | i128::from(low) << 60);
    sorts(on, items, |data| sort(on, data), i128::cmp, |x| x);
    Ok(())
}

/// Code that knows its items only by the traits of `num_traits`.
fn generic_maths(on: &Auto) -> Result<()> {
    fn norm<P: Policy, T: Float + Plain>(on: &P, items: &Vector<T, P::Space>) -> Result<T> {
        let squares = items.view().map(|x| (x.abs() / T::from(2).unwrap()).powi(2));
        Ok(reduce(on, squares, T::zero(), op::plus)?.sqrt())
    }
    fn ones<P: Policy, T: PrimInt + Plain>(on: &P, items: &Vector<T, P::Space>) -> Result<u32> {
        reduce(on, items.view().map(|x| (x.pow(2) + T::one()).count_ones()), 0, op::plus)
    }
    assert_eq!(norm(on, &Vector::from_slice(on, &[6.0f32, -8.0])?)?, 5.0);
    assert_eq!(to_vec(on, tabulated(1, |i| Float::sqrt(f16::from(i as u8 + 9))))?, [f16::from(3u8)]);
    assert_eq!(ones(on, &Vector::from_slice(on, &[3i64, -6])?)?, 5);
    Ok(())
}

/// Every method of `std` that calls a maths function or is built on one, for both types.
fn float_methods(on: &Auto) -> Result<()> {
    macro_rules! check {
        ($($T:ty),*) => {$(
            let methods = |i: usize| {
                let x = (i as $T + 0.5) / 200.0;
                [
                    x.sin(), x.cos(), x.tan(), x.asin(), x.acos(), x.atan(), x.atan2(-2.0), x.sin_cos().0,
                    x.sinh(), x.cosh(), x.tanh(), x.asinh(), (x + 2.0).acosh(), (x / 2.0).atanh(),
                    x.exp(), x.exp2(), x.exp_m1(), x.ln(), x.ln_1p(), x.log(7.0), x.log2(), x.log10(),
                    x.powf(2.5), x.cbrt(), x.hypot(0.3), x.to_degrees(), x.to_radians(), x.div_euclid(-0.07),
                    x.copysign(-1.0), x.midpoint(3.0), x.next_up(), x.next_down(),
                ]
            };
            for (i, found) in to_vec(on, tabulated(200, methods))?.into_iter().enumerate() {
                for (k, (found, wanted)) in found.into_iter().zip(methods(i)).enumerate() {
                    assert!((found - wanted).abs() <= 16.0 * <$T>::EPSILON * wanted.abs(), "method {k} at {i}");
                }
            }
        )*};
    }
    check!(f32, f64);
    Ok(())
}
