//! The work on the whole crate's bitcode: finding the kernels and cutting out one piece for each.
//!
//! It is done on every build, before the cache is asked, so it looks at symbols and not at instructions.

mod closures;
mod kernels;
mod overflow;
mod parameters;
mod split;
mod units;

pub use kernels::{Kernel, Shape, is_on_host};
pub use split::{BODY, Piece};

use crate::library::RUNTIME;
use crate::llvm::{ARCHITECTURE, Context, Linkage, Module, Value};
use crate::passes::host_state::disown;
use kernels::Entry;
use split::{Detail, anonymise, extract};
use std::collections::HashSet;
use std::mem::ManuallyDrop;
use units::Units;

/// What a crate is cut into.
#[derive(Default)]
pub struct Pieces {
    pub pieces: Vec<Piece>,
    /// The bitcode of `scramjet_kernels::runtime`.
    pub runtime: Vec<u8>,
}

/// Cuts out the kernels whose symbols are `wanted`, for compiling. With no names or lines in it, a piece changes only
/// when its code does.
///
/// Also gives the symbols of the kernels that have no piece, because their parameters cannot go to a GPU.
pub fn cut(bitcode: &[Vec<u8>], wanted: fn(&str) -> bool) -> Result<(Pieces, HashSet<String>), String> {
    let context = ManuallyDrop::new(Context::new(ARCHITECTURE));
    let mut units = Units::read(&context, bitcode)?;
    let module = ManuallyDrop::new(units.start(|unit| [kernels::descriptions(unit), routines(unit)].concat())?);
    let entries = kernels::find(&module)?.into_iter().filter(|entry| wanted(&entry.body.name()));
    let (entries, unfit): (Vec<_>, Vec<_>) =
        entries.partition(|entry| is_on_host(&entry.name) || parameters::are_fit(entry.ty));
    let unfit = unfit.iter().map(|entry| entry.body.name()).collect();
    module.strip_debug_info();
    units.complete(&module)?;
    Ok((cut_module(&module, &entries, Detail::Anonymous)?, unfit))
}

/// Cuts out the kernels that have these symbols, with their debug info, to explain why they were refused.
///
/// Also gives the messages for those whose parameters are the reason.
pub fn cut_refused(bitcode: &[Vec<u8>], symbols: &HashSet<String>) -> Result<(Vec<Piece>, Vec<String>), String> {
    let context = Context::new(ARCHITECTURE);
    let module = units::link_all(&context, bitcode)?;
    let (mut entries, mut messages) = (Vec::new(), Vec::new());
    for entry in kernels::find(&module)?.into_iter().filter(|entry| symbols.contains(&entry.body.name())) {
        match parameters::refusal(&module, entry.ty) {
            Some(message) => messages.push(message),
            None => entries.push(Entry { closures: Some(closures::places(&module, entry.ty)), ..entry }),
        }
    }
    Ok((cut_module(&module, &entries, Detail::Full)?.pieces, messages))
}

fn cut_module(module: &Module, entries: &[Entry], detail: Detail) -> Result<Pieces, String> {
    if entries.is_empty() {
        return Ok(Pieces::default());
    }
    let routines = name_routines(module);
    let descriptions: Vec<Value> = entries.iter().map(|entry| entry.description).collect();
    let mut roots = [&routines[..], &descriptions].concat();
    for entry in entries {
        entry.body.replace_uses_with(entry.body.ty().zero());
        roots.push(entry.body);
    }
    overflow::drop_own_checks(module);
    disown(module);
    module.keep_only(&roots)?;
    if detail == Detail::Anonymous {
        anonymise(module);
    }
    roots.iter().for_each(|root| root.set_linkage(Linkage::OnDemand));
    let whole = module.bitcode();

    let context = Context::new(ARCHITECTURE);
    let only = |roots: &[Value]| extract(&context, &whole, roots.iter().map(|root| root.name()));
    let runtime = only(&routines)?;
    runtime.strip_debug_info();
    let runtime = runtime.bitcode();
    let kernels = kernels::describe(only(&descriptions)?, entries)?;
    Ok(Pieces { pieces: split::split(&whole, &kernels, detail)?, runtime })
}

/// The functions of `scramjet_kernels::runtime`.
fn routines(module: &Module) -> Vec<Value> {
    /// They are not generic, and so their symbols are short.
    const LONGEST_SYMBOL: usize = 128;
    let is_routine = |name: String| name.len() <= LONGEST_SYMBOL && name.contains("16scramjet_kernels7runtime");
    module.functions().into_iter().filter(|function| is_routine(function.name())).collect()
}

/// Gives each routine a name that is the same in every crate.
fn name_routines(module: &Module) -> Vec<Value> {
    let mut named: Vec<Value> = routines(module);
    named.retain(|function| {
        let name = function.rust_name();
        let routine = name.strip_prefix("scramjet_kernels::runtime::").and_then(|path| path.split_once("::"));
        routine.inspect(|(_, routine)| function.set_name(&format!("{RUNTIME}{routine}"))).is_some()
    });
    named.sort_by_cached_key(|function| function.name());
    named
}
