//! Choosing a policy, and how `Sim` fails. This crate has no `kernels!()`, on purpose.

use scramjet::prelude::*;
use scramjet::{Error, PolicyKind, Result};

#[test]
fn a_name_gives_its_policy() -> Result<()> {
    assert_eq!("seq".parse::<Auto>()?.to_string(), "seq");
    assert!("par".parse::<Auto>()?.to_string().starts_with("par ("));
    assert_eq!(Auto::of(&Auto::of(&Sim::with_seed(7))).to_string(), "sim (seed 7)");
    assert_eq!("auto".parse::<Auto>()?.to_string().starts_with("cuda:0"), Cuda::new(0).is_ok());
    for name in ["", "gpu", "Seq", "cuda:", "cuda:-1", "cuda:x", "sim:1"] {
        assert!(matches!(name.parse::<Auto>(), Err(Error::InvalidArgument { .. })), "{name}");
    }
    assert!(matches!("cuda:999".parse::<Auto>(), Err(Error::GpuUnavailable { .. })));
    Ok(())
}

#[test]
fn auto_says_what_it_chose_and_why_not_a_gpu() -> Result<()> {
    for (name, kind) in [("seq", PolicyKind::Seq), ("par", PolicyKind::Par), ("sim", PolicyKind::Sim)] {
        let on: Auto = name.parse()?;
        assert_eq!((on.kind(), on.why_not_gpu().is_none()), (kind, true));
    }
    let (on, why) = (Auto::of(&Auto::new()), Cuda::new(0).err());
    assert_eq!(on.kind(), if why.is_some() { PolicyKind::Par } else { PolicyKind::Cuda });
    assert_eq!(on.why_not_gpu().map(Error::to_string), why.as_ref().map(Error::to_string));
    Ok(())
}

#[test]
#[cfg(target_os = "linux")]
fn auto_misses_the_kernels_even_on_the_cpu() {
    for on in [Auto::of(&Seq), Auto::of(&Par), Auto::of(&Sim::new()), Auto::new()] {
        let error = for_each(&on, 0..3, |_| ()).unwrap_err();
        assert!(matches!(error, Error::NoKernels { .. }) && error.to_string().contains("kernels!()"), "{error}");
    }
}

#[test]
fn a_panic_leaves_sim_usable() -> Result<()> {
    let on = Sim::new();
    let table = Vector::from_slice(&on, &[1, 0, 3])?;
    let view = table.view();
    let (outcome, here) = (collect(&on, tabulated(3, move |i| view[i + 1])), line!());
    assert!(matches!(outcome, Err(Error::Panicked { file, line, .. }) if file == file!() && line == here));
    let (outcome, here) = (reduce(&on, &table, 6, |a, b| a / b), line!());
    assert!(matches!(outcome, Err(Error::Panicked { line, .. }) if line == here));
    assert_eq!(reduce(&on, &table, 0, op::plus)?, 4);
    Ok(())
}

#[test]
fn sim_reports_a_write_past_an_allocation() -> Result<()> {
    let on = Sim::new();
    let mut short = Vector::filled(&on, 10, 0u32)?;
    // SAFETY: the view is one item too long, but that item lies in the simulator's guard zone.
    let long = unsafe { ViewMut::from_raw_parts(&on, short.as_mut_ptr(), 11) };
    assert!(matches!(copy(&on, 0..11u32, long), Err(Error::CheckFailed { reason, .. }) if reason.contains("40 bytes")));
    Ok(())
}

#[test]
fn a_grid_that_no_gpu_can_have_is_refused() {
    let outcome = for_each(&Sim::new(), 0..1usize << 60, |_| ());
    assert!(matches!(outcome, Err(Error::LimitExceeded { .. })), "{outcome:?}");
}
