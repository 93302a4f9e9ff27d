//! Rewrites the forms of PTX that NVIDIA's assembler, ptxas, is known to get wrong. The driver has the same assembler.
//!
//! Each file takes out a whole kind of instruction, and not only the patterns in which a fault has been seen.
//! `scramjet-fuzz` looks for more, and `.ci/assemble.py` checks that none of these is left.

mod conversions;
mod narrow_stores;
mod signs;
mod sixteen_bits;

/// Declares `%zero`, whose value ptxas cannot see: it is the top bit of the size of shared memory.
const HIDDEN_ZERO: [&str; 3] = [".reg .b32 %zero", "mov.u32 %zero, %dynamic_smem_size", "shr.u32 %zero, %zero, 31"];

/// One line of PTX, such as `max.s16 %rs3, %rs1, 0;`.
struct Instruction<'a> {
    /// All of its name but the last part: `max`, or `mul.wide`.
    operation: &'a str,
    /// The last part: `s16`.
    ty: &'a str,
    /// The result comes first.
    operands: Vec<&'a str>,
}

impl<'a> Instruction<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (name, operands) = line.trim().strip_suffix(';')?.split_once(char::is_whitespace)?;
        let (operation, ty) = name.rsplit_once('.')?;
        Some(Self { operation, ty, operands: operands.split(',').map(str::trim).collect() })
    }
}

/// `ptx` with the same meaning, and with none of those forms.
pub fn avoid_faults(ptx: String) -> String {
    // Widening comes first, since it leaves negations of 32 bits.
    let ptx = rewrite(&rewrite(&ptx, sixteen_bits::widen), signs::spell_out);
    narrow_stores::spell_out(conversions::hide_bits(ptx))
}

/// Puts the lines that `rule` gives for an instruction in its place, as a block that can declare registers.
fn rewrite(ptx: &str, rule: impl Fn(&Instruction) -> Option<Vec<String>>) -> String {
    let mut rewritten = String::with_capacity(ptx.len());
    for line in ptx.split_inclusive('\n') {
        match Instruction::parse(line).as_ref().and_then(&rule) {
            Some(lines) => rewritten += &format!("\t{{\n\t{};\n\t}}\n", lines.join(";\n\t")),
            None => rewritten += line,
        }
    }
    rewritten
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What becomes of one instruction, on one line and without declarations.
    fn after(line: &str) -> String {
        let ptx = avoid_faults(format!("\t{line}\n"));
        let lines = ptx.lines().map(str::trim).filter(|line| !line.starts_with(['{', '}', '.']));
        Vec::from_iter(lines).join(" ")
    }

    #[test]
    fn sixteen_bits_are_extended_as_their_type_says() {
        assert_eq!(
            after("min.u16 \t%rs3, %rs1, -2;"),
            "cvt.u32.u16 %wide1, %rs1; min.u32 %wide0, %wide1, 65534; cvt.u16.u32 %rs3, %wide0;"
        );
        assert_eq!(after("setp.lt.s16 \t%p1, %rs1, 65534;"), "cvt.s32.s16 %wide1, %rs1; setp.lt.s32 %p1, %wide1, -2;");
        assert_eq!(
            after("mul.hi.s16 \t%rs2, %rs1, 7;"),
            "cvt.s32.s16 %wide1, %rs1; mul.lo.s32 %wide0, %wide1, 7; shr.s32 %wide0, %wide0, 16; cvt.u16.u32 %rs2, %wide0;"
        );
        assert_eq!(
            after("mad.wide.u16 \t%r2, %rs1, 3, -1;"),
            "cvt.u32.u16 %wide1, %rs1; mad.lo.u32 %r2, %wide1, 3, -1;"
        );
    }

    #[test]
    fn a_negation_of_sixteen_bits_goes_through_both_rules() {
        assert_eq!(
            after("abs.s16 \t%rs2, %rs1;"),
            "cvt.s32.s16 %wide1, %rs1; mov.u32 %zero, %dynamic_smem_size; shr.u32 %zero, %zero, 31; \
             sub.s32 %negated, %zero, %wide1; max.s32 %wide0, %negated, %wide1; cvt.u16.u32 %rs2, %wide0;"
        );
    }

    #[test]
    fn the_sign_of_a_float_is_a_bit() {
        assert_eq!(after("neg.f64 \t%rd2, %rd1;"), "xor.b64 %rd2, %rd1, 0x8000000000000000;");
        assert_eq!(after("abs.f32 \t%r2, %r1;"), "and.b32 %r2, %r1, 0x7fffffff;");
    }

    #[test]
    fn other_lines_stay() {
        for line in ["and.b16 %rs2, %rs1, 1;", "ld.global.s16 %r1, [%rd1];", "cvt.u32.u16 %r1, %rs1;", "@%p1 bra $L;"] {
            assert_eq!(after(line), line);
        }
    }
}
