//! Refuses what is left in an optimised kernel that would be wrong on the device, or would abort LLVM.

use crate::llvm::{Module, Opcode, Value};
use crate::passes::cuda_std::STUB;
use crate::passes::retarget::OUR_ASSEMBLY;
use crate::{panics, source};
use std::collections::HashSet;

const GET_BITCODE: &str = "if it is plain computation, mark it `#[inline]` (a static: make it a `const`), or keep the \
                           bitcode of dependencies: set `lto = \"thin\"` in the Cargo profile, or \
                           RUSTFLAGS=-Cembed-bitcode=yes";

const CUDA_STD: &str = "docs/rust-cuda.md lists what works; for maths, use `libm`. A `#[kernel]` and what it calls must \
                        be in this crate: `#[path]` can make a module of another's file";

const LOOP: &str = "where Thrust has `thrust::seq`, write a loop or use the methods of a slice, such as \
                    `view.slice(a..b).iter()`; to work on many rows, call `for_each_segment` or a `segmented_` \
                    algorithm from the host";

/// The message for the first such thing in `module`.
pub fn check(module: &Module) -> Result<(), String> {
    check_symbols(module)?;
    check_recursion(super::entry::get(module), &mut Vec::new(), &mut HashSet::new())?;
    module.functions().into_iter().flat_map(|function| function.find_all(Opcode::Call)).try_for_each(check_instruction)
}

/// The message for a kernel that could not be optimised. An algorithm can bring in enough code to be the cause.
pub fn explain(module: &Module, error: String) -> String {
    let calls = module.functions().into_iter().flat_map(|function| function.find_all(Opcode::Call));
    check_algorithms(calls).err().unwrap_or(error)
}

/// Refuses instructions that are part of an algorithm that the user's code calls.
fn check_algorithms(mut instructions: impl Iterator<Item = Value>) -> Result<(), String> {
    instructions.find_map(|at| Some((source::algorithm_around(at)?, at))).map_or(Ok(()), |(algorithm, at)| {
        refuse(&format!("it calls `{algorithm}`, and algorithms are called from the host"), Some(at), LOOP)
    })
}

pub fn refuse(what: &str, at: Option<Value>, help: &str) -> Result<(), String> {
    let places = at.map(source::places).unwrap_or_default();
    Err(format!("this closure cannot run on the GPU: {what}{places}\n  help: {help}"))
}

fn check_symbols(module: &Module) -> Result<(), String> {
    let is_ours = |name: &str| {
        [panics::HOOK, "scramjet_shared_memory", "scramjet_place"].contains(&name) || name.starts_with(panics::HIDDEN)
    };
    let mut missing: Vec<_> = module.undefined().into_iter().map(|symbol| (symbol.rust_name(), symbol)).collect();
    missing.retain(|(name, _)| !is_ours(name));
    check_algorithms(missing.iter().flat_map(|(_, symbol)| symbol.users()).filter(|user| user.is_instruction()))?;
    // One cause leaves many symbols. Allocation is the clearest, and any function is clearer than std's statics.
    let allocates =
        |name: &str| name.starts_with("__rustc::__rust_") || name.trim_start_matches('<').starts_with("alloc::");
    let Some((name, symbol)) =
        missing.into_iter().min_by_key(|(name, symbol)| (!allocates(name), !symbol.is_function()))
    else {
        return Ok(());
    };

    let (what, help) = if let Some(stub) = name.strip_prefix(STUB) {
        (format!("it calls `{stub}` of `cuda_std`, which Scramjet lacks or cannot reach there"), CUDA_STD)
    } else if name.trim_start_matches('<').starts_with("cuda_std::") || name.starts_with("__nv_") || name == "vprintf" {
        (format!("it calls `{name}`, a part of `cuda_std` that Scramjet lacks"), CUDA_STD)
    } else if allocates(&name) {
        ("it allocates memory".into(), "use an array of a fixed size, or a `Vector` made before the call")
    } else if symbol.is_variable() && !symbol.is_constant() {
        (
            format!("it uses `{name}`, a mutable or thread-local static, which lives on the host"),
            "read it into a local before the call and capture that; to count or collect, use a `Vector`'s `atomic_view()`",
        )
    } else if source::is_standard(&name) || !name.contains("::") {
        (
            format!("it uses `{name}`, which needs the host's operating system or libraries"),
            "do I/O, timing and foreign calls before or after the call; to debug a closure, run it under `Seq`; a \
             `#[kernel]` of another crate must become a module of this one, as by `#[path]`",
        )
    } else {
        let part = if symbol.is_function() { "code" } else { "value" };
        (format!("it uses `{name}`, whose {part} is in another crate that has no bitcode"), GET_BITCODE)
    };
    refuse(&what, source::first_use(symbol), help)
}

/// A GPU thread has a small stack, and overflowing it is not detected.
fn check_recursion(function: Value, callers: &mut Vec<Value>, done: &mut HashSet<Value>) -> Result<(), String> {
    callers.push(function);
    for call in function.find_all(Opcode::Call) {
        let callee = call.callee();
        if callers.contains(&callee) {
            return refuse(
                &format!("`{}` is recursive, and a GPU thread's stack is too small for that", callee.rust_name()),
                Some(call),
                "write it as a loop; for `sort_unstable` on more than 20 items, write an insertion sort",
            );
        }
        if callee.is_function() && done.insert(callee) {
            check_recursion(callee, callers, done)?;
        }
    }
    callers.pop();
    Ok(())
}

fn check_instruction(call: Value) -> Result<(), String> {
    let callee = call.callee();
    let what = match callee.as_assembly() {
        // `black_box` is assembly with no text.
        Some(text) if text.is_empty() || call.has_mark(OUR_ASSEMBLY) => return Ok(()),
        Some(text) => format!("it holds CPU assembly, `{}`", text.trim()),
        None => match callee.name() {
            name if is_cpu_intrinsic(&name) => format!("it uses a CPU instruction, `{name}`"),
            _ => return Ok(()),
        },
    };
    refuse(&what, Some(call), "use portable code, which many crates offer as a feature; glam's is `scalar-math`")
}

fn is_cpu_intrinsic(name: &str) -> bool {
    let family = name.strip_prefix("llvm.").and_then(|rest| rest.split('.').next());
    matches!(family, Some("x86" | "aarch64" | "arm" | "ppc" | "riscv" | "loongarch" | "s390"))
}
