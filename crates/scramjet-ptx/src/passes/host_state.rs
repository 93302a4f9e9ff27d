//! Takes out of bitcode what belongs to the running host program: its mutable statics, its profile counters and
//! its panic machinery.

use crate::llvm::{Builder, Module, Value};
use crate::panics;
use std::collections::HashSet;

/// How the names start of the variables that `-Cinstrument-coverage` and `-Cprofile-generate` add.
const PROFILE_DATA: [&str; 4] = ["__profc_", "__profd_", "__profbm_", "__profvp_"];

/// Prepares freshly read bitcode. It must come before any optimisation.
pub fn disown(module: &Module) {
    for variable in module.variables() {
        let name = variable.name();
        if name.starts_with("llvm.") {
            variable.delete_variable();
        } else if PROFILE_DATA.iter().any(|start| name.starts_with(start)) {
            erase_updates(variable);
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
    super::cuda_std::mark_stubs(module);
    panics::redirect(module);
}

/// Erases the stores, atomic additions and calls that update `counters`, a variable or a constant offset into one.
///
/// The variable stays defined, so an update that the host's optimiser has disguised only counts in the GPU's own copy.
fn erase_updates(counters: Value) {
    let mut users = counters.users();
    let mut seen = HashSet::new();
    users.retain(|&user| !user.is_variable() && seen.insert(user));
    for user in users {
        if !user.is_instruction() {
            erase_updates(user);
        } else if !user.is_used() {
            user.erase();
        }
    }
}
