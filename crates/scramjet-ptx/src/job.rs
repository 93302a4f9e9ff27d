//! What the lowering is given, and what it gives back.

use crate::panics::Site;
use std::path::PathBuf;

/// What to lower, and where the build keeps things.
#[derive(Debug, Default)]
pub struct Job {
    /// The unoptimised bitcode of each of the crate's codegen units, with full debug info and v0 symbols.
    pub bitcode: Vec<PathBuf>,
    /// The shared library of the LLVM that wrote it.
    pub llvm: PathBuf,
    /// The compiler.
    pub rustc: PathBuf,
    /// Its `--target` and `--sysroot`, where it was given them.
    pub toolchain_flags: Vec<String>,
    /// The files that it was given with `--extern`.
    pub externs: Vec<PathBuf>,
    /// The folders in which it looks for their dependencies.
    pub search: Vec<PathBuf>,
    /// A folder for results that later builds, of any crate, may use. It belongs to this version of this crate.
    pub cache: PathBuf,
    /// Whether to fill in [`Image::ir`], which means compiling every kernel afresh.
    pub keep_ir: bool,
    /// The architectures that get machine code, such as `sm_80,sm_90`.
    pub gpus: String,
}

/// The device code of one kernel.
#[derive(Debug)]
pub struct Image {
    /// The hash of the kernel's `TypeId`.
    pub id: u64,
    /// The name of the entry in `ptx`.
    pub entry: String,
    /// A whole PTX module.
    pub ptx: String,
    /// The optimised LLVM IR that it came from, if the job asked for that.
    pub ir: Option<String>,
    /// Where the kernel can panic. A panic at `sites[i]` stores `i + 1` in the panic slot.
    pub sites: Vec<Site>,
    /// Threads in a block, or 0 if the launch chooses.
    pub threads: u64,
    /// How many blocks should fit on a multiprocessor.
    pub resident_blocks: u64,
    /// For the job's GPUs.
    pub machine_code: Vec<MachineCode>,
}

/// A kernel as one architecture runs it.
#[derive(Debug)]
pub struct MachineCode {
    /// 90 for sm_90.
    pub architecture: u32,
    /// The blocks on a multiprocessor that it is for, or the threads of a block if the launch chooses those.
    pub bound: u64,
    /// The module.
    pub cubin: Vec<u8>,
}

/// Why a crate has no images.
#[derive(Debug)]
pub enum Failure {
    /// This toolchain cannot lower anything. The build goes on, without GPU code.
    Unavailable(String),
    /// The build must fail, with these messages.
    Errors(Vec<String>),
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Errors(vec![message])
    }
}
