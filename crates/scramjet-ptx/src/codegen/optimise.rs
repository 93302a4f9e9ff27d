//! The pass pipelines that follow inlining.

use super::{entry, wide};
use crate::llvm::{Module, Opcode};
use crate::passes::inline::{COMBINE, SIMPLIFY, tidy};
use crate::passes::size;

/// Loops over tiles nest no deeper than this, counting only those whose bounds wait for another to be unrolled.
const MOST_ROUNDS: usize = 6;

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
