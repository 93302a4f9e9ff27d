//! Writes the random expressions that the test compiles. A closure is built with its crate, so the seed is read here.
//!
//! `SCRAMJET_FUZZ_SEED` chooses the expressions, and `SCRAMJET_FUZZ_COUNT` how many there are.

mod expression;
mod forms;

use expression::{Expression, INPUTS};
use fastrand::Rng;
use forms::NUMBERS;
use std::{env, error::Error, fs, path::Path};

/// A kernel holds this many closures, and a captured number chooses one. Each more kernel costs build time.
const CLOSURES_IN_A_KERNEL: u64 = 25;
/// An operator has two kernels to itself, so there is one for this many closures.
const CLOSURES_FOR_AN_OPERATOR: u64 = 150;

fn main() -> Result<(), Box<dyn Error>> {
    let (seed, count) = (setting("SCRAMJET_FUZZ_SEED", 0)?, setting("SCRAMJET_FUZZ_COUNT", 600)?);
    let rng = &mut Rng::with_seed(seed);
    let types = || NUMBERS.into_iter().cycle().skip((seed % NUMBERS.len() as u64) as usize);
    let closures =
        String::from_iter(types().zip(0..count.div_ceil(CLOSURES_IN_A_KERNEL)).map(|(ty, _)| closures(rng, ty)));
    // The step shares no factor with the number of types, and spreads a few operators over the widths.
    let operators = types().step_by(5).zip(0..count.div_ceil(CLOSURES_FOR_AN_OPERATOR));
    let operators = String::from_iter(operators.map(|(ty, _)| operator(rng, ty)));
    let source = format!(
        "pub const SEED: u64 = {seed};\npub const CLOSURES: &[Check] = &[\n{closures}];\n\
         pub const OPERATORS: &[Check] = &[\n{operators}];\n"
    );
    println!("cargo::rerun-if-changed=generator");
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("expressions.rs"), source)?)
}

fn setting(name: &str, default: u64) -> Result<u64, String> {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).map_or(Ok(default), |text| text.parse().map_err(|_| format!("{name}={text} is not a whole number")))
}

/// A check of closures that make a `ty` of a row of inputs.
fn closures(rng: &mut Rng, ty: &'static str) -> String {
    let inputs = NUMBERS.into_iter().flat_map(|ty| (0..INPUTS).map(move |k| (ty, format!("row.{ty}[{k}]"))));
    let inputs = Vec::from_iter(inputs);
    let bodies = Vec::from_iter((0..CLOSURES_IN_A_KERNEL).map(|_| Expression::new(rng, &inputs).with_witness(ty)));
    let arms = String::from_iter(bodies.iter().enumerate().map(|(k, body)| format!("    {k} => {body},\n")));
    format!("|on| closures(on, &{bodies:?}, |which, row: Row| match which {{\n{arms}    _ => Default::default() }}),\n")
}

/// A check of an operator on `ty`, and of the map that makes its items.
fn operator(rng: &mut Rng, ty: &'static str) -> String {
    let map = Expression::new(rng, &[(ty, "a".into())]).shallow(ty);
    let op = Expression::new(rng, &[(ty, "a".into()), (ty, "b".into())]).of_all_inputs(ty);
    format!("|on| operator(on, {:?}, |a: {ty}| {map}, |a: {ty}, b: {ty}| {op}),\n", format!("map {map}, operator {op}"))
}
