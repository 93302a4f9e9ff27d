//! One random expression, as Rust source. Each step has a name, so that later steps can use it again.

use crate::forms::{BOOL, FLOAT_ARITHMETIC, FLOAT_BITS, INTEGER, NUMBERS, SIGNED};
use fastrand::Rng;

/// How many inputs of each type a row has.
pub const INPUTS: usize = 3;
/// The most operations between an input and the result.
const MOST_DEPTH: u32 = 4;

type Type = &'static str;

pub struct Expression<'a> {
    rng: &'a mut Rng,
    inputs: &'a [(Type, String)],
    steps: Vec<Step>,
}

struct Step {
    ty: Type,
    source: String,
    /// Whether Rust fixes all of its bits, even if it is a NaN.
    is_exact: bool,
}

impl<'a> Expression<'a> {
    pub fn new(rng: &'a mut Rng, inputs: &'a [(Type, String)]) -> Self {
        Self { rng, inputs, steps: Vec::new() }
    }

    /// A block that gives a `ty`, and often one of its steps as a `u64`: some faults need a value that has two uses.
    pub fn with_witness(mut self, ty: Type) -> String {
        let depth = self.rng.u32(2..=MOST_DEPTH);
        let result = self.step(ty, depth, true);
        let integers = Vec::from_iter((0..self.steps.len()).filter(|&k| !self.steps[k].ty.starts_with('f')));
        let witness = self.rng.choice(integers).filter(|_| self.rng.bool());
        self.block(&format!("({result}, {})", witness.map_or("0u64".into(), |k| format!("t{k} as u64"))))
    }

    /// A block of one operation.
    pub fn shallow(mut self, ty: Type) -> String {
        let result = self.step(ty, 1, true);
        self.block(&result)
    }

    /// A short block in which every input is used.
    pub fn of_all_inputs(mut self, ty: Type) -> String {
        loop {
            let depth = self.rng.u32(1..MOST_DEPTH);
            let result = self.step(ty, depth, true);
            let words = || self.steps.iter().flat_map(|step| step.source.split(|c: char| !c.is_alphanumeric()));
            if self.inputs.iter().all(|(_, input)| words().any(|word| word == input)) {
                return self.block(&result);
            }
            self.steps.clear();
        }
    }

    fn block(&self, result: &str) -> String {
        let steps =
            self.steps.iter().enumerate().map(|(k, Step { ty, source, .. })| format!("let t{k}: {ty} = {source}; "));
        format!("{{ {}{result} }}", String::from_iter(steps))
    }

    /// A constant, an input, an earlier step or a new one.
    fn operand(&mut self, ty: Type, depth: u32, exact: bool) -> String {
        let fits = |step: &Step| step.ty == ty && (step.is_exact || !exact);
        let earlier = Vec::from_iter((0..self.steps.len()).filter(|&k| fits(&self.steps[k])));
        match self.rng.u32(..8) {
            0 if !earlier.is_empty() => format!("t{}", self.pick(&earlier)),
            1 if ty != "bool" => self.constant(ty),
            3.. if depth > 0 => self.step(ty, depth, exact),
            _ if ty == "bool" => self.step(ty, 1, exact),
            _ => self.input(ty, exact),
        }
    }

    /// An input of the type, or else one that is cast to it.
    fn input(&mut self, ty: Type, exact: bool) -> String {
        let own = Vec::from_iter(self.inputs.iter().filter(|input| input.0 == ty));
        match self.rng.choice(own) {
            Some((_, input)) => input.clone(),
            None => {
                let cast = format!("({} as {ty})", self.inputs[self.rng.usize(..self.inputs.len())].1);
                if exact && ty.starts_with('f') { format!("settle!({cast})") } else { cast }
            }
        }
    }

    fn constant(&mut self, ty: Type) -> String {
        if ty.starts_with('f') {
            return format!(
                "({}{ty})",
                self.pick(&["0.0", "-0.0", "1.0", "-1.0", "0.5", "2.0", "3.0", "1e-40", "32768.0"])
            );
        }
        let (power, any) = (1i128 << self.rng.u32(..bits(ty).min(127)), self.rng.i128(..) >> (128 - bits(ty)));
        let small = self.rng.i128(-8..40);
        match self.rng.u32(..6) {
            0 => format!("{ty}::{}", self.pick(&["MIN", "MAX"])),
            _ => format!("({}i128 as {ty})", self.pick(&[0, 0, 1, -1, small, small, power, power - 1, -power, any])),
        }
    }

    /// A new step, whose operands have at most `depth - 1` operations.
    fn step(&mut self, ty: Type, depth: u32, exact: bool) -> String {
        let forms = match &ty[..1] {
            "b" => BOOL.to_vec(),
            "u" => INTEGER.to_vec(),
            "i" => [INTEGER, SIGNED].concat(),
            _ => [FLOAT_BITS, FLOAT_ARITHMETIC].concat(),
        };
        let form = self.pick(&forms);
        let is_arithmetic = ty.starts_with('f') && FLOAT_ARITHMETIC.contains(&form);
        let other = self.other_type(form);
        let text = form.replace("TYPE", ty).replace("OTHER", other);
        let mut pieces = text.split('$');
        let mut source = pieces.next().unwrap_or_default().to_string();
        for piece in pieces {
            let (kind, rest) = piece.trim_start_matches('!').split_at(1);
            let operand_type = match kind {
                "T" => ty,
                "B" => "bool",
                "S" => "u32",
                "U" if ty == "f32" => "u32",
                "U" => "u64",
                _ => other,
            };
            let passes_bits_on = kind == "T" && exact && !is_arithmetic;
            source += &self.operand(operand_type, depth - 1, piece.starts_with('!') || passes_bits_on);
            source += rest;
        }
        if is_arithmetic && exact {
            source = format!("settle!({source})");
        }
        self.steps.push(Step { ty, source, is_exact: exact || !ty.starts_with('f') });
        format!("t{}", self.steps.len() - 1)
    }

    /// The type of a form's `$N`, `$I` or `$F`. Integers of 128 bits are long to compile, and so are rarer.
    fn other_type(&mut self, form: &str) -> Type {
        let (integers, floats) = NUMBERS.split_at(NUMBERS.len() - 2);
        let among =
            [("$I", integers), ("$F", floats), ("$!F", floats)].into_iter().find(|(kind, _)| form.contains(kind));
        let among = among.map_or(&NUMBERS[..], |(_, among)| among);
        let first = self.pick(among);
        if bits(first) == 128 { self.pick(among) } else { first }
    }

    fn pick<T: Copy>(&mut self, among: &[T]) -> T {
        among[self.rng.usize(..among.len())]
    }
}

fn bits(ty: Type) -> u32 {
    ty[1..].parse().expect("the name of a number ends in its width")
}
