//! Conversions of an `f32` that was made of bits.
//!
//! If ptxas (13.0) can see that the bits are 0 or 1, it may convert that integer in place of the float. So
//! `f32::from_bits(flag as u32).trunc()` would be 1. A float that was loaded or computed needs no hiding.

use super::{HIDDEN_ZERO, Instruction, rewrite};
use std::collections::HashSet;

pub fn hide_bits(ptx: String) -> String {
    if !ptx.contains(".f32") {
        return ptx;
    }
    let may_make_bits = |Instruction { operation, ty, .. }: &Instruction| {
        !operation.starts_with("ld") && (*ty != "f32" || matches!(*operation, "mov" | "selp"))
    };
    let suspects: HashSet<_> =
        ptx.lines().filter_map(Instruction::parse).filter(may_make_bits).flat_map(results).collect();
    rewrite(&ptx, |Instruction { operation, ty, operands }| {
        let (true, "f32", &[result, value]) = (operation.starts_with("cvt."), *ty, &operands[..]) else { return None };
        let lines = [format!("xor.b32 %zero, %zero, {value}"), format!("{operation}.f32 {result}, %zero")];
        suspects.contains(value).then(|| HIDDEN_ZERO.map(String::from).into_iter().chain(lines).collect())
    })
}

/// The registers that an instruction writes. Several stand in braces.
fn results(instruction: Instruction<'_>) -> impl Iterator<Item = &str> {
    let operands = instruction.operands;
    let last = operands.iter().position(|operand| operand.ends_with('}')).filter(|_| operands[0].starts_with('{'));
    operands.into_iter().take(last.unwrap_or(0) + 1).map(|operand| operand.trim_matches(['{', '}', ' ']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_float_of_bits_is_hidden() {
        let is_hidden = |source: &str| {
            let ptx = hide_bits(format!("\t{source};\n\tcvt.rzi.f32.f32 \t%r3, %r2;\n"));
            ptx.contains("xor.b32 %zero, %zero, %r2;\n\tcvt.rzi.f32.f32 %r3, %zero;")
        };
        assert!(
            ["selp.b32 %r2, 1, 0, %p1", "selp.f32 %r2, %r4, %r5, %p1", "mov.b64 {%r1, %r2}, %rd1"]
                .into_iter()
                .all(is_hidden)
        );
        assert!(
            !["ld.global.v2.b32 {%r1, %r2}, [%rd1]", "min.f32 %r2, %r4, %r5", "and.b32 %r1, %r2, 1"]
                .into_iter()
                .any(is_hidden)
        );
    }
}
