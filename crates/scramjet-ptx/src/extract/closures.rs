//! Finds the user's closures in a kernel's type, and their places in the source, for messages.

use crate::llvm::{Module, Node, Tag};
use crate::source;
use std::collections::HashSet;

/// Whether `ty` is the type of a closure that the user wrote.
pub fn is_closure(ty: Node) -> bool {
    ty.name().starts_with("{closure_env#") && source::is_users(&source::path(ty))
}

/// Lines of a message that give each closure among the generic arguments of `kernel`, or else the kernel's type.
pub fn places(module: &Module, kernel: Node) -> String {
    let (mut pending, mut seen, mut lines) = (vec![kernel], HashSet::new(), String::new());
    while let Some(ty) = pending.pop() {
        if ty.tag() != Tag::Holder || !seen.insert(ty) {
            continue;
        }
        if is_closure(ty) {
            lines += &place(module, ty);
        } else {
            pending.extend(ty.type_arguments().into_iter().rev());
        }
    }
    if lines.is_empty() { format!("\n  in the kernel `{}`", kernel.name()) } else { lines }
}

/// A line of a message that gives the place of `closure`, a type. Only its function has a line, and rustc may have
/// inlined that everywhere.
pub fn place(module: &Module, closure: Node) -> String {
    let name = source::bare(&closure.name()).replace("closure_env", "closure");
    let scope = closure.scope();
    let is_it = |function: &Node| function.scope() == scope && source::bare(&function.name()) == name;
    let functions = module.functions();
    let describes_it =
        |function: &&_| Node::of_function(**function).is_some_and(|node| node.name().contains(&closure.name()));
    // A closure that another one calls may be inlined into a function whose name does not mention it.
    let callers = functions.iter().filter(describes_it).chain(&functions).flat_map(|function| function.instructions());
    let inlined = callers.flat_map(Node::frames).map(|(frame, _)| frame);
    match functions.iter().copied().filter_map(Node::of_function).chain(inlined).find(is_it) {
        Some(function) => source::place(function, function.line()),
        None => format!("\n  in `{}`", source::path(closure).replace("closure_env", "closure")),
    }
}
