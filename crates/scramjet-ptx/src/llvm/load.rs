//! Loads LLVM, checks its version and sets its process-wide options.

use super::{api, message};
use crate::crash;
use libloading::Library;
use std::ffi::CStr;
use std::ops::RangeInclusive;
use std::path::Path;

/// The major versions that the tests have passed with.
const KNOWN: RangeInclusive<u32> = 22..=22;

const OPTIONS: &[&CStr] = &[
    c"scramjet",
    // A tile stays in registers only if every loop over it is unrolled, however large the closure in it. Loops with
    // more steps than a tile has words are the user's own, and get the usual treatment.
    c"-unroll-threshold=60000",
    c"-unroll-full-max-count=64",
    c"-unroll-max-upperbound=32",
    // A thread has no vector unit. These passes would split a wide load into its words, or make its unaligned twin
    // look like it, after which the two are merged into the slower.
    c"-vectorize-loops=false",
    c"-interleave-loops=false",
    c"-vectorize-slp=false",
    c"-disable-vector-combine",
    // Rust never fuses a multiplication with an addition.
    c"-nvptx-fma-level=0",
    // There is no library to convert between floats and 128-bit integers.
    c"-expand-fp-convert-bits=64",
    // The bitcode is this LLVM's own; verifying it again costs as much as reading it.
    c"-disable-auto-upgrade-debug-info",
];

/// Makes the LLVM at `path` the one that this process uses, or says why it cannot be.
pub fn load(path: &Path, any_version: bool) -> Result<(), String> {
    let unusable = |why: String| format!("the LLVM at {} cannot be used: {why}", path.display());
    // SAFETY: the initialisers of LLVM only register its options.
    let library = unsafe { Library::new(path) }
        .map_err(|error| unusable(std::error::Error::source(&error).unwrap_or(&error).to_string()))?;
    let library = Box::leak(Box::new(library));
    check_version(major_version(library), any_version).and_then(|()| api::bind(library)).map_err(unusable)?;

    api::InitializeNVPTXTargetInfo();
    api::InitializeNVPTXTarget();
    api::InitializeNVPTXTargetMC();
    api::InitializeNVPTXAsmPrinter();
    let options: Vec<_> = OPTIONS.iter().map(|option| option.as_ptr()).collect();
    api::ParseCommandLineOptions(options.len() as i32, options.as_ptr(), c"".as_ptr());

    extern "C" fn fatal(reason: api::Text) {
        crash::report(&message(reason))
    }
    api::InstallFatalErrorHandler(fatal);
    Ok(())
}

fn major_version(library: &Library) -> Option<u32> {
    let [mut major, mut minor, mut patch] = [0; 3];
    // SAFETY: this is the signature of `LLVMGetVersion`, which writes three numbers.
    unsafe {
        let get = library.get::<unsafe extern "C" fn(*mut u32, *mut u32, *mut u32)>(b"LLVMGetVersion").ok()?;
        get(&mut major, &mut minor, &mut patch);
    }
    Some(major)
}

fn check_version(major: Option<u32>, any_version: bool) -> Result<(), String> {
    let (oldest, newest) = KNOWN.into_inner();
    match major {
        Some(major) if KNOWN.contains(&major) || any_version => Ok(()),
        Some(major) if major > newest => Err(format!(
            "it is version {major}, and this Scramjet knows versions up to {newest}. Update Scramjet, use an older \
             Rust, or build with SCRAMJET_ANY_LLVM=1 to try it anyway"
        )),
        _ => Err(format!("it is not LLVM {oldest} or later. Use a Rust toolchain from rustup")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_versions_pass_unless_asked() {
        let (oldest, newest) = KNOWN.into_inner();
        assert_eq!(check_version(Some(newest), false), Ok(()));
        assert!(check_version(Some(newest + 1), false).unwrap_err().contains("SCRAMJET_ANY_LLVM=1"));
        assert_eq!(check_version(Some(newest + 1), true), Ok(()));
        assert!(check_version(Some(oldest - 1), false).unwrap_err().contains("rustup"));
        assert!(check_version(None, true).is_err());
    }
}
