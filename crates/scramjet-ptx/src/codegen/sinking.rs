//! Keeps the code generator from sinking choices past branches.
//!
//! It computes a value as late as it can, so that a path which does not need it skips the work. A merge chooses one of
//! two items at each step, and stores its choices at the end. Sunk to there, each keeps both items and a flag in
//! registers, and the tile spills.

use super::entry;
use crate::llvm::{Builder, Module, Opcode, Type, Value};

/// Gives each `select` on an `opaque_flag` a use where it stands. That use leaves no code.
pub fn pin_choices(module: &Module) {
    let is_opaque =
        |flag: Value| flag.is_instruction() && flag.opcode() == Opcode::Call && flag.callee().as_assembly().is_some();
    let words = [16, 32, 64].map(|bits| module.context.integer(bits));
    let fits_a_register = |ty: Type| words.contains(&ty) || ty.float_bits().is_some();
    for choice in entry::get(module).find_all(Opcode::Choice) {
        if choice.is_select() && fits_a_register(choice.ty()) && is_opaque(choice.operands()[0]) {
            let fake_use = module.declare("llvm.fake.use", Type::variadic(module.context.void()));
            Builder::after(choice).call(fake_use, &[choice]);
        }
    }
}
