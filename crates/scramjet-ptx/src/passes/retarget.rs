//! Removes from functions all that is particular to the host, and adds the device's intrinsics.

use crate::llvm::{Module, Opcode};

/// The mark of inline assembly that `intrinsics.ll` holds. Any other is the CPU's.
pub const OUR_ASSEMBLY: &str = "scramjet-ptx";

/// The name of the PTX entry until its image is made. It is the one function that never was the host's.
pub const ENTRY: &str = "kernel";

const HOST_ATTRIBUTES: [&str; 11] = [
    "target-cpu",
    "target-features",
    "tune-cpu",
    "probe-stack",
    "frame-pointer",
    "uwtable",
    "nonlazybind",
    "optnone",
    "optsize",
    "minsize",
    "naked",
];

/// What `spin_loop` is on each host. A GPU needs no such hint.
const SPIN_HINTS: [&str; 2] = ["llvm.x86.sse2.pause", "llvm.aarch64.isb"];

/// `is_x86_feature_detected!` reads this as "looked, and found none", so crates such as `half` take their portable
/// path.
const NO_FEATURES: &str = "[4 x i64] [i64 u0x8000000000000000, i64 u0x8000000000000000, i64 u0x8000000000000000, \
                           i64 u0x8000000000000000]";

/// No pass that moves or copies code may run before this: it is what says that a barrier must not be duplicated.
pub fn retarget(module: &Module) -> Result<(), String> {
    module.run("function(lower-invoke,unreachableblockelim)")?;
    for function in module.functions() {
        if function.is_intrinsic() || function.name() == ENTRY {
            continue;
        }
        for attribute in HOST_ATTRIBUTES {
            function.remove_attribute(attribute);
        }
        function.add_attribute("convergent");
        function.add_attribute("nounwind");
        function.remove_personality();
        function.reset_convention();
        for call in function.find_all(Opcode::Call) {
            call.reset_convention();
            call.allow_inlining();
        }
    }
    for call in SPIN_HINTS.into_iter().flat_map(|hint| module.calls_to(hint)) {
        call.erase();
    }
    for variable in module.variables().into_iter().filter(|variable| variable.is_declaration()) {
        let name = variable.name();
        if name.contains("CACHE") && variable.rust_name() == "std_detect::detect::cache::CACHE" {
            module.link(module.context.parse(format!("@\"{name}\" = constant {NO_FEATURES}").as_bytes())?)?;
        }
    }
    Ok(())
}

/// Defines the intrinsics that `module` calls. If `has_axes`, a block may have more than one.
pub fn supply_intrinsics(module: &Module, has_axes: bool) -> Result<(), String> {
    let intrinsics = module.context.parse(include_bytes!("../intrinsics.ll"))?;
    if has_axes {
        for (old, new) in [("scramjet_thread", "scramjet_thread_x"), ("scramjet_flat_thread", "scramjet_thread")] {
            intrinsics.function(old).expect("it is in the file").set_name(new);
        }
    }
    for function in intrinsics.functions().into_iter().filter(|function| !function.is_declaration()) {
        function.add_attribute("convergent");
        function.add_attribute("nounwind");
        for call in function.find_all(Opcode::Call) {
            if call.callee().as_assembly().is_some() {
                call.mark(OUR_ASSEMBLY);
            }
        }
    }
    module.link(intrinsics)
}
