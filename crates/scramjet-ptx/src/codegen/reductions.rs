//! Turns each `atom` whose result is unused into a `red`, for which memory sends no answer.
//!
//! ptxas does that itself, but not in a kernel that has a fence, as every kernel that can panic has.

use std::collections::HashMap;

/// The parts that the name of a `red` may have, after the first. It cannot acquire, compare or exchange.
const PARTS: &str = "relaxed gpu global add min max and or xor b32 b64 u32 u64 s32 s64 f32 f64";

/// `ptx` with the same meaning, and a `red` wherever one will do.
pub fn drop_unused_results(ptx: &str) -> String {
    let mut mentions = HashMap::<&str, usize>::new();
    for word in ptx.split(|c: char| c != '%' && !c.is_ascii_alphanumeric()) {
        *mentions.entry(word).or_default() += 1;
    }
    let as_reduction = |line: &str| {
        let (name, operands) = line.trim_start().strip_prefix("atom.")?.split_once(char::is_whitespace)?;
        let (result, rest) = operands.split_once(',')?;
        let exists = name.split('.').all(|part| PARTS.split(' ').any(|known| known == part));
        (exists && mentions.get(result.trim()) == Some(&1)).then(|| format!("\tred.{name}{rest}"))
    };
    ptx.split_inclusive('\n').map(|line| as_reduction(line).unwrap_or_else(|| line.into())).collect()
}

#[cfg(test)]
mod tests {
    use super::drop_unused_results;

    #[test]
    fn only_an_unused_result_is_dropped() {
        let used = "\tatom.global.add.u32 \t%r10, [%rd1], 1;\n\tst.global.b32 [%rd1], %r10;\n";
        let ptx = format!("\tatom.global.add.u32 \t%r1, [%rd1+4], 1;\n{used}");
        assert_eq!(drop_unused_results(&ptx), format!("\tred.global.add.u32 [%rd1+4], 1;\n{used}"));
    }

    #[test]
    fn what_has_no_reduction_stays() {
        let ptx = "\tatom.global.exch.b32 %r1, [%rd1], 1;\n\tatom.acquire.gpu.global.add.u32 %r2, [%rd1], 1;\n";
        assert_eq!(drop_unused_results(ptx), ptx);
    }
}
