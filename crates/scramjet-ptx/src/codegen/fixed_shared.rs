//! Gives each place in the source that asks for an array of shared memory a variable of its own.

use super::refusals::refuse;
use crate::llvm::{Builder, Module, Type};

const REQUEST: &str = "scramjet_fixed_shared";
/// What a GPU allows a kernel's variables in shared memory.
const MOST_BYTES: u64 = 48 << 10;

/// It comes after inlining, which makes the arguments constants, and before any pass that could merge two calls.
pub fn declare(module: &Module) -> Result<(), String> {
    let (mut arrays, mut text, mut total) = (Vec::new(), String::new(), 0u64);
    for call in module.calls_to(REQUEST) {
        let [site, bytes, align] = call.arguments()[..] else { unreachable!("the intrinsic has three parameters") };
        let Some((bytes, align)) = bytes.as_integer().zip(align.as_integer()).filter(|_| !site.is_instruction()) else {
            let help = "call `shared` once for each array, and choose among the results";
            return refuse("it is not known which array of shared memory a call means", Some(call), help);
        };
        let index = arrays.iter().position(|&array| array == (site, bytes)).unwrap_or(arrays.len());
        if index == arrays.len() {
            arrays.push((site, bytes));
            total = total.next_multiple_of(align).saturating_add(bytes);
            text += &format!(
                "@scramjet_array_{index} = internal addrspace(3) global [{} x i8] undef, align {align}
                 define ptr @scramjet.array.{index}() alwaysinline {{
                   ret ptr addrspacecast (ptr addrspace(3) @scramjet_array_{index} to ptr)
                 }}\n",
                bytes.max(1)
            );
        }
        if total > MOST_BYTES {
            let what = format!("it needs {total} bytes of shared memory of fixed size, and the limit is {MOST_BYTES}");
            return refuse(&what, Some(call), "take the large arrays from `dynamic_shared`, which can have more");
        }
        let address = module.declare(&format!("scramjet.array.{index}"), Type::function(module.context.pointer(), &[]));
        call.replace_with(Builder::before(call).call(address, &[]));
    }
    if !arrays.is_empty() {
        module.link(module.context.parse(text.as_bytes())?)?;
        module.run("always-inline")?;
    }
    Ok(())
}
