//! The PTX entry, and the uses of its parameters.

use super::pointers;
use crate::extract::{BODY, Shape};
use crate::llvm::{Builder, Module, Opcode, Type, Value};
use crate::passes::retarget::ENTRY;

const TO_GLOBAL: &str = r#"
    define ptr @scramjet.to_global(ptr %pointer) alwaysinline {
      %address = ptrtoint ptr %pointer to i64
      %global = inttoptr i64 %address to ptr addrspace(1)
      %generic = addrspacecast ptr addrspace(1) %global to ptr
      ret ptr %generic
    }"#;

/// Adds the entry. Its kernel parameter is a grid constant, so that taking its address does not copy it.
pub fn add(module: &Module, shape: &Shape) -> Result<(), String> {
    let Shape { align, threads, resident_blocks, .. } = shape;
    let size = shape.size.max(1);
    // The driver's side lowers this for a smaller block.
    let bounds = if shape.is_open() {
        r#""nvvm.maxntid"="1024""#.into()
    } else {
        format!(r#""nvvm.maxntid"="{threads}" "nvvm.minctasm"="{resident_blocks}""#)
    };
    let text = format!(
        r#"declare void @{BODY}(ptr)
        define ptx_kernel void @{ENTRY}(
            ptr readonly byval([{size} x i8]) align {align} "nvvm.grid_constant" %kernel,
            i64 %slot, i64 %stop, i32 %place
        ) convergent nounwind {bounds} {{
          call void @{BODY}(ptr %kernel)
          ret void
        }}"#
    );
    module.link_whole(module.context.parse(text.as_bytes())?)
}

pub fn get(module: &Module) -> Value {
    module.function(ENTRY).expect("the entry is never removed")
}

/// The parameter that says where a panic is reported.
pub fn panic_slot(entry: Value) -> Value {
    entry.parameters()[1]
}

/// The parameter that says where the call's stop word is.
pub fn stop_word(entry: Value) -> Value {
    entry.parameters()[2]
}

/// Answers the calls of `place` that have been inlined into the entry.
pub fn supply_place(module: &Module) {
    let entry = get(module);
    for call in module.calls_to("scramjet_place").into_iter().filter(|call| call.parent() == entry) {
        call.replace_with(entry.parameters()[3]);
    }
}

/// Tells LLVM that each pointer read from the kernel parameter is to global memory: no other kind may be there.
///
/// The code generator would find some of them, but too late for the optimiser to know them from shared memory.
pub fn mark_addresses_global(module: &Module) -> Result<(), String> {
    let pointer = module.context.pointer();
    let mut addresses = Vec::new();
    let loads = pointers::only_into(get(module).parameters()[0]).into_iter().flat_map(Value::users);
    for load in loads.filter(|user| user.opcode() == Opcode::Load) {
        let casts = load.users().into_iter().filter(|user| user.opcode() == Opcode::IntToPointer);
        addresses.extend(casts.chain([load]).filter(|value| value.ty() == pointer));
    }
    let to_global = module.declare("scramjet.to_global", Type::function(pointer, &[pointer]));
    for address in addresses {
        let global = Builder::after(address).call(to_global, &[address]);
        address.replace_uses_with(global);
        global.set_operand(0, address);
    }
    module.link(module.context.parse(TO_GLOBAL.as_bytes())?)?;
    module.run("always-inline")
}
