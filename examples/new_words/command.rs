//! What the command reads from its arguments, and how it prints.

use lexopt::prelude::*;
use scramjet::Auto;
use std::ffi::OsString;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub struct Options {
    pub old: PathBuf,
    pub new: PathBuf,
    pub policy: String,
    /// The most bytes of the policy's memory.
    pub memory: Option<usize>,
}

impl Options {
    /// `None` if help is asked for. `numbers` has the names of further options, and gets the values that are given.
    pub fn parse(
        args: impl Iterator<Item = OsString>,
        numbers: &mut [(&str, Option<usize>)],
    ) -> Result<Option<Self>, lexopt::Error> {
        let (mut parser, mut files, mut policy, mut memory) =
            (lexopt::Parser::from_args(args), Vec::new(), "auto".into(), None);
        while let Some(arg) = parser.next()? {
            match arg {
                Long("policy") => policy = parser.value()?.string()?,
                Long("memory") => memory = Some(parser.value()?.parse_with(bytesize)?),
                Long("help") | Short('h') => return Ok(None),
                Long(name) if let Some(number) = numbers.iter_mut().find(|number| number.0 == name) => {
                    number.1 = Some(parser.value()?.parse::<std::num::NonZero<usize>>()?.get());
                }
                Value(file) => files.push(file.into()),
                _ => return Err(arg.unexpected()),
            }
        }
        let [old, new] =
            files.try_into().map_err(|files: Vec<_>| format!("two files are needed, not {}", files.len()))?;
        Ok(Some(Self { old, new, policy, memory }))
    }
}

/// Reads a size such as `4GiB`, `500MB` or `3000000`.
fn bytesize(text: &str) -> Result<usize, String> {
    text.parse().map(|size: bytesize::ByteSize| size.as_u64().try_into().unwrap_or(usize::MAX))
}

/// A `log` that cannot be written to is no reason to stop, here or in the functions below.
pub fn log_bad_bytes(log: &mut impl Write, path: &Path, encoding: &'static encoding_rs::Encoding) {
    _ = writeln!(log, "warning: {path:?} is not valid {}; its bad bytes are read as U+FFFD", encoding.name());
}

pub fn log_policy(log: &mut impl Write, on: &Auto) {
    _ = writeln!(log, "policy: {on}");
    if let Some(why) = on.why_not_gpu() {
        _ = writeln!(log, "no GPU: {why}");
    }
}

pub fn log_end(log: &mut impl Write, first_difference: Option<usize>, time: Duration) {
    _ = match first_difference {
        Some(byte) => writeln!(log, "first difference: byte {byte}"),
        None => writeln!(log, "first difference: none"),
    };
    _ = writeln!(log, "time: {time:.1?}");
}

/// A reader that has closed the pipe, as `head` does, has all that it wants.
pub fn print(out: &mut impl Write, bytes: &[u8]) -> Result<(), String> {
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(format!("cannot write the output: {error}")),
        _ => Ok(()),
    }
}
