//! Arithmetic and ordered comparisons of 16-bit integers, done in 32 bits. LLVM uses those for 8-bit integers too.
//!
//! A GPU's registers have 32 bits, so ptxas does the same. But 13.0 takes the result of `neg.s16` and `abs.s16` to be
//! sign-extended already, which is wrong for `i16::MIN`. And it fuses `max.s16` and a test for zero into an instruction
//! for pairs, whose other half spoils the answer.

use super::Instruction;

const ARITHMETIC: [&str; 12] = ["abs", "add", "div", "mad", "max", "min", "mul", "neg", "rem", "setp", "shr", "sub"];

pub fn widen(Instruction { operation, ty, operands }: &Instruction) -> Option<Vec<String>> {
    let sign = ty.strip_suffix("16").filter(|&sign| sign == "s" || sign == "u")?;
    let family = operation.split('.').next().filter(|family| ARITHMETIC.contains(family))?;
    let is_narrow = |operand: &str| operand.starts_with("%rs");

    let mut lines = vec![format!(".reg .b32 %wide<{}>", operands.len())];
    let mut widened = Vec::new();
    for (k, &operand) in operands.iter().enumerate() {
        // The distance of a shift, and what is added to a wide product, have 32 bits already.
        let is_wide = matches!((*operation, k), ("shr", 2) | ("mad.wide", 3));
        if is_narrow(operand) && k > 0 {
            lines.push(format!("cvt.{sign}32.{ty} %wide{k}, {operand}"));
        }
        widened.push(match operand.parse::<i64>() {
            Ok(number) if !is_wide && sign == "s" => (number as i16).to_string(),
            Ok(number) if !is_wide => (number as u16).to_string(),
            _ if is_narrow(operand) => format!("%wide{k}"),
            _ => operand.into(),
        });
    }
    // The whole product fits in 32 bits.
    let name = if matches!(family, "mul" | "mad") { &format!("{family}.lo") } else { *operation };
    lines.push(format!("{name}.{sign}32 {}", widened.join(", ")));
    if *operation == "mul.hi" {
        lines.push(format!("shr.{sign}32 %wide0, %wide0, 16"));
    }
    if is_narrow(operands[0]) {
        lines.push(format!("cvt.u16.u32 {}, %wide0", operands[0]));
    }
    Some(lines)
}
