//! Takes the overflow checks of a debug build out of the kernels' own arithmetic, which then wraps as in a release build.
//!
//! There is a check for each index of each slot of a tile, so they cost much build time and many registers. The
//! simulator keeps them, and so do closures and ranges.

use crate::llvm::{Module, Value};

/// As they are mangled: the modules that only compute places in tiles and grids.
const MODULES: [&str; 4] = ["6kernel", "5block", "4warp", "6thread"];
/// The checks that only a debug build makes. Those of a division are in every build.
const OPERATIONS: [&str; 6] = ["add", "sub", "mul", "neg", "shl", "shr"];

/// It needs the functions' names, and must come before any optimisation.
pub fn drop_own_checks(module: &Module) {
    let panics = OPERATIONS.map(|operation| format!("panic_const_{operation}_overflow"));
    let is_panic = |name: String| panics.iter().any(|panic| name.ends_with(panic));
    let functions = module.functions().into_iter().filter(|function| function.is_declaration());
    for call in functions.filter(|function| is_panic(function.name())).flat_map(Value::users) {
        if call.is_instruction() && is_own(&call.parent().name()) {
            let block = call.block();
            block.users().into_iter().for_each(|branch| branch.never_branch_to(block));
        }
    }
}

/// Whether a symbol of either mangling is defined in one of [`MODULES`]. The first crate in it is the one that defines it.
fn is_own(symbol: &str) -> bool {
    let path = symbol.strip_prefix("_ZN").or_else(|| Some(symbol.split_once("Cs")?.1.split_once('_')?.1));
    let inside = path.and_then(|path| path.strip_prefix("16scramjet_kernels"));
    inside.is_some_and(|path| MODULES.iter().any(|module| path.starts_with(module)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_defining_module_counts() {
        assert!(is_own("_ZN16scramjet_kernels6thread5share5Share8position17h0123456789abcdefE"));
        assert!(is_own("_RNvXs_NtNtCs1aB_16scramjet_kernels6kernel4scanINtB4_4ScanNCNvCs2_3app4main0E3run"));
        assert!(!is_own("_RNvXNtNtCs1aB_16scramjet_kernels5range8countingINtB2_8CountingmE6lookup"));
        assert!(!is_own("_RINvCs2_3app3addNtNtCs1aB_16scramjet_kernels6thread6ChoiceE"));
    }
}
