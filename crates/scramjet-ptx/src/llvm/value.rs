//! What the lowering asks of, and does to, values and types.

use super::api::{self, Raw};
use super::codes::codes;
use super::{Block, Type, Value, bytes, list, string};
use std::ptr::null_mut;

/// The attribute index of a function as a whole.
const WHOLE: u32 = !0;

/// Who sees a symbol.
#[derive(Clone, Copy)]
pub enum Linkage {
    /// Everyone; it is never removed.
    External,
    /// A module that declares it, when linked with this one.
    OnDemand,
    /// This module.
    Internal,
}

/// The instructions that the lowering tells apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Opcode {
    Alloca,
    Call,
    /// A `phi` or a `select`.
    Choice,
    FloatRemainder,
    IntToPointer,
    Load,
    Offset,
    Other,
}

impl Value {
    pub fn name(self) -> String {
        let mut len = 0;
        string(api::GetValueName2(self, &mut len), len)
    }

    /// The name as the user would write it.
    pub fn rust_name(self) -> String {
        demangle(&self.name())
    }

    pub fn set_name(self, name: &str) {
        api::SetValueName2(self, name.as_ptr(), name.len());
    }

    pub fn ty(self) -> Type {
        api::TypeOf(self)
    }

    pub(super) fn context(self) -> Raw {
        api::GetTypeContext(self.ty())
    }

    pub fn is_used(self) -> bool {
        !api::GetFirstUse(self).is_null()
    }

    /// One user for each use.
    pub fn users(self) -> Vec<Value> {
        let (mut edge, mut all) = (api::GetFirstUse(self), Vec::new());
        while !edge.is_null() {
            all.push(api::GetUser(edge));
            edge = api::GetNextUse(edge);
        }
        all
    }

    pub fn operands(self) -> Vec<Value> {
        (0..api::GetNumOperands(self) as u32).filter_map(|index| api::GetOperand(self, index)).collect()
    }

    pub fn set_operand(self, index: u32, operand: Value) {
        api::SetOperand(self, index, operand);
    }

    pub fn replace_uses_with(self, new: Value) {
        api::ReplaceAllUsesWith(self, new);
    }

    pub fn is_function(self) -> bool {
        api::IsAFunction(self).is_some()
    }

    pub fn is_variable(self) -> bool {
        api::IsAGlobalVariable(self).is_some()
    }

    /// Whether it is `undef` or `poison`.
    pub fn is_undefined(self) -> bool {
        api::IsUndef(self) != 0
    }

    pub fn is_select(self) -> bool {
        api::IsASelectInst(self).is_some()
    }

    pub fn is_instruction(self) -> bool {
        api::IsAInstruction(self).is_some()
    }

    /// The value of a constant integer.
    pub fn as_integer(self) -> Option<u64> {
        api::IsAConstantInt(self).map(api::ConstIntGetZExtValue)
    }

    /// The contents of a constant array of numbers.
    pub fn as_bytes(self) -> Option<Vec<u8>> {
        let mut len = 0;
        api::IsAConstantDataArray(self).map(|_| bytes(api::GetRawDataValues(self, &mut len), len))
    }

    /// The fields of a constant struct.
    pub fn as_struct(self) -> Option<Vec<Value>> {
        api::IsAConstantStruct(self).map(Self::operands)
    }

    /// The text of inline assembly.
    pub fn as_assembly(self) -> Option<String> {
        let mut len = 0;
        api::IsAInlineAsm(self).map(|_| string(api::GetInlineAsmAsmString(self, &mut len), len))
    }
}

/// Of functions and global variables.
impl Value {
    pub fn is_declaration(self) -> bool {
        api::IsDeclaration(self) != 0
    }

    pub fn is_intrinsic(self) -> bool {
        self.is_function() && api::GetIntrinsicID(self) != 0
    }

    pub fn is_constant(self) -> bool {
        api::IsGlobalConstant(self) != 0
    }

    /// Whether other modules can name it.
    pub fn is_visible(self) -> bool {
        ![codes().internal, codes().private].contains(&api::GetLinkage(self))
    }

