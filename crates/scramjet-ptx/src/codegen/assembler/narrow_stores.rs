//! Stores of the low bits of a wider register, as a truncation and a store.
//!
//! PTX allows `st.b32` of a 64-bit register, and LLVM uses it. But if a float instruction wrote the register, ptxas
//! (13.0) converts the number to an integer, where it should take the low bits. So `(x + y).to_bits() as u32` would be
//! stored as `(x + y) as u32`. It takes `cvt` between integers as meant.

/// `ptx` with no store of a part of a register that may hold a float.
pub fn spell_out(ptx: String) -> String {
    let suspects = [("%rd", 64), ("%r", 32)].into_iter().filter(|(_, bits)| ptx.contains(&format!(".f{bits}")));
    let suspects = Vec::from_iter(suspects);
    if suspects.is_empty() {
        return ptx;
    }
    ptx.split_inclusive('\n').map(|line| rewritten(line, &suspects).unwrap_or_else(|| line.into())).collect()
}

/// The replacement of a line, if it stores a part of a register with one of these prefixes and widths.
fn rewritten(line: &str, suspects: &[(&str, u32)]) -> Option<String> {
    let (instruction, operands) = line.trim().strip_prefix("st.")?.split_once(char::is_whitespace)?;
    let bits: u32 = instruction.rsplit('.').next()?.get(1..)?.parse().ok()?;
    // No register is narrower than 16 bits.
    let kept = bits.max(16);
    let (address, values) = operands.split_once(']')?;
    let mut truncations = String::new();
    let narrow = |(k, piece): (usize, &str)| {
        let register = piece.trim_matches([' ', ',', ';', '{', '}']);
        let is_named = |prefix: &str| register.strip_prefix(prefix).is_some_and(|number| number.parse::<u32>().is_ok());
        let Some((_, width)) = suspects.iter().find(|&&(prefix, width)| width > bits && is_named(prefix)) else {
            return piece.to_string();
        };
        truncations += &format!(".reg .b{kept} %low{k}; cvt.u{kept}.u{width} %low{k}, {register}; ");
        piece.replace(register, &format!("%low{k}"))
    };
    let values: String = values.split_inclusive(',').enumerate().map(narrow).collect();
    (!truncations.is_empty()).then(|| format!("\t{{ {truncations}st.{instruction} {}]{values} }}\n", address.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_stores_of_a_part_of_a_possible_float_change() {
        let after = |float: &str, store: &str| spell_out(format!("{float}\n{store}\n")).split_off(float.len() + 1);
        assert_eq!(
            after("add.f64", "\tst.global.b32 \t[%rd1+4], %rd12;"),
            "\t{ .reg .b32 %low1; cvt.u32.u64 %low1, %rd12; st.global.b32 [%rd1+4], %low1; }\n"
        );
        assert_eq!(
            after("add.f32", "\tst.shared.v2.b8 \t[%r1], {%r1, 7};"),
            "\t{ .reg .b16 %low1; cvt.u16.u32 %low1, %r1; st.shared.v2.b8 [%r1], {%low1, 7}; }\n"
        );
        for same in ["st.global.b32 [%rd1], %rd2;", "st.global.b32 [%rd1], %r2;", "st.global.b8 [%rd1], %rs2;"] {
            assert_eq!(after("add.f32", same).trim(), same);
        }
    }
}
