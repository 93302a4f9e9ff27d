//! The functions of LLVM's C API that the lowering calls, bound at run time.
#![allow(non_snake_case, clippy::too_many_arguments)]

use super::{Block, Metadata, Type, Value};
use libloading::Library;
use std::ffi::{c_char, c_void};
use std::sync::OnceLock;

/// A handle that never leaves this folder: a context, a module, a buffer and the like.
pub type Raw = *mut c_void;
pub type Text = *const c_char;
pub type Bytes = *const u8;

static API: OnceLock<Api> = OnceLock::new();

macro_rules! api {
    ($($prefix:literal { $($name:ident($($arg:ident: $ty:ty),*) $(-> $result:ty)?;)* })*) => {
        struct Api {
            $($($name: unsafe extern "C" fn($($ty),*) $(-> $result)?,)*)*
        }

        /// Looks up every function. The library must be an LLVM.
        pub fn bind(library: &'static Library) -> Result<(), String> {
            let api = Api {$($($name: {
                let symbol = concat!($prefix, stringify!($name));
                // SAFETY: the signature is that of LLVM's C header, and the library is never unloaded.
                *unsafe { library.get(symbol.as_bytes()) }.map_err(|_| format!("it lacks {symbol}"))?
            },)*)*};
            API.get_or_init(|| api);
            Ok(())
        }

        $($(pub fn $name($($arg: $ty),*) $(-> $result)? {
            // SAFETY: the callers in this folder pass live handles, by the rule that `llvm/mod.rs` states.
            unsafe { (API.get().expect("LLVM is loaded").$name)($($arg),*) }
        })*)*
    };
}