    /// Also drops what the host's linker was to be told about it.
    pub fn set_linkage(self, linkage: Linkage) {
        if self.is_function() || self.is_variable() {
            api::SetComdat(self, null_mut());
            api::SetSection(self, c"".as_ptr());
        }
        api::SetVisibility(self, codes().default_visibility);
        let code = match linkage {
            Linkage::External => codes().external,
            Linkage::OnDemand => codes().on_demand,
            Linkage::Internal => codes().internal,
        };
        api::SetLinkage(self, code);
    }

    pub fn initializer(self) -> Option<Value> {
        api::GetInitializer(self)
    }

    /// Turns a variable into a declaration.
    pub fn forget_initializer(self) {
        api::SetInitializer(self, None);
        self.set_linkage(Linkage::External);
    }

    pub fn delete_variable(self) {
        api::DeleteGlobal(self);
    }

    /// The type of a function, as opposed to that of its address.
    pub fn signature(self) -> Type {
        api::GlobalGetValueType(self)
    }

    pub fn parameters(self) -> Vec<Value> {
        (0..api::CountParams(self)).map(|index| api::GetParam(self, index)).collect()
    }

    pub fn instructions(self) -> Vec<Value> {
        let mut all = Vec::new();
        for block in list(api::GetFirstBasicBlock(self), api::GetNextBasicBlock) {
            all.append(&mut list(api::GetFirstInstruction(block), api::GetNextInstruction));
        }
        all
    }

    /// The instructions of one kind.
    pub fn find_all(self, opcode: Opcode) -> Vec<Value> {
        let mut all = self.instructions();
        all.retain(|instruction| instruction.opcode() == opcode);
        all
    }

    pub fn has_attribute(self, name: &str) -> bool {
        !api::GetEnumAttributeAtIndex(self, WHOLE, kind(name)).is_null()
    }

    /// How many bytes the last parameter is known to point to.
    pub fn bytes_behind_last_parameter(self) -> Option<u64> {
        let attribute = api::GetEnumAttributeAtIndex(self, api::CountParams(self), kind("dereferenceable"));
        (!attribute.is_null()).then(|| api::GetEnumAttributeValue(attribute))
    }

    pub fn add_attribute(self, name: &str) {
        api::AddAttributeAtIndex(self, WHOLE, api::CreateEnumAttribute(self.context(), kind(name), 0));
    }

    pub fn remove_attribute(self, name: &str) {
        match kind(name) {
            0 => api::RemoveStringAttributeAtIndex(self, WHOLE, name.as_ptr(), name.len() as u32),
            kind => api::RemoveEnumAttributeAtIndex(self, WHOLE, kind),
        }
    }

    pub fn remove_personality(self) {
        api::SetPersonalityFn(self, None);
    }

    /// Gives a function or a call the C calling convention.
    pub fn reset_convention(self) {
        let set = if self.is_function() { api::SetFunctionCallConv } else { api::SetInstructionCallConv };
        set(self, codes().c_convention);
    }
}

/// Of instructions.
impl Value {
    /// Any value that is not an instruction is [`Opcode::Other`].
    pub fn opcode(self) -> Opcode {
        let code = api::GetInstructionOpcode(self);
        codes().opcodes.iter().find(|&&(known, _)| known == code).map_or(Opcode::Other, |&(_, opcode)| opcode)
    }

    /// The instruction after it, unless it ends its block.
    pub fn next(self) -> Option<Value> {
        api::GetNextInstruction(self)
    }

    /// The blocks to which it may go. It ends a block.
    pub fn successors(self) -> Vec<Block> {
        (0..api::GetNumSuccessors(self)).map(|index| api::GetSuccessor(self, index)).collect()
    }

    /// If it is a conditional branch, makes it always go the way that is not `block`. It ends a block.
    pub fn never_branch_to(self, block: Value) {
        let flag = api::IntTypeInContext(self.context(), 1);
        // These two can have two ways as well.
        if let (None, &[_, if_not]) = (api::IsASwitchInst(self).or(api::IsAInvokeInst(self)), &self.successors()[..]) {
            api::SetCondition(self, flag.constant((api::BasicBlockAsValue(if_not) == block).into()));
        }
    }

    /// The block that it is in, as the branches to it have it.
    pub fn block(self) -> Value {
        api::BasicBlockAsValue(api::GetInstructionParent(self))
    }

