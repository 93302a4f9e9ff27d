//! Loads LLVM, checks its version and sets its process-wide options.

use super::{api, codes, message};
use crate::crash;
use libloading::Library;
use std::ffi::CStr;
use std::ops::RangeInclusive;
use std::path::Path;

/// The major versions that the tests have passed with.
const KNOWN: RangeInclusive<u32> = 22..=23;

/// Whether an LLVM can be relied on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    Known,
    /// A later major version, which must first pass the probe.
    Newer(u32),
}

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
pub fn load(path: &Path) -> Result<Version, String> {
    // SAFETY: the initialisers of LLVM only register its options.
    let library = unsafe { Library::new(path) }
        .map_err(|error| std::error::Error::source(&error).unwrap_or(&error).to_string())?;
    let library = Box::leak(Box::new(library));
    let version = check_version(major_version(library))?;
    api::bind(library)?;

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
    codes::learn().map(|()| version)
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

fn check_version(major: Option<u32>) -> Result<Version, String> {
    match major {
        Some(major) if KNOWN.contains(&major) => Ok(Version::Known),
        Some(major) if major > *KNOWN.end() => Ok(Version::Newer(major)),
        _ => Err(format!("it is not LLVM {} or later", KNOWN.start())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_older_versions_are_refused() {
        let (oldest, newest) = KNOWN.into_inner();
        assert_eq!(check_version(Some(oldest)), Ok(Version::Known));
        assert_eq!(check_version(Some(newest + 1)), Ok(Version::Newer(newest + 1)));
        assert_eq!(check_version(Some(oldest - 1)), Err("it is not LLVM 22 or later".into()));
        assert_eq!(check_version(None), check_version(Some(oldest - 1)));
    }
}
