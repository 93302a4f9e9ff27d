//! Copies each kernel, with what it reaches, out of the module of all.

use super::Kernel;
use crate::llvm::{ARCHITECTURE, Context, Linkage, Module};
use crate::panics::{self, Site};
use crate::parallel;

/// The name, in its piece, of the function that runs a kernel.
pub const BODY: &str = "scramjet.body";

/// Each copy reads all symbols of its source. So that this is not quadratic, more kernels are first copied in groups.
const MOST_COPIES: usize = 64;

/// What is kept besides the code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// No names or lines.
    Anonymous,
    /// Names and debug info.
    Full,
}

/// One kernel with all that it reaches in its crate.
pub struct Piece {
    pub kernel: Kernel,
    pub bitcode: Vec<u8>,
    /// The contents of its hidden `Location`s.
    pub sites: Vec<Site>,
}

/// The pieces of `kernels`, whose bodies are in `whole`, to be linked on demand.
pub fn split(whole: &[u8], kernels: &[Kernel], detail: Detail) -> Result<Vec<Piece>, String> {
    if kernels.len() <= MOST_COPIES {
        return parallel::map(kernels, |kernel| piece(whole, kernel, detail)).into_iter().collect();
    }
    let groups: Vec<&[Kernel]> = kernels.chunks(kernels.len().isqrt()).collect();
    let pieces = parallel::map(&groups, |group| {
        let context = Context::new(ARCHITECTURE);
        let module = extract(&context, whole, group.iter().map(|kernel| kernel.symbol.clone()))?;
        let bodies = group.iter().filter_map(|kernel| module.function(&kernel.symbol));
        bodies.for_each(|body| body.set_linkage(Linkage::OnDemand));
        let bitcode = module.bitcode();
        group.iter().map(|kernel| piece(&bitcode, kernel, detail)).collect::<Result<Vec<_>, _>>()
    });
    Ok(pieces.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}

fn piece(source: &[u8], kernel: &Kernel, detail: Detail) -> Result<Piece, String> {
    let context = Context::new(ARCHITECTURE);
    let module = extract(&context, source, [kernel.symbol.clone()])?;
    module.function(&kernel.symbol).expect("it was just linked").set_name(BODY);
    let sites = panics::hide_sites(&module);
    module.run("globaldce")?;
    if detail == Detail::Anonymous {
        anonymise(&module);
    }
    Ok(Piece { kernel: kernel.clone(), bitcode: module.bitcode(), sites })
}

/// The functions of `source` that have these names, with what they reach, in the order in which they reach it.
pub fn extract<'c>(
    context: &'c Context,
    source: &[u8],
    names: impl IntoIterator<Item = String>,
) -> Result<Module<'c>, String> {
    let (module, source) = (context.empty_module(), context.parse_lazily(source)?);
    for name in names {
        source.function(&name).ok_or(format!("the bitcode lacks `{name}`"))?.set_linkage(Linkage::External);
    }
    module.link_whole(source).map(|()| module)
}

/// Takes the names from all that is internal.
pub fn anonymise(module: &Module) {
    for symbol in module.definitions() {
        if !symbol.is_visible() {
            symbol.set_name("");
        }
    }
}
