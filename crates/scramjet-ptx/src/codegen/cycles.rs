//! Lets statics point to each other in a cycle, as the states of a state machine do.
//!
//! In PTX a variable must be declared before an initialiser names it, and LLVM aborts if no order of definitions does
//! that. So each such variable is used through a declaration under another name, and the two become one in the text.

use crate::llvm::{Linkage, Module, Value};
use std::collections::HashSet;

/// The start of the name of each declaration. A number follows.
const DECLARED: &str = "scramjet_cyclic_";
/// What the name of the definition has after that.
const DEFINED: &str = "_definition";

/// Generates the code of `module`, whatever its variables point to.
pub fn into_ptx(module: Module) -> Result<String, String> {
    let cyclic = leading_to_cycles(&module);
    for (index, &variable) in cyclic.iter().enumerate() {
        variable.replace_uses_with(module.declare_variable(&format!("{DECLARED}{index}"), variable.signature()));
        variable.set_name(&format!("{DECLARED}{index}{DEFINED}"));
        variable.set_linkage(Linkage::External);
    }
    let ptx = module.into_ptx()?;
    Ok(if cyclic.is_empty() { ptx } else { unite(&ptx) })
}

/// The variables from which initialisers can be followed without end.
fn leading_to_cycles(module: &Module) -> Vec<Value> {
    let with_targets = |variable: Value| Some((variable, variables_in(variable.initializer()?)));
    let mut left: Vec<(Value, Vec<Value>)> = module.variables().into_iter().filter_map(with_targets).collect();
    loop {
        let before: HashSet<Value> = left.iter().map(|&(variable, _)| variable).collect();
        left.retain(|(_, targets)| targets.iter().any(|target| before.contains(target)));
        if left.len() == before.len() {
            return left.into_iter().map(|(variable, _)| variable).collect();
        }
    }
}

fn variables_in(constant: Value) -> Vec<Value> {
    if constant.is_variable() {
        vec![constant]
    } else {
        constant.operands().into_iter().flat_map(variables_in).collect()
    }
}

/// Gives each definition the name of its declaration. LLVM writes the types of the two differently, so the declarations
/// are written anew, from the definitions.
fn unite(ptx: &str) -> String {
    let ptx = ptx.replace(&format!("{DEFINED}["), "[");
    let is_ours = |line: &str, linkage: &str| line.starts_with(linkage) && line.contains(&format!(" {DECLARED}"));
    let heads = ptx.lines().filter_map(|line| Some(line.split_once(" = ")?.0)).filter(|head| is_ours(head, ".visible"));
    let mut declarations: String = heads.map(|head| head.replacen(".visible", ".extern", 1) + ";\n").collect();
    let mut united = String::new();
    for line in ptx.split_inclusive('\n') {
        united += &if is_ours(line, ".extern") { std::mem::take(&mut declarations) } else { line.into() };
    }
    united
}
