//! Panics. Each becomes a report of its site's number; `codegen/stopping.rs` then ends the call.
//!
//! Until a kernel is optimised a panic is a cold call of [`HOOK`] with rustc's `&Location`. So the code that formats
//! its message is dead from the start, and only the sites that survive optimisation get a number.

use crate::llvm::{Builder, Module, Type, Value};
use crate::source::is_standard;

/// The function that every panic calls, with a `&Location` or null.
pub const HOOK: &str = "scramjet.panic";
/// The start of the name of a `Location` whose contents are hidden.
pub const HIDDEN: &str = "scramjet.site.";

const LOCATION_BYTES: u64 = 24;

/// A place in the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    /// The path, as `file!()` gives it, or `<unknown>`.
    pub file: String,
    /// The line, from 1, or 0 if it is unknown.
    pub line: u32,
    /// The column, likewise.
    pub column: u32,
}

/// A site as compiled code knows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// One of those that [`hide_sites`] returned.
    Piece(usize),
    /// One in code that was linked later.
    Library(Site),
}

/// Calls the hook, and ends the block.
pub fn raise(module: &Module, builder: &Builder, location: Option<Value>) {
    let pointer = module.context.pointer();
    let hook = module.declare(HOOK, Type::function(module.context.void(), &[pointer]));
    // `nomerge` keeps each call's argument a constant.
    for attribute in ["cold", "noreturn", "nounwind", "nomerge"] {
        hook.add_attribute(attribute);
    }
    builder.call(hook, &[location.unwrap_or(pointer.zero())]);
    builder.unreachable();
}

/// Sends the calls of every function that starts a panic, or ends the process, to the hook.
pub fn redirect(module: &Module) {
    for function in module.functions() {
        if !function.has_attribute("noreturn") || !function.is_used() {
            continue;
        }
        // A `#[track_caller]` function takes its `&Location` last.
        let located = function.bytes_behind_last_parameter() == Some(LOCATION_BYTES);
        let name = function.rust_name();
        if name == HOOK || !(function.is_declaration() || located && is_standard(&name)) {
            continue;
        }
        let stub = module.add_helper(function.signature());
        let builder = Builder::body_of(stub);
        // rustc's checks of raw pointers look at the addresses of locals, which would keep those out of registers.
        if name.ends_with("::panic_misaligned_pointer_dereference")
            || name.ends_with("::panic_null_pointer_dereference")
        {
            builder.unreachable();
        } else {
            raise(module, &builder, stub.parameters().pop().filter(|_| located));
        }
        function.replace_uses_with(stub);
    }
}

/// Makes each `Location` a declaration, so that the module stays the same when lines move. Returns their contents.
pub fn hide_sites(module: &Module) -> Vec<Site> {
    let mut sites = Vec::new();
    for variable in module.variables() {
        if let Some(site) = read(variable) {
            variable.forget_initializer();
            variable.set_name(&format!("{HIDDEN}{}", sites.len()));
            sites.push(site);
        }
    }
    sites
}

/// Defines the hidden `Location`s that are still used, which only code that reads one does. Returns whether any is.
pub fn reveal_sites(module: &Module, sites: &[Site]) -> Result<bool, String> {
    let define = |index: usize| {
        let Site { file, line, column } = &sites[index];
        let (len, path) = (file.len(), file.bytes().map(|byte| format!("\\{byte:02x}")).collect::<String>());
        format!(
            "@file{index} = private constant [{} x i8] c\"{path}\\00\"
             @{HIDDEN}{index} = constant {{ptr, i64, i32, i32}} {{ptr @file{index}, i64 {len}, i32 {line}, i32 {column}}}\n",
            len + 1
        )
    };
    let text: String = module.undefined().into_iter().filter_map(hidden_index).map(define).collect();
    if !text.is_empty() {
        module.link(module.context.parse(text.as_bytes())?)?;
    }
    Ok(!text.is_empty())
}

/// Makes the argument of each of `entry`'s calls of the hook the code that it reports. Gives the sites, by their numbers.
pub fn number_sites(module: &Module, entry: Value) -> Vec<Origin> {
    let (context, mut sites) = (module.context, Vec::new());
    for call in module.calls_to(HOOK) {
        if call.parent() != entry {
            // Only maths is not inlined, and no input fails its bounds checks.
            call.erase();
            continue;
        }
        let location = call.arguments()[0];
        let unknown = || Site { file: "<unknown>".into(), line: 0, column: 0 };
        let library = || Origin::Library(read(location).unwrap_or_else(unknown));
        let origin = hidden_index(location).map_or_else(library, Origin::Piece);
        let index = sites.iter().position(|known| *known == origin).unwrap_or_else(|| {
            sites.push(origin);
            sites.len() - 1
        });
        // A place that came with the kernel's parameters is its own code. Its site only shows that the kernel can panic.
        if !location.is_instruction() {
            call.set_operand(0, context.pointer().address(index as u64 + 1));
        }
    }
    sites
}

fn hidden_index(location: Value) -> Option<usize> {
    location.name().strip_prefix(HIDDEN)?.parse().ok()
}

/// The contents of a constant laid out as a `Location`: a path that ends in NUL, its length, the line and the column.
fn read(location: Value) -> Option<Site> {
    let contents =
        |variable: Value| (variable.is_variable() && variable.is_constant()).then(|| variable.initializer())?;
    let [path, numbers] = contents(location)?.as_struct()?[..] else { return None };
    let (path, numbers) = (contents(path)?.as_bytes()?, numbers.as_bytes()?);
    let (path, (len, numbers)) = (path.strip_suffix(&[0])?, numbers.split_first_chunk()?);
    let (&[line, column], []) = numbers.as_chunks() else { return None };
    let (line, column) = (u32::from_le_bytes(line), u32::from_le_bytes(column));
    let file = String::from_utf8(path.into()).ok()?;
    (u64::from_le_bytes(*len) == path.len() as u64).then_some(Site { file, line, column })
}
