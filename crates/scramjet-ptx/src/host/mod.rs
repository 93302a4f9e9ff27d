//! The work on the whole crate's bitcode: finding the kernels and cutting out one piece for each.
//!
//! It is done on every build, before the cache is asked, so it looks at symbols and not at instructions.

mod closures;
mod kernels;
mod parameters;
mod state;

pub use kernels::{Kernel, Shape};
pub use state::disown;

use crate::device::ARCHITECTURE;
use crate::library::RUNTIME;
use crate::llvm::{Context, Module, Value};
use crate::panics::{self, Site};
use std::collections::HashSet;

/// The name, in its piece, of the function that runs a kernel.
pub const BODY: &str = "scramjet.body";

/// What the pieces are for.
#[derive(Clone, Copy)]
pub enum Detail<'a> {
    /// Compiling all kernels. With no names or lines in it, a piece changes only when its code does.
    Anonymous,
    /// Explaining why the kernels with these symbols were refused.
    Full(&'a HashSet<String>),
}

/// One kernel with all that it reaches in its crate.
pub struct Piece {
    pub kernel: Kernel,
    pub bitcode: Vec<u8>,
    /// The contents of its hidden `Location`s.
    pub sites: Vec<Site>,
}

/// What a crate is cut into.
#[derive(Default)]
pub struct Pieces {
    pub pieces: Vec<Piece>,
    /// The bitcode of `scramjet_kernels::runtime`.
    pub runtime: Vec<u8>,
    /// Messages about the kernels that have no piece, because their parameters cannot go to a GPU.
    pub refusals: Vec<String>,
}

/// Cuts up the bitcode of a crate.
pub fn cut(bitcode: &[u8], detail: Detail) -> Result<Pieces, String> {
    let context = Context::new(ARCHITECTURE);
    let module = context.parse(bitcode)?;
    let mut entries = kernels::find(&module)?;
    if entries.is_empty() {
        return Ok(Pieces::default());
    }
    let mut refusals = Vec::new();
    match detail {
        Detail::Full(symbols) => {
            entries.retain(|entry| symbols.contains(&entry.body.name()));
            for entry in &mut entries {
                entry.closures = Some(closures::places(&module, entry.ty));
            }
        }
        Detail::Anonymous => entries.retain(|entry| {
            let refusal = parameters::check(&module, entry.ty);
            let accepted = refusal.is_none();
            refusals.extend(refusal);
            accepted
        }),
    }

    let routines = name_routines(&module);
    disown(&module);
    let roots = entries.iter().flat_map(|entry| [entry.body, entry.description]).chain(routines);
    module.keep_only(&roots.collect::<Vec<_>>())?;
    if let Detail::Anonymous = detail {
        module.strip_debug_info();
    }

    let (descriptions, runtime) = kernels::separate(&module, &entries)?;
    let kernels = kernels::describe(descriptions, &entries)?;
    let mut pieces = Vec::new();
    split(module, kernels, detail, &mut pieces)?;
    runtime.strip_debug_info();
    anonymise(&runtime);
    Ok(Pieces { pieces, runtime: runtime.bitcode(), refusals })
}

/// Gives each routine of `scramjet_kernels::runtime` a name that is the same in every crate.
fn name_routines(module: &Module) -> Vec<Value> {
    let keep = module.functions().into_iter().filter(|function| function.name().contains("16scramjet_kernels7runtime"));
    let named = keep.filter_map(|function| {
        let name = function.rust_name();
        let (_, routine) = name.strip_prefix("scramjet_kernels::runtime::")?.split_once("::")?;
        function.set_name(&format!("{RUNTIME}{routine}"));
        Some(function)
    });
    named.collect()
}

/// Halves `module` until each part has one kernel. A whole copy for each would take quadratic time.
fn split(module: Module, mut kernels: Vec<Kernel>, detail: Detail, pieces: &mut Vec<Piece>) -> Result<(), String> {
    let bodies: Vec<Value> = kernels.iter().filter_map(|kernel| module.function(&kernel.symbol)).collect();
    module.keep_only(&bodies)?;
    if kernels.len() > 1 {
        let half = kernels.split_off(kernels.len() / 2);
        split(module.clone(), kernels, detail, pieces)?;
        return split(module, half, detail, pieces);
    }
    if let Some(kernel) = kernels.pop() {
        bodies[0].set_name(BODY);
        let sites = panics::hide_sites(&module);
        module.run("globaldce")?;
        if let Detail::Anonymous = detail {
            anonymise(&module);
        }
        pieces.push(Piece { kernel, bitcode: module.bitcode(), sites });
    }
    Ok(())
}

fn anonymise(module: &Module) {
    for symbol in module.definitions() {
        if !symbol.is_visible() {
            symbol.set_name("");
        }
    }
}
