//! Narrows atomic operations from the whole system to one GPU.

use super::entry;
use crate::llvm::Module;

/// LLVM's name for the scope that all of Rust's atomic operations have.
const SYSTEM: &str = "";

/// Gives the GPU's scope to each atomic operation that has the system's, which is slower.
///
/// While a kernel runs, neither the host nor another GPU uses the memory that it writes.
pub fn narrow(module: &Module) {
    for instruction in entry::get(module).instructions() {
        instruction.replace_scope(SYSTEM, "device");
    }
}