api! {
    "llvm_" {
        blake3_hasher_init(state: Raw);
        blake3_hasher_update(state: Raw, bytes: Bytes, len: usize);
        blake3_hasher_finalize(state: Raw, out: *mut u8, len: usize);
    }
    // The process, contexts and buffers.
    "LLVM" {
        InitializeNVPTXTargetInfo();
        InitializeNVPTXTarget();
        InitializeNVPTXTargetMC();
        InitializeNVPTXAsmPrinter();
        ParseCommandLineOptions(count: i32, args: *const Text, about: Text);
        InstallFatalErrorHandler(handler: extern "C" fn(Text));
        ContextCreate() -> Raw;
        ContextDispose(context: Raw);
        ContextSetDiscardValueNames(context: Raw, discard: i32);
        ContextSetDiagnosticHandler(context: Raw, handler: extern "C" fn(Raw, Raw), state: Raw);
        GetDiagInfoSeverity(diagnostic: Raw) -> i32;
        GetDiagInfoDescription(diagnostic: Raw) -> Text;
        GetErrorMessage(error: Raw) -> Text;
        GetTargetFromTriple(triple: Text, target: *mut Raw, error: *mut Text) -> i32;
        CreateTargetMachineOptions() -> Raw;
        DisposeTargetMachineOptions(options: Raw);
        TargetMachineOptionsSetCPU(options: Raw, cpu: Text);
        TargetMachineOptionsSetFeatures(options: Raw, features: Text);
        TargetMachineOptionsSetCodeGenOptLevel(options: Raw, level: i32);
        CreateTargetMachineWithOptions(target: Raw, triple: Text, options: Raw) -> Raw;
        DisposeTargetMachine(machine: Raw);
        CreateTargetDataLayout(machine: Raw) -> Raw;
        DisposeTargetData(layout: Raw);
        CreateMemoryBufferWithMemoryRangeCopy(bytes: Bytes, len: usize, name: Text) -> Raw;
        GetBufferStart(buffer: Raw) -> Bytes;
        GetBufferSize(buffer: Raw) -> usize;
        DisposeMemoryBuffer(buffer: Raw);
    }
    // Modules.
    "LLVM" {
        ParseIRInContext2(context: Raw, buffer: Raw, module: *mut Raw, error: *mut Text) -> i32;
        GetBitcodeModuleInContext2(context: Raw, buffer: Raw, module: *mut Raw) -> i32;
        WriteBitcodeToMemoryBuffer(module: Raw) -> Raw;
        PrintModuleToString(module: Raw) -> Text;
        TargetMachineEmitToMemoryBuffer(machine: Raw, module: Raw, kind: i32, error: *mut Text, out: *mut Raw) -> i32;
        ModuleCreateWithNameInContext(name: Text, context: Raw) -> Raw;
        DisposeModule(module: Raw);
        LinkModules2(into: Raw, from: Raw) -> i32;
        SetTarget(module: Raw, triple: Text);
        SetModuleDataLayout(module: Raw, layout: Raw);
        SetModuleInlineAsm2(module: Raw, text: Bytes, len: usize);
        SetSourceFileName(module: Raw, name: Bytes, len: usize);
        StripModuleDebugInfo(module: Raw) -> i32;
        CreatePassBuilderOptions() -> Raw;
        DisposePassBuilderOptions(options: Raw);
        RunPasses(module: Raw, passes: Text, machine: Raw, options: Raw) -> Raw;
        GetFirstFunction(module: Raw) -> Option<Value>;
        GetNextFunction(function: Value) -> Option<Value>;
        GetFirstGlobal(module: Raw) -> Option<Value>;
        GetNextGlobal(global: Value) -> Option<Value>;
        GetFirstGlobalAlias(module: Raw) -> Option<Value>;
        GetNextGlobalAlias(alias: Value) -> Option<Value>;
        GetNamedFunctionWithLength(module: Raw, name: Bytes, len: usize) -> Option<Value>;
        GetNamedGlobalWithLength(module: Raw, name: Bytes, len: usize) -> Option<Value>;
        AddFunction(module: Raw, name: Text, ty: Type) -> Value;
    }
    // Values and types.
    "LLVM" {
        IsAFunction(value: Value) -> Option<Value>;
        IsAGlobalVariable(value: Value) -> Option<Value>;
        IsAInstruction(value: Value) -> Option<Value>;
        IsAConstantInt(value: Value) -> Option<Value>;
        IsAConstantDataArray(value: Value) -> Option<Value>;
        IsAConstantStruct(value: Value) -> Option<Value>;
        IsAInlineAsm(value: Value) -> Option<Value>;
        IsASwitchInst(value: Value) -> Option<Value>;
        IsAInvokeInst(value: Value) -> Option<Value>;
        IsUndef(value: Value) -> i32;
        GetValueName2(value: Value, len: *mut usize) -> Bytes;
        SetValueName2(value: Value, name: Bytes, len: usize);
        TypeOf(value: Value) -> Type;
        GetTypeContext(ty: Type) -> Raw;
        IntTypeInContext(context: Raw, bits: u32) -> Type;
        FloatTypeInContext(context: Raw) -> Type;
        DoubleTypeInContext(context: Raw) -> Type;
        PointerTypeInContext(context: Raw, space: u32) -> Type;
        VoidTypeInContext(context: Raw) -> Type;
        FunctionType(result: Type, parameters: *const Type, count: u32, variadic: i32) -> Type;
        GetFirstUse(value: Value) -> Raw;
        GetNextUse(edge: Raw) -> Raw;
        GetUser(edge: Raw) -> Value;
        GetNumOperands(value: Value) -> i32;
        GetOperand(value: Value, index: u32) -> Option<Value>;
        SetOperand(value: Value, index: u32, operand: Value);
        ReplaceAllUsesWith(old: Value, new: Value);
        ConstInt(ty: Type, value: u64, signed: i32) -> Value;
        ConstNull(ty: Type) -> Value;
        ConstIntToPtr(value: Value, ty: Type) -> Value;
        ConstIntGetZExtValue(value: Value) -> u64;
        GetRawDataValues(value: Value, len: *mut usize) -> Bytes;
        GetInlineAsmAsmString(asm: Value, len: *mut usize) -> Bytes;
    }
    // Functions and global variables.
    "LLVM" {
        IsDeclaration(global: Value) -> i32;
        IsGlobalConstant(global: Value) -> i32;
        GlobalGetValueType(global: Value) -> Type;
        GetInitializer(global: Value) -> Option<Value>;
        SetInitializer(global: Value, value: Option<Value>);
        DeleteGlobal(global: Value);
        AddGlobal(module: Raw, ty: Type, name: Text) -> Value;
        SetGlobalConstant(global: Value, constant: i32);
        GetLinkage(global: Value) -> u32;
        SetLinkage(global: Value, linkage: u32);
        GetVisibility(global: Value) -> u32;
        SetVisibility(global: Value, visibility: u32);
        SetComdat(global: Value, comdat: Raw);
        SetSection(global: Value, section: Text);
        SetPersonalityFn(function: Value, personality: Option<Value>);
        GetFunctionCallConv(function: Value) -> u32;
        SetFunctionCallConv(function: Value, convention: u32);
        GetIntrinsicID(function: Value) -> u32;
        CountParams(function: Value) -> u32;
        GetParam(function: Value, index: u32) -> Value;
        GetEnumAttributeKindForName(name: Bytes, len: usize) -> u32;
        CreateEnumAttribute(context: Raw, kind: u32, value: u64) -> Raw;
        CreateStringAttribute(context: Raw, key: Bytes, key_len: u32, value: Bytes, value_len: u32) -> Raw;
        GetEnumAttributeAtIndex(function: Value, index: u32, kind: u32) -> Raw;
        GetEnumAttributeValue(attribute: Raw) -> u64;
        AddAttributeAtIndex(function: Value, index: u32, attribute: Raw);
        RemoveEnumAttributeAtIndex(function: Value, index: u32, kind: u32);
        RemoveStringAttributeAtIndex(function: Value, index: u32, key: Bytes, len: u32);
    }
    // Instructions.
    "LLVM" {
        GetFirstBasicBlock(function: Value) -> Option<Block>;
        GetNextBasicBlock(block: Block) -> Option<Block>;
        BasicBlockAsValue(block: Block) -> Value;
        GetBasicBlockParent(block: Block) -> Value;
        AppendBasicBlockInContext(context: Raw, function: Value, name: Text) -> Block;
        GetFirstInstruction(block: Block) -> Option<Value>;
        GetNextInstruction(instruction: Value) -> Option<Value>;
        GetInstructionParent(instruction: Value) -> Block;
        GetInstructionOpcode(instruction: Value) -> u32;
        IsAtomic(instruction: Value) -> i32;
        GetSyncScopeID(context: Raw, name: Bytes, len: usize) -> u32;
        GetAtomicSyncScopeID(atomic: Value) -> u32;
        SetAtomicSyncScopeID(atomic: Value, scope: u32);
        GetICmpPredicate(comparison: Value) -> u32;
        GetNumSuccessors(terminator: Value) -> u32;
        GetSuccessor(terminator: Value, index: u32) -> Block;
        SetCondition(branch: Value, condition: Value);
        InstructionEraseFromParent(instruction: Value);
        GetCalledValue(call: Value) -> Value;
        GetCalledFunctionType(call: Value) -> Type;
        GetNumArgOperands(call: Value) -> u32;
        SetInstructionCallConv(call: Value, convention: u32);
        AddCallSiteAttribute(call: Value, index: u32, attribute: Raw);
        GetCallSiteStringAttribute(call: Value, index: u32, key: Bytes, len: u32) -> Raw;
        RemoveCallSiteEnumAttribute(call: Value, index: u32, kind: u32);
        CreateBuilderInContext(context: Raw) -> Raw;
        DisposeBuilder(builder: Raw);
        PositionBuilderBefore(builder: Raw, instruction: Value);
        PositionBuilderAtEnd(builder: Raw, block: Block);
        SetCurrentDebugLocation2(builder: Raw, location: Option<Metadata>);
        BuildCall2(builder: Raw, ty: Type, callee: Value, args: *const Value, count: u32, name: Text) -> Value;
        BuildICmp(builder: Raw, predicate: u32, left: Value, right: Value, name: Text) -> Value;
        BuildCondBr(builder: Raw, condition: Value, then: Block, otherwise: Block) -> Value;
        IsASelectInst(value: Value) -> Option<Value>;
        BuildRet(builder: Raw, value: Option<Value>) -> Value;
        BuildUnreachable(builder: Raw) -> Value;
    }
    // Debug info.
    "LLVM" {
        GetSubprogram(function: Value) -> Option<Metadata>;
        InstructionGetDebugLoc(instruction: Value) -> Option<Metadata>;
        MetadataAsValue(context: Raw, metadata: Metadata) -> Value;
        ValueAsMetadata(value: Value) -> Metadata;
        MDNodeInContext2(context: Raw, operands: *const Metadata, count: usize) -> Metadata;
        IsAMDNode(value: Value) -> Option<Value>;
        GetMDNodeNumOperands(node: Value) -> u32;
        GetMDNodeOperands(node: Value, out: *mut Option<Value>);
        GetMDString(value: Value, len: *mut u32) -> Bytes;
        GetMetadataKind(metadata: Metadata) -> u32;
        GetDINodeTag(metadata: Metadata) -> u16;
        DITypeGetSizeInBits(ty: Metadata) -> u64;
        DISubprogramGetLine(subprogram: Metadata) -> u32;
        DILocationGetLine(location: Metadata) -> u32;
        DILocationGetScope(location: Metadata) -> Metadata;
        DILocationGetInlinedAt(location: Metadata) -> Option<Metadata>;
    }
}
