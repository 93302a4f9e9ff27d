//! Checks an LLVM that Scramjet does not know, on the two kernels of `scramjet_kernels::probe`.
//!
//! They come from the crate's own bitcode and take every step that a real kernel takes. So a failure of any step,
//! before [`check`] has passed, is the toolchain's and not the crate's.

use crate::job::Image;

/// Whether `symbol` is that of a function of one of the probe's kernels.
pub fn is_probe(symbol: &str) -> bool {
    symbol.contains("5probe5Probe")
        && format!("{:#}", rustc_demangle::demangle(symbol)).contains("<scramjet_kernels::probe::Probe<")
}

/// What the PTX must hold, and what it would mean if it did not.
const PRESENT: [(&str, &str); 7] = [
    (".maxntid 64", "a kernel's description was misread"),
    ("%tid.x", "inline assembly was lost"),
    ("barrier.red.popc", "a barrier was lost"),
    ("ld.global.v", "a wide load was split"),
    ("mul.rn.f32", "a multiplication was fused or lost"),
    ("sub.s32", "a checked subtraction was lost"),
    ("exit;", "a panic does not stop its thread"),
];

/// What it must not hold, and what it would mean if it did.
const ABSENT: [(&str, &str); 2] = [(".local", "an array stayed in local memory"), (".func", "a call was not inlined")];

/// Judges the `image` of the sound kernel. `refused` is how many kernels were found to hold a host pointer.
pub fn check(image: Option<Image>, refused: usize) -> Result<(), String> {
    let Some(Image { ptx, sites, .. }) = image.filter(|_| refused == 1) else {
        return Err("kernels that hold host pointers were not told from the others".into());
    };
    let missing = PRESENT.iter().find(|(text, _)| !ptx.contains(text));
    if let Some((_, meaning)) = missing.or(ABSENT.iter().find(|(text, _)| ptx.contains(text))) {
        return Err(meaning.to_string());
    }
    match &sites[..] {
        [site] if site.file.ends_with("probe.rs") && site.line > 0 => Ok(()),
        _ => Err("the place of a panic was misread".into()),
    }
}
