//! Refuses a kernel that would take minutes to compile, and as long again for the driver to load.
//!
//! Everything is inlined, so code grows with the number of paths through the call graph, and time faster still.

use crate::llvm::{Module, Opcode, Value};
use std::collections::HashMap;

/// The most LLVM instructions in a kernel. Scramjet's own have under 10,000, and one that formats an `f64` has 60,000.
const MOST_INSTRUCTIONS: usize = 100_000;
/// The most that are handed to the inliner, whose tidying leaves from a half to a tenth.
const MOST_UNOPTIMISED: usize = 500_000;

/// Checks the size that each visible function would have with all its `alwaysinline` callees copied in.
pub fn check_before_inlining(module: &Module) -> Result<(), String> {
    let mut known = HashMap::new();
    let mut roots = module.functions().into_iter().filter(|function| function.is_visible());
    if roots.any(|root| inlined_size(root, &mut known) > MOST_UNOPTIMISED) {
        return Err(refusal(&format!("{MOST_UNOPTIMISED} instructions before optimisation")));
    }
    Ok(())
}

/// Checks the size that `function` has now, and returns it.
pub fn check(function: Value) -> Result<usize, String> {
    let size = function.instructions().len();
    if size > MOST_INSTRUCTIONS { Err(refusal(&format!("{MOST_INSTRUCTIONS} instructions"))) } else { Ok(size) }
}

fn inlined_size(function: Value, known: &mut HashMap<Value, usize>) -> usize {
    if let Some(&size) = known.get(&function) {
        return size;
    }
    // A recursive call is not inlined.
    known.insert(function, 0);
    let callees = function.find_all(Opcode::Call).into_iter().map(Value::callee);
    let inlined = callees.filter(|callee| callee.is_function() && callee.has_attribute("alwaysinline"));
    let size =
        inlined.map(|callee| inlined_size(callee, known)).fold(function.instructions().len(), usize::saturating_add);
    known.insert(function, size);
    size
}

fn refusal(limit: &str) -> String {
    format!(
        "this closure cannot run on the GPU: with every call inlined, its kernel is over the limit of {limit}\n  \
         help: format text on the host, call a large function from one place in a loop, or split the work among \
         several calls"
    )
}
