//! Compiles one kernel's piece to PTX.

mod assembler;
mod cycles;
mod dispatch;
mod entry;
mod fixed_shared;
mod optimise;
mod pointers;
mod reductions;
mod refusals;
mod roots;
mod routines;
mod scopes;
mod sinking;
mod stopping;
mod wide;

use crate::crash;
use crate::extract::{Piece, Shape};
use crate::job::Image;
use crate::library::Libraries;
use crate::llvm::{ARCHITECTURE, Context, Module};
use crate::panics::{self, Origin};
use crate::passes::cuda_std::supply_atomics;
use crate::passes::host_state::disown;
use crate::passes::inline::inline_all;
use crate::passes::retarget::{ENTRY, retarget, supply_intrinsics};
use std::collections::HashSet;

/// Each entry starts with this, as a comment. On a GPU whose launches overlap, it waits for the kernel before.
pub const WAIT: &str = "griddepcontrol.wait;";

/// The code of a piece, which any piece with the same bitcode and shape may use.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Compiled {
    /// A module whose entry is called [`ENTRY`].
    pub ptx: String,
    pub ir: Option<String>,
    pub sites: Vec<Origin>,
    /// Whether it holds the contents of the piece's `Location`s, which the bitcode does not.
    pub reads_sites: bool,
    /// Whether it holds code from the rlib of a dependency, which may change while the piece does not.
    pub uses_dependencies: bool,
}

impl Compiled {
    /// Puts back the name and the lines of `piece`.
    pub fn into_image(self, piece: &Piece) -> Image {
        let entry = piece.kernel.entry.clone();
        let ptx = self.ptx.replacen(&format!(".entry {ENTRY}("), &format!(".entry {entry}("), 1);
        let site = |origin| match origin {
            Origin::Piece(index) => piece.sites[index].clone(),
            Origin::Library(site) => site,
        };
        let (sites, Shape { threads, resident_blocks, .. }) =
            (self.sites.into_iter().map(site).collect(), piece.kernel.shape);
        Image {
            id: piece.kernel.id,
            entry,
            ptx,
            ir: self.ir,
            sites,
            threads,
            resident_blocks,
            machine_code: Vec::new(),
        }
    }
}

/// The code of `piece`, or why it cannot run on a GPU.
pub fn compile(piece: &Piece, libraries: &Libraries, keep_ir: bool) -> Result<Compiled, String> {
    crash::working_on(&piece.kernel.type_name());
    let context = Context::new(ARCHITECTURE);
    let module = context.parse(&piece.bitcode)?;
    retarget(&module)?;
    entry::add(&module, &piece.kernel.shape)?;
    let uses_dependencies =
        flatten(&module, libraries, piece.kernel.shape.is_open()).map_err(|error| refusals::explain(&module, error))?;
    entry::supply_place(&module);
    wide::expand_rest(&module)?;
    scopes::narrow(&module);

    refusals::check(&module)?;
    let sites = panics::number_sites(&module, entry::get(&module));
    sinking::pin_choices(&module);
    stopping::add_checks(&module, piece.kernel.shape.threads)?;
    roots::hide(&module)?;
    let reads_sites = panics::reveal_sites(&module, &piece.sites)?;
    module.keep_only(&[entry::get(&module)])?;
    module.strip_debug_info();
    let ir = keep_ir.then(|| module.text());
    let ptx = assembler::avoid_faults(cycles::into_ptx(module)?);
    let ptx = if sites.is_empty() { ptx } else { reductions::drop_unused_results(&ptx) };
    Ok(Compiled { ptx: with_wait(&ptx), ir, sites, reads_sites, uses_dependencies })
}

fn with_wait(ptx: &str) -> String {
    let entry = ptx.find(".entry ").expect("a kernel has an entry");
    let (head, body) = ptx.split_at(entry + ptx[entry..].find("\n{").expect("an entry has a body") + 2);
    format!("{head}\n\t// {WAIT}{body}")
}

/// Makes one optimised function of the kernel, unless it is too large. Returns whether a dependency gave any code.
fn flatten(module: &Module, libraries: &Libraries, has_axes: bool) -> Result<bool, String> {
    let uses_dependencies = complete(module, libraries, has_axes)?;
    if dispatch::make_calls_direct(module) {
        inline_all(module)?;
    }
    entry::supply_place(module);
    fixed_shared::declare(module)?;
    optimise::dissolve_arrays(module)?;
    entry::mark_addresses_global(module)?;
    optimise::finish(module)?;
    Ok(uses_dependencies)
}

/// Inlines, and links what is still called, until nothing more can be found. Returns whether a dependency gave any.
fn complete(module: &Module, libraries: &Libraries, has_axes: bool) -> Result<bool, String> {
    let (mut absent, mut uses_dependencies) = (HashSet::new(), false);
    loop {
        supply_atomics(module)?;
        supply_intrinsics(module, has_axes)?;
        module.keep_only(&[entry::get(module)])?;
        inline_all(module)?;
        routines::call_routines(module);
        let wanted = module.undefined().into_iter().map(|symbol| symbol.name());
        let linked = libraries.link(module, &wanted.filter(|name| !absent.contains(name)).collect::<Vec<_>>())?;
        if !linked.any {
            return Ok(uses_dependencies);
        }
        absent.extend(linked.absent);
        uses_dependencies |= linked.from_dependencies;
        disown(module);
        retarget(module)?;
    }
}
