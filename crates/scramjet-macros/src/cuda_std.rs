//! Gives the second compilation a stand-in for rust-cuda's `cuda_std`, whose functions work on a GPU.
//!
//! The stand-in exports all that the real crate does, so types stay the same, and shadows the functions that only
//! panic.

use crate::Stop;
use crate::invocation::Invocation;
use crate::second_pass::command;
use std::fs;
use std::path::Path;

const SOURCE: &str = include_str!("../stand_in/cuda_std.rs");
const NAME: &str = "scramjet_cuda_std";

const SCOPES: [&str; 3] = ["block", "device", "system"];
const INTEGERS: [&str; 4] = ["u32", "u64", "i32", "i64"];
const NUMBERS: [&str; 6] = ["u32", "u64", "i32", "i64", "f32", "f64"];
/// The names of orderings in `cuda_std`, and Rust's.
const ORDERINGS: [(&str, &str); 5] = [
    ("relaxed", "Relaxed"),
    ("volatile", "Relaxed"),
    ("acquire", "Acquire"),
    ("release", "Release"),
    ("acqrel", "AcqRel"),
];

/// If the arguments name `cuda_std`, builds the stand-in in `folder`, and names that instead.
pub fn replace(first: &Invocation, arguments: &mut [String], folder: &Path) -> Result<(), Stop> {
    let Some((argument, (name, real))) = arguments.iter_mut().find_map(|argument| {
        let (name, path) = argument.strip_prefix("--extern=")?.split_once('=')?;
        let found =
            Path::new(path).file_name()?.to_str()?.starts_with("libcuda_std-").then(|| (name.into(), path.into()));
        Some((argument, found?))
    }) else {
        return Ok(());
    };
    let (name, real): (String, String) = (name, real);
    let (source, library) = (folder.join(format!("{NAME}.rs")), folder.join(format!("lib{NAME}.rlib")));
    let failed = |why: String| Stop::Error(format!("cannot build the GPU's functions of `cuda_std` 0.2: {why}"));
    fs::write(&source, SOURCE.to_owned() + &atomics()).map_err(|error| failed(error.to_string()))?;
    let is_shared = |argument: &&String| {
        ["-L", "--target=", "--sysroot=", "-Cpanic="].iter().any(|option| argument.starts_with(option))
    };
    let mut rustc = command(&first.compiler);
    rustc.args(["--edition=2024", "--crate-type=rlib", "--cap-lints=allow", "-Cdebug-assertions=off"]);
    rustc.args(first.arguments.iter().filter(is_shared)).arg(format!("--extern=real={real}"));
    let output = rustc.arg(&source).arg("-o").arg(&library).output().map_err(|error| failed(error.to_string()))?;
    if !output.status.success() {
        return Err(failed(String::from_utf8_lossy(&output.stderr).into()));
    }
    *argument = format!("--extern={name}={}", library.display());
    Ok(())
}

/// The modules `atomic::mid` and `atomic::intrinsics`. They have a function for each operation, type and scope, and the
/// second for each ordering too.
fn atomics() -> String {
    let (mut mid, mut intrinsics) = (String::new(), String::new());
    // A name is `front`, the ordering if it is fixed, `back` and the scope. `values` are the parameters after the
    // pointer.
    let mut add = |(front, back): (&str, &str), (pointer, values, result): (&str, &str, &str), body: &str| {
        for scope in SCOPES {
            let define = |name: String, ordering: &str, start: &str| {
                format!(
                    "#[inline] pub unsafe fn atomic_{name}_{back}_{scope}(to: {pointer}, {ordering} {values}) -> {result} \
                     {{ {start} crate::ordered(ordering, || unsafe {{ {body} }}) }}\n"
                )
            };
            mid += &define(front.into(), "ordering: Ordering,", "").replace("*const", "*mut");
            for (name, ordering) in ORDERINGS {
                intrinsics += &define(format!("{front}_{name}"), "", &format!("let ordering = Ordering::{ordering};"));
            }
        }
    };
    for bits in ["32", "64"] {
        let (word, cell) = (format!("u{bits}"), format!("AtomicU{bits}::from_ptr(to as _)"));
        add(("load", bits), (&format!("*const {word}"), "", &word), &format!("{cell}.load(Relaxed)"));
        add(
            ("store", bits),
            (&format!("*mut {word}"), &format!("value: {word}"), "()"),
            &format!("{cell}.store(value, Relaxed)"),
        );
    }
    for number in NUMBERS {
        let (is_integer, bits) = (INTEGERS.contains(&number), &number[1..]);
        let cell = format!("Atomic{}{bits}::from_ptr(to as _)", if number.starts_with('i') { 'I' } else { 'U' });
        let (pointer, value) = (format!("*mut {number}"), format!("value: {number}"));
        for operation in ["and", "or", "xor", "add", "sub", "min", "max", "exch"] {
            let method = if operation == "exch" { "swap".into() } else { format!("fetch_{operation}") };
            let body = match operation {
                "min" | "max" if !is_integer => continue,
                "add" if !is_integer => format!("crate::scramjet_add_anywhere_{number}(to, value)"),
                "sub" if !is_integer => format!("crate::scramjet_add_anywhere_{number}(to, -value)"),
                _ => format!("transmute({cell}.{method}(transmute(value), Relaxed))"),
            };
            add((&format!("fetch_{operation}"), number), (&pointer, &value, number), &body);
        }
        let exchange = format!("{cell}.compare_exchange(transmute(current), transmute(value), Relaxed, Relaxed)");
        let values = format!("current: {number}, {value}");
        add(
            ("fetch_cas", number),
            (&pointer, &values, number),
            &format!("transmute({exchange}.unwrap_or_else(|old| old))"),
        );
    }
    let imports = "use core::mem::transmute; use core::sync::atomic::{*, Ordering::Relaxed};";
    format!(
        "pub mod atomic {{
             pub use real::atomic::*;
             pub mod mid {{ pub use real::atomic::mid::*; {imports} crate::thread_fences!(); {mid} }}
             pub mod intrinsics {{ pub use real::atomic::intrinsics::*; {imports} crate::fixed_fences!(); {intrinsics} }}
         }}"
    )
}
