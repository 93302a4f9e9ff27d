//! Refuses a kernel whose parameters are too large, or whose parameters or items hold a host pointer.
//!
//! The walk is over types, in the debug info: following the loads in the code would miss pointers that are copied
//! about. It never enters generic arguments, except that of `Address`, so `PhantomData` holds nothing.

use super::closures::{self, is_closure};
use crate::llvm::{Module, Node, Tag};
use crate::source;
use std::collections::HashSet;

const ADDRESS: &str = "scramjet_kernels::range::address::Address";
const HOST_MEMORY: &str = "scramjet_kernels::range::address::HostMemory";
/// The most bytes that a launch can pass, on every GPU from sm_70 on.
const LAUNCH_BYTES: u64 = 32_764;
/// What is left for the kernel, beside the entry's other parameters: two `u64`s and a `u32`.
const PARAMETER_BYTES: u64 = LAUNCH_BYTES - 20;

/// Whether `kernel`, a type, can go to a GPU.
pub fn are_fit(kernel: Node) -> bool {
    kernel.bits() / 8 <= PARAMETER_BYTES && !search(kernel, &mut Vec::new(), &mut HashSet::new())
}

/// The message for `kernel`, if it cannot.
pub fn refusal(module: &Module, kernel: Node) -> Option<String> {
    let size = kernel.bits() / 8;
    if size > PARAMETER_BYTES {
        return Some(format!(
            "this call cannot run on the GPU: its closures and values take {size} bytes, and a GPU launch holds at \
             most {PARAMETER_BYTES}{}\n  help: put large tables in a `Vector`, and capture its `view()`",
            closures::places(module, kernel)
        ));
    }
    let mut trail = Vec::new();
    search(kernel, &mut trail, &mut HashSet::new()).then(|| explain(module, &trail))
}

fn is(node: Node, path: &str) -> bool {
    let name = node.name();
    !name.is_empty() && path.ends_with(source::bare(&name)) && source::path(node) == path
}

/// Whether `node` holds something of the host's. If so, `trail` ends with the way from `node` to it.
fn search(node: Node, trail: &mut Vec<Node>, seen: &mut HashSet<Node>) -> bool {
    if !seen.insert(node) {
        return false;
    }
    trail.push(node);
    let mut any = |parts: Vec<Node>| parts.into_iter().any(|part| search(part, trail, seen));
    let found = match node.tag() {
        Tag::Pointer => node.bits() != 0,
        Tag::Holder if is(node, ADDRESS) => any(node.type_arguments()),
        Tag::Holder => is(node, HOST_MEMORY) || any(node.parts()),
        Tag::List => any(node.parts()),
        _ => false,
    };
    if !found {
        trail.pop();
    }
    found
}

fn explain(module: &Module, trail: &[Node]) -> String {
    let mut trail: Vec<Node> = trail.iter().copied().filter(|node| node.tag() != Tag::List).collect();
    // A pointer to a slice, `str` or trait object is a struct of two fields.
    if let [.., wide, field, _] = trail[..]
        && (wide.name().starts_with(['&', '*']) && matches!(&*field.name(), "data_ptr" | "pointer"))
    {
        trail.truncate(trail.len() - 2);
    }
    let found = trail[trail.len() - 1];
    let ty = found.name();
    let is_item = trail.iter().any(|&node| is(node, ADDRESS));
    let (what, help) = if is(found, HOST_MEMORY) {
        (
            "a view of host memory".into(),
            "copy the data to the device with `Vector::from_slice`, and use that vector's `view()`",
        )
    } else if ty.contains("dyn ") || ty.trim_start_matches("unsafe ").starts_with("fn(") || ty.starts_with("extern ") {
        (
            format!("`{ty}`, which points to the host's code"),
            "pass the function or closure itself, as a generic argument, or choose among several with an enum",
        )
    } else if is_item {
        (format!("`{ty}`, which points to host memory"), "store the value itself, or its index in another `Vector`")
    } else {
        (
            format!("`{ty}`, which points to host memory"),
            "write `move` before the closure, and first copy the fields that it uses into locals; for a slice or a \
             `Vec`, make a `Vector::from_slice` and capture its `view()`",
        )
    };

    let subject = match trail.iter().rposition(|&node| is_closure(node)) {
        Some(at) => {
            // rustc names the capture of `a.b` by reference `_ref__a__b`.
            let capture = trail[at + 1].name().trim_start_matches("_ref__").replace("__", ".");
            let holds = if trail.len() == at + 3 { "as" } else { "which holds" };
            format!(
                "this closure cannot run on the GPU: it captures `{capture}`, {holds} {what}{}",
                closures::place(module, trail[at])
            )
        }
        None => {
            let holder = if is_item { "an item" } else { "a value" };
            format!("this call cannot run on the GPU: {holder} holds {what}{}", closures::places(module, trail[0]))
        }
    };
    format!("{subject}\n  help: {help}")
}
