//! Adds instructions to a function.

use super::Value;
use super::api::{self, Raw};
use super::codes::codes;

/// A place at which instructions are added.
pub struct Builder {
    raw: Raw,
    function: Value,
}

impl Builder {
    /// Starts the body of `function`.
    pub fn body_of(function: Value) -> Self {
        let raw = api::CreateBuilderInContext(function.context());
        api::PositionBuilderAtEnd(raw, api::AppendBasicBlockInContext(function.context(), function, c"".as_ptr()));
        Self { raw, function }
    }

    /// Adds before `instruction`, at its place in the source.
    pub fn before(instruction: Value) -> Self {
        let raw = api::CreateBuilderInContext(instruction.context());
        api::PositionBuilderBefore(raw, instruction);
        api::SetCurrentDebugLocation2(raw, api::InstructionGetDebugLoc(instruction));
        Self { raw, function: instruction.parent() }
    }

    /// Adds after `instruction`, which does not end its block.
    pub fn after(instruction: Value) -> Self {
        Self::before(instruction.next().expect("a block ends with a terminator"))
    }

    pub fn call(&self, function: Value, arguments: &[Value]) -> Value {
        let count = arguments.len() as u32;
        api::BuildCall2(self.raw, function.signature(), function, arguments.as_ptr(), count, c"".as_ptr())
    }

    /// Adds `if left == right { then() }`, where `then` ends its block.
    pub fn if_equal(&self, left: Value, right: Value, then: impl FnOnce()) {
        let block = || api::AppendBasicBlockInContext(self.function.context(), self.function, c"".as_ptr());
        let (equal, different) = (block(), block());
        api::BuildCondBr(
            self.raw,
            api::BuildICmp(self.raw, codes().equal, left, right, c"".as_ptr()),
            equal,
            different,
        );
        api::PositionBuilderAtEnd(self.raw, equal);
        then();
        api::PositionBuilderAtEnd(self.raw, different);
    }

    pub fn ret(&self, result: Option<Value>) {
        api::BuildRet(self.raw, result);
    }

    pub fn unreachable(&self) {
        api::BuildUnreachable(self.raw);
    }
}

impl Drop for Builder {
    fn drop(&mut self) {
        api::DisposeBuilder(self.raw);
    }
}
