//! One test body as a test under each policy. Bodies take `&Auto`, so their kernels are built once.

use scramjet::prelude::*;
use std::fmt::Debug;
use std::process::Command;

pub type Outcome = scramjet::Result<()>;
pub type Items<T> = Vector<T, Dynamic>;

/// Makes four tests of each function. After `alone:`, the GPU test gets a process of its own, and may wreck it.
macro_rules! every_policy {
    ($($body:ident),+ $(,)?) => {
        every_policy!(@with false, $($body)+);
    };
    (alone: $($body:ident),+ $(,)?) => {
        every_policy!(@with true, $($body)+);
    };
    (@with $alone:literal, $($body:ident)+) => {
        every_policy!(@cpu seq $($body)+);
        every_policy!(@cpu par $($body)+);
        every_policy!(@cpu sim $($body)+);
        every_policy!(@gpu $alone, $($body)+);
    };
    (@cpu $policy:ident $($body:ident)+) => {
        mod $policy {$(
            #[test]
            fn $body() -> crate::harness::Outcome {
                super::$body(&stringify!($policy).parse::<scramjet::Auto>()?)
            }
        )+}
    };
    (@gpu $alone:literal, $($body:ident)+) => {
        mod cuda {$(
            #[test]
            #[ignore = "needs a GPU"]
            fn $body() -> crate::harness::Outcome {
                crate::harness::on_gpu($alone, concat!(module_path!(), "::", stringify!($body)), super::$body)
            }
        )+}
    };
}

pub fn on_gpu(alone: bool, path: &str, body: fn(&Auto) -> Outcome) -> Outcome {
    const CHILD: &str = "SCRAMJET_TEST_CHILD";
    if !alone || std::env::var_os(CHILD).is_some() {
        return body(&"cuda".parse()?);
    }
    let (_, name) = path.split_once("::").unwrap();
    let mut child = Command::new(std::env::current_exe().unwrap());
    let output = child.args([name, "--exact", "--ignored"]).env(CHILD, "1").output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && text.contains("1 passed"), "{text}");
    Ok(())
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Host,
    Sim,
    Gpu,
}

pub fn kind(on: &Auto) -> Kind {
    match &on.to_string()[..3] {
        "sim" => Kind::Sim,
        "cud" => Kind::Gpu,
        _ => Kind::Host,
    }
}

pub fn small_only() -> bool {
    std::env::var_os("SCRAMJET_TEST_SMALL").is_some()
}

pub fn up<T: Plain>(on: &Auto, items: &[T]) -> Items<T> {
    Vector::from_slice(on, items).unwrap()
}

/// What a call writes to an output of exactly `room` slots.
#[track_caller]
pub fn written<T: Plain>(on: &Auto, room: usize, call: impl FnOnce(scramjet::Spare<T, Dynamic>) -> Outcome) -> Vec<T> {
    let mut out = Vector::with_capacity(on, room).unwrap();
    call(out.spare()).unwrap();
    out.to_vec().unwrap()
}

/// That a call writes `want` to an output of exactly that length.
#[track_caller]
pub fn writes<T: Plain + PartialEq + Debug>(
    on: &Auto,
    want: &[T],
    call: impl FnOnce(scramjet::Spare<T, Dynamic>) -> Outcome,
) {
    same(&written(on, want.len(), call), want);
}

/// As [`writes`], for a call that gives the count.
#[track_caller]
pub fn selects<T: Plain + PartialEq + Debug>(
    on: &Auto,
    want: &[T],
    call: impl FnOnce(scramjet::Spare<T, Dynamic>) -> scramjet::Result<usize>,
) {
    writes(on, want, |out| call(out).map(|count| assert_eq!(count, want.len())));
}

/// That a call turns `data` into `want`.
#[track_caller]
pub fn turns<T: Plain + PartialEq + Debug>(
    on: &Auto,
    data: &[T],
    want: &[T],
    call: impl FnOnce(&mut Items<T>) -> Outcome,
) {
    let mut data = up(on, data);
    call(&mut data).unwrap();
    same(&data.to_vec().unwrap(), want);
}

/// That a call moves `want` to the front of `data`, and gives its length.
#[track_caller]
pub fn keeps<T: Plain + PartialEq + Debug>(
    on: &Auto,
    data: &[T],
    want: &[T],
    call: impl FnOnce(&mut Items<T>) -> scramjet::Result<usize>,
) {
    turns(on, data, want, |data| call(data).map(|count| data.truncate(count)));
}

/// `assert_eq!` that shows only the first difference.
#[track_caller]
pub fn same<T: PartialEq + Debug>(got: &[T], want: &[T]) {
    if let Some(i) = got.iter().zip(want).position(|(got, want)| got != want) {
        panic!("item {i} of {} is {:?}, not {:?}", want.len(), got[i], want[i]);
    }
    assert_eq!(got.len(), want.len(), "the lengths differ");
}
