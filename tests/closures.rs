//! Closures that the lowering accepts. Each gives the host's result, in the simulator and on a GPU.
//!
//! That this file builds shows that each was lowered. The refused ones are among the tests of `scramjet-macros`.

use scramjet::prelude::*;
use std::fmt::Debug;
use std::hint::black_box;
use std::marker::PhantomData;

scramjet::kernels!();

const LEN: usize = 700;

/// Well-mixed bits.
fn bits(i: usize) -> u64 {
    let x = (i as u64).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (x ^ x >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9).rotate_left(23)
}

/// A number between -100 and 100.
fn moderate(i: usize) -> f64 {
    (bits(i) >> 11) as f64 / (1u64 << 53) as f64 * 200.0 - 100.0
}

/// Any float, with the awkward ones often.
fn any_float(i: usize) -> f32 {
    const AWKWARD: [f32; 8] = [0.0, f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 1e-42, -2.5, 0.499_999_97, 2e38];
    if i.is_multiple_of(5) { AWKWARD[i / 5 % 8] } else { f32::from_bits(bits(i) as u32) }
}

fn results<T: Copy + Send + Sync>(on: &Auto, f: impl Fn(usize) -> T + Copy + Send + Sync) -> Vec<T> {
    collect(on, tabulated(LEN, f)).unwrap().to_vec().unwrap()
}

/// Compares as text, in which all NaNs are alike and the zeros are not.
fn exact<T: Copy + Send + Sync + Debug>(on: &Auto, f: impl Fn(usize) -> T + Copy + Send + Sync) {
    let results = results(on, f);
    assert_eq!(results.len(), LEN);
    for (i, result) in results.iter().enumerate() {
        assert_eq!(format!("{result:?}"), format!("{:?}", f(i)), "at {i}");
    }
}

/// Allows an error of a few units in the last place of `T`.
fn close<T, const N: usize>(on: &Auto, f: impl Fn(usize) -> [T; N] + Copy + Send + Sync)
where
    T: Copy + Send + Sync + Into<f64>,
{
    let tolerance = 16.0 * if size_of::<T>() == 4 { f32::EPSILON.into() } else { f64::EPSILON };
    for (i, result) in results(on, f).into_iter().enumerate() {
        for (k, (found, wanted)) in result.map(T::into).into_iter().zip(f(i).map(T::into)).enumerate() {
            assert!((found - wanted).abs() <= tolerance * wanted.abs(), "part {k} at {i}: {found}, not {wanted}");
        }
    }
}

macro_rules! corpus {
    ($($name:ident: $compare:ident($closure:expr);)*) => {$(
        mod $name {
            use super::*;

            fn check(on: Auto) {
                $compare(&on, $closure);
            }

            #[test]
            fn sim() {
                check(Auto::of(&Sim::new()));
            }

            #[test]
            #[ignore = "needs a GPU"]
            fn cuda() {
                check(Auto::of(&Cuda::new(0).unwrap()));
            }
        }
    )*};
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Dot,
    Circle(u8),
    Box { width: f32, area: u64 },
}

static PRIMES: [u32; 5] = [2, 3, 5, 7, 11];
static NAMES: [&str; 3] = ["one", "zwölf", ""];

