//! Makes one module of a crate's codegen units.
//!
//! Most of a crate is host code, so a body is read only when a kernel reaches it.

use crate::llvm::{Context, Linkage, Module, Value};
use std::collections::{BTreeMap, BTreeSet};

/// The codegen units of a crate, with their symbols read.
pub struct Units<'a> {
    context: &'a Context,
    bitcode: &'a [Vec<u8>],
    /// Linking uses a module up, so a unit that is needed twice is read again.
    unused: Vec<Option<Module<'a>>>,
    /// The unit that defines each visible symbol.
    homes: BTreeMap<String, usize>,
}

impl<'a> Units<'a> {
    pub fn read(context: &'a Context, bitcode: &'a [Vec<u8>]) -> Result<Self, String> {
        let (mut unused, mut homes) = (Vec::new(), BTreeMap::new());
        for (index, unit) in bitcode.iter().enumerate() {
            let unit = context.parse_lazily(unit)?;
            let visible = unit.definitions().into_iter().filter(|symbol| symbol.is_visible());
            homes.extend(visible.map(|symbol| (symbol.name(), index)));
            unused.push(Some(unit));
        }
        Ok(Self { context, bitcode, unused, homes })
    }

    /// A module with one copy of each function that `choose` finds, and what those reach in their own units.
    pub fn start(&mut self, choose: impl Fn(&Module) -> Vec<Value>) -> Result<Module<'a>, String> {
        let module = self.context.empty_module();
        for unit in &mut self.unused {
            let mut chosen = unit.as_ref().map(&choose).unwrap_or_default();
            chosen.retain(|function| !function.is_declaration() && module.function(&function.name()).is_none());
            for function in &chosen {
                function.set_linkage(Linkage::External);
                module.declare(&function.name(), function.signature());
            }
            if let Some(unit) = unit.take_if(|_| !chosen.is_empty()) {
                module.link(unit)?;
            }
        }
        Ok(module)
    }

    /// Adds to `module` all that it reaches in the crate, without debug info.
    pub fn complete(mut self, module: &Module<'a>) -> Result<(), String> {
        loop {
            let homes = module.undefined().into_iter().filter_map(|symbol| self.homes.remove(&symbol.name()));
            let wanted: BTreeSet<usize> = homes.collect();
            if wanted.is_empty() {
                // Freeing them would take as long as reading them did.
                std::mem::forget(self.unused);
                return Ok(());
            }
            for index in wanted {
                let unit =
                    self.unused[index].take().map_or_else(|| self.context.parse_lazily(&self.bitcode[index]), Ok)?;
                unit.strip_debug_info();
                module.link(unit)?;
            }
        }
    }
}

/// The whole crate, with its debug info.
pub fn link_all<'c>(context: &'c Context, bitcode: &[Vec<u8>]) -> Result<Module<'c>, String> {
    let module = context.empty_module();
    bitcode.iter().try_for_each(|unit| module.link_whole(context.parse(unit)?))?;
    Ok(module)
}
