//! Finds the kernels of a crate, and reads what `scramjet_kernels::entry` says about each.

use crate::llvm::{Module, Node, Value};
use crate::passes::inline::inline_all;
use crate::passes::retarget::retarget;
use crate::source;

const DESCRIBE: &str = "scramjet_describe";

/// A kernel in the crate's module.
pub struct Entry {
    /// The function that runs it.
    pub body: Value,
    /// The function that calls `describe`.
    pub description: Value,
    /// Its type.
    pub ty: Node,
    /// Lines of a message that give its closures, once it is known that there will be a message.
    pub closures: Option<String>,
    /// The last segment of the type's path.
    pub name: String,
}

/// What is known of a kernel, apart from its code.
#[derive(Clone)]
pub struct Kernel {
    pub id: u64,
    /// The name of its PTX entry.
    pub entry: String,
    /// The name of its body in the crate's module.
    pub symbol: String,
    pub shape: Shape,
    /// As in its [`Entry`].
    closures: Option<String>,
}

/// How a kernel is launched.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub size: u64,
    pub align: u64,
    pub threads: u64,
    pub resident_blocks: u64,
}

impl Shape {
    /// Whether the launch chooses the size of a block.
    pub fn is_open(&self) -> bool {
        self.threads == 0
    }
}

/// Whether a kernel of this name only stands for a closure that runs on the host: see `scramjet_kernels`'s `OwnOnHost`.
pub fn is_on_host(name: &str) -> bool {
    name.starts_with("OwnOnHost")
}

impl Kernel {
    /// The kernel's type, which names its closures.
    pub fn type_name(&self) -> String {
        let name = format!("{:#}", rustc_demangle::demangle(&self.symbol));
        let ty = name.split_once("::<").and_then(|(_, rest)| rest.strip_suffix('>')).unwrap_or(&name);
        format!("the kernel `{ty}`")
    }

    /// The message `why`, with the kernel's closures unless it already gives a place in the user's code.
    pub fn blame(&self, why: &str) -> String {
        let (cause, help) = why.split_at(why.find("\n  help: ").unwrap_or(why.len()));
        match &self.closures {
            _ if cause.contains("\n  at ") => why.into(),
            Some(places) => format!("{cause}{places}{help}"),
            None => format!("{cause}\n  in {}{help}", self.type_name()),
        }
    }
}

/// The functions of a unit that call `describe`, told by their names, for their bodies have not been read.
pub fn descriptions(unit: &Module) -> Vec<Value> {
    let functions = unit.function(DESCRIBE).map(|_| unit.functions()).unwrap_or_default();
    let is_description = |name: String| {
        // What follows the crate's hash in `scramjet_kernels::entry::description::<K>`.
        let path = name.strip_prefix("_RINvNtC").and_then(|rest| rest.split_once('_'));
        path.is_some_and(|(_, path)| path.starts_with("16scramjet_kernels5entry11description"))
    };
    functions.into_iter().filter(|function| is_description(function.name())).collect()
}

/// Every kernel that the crate instantiates.
pub fn find(module: &Module) -> Result<Vec<Entry>, String> {
    let entry = |call: Value| {
        let description = call.parent();
        let is_body = |operand: &Value| operand.is_function() && operand.name().contains("5entry9gpu_entry");
        let body = description.instructions().into_iter().flat_map(Value::operands).find(is_body)?;
        let ty = *Node::of_function(body)?.type_arguments().first()?;
        let name = source::bare(&ty.name()).chars().filter(|c| c.is_ascii_alphanumeric() || *c == '_').collect();
        Some(Entry { body, description, ty, closures: None, name })
    };
    let mut entries: Vec<Entry> = module.calls_to(DESCRIBE).into_iter().map(entry).collect::<Option<_>>().ok_or(
        "the bitcode lacks a kernel's entry or its debug info, so this version of Rust is unlike those that Scramjet knows",
    )?;
    // Kernels of one kind share most code, so a group of neighbours is small.
    entries.sort_by_cached_key(|entry| entry.body.name());
    Ok(entries)
}

/// Optimises `descriptions` until the arguments of `describe` are constants.
pub fn describe(descriptions: Module, entries: &[Entry]) -> Result<Vec<Kernel>, String> {
    descriptions.strip_debug_info();
    // From version 23 on, LLVM inlines nothing into a function that has other CPU features.
    retarget(&descriptions)?;
    inline_all(&descriptions)?;
    let kernel = |entry: &Entry| {
        let calls = descriptions.function(&entry.description.name())?.instructions();
        let describe = descriptions.function(DESCRIBE)?;
        let arguments = calls.into_iter().find(|call| call.operands().last() == Some(&describe))?.arguments();
        let numbers: Vec<u64> = arguments.into_iter().map(Value::as_integer).collect::<Option<_>>()?;
        let [id, size, align, threads, resident_blocks] = numbers[..] else { return None };
        let shape = Shape { size, align, threads, resident_blocks };
        Some(Kernel {
            id,
            entry: format!("{}_{id:016x}", entry.name),
            symbol: entry.body.name(),
            shape,
            closures: entry.closures.clone(),
        })
    };
    let failed = |entry: &Entry| format!("the description of `{}` is not constant", entry.body.rust_name());
    entries.iter().map(|entry| kernel(entry).ok_or_else(|| failed(entry))).collect()
}
