//! Turns each call through a pointer into a choice among direct calls.
//!
//! No pointer to code can come from the host, so every target is in the module. With direct calls they can be inlined,
//! their panics reported, and recursion seen.

use crate::llvm::{Builder, Module, Opcode, Type, Value};
use crate::panics;

/// A function's address becomes a multiple of this, which leaves its low bits as the host has them.
const SPACING: u64 = 16;

/// Returns whether there was any such call.
pub fn make_calls_direct(module: &Module) -> bool {
    let is_indirect = |call: &Value| !call.callee().is_function() && call.callee().as_assembly().is_none();
    let functions = module.functions();
    let calls = || functions.iter().flat_map(|function| function.find_all(Opcode::Call)).filter(is_indirect);
    if calls().next().is_none() {
        return false;
    }

    let mut targets = Vec::new();
    for &function in &functions {
        let only_calls = |user: &Value| user.opcode() == Opcode::Call && !user.arguments().contains(&function);
        let (direct, others): (Vec<Value>, Vec<Value>) = function.users().into_iter().partition(only_calls);
        if !others.is_empty() {
            let address = function.ty().address((targets.len() as u64 + 1) * SPACING);
            function.replace_uses_with(address);
            for call in direct {
                call.set_operand(call.arguments().len() as u32, function);
            }
            targets.push((address, function));
        }
    }
    for call in calls().collect::<Vec<_>>() {
        let arguments = [vec![call.callee()], call.arguments()].concat();
        call.replace_with(Builder::before(call).call(chooser(module, call, &arguments, &targets), &arguments));
    }
    true
}

/// A function that takes the callee and arguments of `call`, and calls the one of `targets` that has that address.
fn chooser(module: &Module, call: Value, arguments: &[Value], targets: &[(Value, Value)]) -> Value {
    let types: Vec<Type> = arguments.iter().map(|argument| argument.ty()).collect();
    let chooser = module.add_helper(Type::function(call.ty(), &types));
    chooser.add_attribute("convergent");
    let (builder, parameters) = (Builder::body_of(chooser), chooser.parameters());
    for &(address, function) in targets.iter().filter(|(_, function)| function.signature() == call.callee_signature()) {
        builder.if_equal(parameters[0], address, || {
            let result = builder.call(function, &parameters[1..]);
            builder.ret((call.ty() != module.context.void()).then_some(result));
        });
    }
    panics::raise(module, &builder, None);
    chooser
}
