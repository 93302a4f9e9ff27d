//! Bitcode for the functions that a crate only declares.

mod dependencies;
mod maths;
mod rlib;

use crate::job::Job;
use crate::llvm::{self, Module};
use crate::passes::host_state::disown;
use crate::source::is_standard;
use dependencies::Dependency;
use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;

/// The start of the name of each routine of `scramjet_kernels::runtime`.
pub const RUNTIME: &str = "scramjet.runtime.";

/// The sources of bitcode, each read when a kernel first needs it.
pub struct Libraries<'j> {
    job: &'j Job,
    runtime: Vec<u8>,
    dependencies: OnceLock<Vec<Dependency>>,
    maths: OnceLock<Result<Vec<u8>, String>>,
    core: OnceLock<Option<Dependency>>,
}

/// What [`Libraries::link`] found.
#[derive(Default)]
pub struct Linked {
    /// Whether anything was linked.
    pub any: bool,
    /// Whether something came from a dependency's rlib.
    pub from_dependencies: bool,
    /// The symbols that no library has.
    pub absent: Vec<String>,
}

impl<'j> Libraries<'j> {
    pub fn new(job: &'j Job, runtime: Vec<u8>) -> Self {
        Self { job, runtime, dependencies: OnceLock::new(), maths: OnceLock::new(), core: OnceLock::new() }
    }

    /// Changes whenever the runtime, LLVM or `libm` does. `core` changes only with rustc, which every piece names.
    pub fn fingerprint(&self) -> String {
        let libm = self.libm().map(|libm| libm.rlib.file_name());
        llvm::hash(&[&self.runtime, format!("{:?} {libm:?}", self.job.llvm).as_bytes()])
    }

    /// Links into `module` the definitions of those of `symbols` that can be found.
    pub fn link(&self, module: &Module, symbols: &[String]) -> Result<Linked, String> {
        let mut linked = Linked::default();
        let is_missing = |name: &str| {
            module.function(name).or(module.variable(name)).is_some_and(|s| s.is_declaration() && s.is_used())
        };
        for symbol in symbols.iter().filter(|name| !name.starts_with("scramjet")) {
            // An earlier library may have brought it along.
            if !is_missing(symbol) {
                continue;
            }
            let path = format!("{:#}", rustc_demangle::demangle(symbol));
            let found = if !path.contains("::") || path.starts_with("libm::") {
                self.link_routine(module, symbol, path.rsplit("::").next().unwrap_or(&path))?
            } else {
                false
            };
            let found = found || self.link_rust(module, symbol, &path, &mut linked.from_dependencies)?;
            if found && !is_missing(symbol) {
                linked.any = true;
            } else {
                linked.absent.push(symbol.clone());
            }
        }
        Ok(linked)
    }

    /// Stands in for `symbol` with the routine called `name`, of the runtime or of `libm`.
    fn link_routine(&self, module: &Module, symbol: &str, name: &str) -> Result<bool, String> {
        let Some(declared) = module.function(symbol) else { return Ok(false) };
        let mut library = module.context.parse_lazily(&self.runtime)?;
        let mut routine = library.function(&format!("{RUNTIME}{name}"));
        if routine.is_none() {
            let bitcode = self.maths.get_or_init(|| maths::build(self.job, self.libm()));
            library = module.context.parse_lazily(bitcode.as_ref()?)?;
            routine = maths::find(&library, name);
        }
        let Some(routine) = routine.filter(|routine| routine.signature() == declared.signature()) else {
            return Ok(false);
        };
        declared.replace_uses_with(module.declare(&routine.name(), routine.signature()));
        routine.set_linkage(llvm::Linkage::External);
        module.link(library).map(|()| true)
    }

    /// Takes `symbol` from the rlib that defines it, if that has bitcode.
    fn link_rust(&self, module: &Module, symbol: &str, path: &str, from_dependency: &mut bool) -> Result<bool, String> {
        let mut member = None;
        if symbol.contains("4core") {
            member = self.core.get_or_init(|| self.find_core()).as_ref().and_then(|core| core.member_with(symbol));
        }
        if member.is_none() {
            // An instance of a generic function may be in any crate, and a foreign function is in none.
            let is_likely = |dependency: &&Dependency| symbol.contains(&dependency.name);
            let anywhere = path.contains("::") && !(is_standard(path) && symbol.starts_with("_R"));
            let (likely, others): (Vec<_>, Vec<_>) = self.dependencies().iter().partition(is_likely);
            let mut candidates = likely.into_iter().chain(others.into_iter().filter(|_| anywhere));
            member = candidates.find_map(|dependency| dependency.member_with(symbol));
            *from_dependency |= member.as_ref().is_some_and(|member| member.bitcode().is_some());
        }
        let Some(member) = member else { return Ok(false) };
        let Some(bitcode) = member.bitcode() else {
            // rustc declares every static of another crate as mutable. A refusal must give the true reason.
            if member.is_read_only(symbol) {
                module.make_constant(symbol);
            }
            return Ok(false);
        };
        let library = module.context.parse(bitcode)?;
        library.strip_debug_info();
        disown(&library);
        module.link(library).map(|()| true)
    }

    fn dependencies(&self) -> &[Dependency] {
        self.dependencies.get_or_init(|| dependencies::of(self.job))
    }

    /// The `libm` that `scramjet-kernels` depends on. An older one may be there too, for some other crate.
    fn libm(&self) -> Option<&Dependency> {
        let all = self.dependencies();
        let kernels = all.iter().find(|dependency| dependency.name == "scramjet_kernels")?;
        let suffixes = kernels.suffixes_named();
        all.iter().find(|dependency| dependency.name == "libm" && suffixes.contains(&dependency.suffix))
    }

    fn find_core(&self) -> Option<Dependency> {
        let mut rustc = Command::new(&self.job.rustc);
        let printed = rustc.args(&self.job.toolchain_flags).arg("--print=target-libdir").output().ok()?.stdout;
        let folder = PathBuf::from(String::from_utf8(printed).ok()?.trim_end());
        dependencies::in_folders(&[folder]).into_iter().find(|library| library.name == "core").map(Dependency::finished)
    }
}
