//! Keeps 16-byte loads and stores whole.
//!
//! A kernel has each of them beside a twin for unaligned data. If the optimiser saw both, it would merge them into one
//! access of the lesser alignment. So they stay calls until it has finished, except on the side of a thread's own
//! array, which must be plain words to become registers.

use super::pointers;
use crate::llvm::{Builder, Module, Opcode, Value};
use std::collections::HashSet;

const ACCESSES: [&str; 2] = ["scramjet.load_16", "scramjet.store_16"];

/// Expands the accesses to the arrays of `function`.
pub fn expand_local(module: &Module, function: Value) -> Result<(), String> {
    let local: HashSet<Value> = function.find_all(Opcode::Alloca).into_iter().flat_map(pointers::maybe_into).collect();
    let library = module.context.parse(include_bytes!("wide.ll"))?;
    for name in ACCESSES {
        for call in module.calls_to(name).into_iter().filter(|call| local.contains(&call.arguments()[0])) {
            let by_words = module.declare(&format!("{name}.local"), call.callee_signature());
            call.replace_with(Builder::before(call).call(by_words, &call.arguments()));
        }
        library.function(name).expect("it is in the library").set_name("");
    }
    module.link(library)?;
    module.run("always-inline")
}

/// Expands all the others.
pub fn expand_rest(module: &Module) -> Result<(), String> {
    module.link(module.context.parse(include_bytes!("wide.ll"))?)?;
    module.run("always-inline")
}
