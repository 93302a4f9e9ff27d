//! An LLVM module: its symbols, passes over it, and its output.

use super::api::{self, Raw};
use super::context::TRIPLE;
use super::{Context, Linkage, Type, Value, bytes, list, message};
use std::ffi::CString;
use std::mem::ManuallyDrop;
use std::ptr::{null, null_mut};

/// The first kind of file that LLVM can write, and the only one that it has for this target.
const ASSEMBLY: i32 = 0;

/// A module, with the device's target and data layout wherever it came from.
pub struct Module<'c> {
    /// The context that owns it.
    pub context: &'c Context,
    raw: Raw,
}

impl<'c> Module<'c> {
    pub(super) fn adopt(context: &'c Context, raw: Raw) -> Self {
        let layout = api::CreateTargetDataLayout(context.machine);
        api::SetTarget(raw, TRIPLE.as_ptr());
        api::SetModuleDataLayout(raw, layout);
        api::DisposeTargetData(layout);
        api::SetModuleInlineAsm2(raw, "".as_ptr(), 0);
        api::SetSourceFileName(raw, "".as_ptr(), 0);
        Self { context, raw }
    }

    /// Every function, defined or declared.
    pub fn functions(&self) -> Vec<Value> {
        list(api::GetFirstFunction(self.raw), api::GetNextFunction)
    }

    /// Every global variable, defined or declared.
    pub fn variables(&self) -> Vec<Value> {
        list(api::GetFirstGlobal(self.raw), api::GetNextGlobal)
    }

    /// Every function, variable and alias that is defined here.
    pub fn definitions(&self) -> Vec<Value> {
        let mut all = [self.functions(), self.variables()].concat();
        all.extend(list(api::GetFirstGlobalAlias(self.raw), api::GetNextGlobalAlias));
        all.retain(|symbol| !symbol.is_declaration());
        all
    }

    /// Every function and variable that is used here but defined elsewhere, except for LLVM's intrinsics.
    pub fn undefined(&self) -> Vec<Value> {
        let mut all = [self.functions(), self.variables()].concat();
        all.retain(|symbol| symbol.is_declaration() && symbol.is_used() && !symbol.is_intrinsic());
        all
    }

    /// The function called `name`.
    pub fn function(&self, name: &str) -> Option<Value> {
        api::GetNamedFunctionWithLength(self.raw, name.as_ptr(), name.len())
    }

    /// The global variable called `name`.
    pub fn variable(&self, name: &str) -> Option<Value> {
        api::GetNamedGlobalWithLength(self.raw, name.as_ptr(), name.len())
    }

    /// Makes the global variable called `name` a constant, if there is one.
    pub fn make_constant(&self, name: &str) {
        self.variable(name).inspect(|&variable| api::SetGlobalConstant(variable, 1));
    }

    /// The users of the function called `name`, if there is one.
    pub fn calls_to(&self, name: &str) -> Vec<Value> {
        self.function(name).map(Value::users).unwrap_or_default()
    }

    /// The function called `name`, declared with type `ty` if there is none.
    pub fn declare(&self, name: &str, ty: Type) -> Value {
        self.function(name).unwrap_or_else(|| {
            let function = api::AddFunction(self.raw, c"".as_ptr(), ty);
            function.set_name(name);
            function
        })
    }

    /// A new declaration of a variable of type `ty`.
    pub fn declare_variable(&self, name: &str, ty: Type) -> Value {
        let variable = api::AddGlobal(self.raw, ty, c"".as_ptr());
        variable.set_name(name);
        variable
    }

    /// A new internal function, for the caller to give a body. It will be inlined.
    pub fn add_helper(&self, ty: Type) -> Value {
        let function = api::AddFunction(self.raw, c"".as_ptr(), ty);
        function.set_linkage(Linkage::Internal);
        function.add_attribute("alwaysinline");
        function
    }

    /// Removes all that `roots` do not reach. Only they stay visible.
    pub fn keep_only(&self, roots: &[Value]) -> Result<(), String> {
        for symbol in self.definitions() {
            symbol.set_linkage(Linkage::Internal);
        }
        for root in roots {
            root.set_linkage(Linkage::External);
        }
        self.run("globaldce")
    }

    /// Takes from `library` the definitions that this module declares, and what they reach.
    pub fn link(&self, library: Module<'c>) -> Result<(), String> {
        for symbol in library.definitions() {
            if symbol.is_visible() {
                symbol.set_linkage(Linkage::OnDemand);
            }
        }
        self.link_whole(library)
    }

    /// Takes all that `other` defines.
    pub fn link_whole(&self, other: Module<'c>) -> Result<(), String> {
        self.context.outcome(api::LinkModules2(self.raw, ManuallyDrop::new(other).raw))
    }

    /// Removes all debug info.
    pub fn strip_debug_info(&self) {
        api::StripModuleDebugInfo(self.raw);
    }

    /// Runs a pipeline, written as for `opt -passes`.
    pub fn run(&self, passes: &str) -> Result<(), String> {
        self.run_for(self.context.machine, passes)
    }

    /// Runs a pipeline that is told nothing about the GPU.
    pub fn run_portably(&self, passes: &str) -> Result<(), String> {
        self.run_for(null_mut(), passes)
    }

    fn run_for(&self, machine: Raw, passes: &str) -> Result<(), String> {
        let (passes, options) = (CString::new(passes).expect("no NUL"), api::CreatePassBuilderOptions());
        let error = api::RunPasses(self.raw, passes.as_ptr(), machine, options);
        api::DisposePassBuilderOptions(options);
        if error.is_null() { self.context.outcome(0) } else { Err(message(api::GetErrorMessage(error))) }
    }

    /// The module as bitcode.
    pub fn bitcode(&self) -> Vec<u8> {
        take(api::WriteBitcodeToMemoryBuffer(self.raw))
    }

    /// The module as IR text.
    pub fn text(&self) -> String {
        message(api::PrintModuleToString(self.raw))
    }

    /// Generates code.
    pub fn into_ptx(self) -> Result<String, String> {
        let (mut buffer, mut error) = (null_mut(), null());
        if api::TargetMachineEmitToMemoryBuffer(self.context.machine, self.raw, ASSEMBLY, &mut error, &mut buffer) != 0
        {
            return Err(message(error));
        }
        self.context.outcome(0)?;
        String::from_utf8(take(buffer)).map_err(|error| error.to_string())
    }
}

impl Drop for Module<'_> {
    fn drop(&mut self) {
        api::DisposeModule(self.raw);
    }
}

fn take(buffer: Raw) -> Vec<u8> {
    let copy = bytes(api::GetBufferStart(buffer), api::GetBufferSize(buffer));
    api::DisposeMemoryBuffer(buffer);
    copy
}
