//! What is left of rust-cuda's `cuda_std` once the second compilation has put a stand-in in its place.
//!
//! On the host, each function of that crate that needs a GPU is a stub that panics. The stand-in replaces most. It
//! cannot replace methods, since their types must stay the same, so those of the atomic floats get their bodies here.
//! Any stub that is still reached makes the kernel an error.

use crate::llvm::{Builder, Module, Type, Value};

/// What the stand-in's functions call, to say that they exist only on a GPU.
const MARK: &str = "scramjet_only_on_gpu";
/// The start of the name of a function that is never defined. That of the stub follows.
pub const STUB: &str = "scramjet.stub.";
/// What the message of a stub says after its name.
const MESSAGE: &str = "` can only be used on the GPU with rustc_codegen_nvvm";

/// Puts a call of an undefined function before each panic of a stub. It must come before panics lose their messages.
pub fn mark_stubs(module: &Module) {
    for variable in module.variables() {
        let text = variable.initializer().and_then(Value::as_bytes).filter(|text| text.len() < 200).unwrap_or_default();
        let text = String::from_utf8_lossy(&text);
        let Some(name) = text.split_once(MESSAGE).and_then(|(front, _)| front.rsplit('`').next()) else { continue };
        let stub = module.declare(&format!("{STUB}{name}"), Type::function(module.context.void(), &[]));
        let mut users = variable.users();
        while let Some(user) = users.pop() {
            if !user.is_instruction() {
                users.extend(user.users());
            } else if user.opcode() != crate::llvm::Opcode::Choice || user.is_select() {
                Builder::before(user).call(stub, &[]);
            }
        }
    }
}

/// Whether the code would panic on the host for want of a GPU.
pub fn needs_a_gpu(module: &Module) -> bool {
    let is_sign = |symbol: Value| {
        let path = symbol.rust_name();
        path == MARK || path.starts_with(STUB) || (path.starts_with("cuda_std::") && atomic_method(&path).is_none())
    };
    module.undefined().into_iter().any(is_sign)
}

/// Defines the methods of the atomic floats that `module` calls.
pub fn supply_atomics(module: &Module) -> Result<(), String> {
    for symbol in module.undefined() {
        if let Some(text) = atomic_method(&symbol.rust_name()).and_then(|method| define(&symbol.name(), method)) {
            module.link(module.context.parse(text.as_bytes())?)?;
        }
    }
    Ok(())
}

/// The bits of the float and the name of the method, if this is the path of one.
fn atomic_method(path: &str) -> Option<(u32, String)> {
    let path = path.replace(['<', '>'], "");
    let (_, rest) = path.strip_prefix("cuda_std::atomic::")?.split_once("AtomicF")?;
    let (bits, method) = rest.split_once("::")?;
    Some((bits.parse().ok()?, method.into()))
}

/// The operation is relaxed. Any other ordering, of which the first is 0, adds a fence on either side.
fn define(symbol: &str, (bits, method): (u32, String)) -> Option<String> {
    let (float, word, align) = (if bits == 32 { "float" } else { "double" }, format!("i{bits}"), bits / 8);
    let relaxed = format!("monotonic, align {align}");
    let add = |term: &str| format!("%old = call {float} @scramjet_add_anywhere_f{bits}(ptr %cell, {float} {term})");
    let (result, value, operation) = match &*method {
        "new" | "into_inner" => return Some(format!("define {float} @\"{symbol}\"({float} %x) {{ ret {float} %x }}")),
        "load" => (float, false, format!("%old = load atomic {float}, ptr %cell {relaxed}")),
        "store" => ("void", true, format!("store atomic {float} %value, ptr %cell {relaxed}")),
        "fetch_add" => (float, true, add("%value")),
        "fetch_sub" => (float, true, format!("%less = fneg {float} %value\n{}", add("%less"))),
        "fetch_and" | "fetch_or" | "fetch_xor" => {
            let name = method.trim_start_matches("fetch_");
            let steps = format!(
                "%bits = bitcast {float} %value to {word}
                 %was = atomicrmw {name} ptr %cell, {word} %bits {relaxed}
                 %old = bitcast {word} %was to {float}"
            );
            (float, true, steps)
        }
        _ => return None,
    };
    let value = if value { format!("{float} %value, ") } else { String::new() };
    let returned = if result == "void" { "" } else { "%old" };
    Some(format!(
        "declare {float} @scramjet_add_anywhere_f{bits}(ptr, {float})
         define internal void @fence_unless_relaxed(i8 %ordering) {{
           %is_relaxed = icmp eq i8 %ordering, 0
           br i1 %is_relaxed, label %done, label %order
         order:
           fence seq_cst
           br label %done
         done:
           ret void
         }}
         define {result} @\"{symbol}\"(ptr %cell, {value}i8 %ordering) {{
           call void @fence_unless_relaxed(i8 %ordering)
           {operation}
           call void @fence_unless_relaxed(i8 %ordering)
           ret {result} {returned}
         }}"
    ))
}
