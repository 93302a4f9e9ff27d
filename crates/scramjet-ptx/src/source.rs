//! Finds the user's code in debug info, for messages.

use crate::llvm::{Node, Value};

/// A message names no more callers than this.
const MOST_FRAMES: usize = 4;

/// Whether `path`, a demangled name, is of the standard library.
pub fn is_standard(path: &str) -> bool {
    let root = path.trim_start_matches(['<', '&', '[']).split("::").next();
    matches!(root, Some("core" | "alloc" | "std" | "std_detect" | "hashbrown" | "__rustc"))
}

/// Whether `path` is of neither the standard library nor Scramjet.
pub fn is_users(path: &str) -> bool {
    !is_standard(path)
        && !matches!(path.split("::").next(), Some("scramjet" | "scramjet_kernels" | "scramjet_cuda_std" | "cuda_std"))
}

/// The path of a type or function, such as `app::main::{closure#0}`, without generic arguments.
pub fn path(node: Node) -> String {
    let names = std::iter::successors(Some(node), |node| node.scope()).map(Node::name);
    let mut names: Vec<String> = names.filter(|name| !name.is_empty()).map(|name| bare(&name).into()).collect();
    names.reverse();
    names.join("::")
}

/// `name` without generic arguments.
pub fn bare(name: &str) -> &str {
    name.split('<').next().unwrap_or(name)
}

/// A line of a message that gives a place in `function`.
pub fn place(function: Node, line: u32) -> String {
    format!("\n  at {}:{line}, in `{}`", function.file(), path(function))
}

/// The functions around `instruction`, innermost first, each with its line.
fn frames(instruction: Value) -> Vec<(Node, u32)> {
    let mut frames = Vec::new();
    let (mut instruction, mut seen) = (Some(instruction), Vec::new());
    while let Some(this) = instruction {
        frames.extend(Node::frames(this));
        seen.push(this.parent());
        instruction =
            this.parent().users().into_iter().find(|user| user.is_instruction() && !seen.contains(&user.parent()));
    }
    frames
}

/// The name of the algorithm, or the method of a chain, that `instruction` is part of, if the user's code calls one.
pub fn algorithm_around(instruction: Value) -> Option<String> {
    let paths: Vec<String> = frames(instruction).into_iter().map(|(function, _)| path(function)).collect();
    // A method's path is that of its type.
    let homes = ["scramjet::algorithm::", "scramjet::policy::iter::Iter::", "scramjet::iter::grouped::Grouped::"];
    let is_algorithm = |path: &str| homes.iter().any(|home| path.starts_with(home)) && !path.contains("{closure");
    let call = paths.windows(2).find(|call| is_algorithm(&call[0]) && is_users(&call[1]))?;
    call[0].rsplit("::").next().map(String::from)
}

/// Lines of a message that give the user's functions around `instruction`, innermost first.
pub fn places(instruction: Value) -> String {
    let mut frames = frames(instruction);
    frames.retain(|&(function, _)| is_users(&path(function)));
    // The outermost is the closure itself.
    if frames.len() > MOST_FRAMES {
        frames.drain(MOST_FRAMES / 2..frames.len() - MOST_FRAMES / 2);
    }
    frames.into_iter().map(|(function, line)| place(function, line)).collect()
}

/// The first instruction that uses `value`, directly or through constants.
pub fn first_use(value: Value) -> Option<Value> {
    let (mut pending, mut seen) = (value.users(), vec![value]);
    while let Some(user) = pending.pop() {
        if user.is_instruction() {
            return Some(user);
        }
        if !seen.contains(&user) {
            seen.push(user);
            pending.extend(user.users());
        }
    }
    None
}
