//! Negations and absolute values, as other operations.
//!
//! ptxas folds them into the instructions that use them. For integers, 13.0 loses a negation that feeds two `min`s or
//! `max`es, and takes the absolute value of `MIN` to be positive. For floats, PTX leaves open what they make of a NaN,
//! where Rust changes only its sign.

use super::{HIDDEN_ZERO, Instruction};

pub fn spell_out(Instruction { operation, ty, operands }: &Instruction) -> Option<Vec<String>> {
    let (&("neg" | "abs"), &[result, value]) = (operation, &operands[..]) else { return None };
    let is_absolute = *operation == "abs";
    match *ty {
        "s32" | "s64" => Some(of_integer(ty, result, value, is_absolute)),
        "f16" | "f32" | "f64" => {
            let sign = 1u64 << (ty[1..].parse::<u32>().ok()? - 1);
            let (operation, mask) = if is_absolute { ("and", sign - 1) } else { ("xor", sign) };
            Some(vec![format!("{operation}.b{} {result}, {value}, {mask:#x}", &ty[1..])])
        }
        _ => None,
    }
}

/// Subtracts from the hidden zero. ptxas knows `0 - x` and `x * -1` as negations, and may learn any other formula.
fn of_integer(ty: &str, result: &str, value: &str, is_absolute: bool) -> Vec<String> {
    let mut lines = Vec::from(HIDDEN_ZERO.map(String::from));
    lines.push(format!(".reg .{ty} %negated"));
    let mut zero = "%zero";
    if ty == "s64" {
        lines.push("cvt.u64.u32 %negated, %zero".into());
        zero = "%negated";
    }
    if is_absolute {
        lines.push(format!("sub.{ty} %negated, {zero}, {value}"));
        lines.push(format!("max.{ty} {result}, %negated, {value}"));
    } else {
        lines.push(format!("sub.{ty} {result}, {zero}, {value}"));
    }
    lines
}
