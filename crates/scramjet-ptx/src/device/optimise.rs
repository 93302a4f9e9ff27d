//! The pass pipelines.

use super::{entry, size, wide};
use crate::llvm::{Module, Opcode};

/// Loops over tiles nest no deeper than this, counting only those whose bounds wait for another to be unrolled.
const MOST_ROUNDS: usize = 6;

/// Branches stay branches until loops are unrolled: as a `select`, the step of an iterator has no trip count.
const SIMPLIFY: &str = "simplifycfg<no-speculate-blocks;keep-loops>";
const COMBINE: &str = "instcombine<no-verify-fixpoint>";

/// The passes that clean up after inlining or unrolling.
///
/// LLVM skips jump threading for a GPU, so they run portably. Without it an `Option` that is made and then matched
/// stays a value, which also hides trip counts. It never copies a convergent call.
fn tidy(before_threading: &str) -> String {
    format!("sroa<modify-cfg>,early-cse<memssa>,{SIMPLIFY},{before_threading}jump-threading,{COMBINE},{SIMPLIFY}")
}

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
    size::check_before_inlining(module)?;
    // rustc may give a loop several back edges. Once its variables are registers, LLVM would take it for two loops.
    module.run_portably(&format!(
        "function(lower-expect,loop-simplify,sroa<modify-cfg>),\
         cgscc(devirt<8>(inline<only-mandatory>,function({}))),globaldce",
        tidy("")
    ))
}

/// Unrolls loops until no array is left in local memory, or none more goes.
///
/// It comes before the usual pipeline, which would first turn some of those loops into `memcpy`s of unknown length.
pub fn dissolve_arrays(module: &Module) -> Result<(), String> {
    let entry = entry::get(module);
    let mut size = 0;
    for _ in 0..MOST_ROUNDS {
        let before = std::mem::replace(&mut size, size::check(entry)?);
        if before == size || entry.find_all(Opcode::Alloca).is_empty() {
            break;
        }
        wide::expand_local(module, entry)?;
        module.run_portably(&format!(
            "function(correlated-propagation,{SIMPLIFY},{COMBINE},\
             loop-mssa(loop-instsimplify,loop-simplifycfg,loop-rotate),loop(indvars,loop-deletion),\
             loop-unroll<O3;no-partial;no-runtime;no-peeling;upperbound>,{})",
            // Threading would give each dead copy of an unrolled array new phis, in time that grows with their square.
            tidy(&format!("{COMBINE},{SIMPLIFY},"))
        ))?;
    }
    Ok(())
}

/// The usual pipeline.
pub fn finish(module: &Module) -> Result<(), String> {
    size::check(entry::get(module))?;
    module.run("default<O3>")?;
    size::check(entry::get(module))?;
    define_choices(module);
    Ok(())
}

/// Makes zero of each value that some path leaves undefined, such as an item that a guarded load skips.
///
/// ptxas takes a register that one path does not write to hold what it held before. In a loop it is then live all the
/// way round, and a tile of such registers spills.
fn define_choices(module: &Module) {
    for choice in entry::get(module).find_all(Opcode::Choice) {
        for (index, operand) in (0..).zip(choice.operands()) {
            if operand.is_undefined() {
                choice.set_operand(index, operand.ty().zero());
            }
        }
    }
}
