//! The pass pipelines.

use super::entry;
use crate::llvm::{Module, Opcode};

/// Loops over tiles nest no deeper than this, counting only those whose bounds wait for another to be unrolled.
const MOST_ROUNDS: usize = 6;

/// LLVM skips jump threading for a GPU, so this runs portably. Without it an `Option` that is made and then matched
/// stays a value, and a loop over an iterator has no trip count. It never copies a convergent call.
const TIDY: &str =
    "sroa<modify-cfg>,early-cse<memssa>,simplifycfg,jump-threading,instcombine<no-verify-fixpoint>,simplifycfg";

/// Inlines every function that is not recursive or maths. Only then can arrays live in registers, and pointers be
/// known as global or shared.
///
/// It goes from the leaves up and tidies each function first, so that what is copied is small.
pub fn inline_all(module: &Module) -> Result<(), String> {
    for function in module.functions() {
        if !function.is_declaration() && !function.is_visible() && !crate::library::is_maths(function) {
            function.remove_attribute("noinline");
            function.add_attribute("alwaysinline");
        }
    }
    module.run_portably(&format!(
        "function(lower-expect,simplifycfg,sroa<modify-cfg>),\
         cgscc(devirt<8>(inline<only-mandatory>,function({TIDY}))),globaldce"
    ))
}

/// Unrolls loops until no array is left in local memory, or none more goes.
///
/// It comes before the usual pipeline, which would first turn some of those loops into `memcpy`s of unknown length.
pub fn dissolve_arrays(module: &Module) -> Result<(), String> {
    let entry = entry::get(module);
    let mut size = 0;
    for _ in 0..MOST_ROUNDS {
        let before = std::mem::replace(&mut size, entry.instructions().len());
        if before == size || entry.find_all(Opcode::Alloca).is_empty() {
            break;
        }
        module.run_portably(&format!(
            "function(correlated-propagation,simplifycfg,instcombine<no-verify-fixpoint>,\
             loop-mssa(loop-instsimplify,loop-simplifycfg,loop-rotate),loop(indvars,loop-deletion),\
             loop-unroll<O3;no-partial;no-runtime;no-peeling;upperbound>,{TIDY})"
        ))?;
    }
    Ok(())
}

/// The usual pipeline.
pub fn finish(module: &Module) -> Result<(), String> {
    module.run("default<O3>")
}
