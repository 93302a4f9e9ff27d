//! The numbers of LLVM's enums, which change between versions. They are read off a sample of IR.

use super::api::{self, Raw};
use super::context::buffer;
use super::{Opcode, Value, list, message};
use std::ptr::{null, null_mut};
use std::sync::OnceLock;

/// Each instruction that has a name is one of [`OPCODES`].
const SAMPLE: &str = "
    @external = global i8 0
    @on_demand = linkonce_odr global i8 0
    @internal = internal global i8 0
    @private = private global i8 0

    define void @sample(float %x, i64 %n) {
    first:
      %alloca = alloca i8
      %call = call float @llvm.fabs.f32(float %x)
      %frem = frem float %x, %x
      %inttoptr = inttoptr i64 %n to ptr
      %load = load i8, ptr %alloca
      %getelementptr = getelementptr i8, ptr %alloca, i64 %n
      %equal = icmp eq i64 %n, 0
      %select = select i1 %equal, i64 %n, i64 1
      br label %second
    second:
      %phi = phi i64 [0, %first]
      ret void
    }";

const OPCODES: [(&str, Opcode); 8] = [
    ("alloca", Opcode::Alloca),
    ("call", Opcode::Call),
    ("phi", Opcode::Choice),
    ("select", Opcode::Choice),
    ("frem", Opcode::FloatRemainder),
    ("inttoptr", Opcode::IntToPointer),
    ("load", Opcode::Load),
    ("getelementptr", Opcode::Offset),
];

/// What the loaded LLVM calls each thing.
pub struct Codes {
    pub opcodes: Vec<(u32, Opcode)>,
    pub equal: u32,
    pub external: u32,
    pub on_demand: u32,
    pub internal: u32,
    pub private: u32,
    pub default_visibility: u32,
    pub c_convention: u32,
    /// The kind of metadata that is a plain list.
    pub tuple: u32,
    /// The severity of a diagnostic that is an error.
    pub error: i32,
}

static CODES: OnceLock<Codes> = OnceLock::new();

pub fn codes() -> &'static Codes {
    CODES.get().expect("LLVM is loaded")
}

/// Reads the numbers from the LLVM that has just been bound.
pub fn learn() -> Result<(), String> {
    let (context, mut module, mut error) = (api::ContextCreate(), null_mut(), null());
    if api::ParseIRInContext2(context, buffer(SAMPLE.as_bytes()), &mut module, &mut error) != 0 {
        return Err(format!("it cannot read our IR: {}", message(error)));
    }
    let function = api::GetFirstFunction(module).ok_or("it lost a function")?;
    let values = [function.instructions(), list(api::GetFirstGlobal(module), api::GetNextGlobal)].concat();
    let named = |name: &str| values.iter().copied().find(|value| value.name() == name).ok_or("it lost a name");
    let linkage = |name| named(name).map(api::GetLinkage);
    let opcode = |(name, opcode)| named(name).map(|value: Value| (api::GetInstructionOpcode(value), opcode));
    let learnt = Codes {
        opcodes: OPCODES.into_iter().map(opcode).collect::<Result<_, _>>()?,
        equal: api::GetICmpPredicate(named("equal")?),
        external: linkage("external")?,
        on_demand: linkage("on_demand")?,
        internal: linkage("internal")?,
        private: linkage("private")?,
        default_visibility: api::GetVisibility(function),
        c_convention: api::GetFunctionCallConv(function),
        tuple: api::GetMetadataKind(api::MDNodeInContext2(context, null(), 0)),
        error: severity_of_an_error(context).ok_or("it did not report an error")?,
    };
    api::ContextDispose(context);
    CODES.get_or_init(|| learnt);
    Ok(())
}

/// Has LLVM read text as bitcode, and sees what it says.
fn severity_of_an_error(context: Raw) -> Option<i32> {
    extern "C" fn record(diagnostic: Raw, severity: Raw) {
        // SAFETY: `severity` is the local below, which outlives the one call that can report anything.
        unsafe { *severity.cast() = Some(api::GetDiagInfoSeverity(diagnostic)) };
    }
    let mut severity: Option<i32> = None;
    api::ContextSetDiagnosticHandler(context, record, (&raw mut severity).cast());
    api::GetBitcodeModuleInContext2(context, buffer(SAMPLE.as_bytes()), &mut null_mut());
    severity
}