    /// The function that it is in.
    pub fn parent(self) -> Value {
        api::GetBasicBlockParent(api::GetInstructionParent(self))
    }

    pub fn erase(self) {
        api::InstructionEraseFromParent(self);
    }

    /// Erases it, and lets its users have `new` instead.
    pub fn replace_with(self, new: Value) {
        self.replace_uses_with(new);
        self.erase();
    }

    /// If it is an atomic access or a fence whose scope is called `from`, gives it the scope `to`.
    pub fn replace_scope(self, from: &str, to: &str) {
        let scope = |name: &str| api::GetSyncScopeID(self.context(), name.as_ptr(), name.len());
        if api::IsAtomic(self) != 0 && api::GetAtomicSyncScopeID(self) == scope(from) {
            api::SetAtomicSyncScopeID(self, scope(to));
        }
    }

    pub fn callee(self) -> Value {
        api::GetCalledValue(self)
    }

    /// The type of function that a call expects.
    pub fn callee_signature(self) -> Type {
        api::GetCalledFunctionType(self)
    }

    pub fn arguments(self) -> Vec<Value> {
        let mut all = self.operands();
        all.truncate(api::GetNumArgOperands(self) as usize);
        all
    }

    pub fn allow_inlining(self) {
        api::RemoveCallSiteEnumAttribute(self, WHOLE, kind("noinline"));
    }

    /// Puts a mark on a call, which its copies keep.
    pub fn mark(self, mark: &str) {
        let attribute = api::CreateStringAttribute(self.context(), mark.as_ptr(), mark.len() as u32, "".as_ptr(), 0);
        api::AddCallSiteAttribute(self, WHOLE, attribute);
    }

    pub fn has_mark(self, mark: &str) -> bool {
        !api::GetCallSiteStringAttribute(self, WHOLE, mark.as_ptr(), mark.len() as u32).is_null()
    }
}

impl Block {
    pub fn first(self) -> Value {
        api::GetFirstInstruction(self).expect("a block ends with a terminator")
    }
}

impl Type {
    pub fn function(result: Type, parameters: &[Type]) -> Type {
        api::FunctionType(result, parameters.as_ptr(), parameters.len() as u32, 0)
    }

    /// A function that takes any arguments.
    pub fn variadic(result: Type) -> Type {
        api::FunctionType(result, std::ptr::null(), 0, 1)
    }

    /// The width of `f32` or `f64`.
    pub fn float_bits(self) -> Option<u32> {
        let context = api::GetTypeContext(self);
        let floats = [(api::FloatTypeInContext(context), 32), (api::DoubleTypeInContext(context), 64)];
        floats.into_iter().find(|&(float, _)| float == self).map(|(_, bits)| bits)
    }

    pub fn zero(self) -> Value {
        api::ConstNull(self)
    }

    /// A constant of this integer type.
    pub fn constant(self, value: u64) -> Value {
        api::ConstInt(self, value, 0)
    }

    /// A constant of this pointer type.
    pub fn address(self, address: u64) -> Value {
        api::ConstIntToPtr(api::IntTypeInContext(api::GetTypeContext(self), 64).constant(address), self)
    }
}

/// When a link brings a second copy of an internal symbol, LLVM adds a number to its name: for a GPU, with no dot.
fn demangle(symbol: &str) -> String {
    let shortest = symbol.trim_end_matches(|last: char| last.is_ascii_digit()).len();
    let path = (shortest..=symbol.len()).rev().find_map(|len| rustc_demangle::try_demangle(&symbol[..len]).ok());
    path.map_or_else(|| symbol.into(), |path| format!("{path:#}"))
}

/// The number of a built-in attribute, or 0 for one that is a string.
fn kind(attribute: &str) -> u32 {
    api::GetEnumAttributeKindForName(attribute.as_ptr(), attribute.len())
}

#[cfg(test)]
mod tests {
    use super::demangle;

    #[test]
    fn a_renamed_copy_has_the_path_of_the_original() {
        for symbol in ["_RNvCs1_3app4sha2", "_RNvCs1_3app4sha217", "_ZN3app4sha217h0123456789abcdefE5"] {
            assert_eq!(demangle(symbol), "app::sha2");
        }
        assert_eq!(demangle("atan2"), "atan2");
    }
}
