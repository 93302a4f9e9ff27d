//! Turns the operations that the GPU has no exact instruction for into calls, by the names that C gives them.

use crate::llvm::{Builder, Module, Opcode, Type};

/// LLVM's intrinsics that `libm` stands in for.
const MATHS: [&str; 18] = [
    "acos", "asin", "atan", "atan2", "cos", "cosh", "exp", "exp10", "exp2", "ldexp", "log", "log10", "log2", "pow",
    "sin", "sinh", "tan", "tanh",
];

/// LLVM's intrinsics that `scramjet_kernels::runtime` stands in for.
const OTHERS: [(&str, &str); 6] = [
    ("llvm.powi.f32.i32", "powi_f32"),
    ("llvm.powi.f64.i32", "powi_f64"),
    ("llvm.fptosi.sat.i128.f32", "f32_to_i128"),
    ("llvm.fptosi.sat.i128.f64", "f64_to_i128"),
    ("llvm.fptoui.sat.i128.f32", "f32_to_u128"),
    ("llvm.fptoui.sat.i128.f64", "f64_to_u128"),
];

pub fn call_routines(module: &Module) {
    for function in module.functions() {
        if function.is_intrinsic() {
            if let Some(routine) = routine(&function.name()).filter(|_| function.is_used()) {
                function.replace_uses_with(module.declare(&routine, function.signature()));
            }
            continue;
        }
        // The GPU's `%` is `x - trunc(x / y) * y`, which is inexact.
        for remainder in function.find_all(Opcode::FloatRemainder) {
            let ty = remainder.ty();
            if let Some(bits) = ty.float_bits() {
                let fmod = module.declare(if bits == 32 { "fmodf" } else { "fmod" }, Type::function(ty, &[ty, ty]));
                remainder.replace_with(Builder::before(remainder).call(fmod, &remainder.operands()));
            }
        }
    }
}

fn routine(intrinsic: &str) -> Option<String> {
    match intrinsic.split('.').collect::<Vec<_>>()[..] {
        [_, name, "f32", ..] if MATHS.contains(&name) => Some(format!("{name}f")),
        [_, name, "f64", ..] if MATHS.contains(&name) => Some(name.into()),
        _ => OTHERS.iter().find(|(known, _)| *known == intrinsic).map(|&(_, routine)| routine.into()),
    }
}
