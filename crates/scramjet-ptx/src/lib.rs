//! Turns the host bitcode of a crate into one PTX module for each of its kernels.
//!
//! This crate is internal to `scramjet` and changes with any release. `kernels!()` runs [`lower`] in a process of its
//! own, because LLVM's options are process-wide and LLVM may abort. The steps, by folder:
//!
//! 1. `extract` finds the kernels, refuses those that hold host pointers, and cuts the bitcode into one piece a kernel.
//! 2. `cache` answers for the pieces that were compiled before.
//! 3. `codegen` compiles the others, on several threads, taking what they lack from `library`.
//! 4. Kernels that were refused go through again with their debug info, so that the message can name the user's line.
//!
//! Each module uses only those in the rows below it.
//!
//! | modules | job |
//! |---|---|
//! | `machine_code` | Runs `ptxas` for the GPUs that the user names. |
//! | `cache`, `probe` | Keep results on disk; judge an LLVM that is not known. |
//! | `codegen` | Compiles one piece to PTX. |
//! | `extract` | Finds the kernels, and cuts out a piece for each. |
//! | `library` | Finds bitcode for what a piece only declares. |
//! | `passes`, `job` | Rewrites that several steps need; the types that [`lower`] takes and gives. |
//! | `panics` | Numbers the sites of panics. |
//! | `source` | Finds the user's code in debug info. |
//! | `llvm` | Wraps LLVM's C API. |
//! | `crash`, `parallel` | Report a crash of LLVM; run work on several threads. |

mod cache;
mod codegen;
mod crash;
mod extract;
mod job;
mod library;
mod llvm;
mod machine_code;
mod panics;
mod parallel;
mod passes;
mod probe;
mod source;

pub use crash::UNUSABLE_LLVM;
pub use job::{Failure, Image, Job, MachineCode};
pub use panics::Site;

use cache::Cache;
use codegen::Compiled;
use extract::{Piece, Pieces};
use library::Libraries;
use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::PathBuf;

/// The images of the crate's kernels, sorted by id. Call it once in a process, which it ends if LLVM aborts.
pub fn lower(job: &Job) -> Result<Vec<Image>, Failure> {
    crash::catch_signals();
    let read = |path: &PathBuf| fs::read(path).map_err(|error| format!("cannot read {}: {error}", path.display()));
    let bitcode = job.bitcode.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    start_llvm(job, &bitcode).map_err(Failure::Unavailable)?;
    let (Pieces { pieces, runtime }, mut symbols) = extract::cut(&bitcode, |symbol| !probe::is_probe(symbol))?;
    let libraries = Libraries::new(job, runtime);

    let (on_host, pieces): (Vec<_>, Vec<_>) =
        pieces.into_iter().partition(|piece| extract::is_on_host(&piece.kernel.entry));
    let (mut images, mut refused) = (Vec::new(), HashMap::new());
    for piece in &on_host {
        if passes::cuda_std::needs_a_gpu(&llvm::Context::new(llvm::ARCHITECTURE).parse(&piece.bitcode)?) {
            images.push(Compiled::default().into_image(piece));
        }
    }
    for (piece, result) in pieces.iter().zip(compile_all(job, &pieces, &libraries)) {
        match result {
            Ok(compiled) => images.push(compiled.into_image(piece)),
            Err(why) => _ = refused.insert(piece.kernel.symbol.clone(), piece.kernel.blame(&why)),
        }
    }
    symbols.extend(refused.keys().cloned());
    if symbols.is_empty() {
        images.sort_by_key(|image| image.id);
        machine_code::add(job, &mut images)?;
        return Ok(images);
    }

    let (pieces, mut errors) = extract::cut_refused(&bitcode, &symbols)?;
    let explained = parallel::map(&pieces, |piece| codegen::compile(piece, &libraries, false).err());
    for (piece, why) in pieces.iter().zip(explained) {
        refused.extend(why.map(|why| (piece.kernel.symbol.clone(), piece.kernel.blame(&why))));
    }
    errors.extend(refused.into_values());
    errors.sort();
    errors.dedup();
    Err(Failure::Errors(errors))
}

/// Loads the job's LLVM, and tries it on the probe if it is newer than any that is known.
fn start_llvm(job: &Job, bitcode: &[Vec<u8>]) -> Result<(), String> {
    let heading = format!("the LLVM at {} cannot be used: ", job.llvm.display());
    let fix = "Update Scramjet, or use an older Rust from rustup, no older than 1.95";
    let try_probe = || {
        let (Pieces { pieces, runtime }, refused) = extract::cut(bitcode, probe::is_probe)?;
        let compiled = compile_all(job, &pieces, &Libraries::new(job, runtime)).pop().transpose()?;
        probe::check(compiled.map(|compiled| compiled.into_image(&pieces[0])), refused.len())
    };
    let start = || match llvm::load(&job.llvm)? {
        llvm::Version::Known => Ok(()),
        llvm::Version::Newer(major) => try_probe().map_err(|why: String| {
            format!("it is version {major}, which this Scramjet does not know, and in a test kernel {why}")
        }),
    };
    crash::blaming_llvm(&heading, fix, start)
}

/// One result for each piece. Kernels that differ only in names and lines are compiled once.
fn compile_all(job: &Job, pieces: &[Piece], libraries: &Libraries) -> Vec<Result<Compiled, String>> {
    if pieces.is_empty() {
        return Vec::new();
    }
    let cache = Cache::open(job.cache.join("ptx"), &libraries.fingerprint());
    let keys: Vec<String> = pieces.iter().map(|piece| cache.key(piece)).collect();
    let mut seen = HashSet::new();
    let mut distinct: Vec<_> = keys.iter().zip(pieces).filter(|&(key, _)| seen.insert(key)).collect();
    distinct.sort_by_key(|(_, piece)| std::cmp::Reverse(piece.bitcode.len()));

    let results = parallel::map(&distinct, |&(key, piece)| match cache.get(key).filter(|_| !job.keep_ir) {
        Some(compiled) => Ok(compiled),
        None => codegen::compile(piece, libraries, job.keep_ir).inspect(|compiled| cache.put(key, compiled)),
    });
    let results: HashMap<_, _> = distinct.iter().map(|&(key, _)| key).zip(results).collect();
    // Code that reads its own source location is right only for the piece that it was compiled from.
    let result = |(key, piece): (&String, &Piece)| match &results[key] {
        Ok(compiled) if compiled.reads_sites => codegen::compile(piece, libraries, job.keep_ir),
        shared => shared.clone(),
    };
    keys.iter().zip(pieces).map(result).collect()
}
