//! An LLVM context with its target machine. Each thread has its own.

use super::api::{self, Raw};
use super::codes::codes;
use super::{Module, Type, message};
use crate::crash;
use std::cell::RefCell;
use std::ffi::CStr;
use std::ptr::{null, null_mut};

/// The oldest GPU that the PTX runs on. The driver compiles it for any later one.
///
/// Pieces do not depend on it: a second module for a kernel is a second compilation, in a context for another.
pub const ARCHITECTURE: &CStr = c"sm_75";
pub(super) const TRIPLE: &CStr = c"nvptx64-nvidia-cuda";
/// PTX 8.1 (CUDA 12.1) is the first with parameters beyond 4 KiB.
const FEATURES: &CStr = c"+ptx81";
/// As in `-O3`.
const OPTIMISATION_LEVEL: i32 = 3;

/// The owner of modules, types and constants.
pub struct Context {
    pub(super) raw: Raw,
    pub(super) machine: Raw,
    errors: Box<RefCell<Vec<String>>>,
}

impl Context {
    /// A context whose modules are compiled for `architecture`, such as `sm_75`.
    pub fn new(architecture: &CStr) -> Self {
        let (mut target, mut error) = (null_mut(), null());
        assert_eq!(api::GetTargetFromTriple(TRIPLE.as_ptr(), &mut target, &mut error), 0, "NVPTX is initialised");
        let options = api::CreateTargetMachineOptions();
        api::TargetMachineOptionsSetCPU(options, architecture.as_ptr());
        api::TargetMachineOptionsSetFeatures(options, FEATURES.as_ptr());
        api::TargetMachineOptionsSetCodeGenOptLevel(options, OPTIMISATION_LEVEL);
        let machine = api::CreateTargetMachineWithOptions(target, TRIPLE.as_ptr(), options);
        api::DisposeTargetMachineOptions(options);
        let this = Self { raw: api::ContextCreate(), machine, errors: Box::default() };

        extern "C" fn record(diagnostic: Raw, errors: Raw) {
            if api::GetDiagInfoSeverity(diagnostic) == codes().error {
                // SAFETY: `errors` is the box below, which outlives the context.
                let errors = unsafe { &*errors.cast::<RefCell<Vec<String>>>() };
                errors.borrow_mut().push(message(api::GetDiagInfoDescription(diagnostic)));
            }
        }
        api::ContextSetDiagnosticHandler(this.raw, record, (&raw const *this.errors).cast_mut().cast());
        api::ContextSetDiscardValueNames(this.raw, 1);
        this
    }

    /// A module with nothing in it.
    pub fn empty_module(&self) -> Module<'_> {
        Module::adopt(self, api::ModuleCreateWithNameInContext(c"".as_ptr(), self.raw))
    }

    /// Reads IR, as text or as bitcode.
    pub fn parse(&self, ir: &[u8]) -> Result<Module<'_>, String> {
        let (mut module, mut error) = (null_mut(), null());
        // Local names cost time, and only text needs them.
        api::ContextSetDiscardValueNames(self.raw, ir.starts_with(b"BC").into());
        let buffer = buffer(ir);
        let failed = api::ParseIRInContext2(self.raw, buffer, &mut module, &mut error);
        api::DisposeMemoryBuffer(buffer);
        api::ContextSetDiscardValueNames(self.raw, 1);
        if failed == 0 { Ok(Module::adopt(self, module)) } else { Err(message(error)) }
    }

    /// Reads the symbols of `bitcode`. A body is read only if [`Module::link`] takes it; nothing else may look at one.
    pub fn parse_lazily(&self, bitcode: &[u8]) -> Result<Module<'_>, String> {
        let mut module = null_mut();
        let failed = api::GetBitcodeModuleInContext2(self.raw, buffer(bitcode), &mut module);
        self.outcome(failed).map(|()| Module::adopt(self, module))
    }

    /// The integer type of `bits` bits.
    pub fn integer(&self, bits: u32) -> Type {
        api::IntTypeInContext(self.raw, bits)
    }

    /// The type of a generic pointer.
    pub fn pointer(&self) -> Type {
        api::PointerTypeInContext(self.raw, 0)
    }

    /// The result type of a function that has none.
    pub fn void(&self) -> Type {
        api::VoidTypeInContext(self.raw)
    }

    /// The result of a call that returned `failed`. LLVM reports some errors only as diagnostics.
    pub(super) fn outcome(&self, failed: i32) -> Result<(), String> {
        match self.errors.take().into_iter().next() {
            None if failed == 0 => Ok(()),
            None => Err(format!("{}it gave no reason", crash::HEADING)),
            // What LLVM calls a line there is a number that only rustc can read.
            Some(error) => Err(format!("{}{}", crash::HEADING, error.split(" at line ").next().unwrap_or("").trim())),
        }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        api::ContextDispose(self.raw);
        api::DisposeTargetMachine(self.machine);
    }
}

pub(super) fn buffer(bytes: &[u8]) -> Raw {
    api::CreateMemoryBufferWithMemoryRangeCopy(bytes.as_ptr(), bytes.len(), c"".as_ptr())
}
