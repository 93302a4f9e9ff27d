//! Misuse of the API that must not build, and words from the message of each.

use crate::project::Project;

/// Each case is the end of a function that has a policy `cuda`, a `Vec` named `host` and a `Vector` named `v`.
#[rustfmt::skip]
const ILL_TYPED: &[(&str, &str)] = &[
    ("reduce(&cuda, &host[..], 0, op::plus)?", "is not in `Device` memory, where this policy works"),
    ("to_vec(&cuda, zip((&v, &host)).map(|(a, b)| a + b))?", "is not in `Device` memory"),
    ("to_vec(&cuda, v.view().permute(&host))?", "is not in `Device` memory"),
    ("to_vec(&cuda, v.view().chain(&host))?", "is not in `Device` memory"),
    ("count_if(&cuda, refs(&host), |_| true)?", "`Device` memory"),
    ("sort(&Auto::new(), &mut host)?", "is not in `Dynamic` memory"),
    ("fn f<P: Policy>(on: &P) { to_vec(on, &[1]); }", "where this policy works"),
    ("sort(&Par, &mut v)?", "is not in `Host` memory"),
    ("transform(&cuda, &v, &mut v, |x| x + 1)?", "E0502"),
    ("let t = v.view(); sort_on(&cuda, &mut v, move |i| t[i as usize])?", "E0502"),
    ("let t = v.atomic_view(); for_each(&cuda, &v, move |x| _ = t.fetch_add(0, x))?", "E0502"),
    ("let t = v.view(); copy(&cuda, t, v.spare())?", "E0502"),
    ("sort(&cuda, zip((&mut v, &mut v)))?", "E0499"),
    ("let t = v.view(); drop(v); to_vec(&cuda, t)?", "E0505"),
    ("let t = { let w = collect(&cuda, 0..3)?; w.view() }; to_vec(&cuda, t)?", "E0597"),
    ("fn f<'a>(v: ViewMut<'a, &'static u8, Host>) -> ViewMut<'a, &'a u8, Host> { v }", "invariant"),
    ("sort(&cuda, &v)?", "cannot be written"),
    ("sort(&cuda, v.spare())?", "cannot be changed in place"),
    ("sort(&cuda, v.view_mut().permute(0..2))?", "E0277"),
    ("sort(&cuda, v.view_mut().map(|x| x))?", "go one way only"),
    ("to_vec(&cuda, &mut v)?", "E0277"),
    ("to_vec(&cuda, (0..3).map(|x| x))?", "an `Iterator` is not a range"),
    ("sort_by_key(&cuda, &mut v, |x: i32| -x)?", "for a key function use the `_on` form, such as `sort_on`"),
    ("segmented_sort(&cuda, &mut v, (0..=8).step_by(2))?", "`(0..=n).into_range().step_by(c)`"),
    ("segmented_sort(&cuda, &mut v, (0..=8).step_by(2))?", "pass `chunks(c)`"),
    ("let mut out = v.view_mut(); for_each(&cuda, 0..1usize, move |i| out[i] = 1)?", "cannot write `out[i] = x`"),
    ("let mut out = v.view_mut(); for_each(&cuda, 0..1usize, |i| out[i] = 1)?", "a slice in `for_each_segment`"),
    ("for_each(&cuda, 0..1, move |_| _ = v.len())?", "capture its `view()`"),
    ("fill(&cuda, v.take(1), 0)?", "pass `&mut vector` or a `view_mut()`"),
    ("cuda.iter(&v).filter(|x| x > 0).map(|x| x).enumerate()", "`collect()` and start a new chain"),
    ("cuda.iter(&v).flat_map(|n| (0..n).map(|x| x))", "write `(a..b).into_range().map(f)`"),
    ("cuda.iter(&v).flat_map(|_| &[1, 2])", "cannot take items from"),
    ("cuda.iter(&v).zip(&host)", "is not an input or a chain in `Device` memory"),
    ("cuda.iter(&v).map(|x| x > 0).sum()?", "use `reduce(op::plus)`"),
    ("to_vec(&Par, &vec![String::new()])?", "use `refs(..)`"),
    ("#[derive(Clone, Copy)] struct S; sort(&Par, &mut [S])?", "has no default order"),
    ("let w = v.view_mut(); copy(&cuda, &w, w)?", "E0505"),
    ("let mut w = v.view_mut(); sort(&cuda, &w)?", "E0277"),
    ("#[derive(Clone, Debug)] struct M; impl Policy for M { type Space = Host; }", "sealed"),
    ("struct M; impl scramjet::Range for M { type Item = u8; }", "sealed"),
    ("for_each(&cuda, 0..1, move |i| _ = host[i])?", "E0277"),
    ("let calls = std::cell::Cell::new(0); for_each(&Par, 0..1, |_| calls.set(1))?", "cannot be shared between threads"),
];

/// Ways to leave a gap in a `spare()`, and the function that refuses each. They show once the types are right.
#[rustfmt::skip]
const GAPS: &[(&str, &str)] = &[
    ("copy(&cuda, 0..1, v.spare().skip(1))?", "::skip"),
    ("copy(&cuda, 0..1, v.spare().take(2).rev())?", "::rev"),
    ("copy(&cuda, 0..1, discard().take(1).chain(&mut v.spare()).step_by(2))?", "::step_by"),
    ("scatter(&cuda, zip((0..1, 0..1)), 1..2, zip((discard(), v.spare())))?", "::permute"),
    ("copy(&cuda, 0..1, v.spare().checked_cast::<u8>().transposed(1, 2))?", "::transposed"),
    ("transform_if(&cuda, 0..1, v.spare().map_write(|x| x), |x| x, |_| false)?", "Optional"),
];

/// The errors of a library in which case `i` is on line `i + 2`.
fn errors(name: &str, cases: &[(&str, &str)]) -> Vec<String> {
    let start = "let (cuda, mut host) = (Cuda::new(0)?, vec![1]); let mut v = Vector::from_slice(&cuda, &host)?;";
    let mut source = String::from("#![allow(warnings)] use scramjet::prelude::*;\n");
    for (i, (case, _)) in cases.iter().enumerate() {
        source += &format!("pub fn case_{i}() -> scramjet::Result<()> {{ {start} {case}; Ok(()) }}\n");
    }
    let outcome = Project::new(name, "").write("src/lib.rs", &source).cargo("build");
    outcome.fails().text.replace("scramjet::", "").split("\nerror").map(String::from).collect()
}

#[test]
fn what_is_ill_typed_says_why() {
    let errors = errors("ill_typed", ILL_TYPED);
    for (i, (case, words)) in ILL_TYPED.iter().enumerate() {
        let own: Vec<_> = errors.iter().filter(|error| error.contains(&format!("--> src/lib.rs:{}:", i + 2))).collect();
        assert!(own.iter().any(|error| error.contains(words)), "`{case}` does not say `{words}`:\n{own:#?}");
    }
}

#[test]
fn spare_capacity_takes_no_gaps() {
    let errors = errors("gaps", GAPS);
    for (case, function) in GAPS {
        let is_it = |error: &String| error.contains("must be filled from the front") && error.contains(function);
        assert!(errors.iter().any(is_it), "`{case}` is not refused:\n{}", errors.join("\n"));
    }
}

#[test]
fn only_plain_memory_is_lent_as_slices() {
    let errors = errors("slices", &[("scramjet::for_each_segment(&cuda, 0..2, v.view_mut().rev(), |_, _| {})?", "")]);
    assert!(errors.iter().any(|error| error.contains("pass `&mut vector` or a `slice_mut`")), "{}", errors.join("\n"));
}