/// A state of a machine that reads a number's bits from the top, and knows the number modulo 3.
struct State {
    remainder: u8,
    next: [&'static State; 2],
}

static ZERO: State = State { remainder: 0, next: [&ZERO, &ONE] };
static ONE: State = State { remainder: 1, next: [&TWO, &ZERO] };
static TWO: State = State { remainder: 2, next: [&ONE, &TWO] };

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

#[inline(never)]
fn out_of_line(x: u64) -> u32 {
    x.count_ones()
}

corpus! {
    integer_methods: exact(|i| {
        let x = bits(i);
        let unsigned = (x.leading_zeros(), x.rotate_right(i as u32), x.swap_bytes(), x.reverse_bits(), x.isqrt());
        let signed = ((x as i32).wrapping_pow(7), (x as i8).saturating_sub(100), (x as i64).rem_euclid(-9));
        (unsigned, signed, (x | 1).ilog10(), x.checked_mul(i as u64), (x as u16).abs_diff(i as u16))
    });
    wide_integers: exact(|i| {
        let x = u128::from(bits(i)) * u128::from(bits(i + 1));
        (x / u128::from(bits(i + 2) | 1), x % 1_000_003, x as i128 / -11, x.checked_mul(x >> 120), x >> (i % 128))
    });
    casts_saturate: exact(|i| {
        let (x, y) = (any_float(i), f64::from(any_float(i + 1)));
        ((x as i8, x as u8, x as i32, x as u32, x as i64, x as u64), (y as i16, y as u32, y as i64), bits(i) as f32)
    });
    wide_casts: exact(|i| {
        let (x, n) = (any_float(i), (u128::from(bits(i)) * u128::from(bits(i + 1))) >> (i % 128));
        (x as i128, x as u128, f64::from(x) as i128, (moderate(i) * 1e30) as u128, n as f32, n as f64, n as i128 as f64)
    });
    arithmetic_is_not_fused: exact(|i| {
        let (x, y, z) = (moderate(i), moderate(i + 1), moderate(i + 2));
        let narrow = (x as f32 * y as f32 + z as f32, any_float(i) / any_float(i + 1), any_float(i).sqrt().recip());
        (x * y - z, x.mul_add(y, z), (x as f32).mul_add(y as f32, 0.1), x.abs().sqrt(), narrow)
    });
    low_bits_of_a_double: exact(|i| (moderate(i) * 1.7).to_bits() as u32);
    low_bits_of_a_float: exact(|i| (moderate(i) as f32 * 1.7).to_bits() as u8);
    rounding: exact(|i| {
        let x = any_float(i);
        let whole = (x.round(), x.floor(), x.ceil(), x.trunc(), x.round_ties_even(), f64::from(x).round());
        (whole, x.fract(), x.signum(), x.clamp(-1.0, 1.0), x.total_cmp(&any_float(i + 1)), x.classify())
    });
    min_and_max_skip_nan: exact(|i| (any_float(i).min(moderate(i) as f32), any_float(i).max(moderate(i) as f32)));
    float_remainder: exact(|i| (any_float(i) % any_float(i + 1), moderate(i) % 0.37, moderate(i).rem_euclid(0.1)));
    integer_powers: close(|i| [moderate(i).powi(i as i32 % 9 - 4), moderate(i).powi(2), moderate(i).powi(-3)]);
    maths_f32: close(|i| {
        let x = moderate(i) as f32;
        let y = x.abs() / 128.0;
        [x.sin(), (x * 1e20).cos(), y.tan(), y.asin(), x.atan2(2.0), y.exp(), y.ln(), y.powf(0.3), x.tanh(), x.cbrt()]
    });
    maths_f64: close(|i| {
        let x = moderate(i);
        let y = x.abs() / 128.0;
        [x.sin_cos().1, y.acos(), x.exp2(), y.exp_m1(), y.ln_1p(), y.log2(), y.log10(), x.hypot(3.0), x.sinh(), x.asinh()]
    });
    the_libm_crate: close(|i| {
        let y = moderate(i).abs() / 32.0;
        [libm::erf(y), libm::tgamma(y), libm::sqrt(y), libm::fma(y, y, 1.0), libm::erff(y as f32).into()]
    });
    a_crate_that_detects_cpu_features: exact(|i| (half::f16::from_f32(moderate(i) as f32) * half::f16::PI).to_f32());
    enums: exact({
        let shapes = [Shape::Circle(3), Shape::Box { width: 1.5, area: 9 }, Shape::Dot];
        move |i| match shapes[i % 3] {
            Shape::Dot => Shape::Circle(i as u8),
            Shape::Circle(radius) => Shape::Box { width: radius.into(), area: bits(i) },
            Shape::Box { .. } => Shape::Dot,
        }
    });
    iterators: exact({
        let row = [3u32, 1, 4, 1, 5, 9, 2, 6];
        move |i| {
            let products = row.iter().zip(row.iter().rev()).skip(i % 3).filter(|&(&a, _)| a as usize != i % 10);
            products.map(|(a, b)| a * b).chain(row.windows(2).map(|pair| pair[0] ^ pair[1])).sum::<u32>()
        }
    });
    slices_are_copied: exact(|i| {
        let (from, mut to) = (bits(i).to_le_bytes().map(u16::from), [0; 8]);
        to[..i % 8].copy_from_slice(&from[..i % 8]);
        to.copy_within(..i % 5, 3);
        to.rotate_left(i % 7);
        to
    });
    slices_are_compared: exact({
        let text: [u8; 24] = std::array::from_fn(|k| k as u8 % 3 * 120);
        move |i| (text[..i % 9].cmp(&text[i % 5..]), text[..i % 9] == text[i % 4..][..i % 9], [bits(i) % 2; 5] == [1; 5])
    });
    a_short_sort: exact(|i| {
        let mut row: [u16; 9] = std::array::from_fn(|k| bits(i + k) as u16);
        row.sort_unstable();
        (row, row.binary_search(&(bits(i) as u16)).is_ok())
    });
    immutable_statics: exact(|i| (PRIMES[i % 5], NAMES[i % 3].chars().count(), NAMES[i % 3].len()));
    statics_in_a_cycle: exact(|i| (0..10).rev().fold(&ZERO, |state, bit| state.next[i >> bit & 1]).remainder);
    text: exact(|i| {
        let digits = [b'0' + (i % 10) as u8, b'7', bits(i) as u8];
        (str::from_utf8(&digits).ok().and_then(|text| text.parse::<u32>().ok()), char::from(digits[2]).is_alphabetic())
    });
    tail_recursion: exact(|i| gcd(bits(i) % 1000, bits(i + 1) % 1000));
    a_function_that_is_never_inlined: exact(|i| out_of_line(bits(i)));
    captured_functions_and_closures: exact({
        let (named, offset, marker) = (out_of_line, 5, PhantomData::<&u8>);
        let shifted = move |x: u32| x + offset;
        move |i| (shifted(named(bits(i))), size_of_val(&marker))
    });
    local_trait_objects_and_function_pointers: exact(|i| {
        let (add, double) = (|x: usize| x + i, |x: usize| x * 2);
        let objects: [&dyn Fn(usize) -> usize; 2] = [&add, &double];
        let pointers: [fn(u64) -> u32; 2] = [out_of_line, u64::trailing_zeros];
        (objects[bits(i) as usize % 2](7), pointers[i % 2](bits(i)))
    });
    a_capture_beyond_four_kibibytes: exact({
        let table: [u64; 1000] = std::array::from_fn(bits);
        move |i| table[bits(i) as usize % 1000]
    });
    hints: exact(|i| {
        std::hint::spin_loop();
        black_box(i) + 1
    });
    its_own_location: exact(|i| {
        let here = std::panic::Location::caller();
        (here.line(), here.column(), here.file().as_bytes()[i % 8])
    });
}
