//! Follows a pointer through the offsets and choices that are made of it.

use crate::llvm::{Opcode, Value};
use std::collections::HashSet;

/// The values that may point into `object`, in a fixed order.
pub fn maybe_into(object: Value) -> Vec<Value> {
    let (mut found, mut known, mut next) = (vec![object], HashSet::from([object]), 0);
    while let Some(&pointer) = found.get(next) {
        let derived =
            pointer.users().into_iter().filter(|user| matches!(user.opcode(), Opcode::Offset | Opcode::Choice));
        found.extend(derived.filter(|&user| known.insert(user)));
        next += 1;
    }
    found
}

/// Those of them that can point nowhere else.
pub fn only_into(object: Value) -> Vec<Value> {
    let mut found = maybe_into(object);
    let mut known: HashSet<Value> = found.iter().copied().collect();
    let may_stray = |value: Value, known: &HashSet<Value>| {
        value != object && value.operands().iter().any(|source| source.ty() == object.ty() && !known.contains(source))
    };
    while let Some(index) = found.iter().position(|&value| may_stray(value, &known)) {
        known.remove(&found.remove(index));
    }
    found
}
