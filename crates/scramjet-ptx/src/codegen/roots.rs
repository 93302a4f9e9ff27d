//! Hides square roots from the code generator, which would take any NaN that a program chooses in place of a root for
//! the NaN of that root. The optimiser has seen them by then, so nothing is lost.

use crate::llvm::Module;

const AS_ASSEMBLY: &str = r#"
    define float @scramjet.sqrt.f32(float %x) alwaysinline {
      %root = call float asm "sqrt.rn.f32 $0, $1;", "=f,f"(float %x) nounwind willreturn memory(none)
      ret float %root
    }

    define double @scramjet.sqrt.f64(double %x) alwaysinline {
      %root = call double asm "sqrt.rn.f64 $0, $1;", "=d,d"(double %x) nounwind willreturn memory(none)
      ret double %root
    }"#;

pub fn hide(module: &Module) -> Result<(), String> {
    let roots = Vec::from_iter(["llvm.sqrt.f32", "llvm.sqrt.f64"].into_iter().filter_map(|name| module.function(name)));
    if roots.is_empty() {
        return Ok(());
    }
    for root in roots {
        root.replace_uses_with(module.declare(&root.name().replace("llvm", "scramjet"), root.signature()));
    }
    module.link(module.context.parse(AS_ASSEMBLY.as_bytes())?)?;
    module.run("always-inline,globaldce")
}
