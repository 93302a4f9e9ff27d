//! Inlining, and the passes that clean up after it.

use super::size;
use crate::llvm::{Module, Value};

/// Branches stay branches until loops are unrolled: as a `select`, the step of an iterator has no trip count.
pub const SIMPLIFY: &str = "simplifycfg<no-speculate-blocks;keep-loops>";
pub const COMBINE: &str = "instcombine<no-verify-fixpoint>";

/// The passes that clean up after inlining or unrolling.
///
/// LLVM skips jump threading for a GPU, so they run portably. Without it an `Option` that is made and then matched
/// stays a value, which also hides trip counts. It never copies a convergent call.
pub fn tidy(before_threading: &str) -> String {
    format!("sroa<modify-cfg>,early-cse<memssa>,{SIMPLIFY},{before_threading}jump-threading,{COMBINE},{SIMPLIFY}")
}

/// Inlines every function that is not recursive or maths. Only then can arrays live in registers, and pointers be
/// known as global or shared.
///
/// It goes from the leaves up and tidies each function first, so that what is copied is small.
pub fn inline_all(module: &Module) -> Result<(), String> {
    for function in module.functions() {
        if !function.is_declaration() && !function.is_visible() && !is_maths(function) {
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

/// Whether `function` is one of `libm`'s, which are too large to inline at every item of a tile unasked.
pub fn is_maths(function: Value) -> bool {
    let name = function.name();
    name.starts_with("_RNvNtNtC") && name.contains("_4libm4math")
}
