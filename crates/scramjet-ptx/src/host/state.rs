//! Takes out of bitcode what belongs to the running host program: its mutable statics and its panic machinery.

use crate::llvm::{Builder, Module};
use crate::panics;

/// Prepares freshly read bitcode. It must come before any optimisation.
pub fn disown(module: &Module) {
    for variable in module.variables() {
        let name = variable.name();
        if name.starts_with("llvm.") {
            variable.delete_variable();
        } else if !variable.is_constant() && !variable.is_declaration() && !name.starts_with("scramjet_") {
            // Without the host code that writes it, LLVM would take a mutable static for its first value.
            variable.forget_initializer();
        }
    }
    // With debug assertions, std checks the preconditions of its unsafe functions, at a cost in registers and in
    // build time. The host's policies still check them.
    for function in module.functions() {
        if function.is_used()
            && function.name().contains("18precondition_check")
            && function.rust_name().contains("core::")
        {
            let nothing = module.add_helper(function.signature());
            Builder::body_of(nothing).ret(None);
            function.replace_uses_with(nothing);
        }
    }
    panics::redirect(module);
}
