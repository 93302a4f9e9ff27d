//! Prints each distinct word of NEW that OLD lacks, one a line, in byte order.
//!
//! ```text
//! cargo run --release --example new_words -- OLD NEW [--policy seq|par|sim|cuda]
//! ```
//!
//! A word is a run of ASCII letters, digits and bytes from 0x80 up, of any length. A file is UTF-8, or UTF-16 if it
//! starts with that byte order mark. The two texts together may have up to 4 GiB.

mod order;
mod spans;
#[cfg(test)]
#[path = "../../tests/support/mod.rs"]
mod support;
#[cfg(test)]
mod tests;
mod words;

use lexopt::prelude::*;
use scramjet::prelude::*;
use std::borrow::Cow;
use std::error::Error;
use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

scramjet::kernels!();

const USAGE: &str = "usage: new_words OLD NEW [--policy seq|par|sim|cuda]";

fn main() -> ExitCode {
    match run(std::env::args_os().skip(1), &mut io::stdout(), &mut io::stderr()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            _ = writeln!(io::stderr(), "new_words: {error}");
            ExitCode::FAILURE
        }
    }
}

/// A `log` that cannot be written to is no reason to stop.
fn run(args: impl Iterator<Item = OsString>, out: &mut impl Write, log: &mut impl Write) -> Result<(), Box<dyn Error>> {
    let Some(Options { old, new, policy }) = Options::parse(args).map_err(|error| format!("{error}; {USAGE}"))? else {
        return print(out, format!("{USAGE}\n").as_bytes());
    };
    let (old_bytes, new_bytes) = (read(&old)?, read(&new)?);
    let on: Auto = policy.parse()?;
    let (old, new) = (decode(&old, &old_bytes, log), decode(&new, &new_bytes, log));
    _ = writeln!(log, "policy: {on}");
    if let Some(why) = on.why_not_gpu() {
        _ = writeln!(log, "no GPU: {why}");
    }

    let start = Instant::now();
    let comparison = words::compare(&on, old.as_bytes(), new.as_bytes())?;
    let time = start.elapsed();

    _ = match comparison.first_difference {
        Some(byte) => writeln!(log, "first difference: byte {byte}"),
        None => writeln!(log, "first difference: none"),
    };
    _ = writeln!(log, "time: {time:.1?}");
    print(out, &comparison.new_words)
}

struct Options {
    old: PathBuf,
    new: PathBuf,
    policy: String,
}

impl Options {
    /// `None` if help is asked for.
    fn parse(args: impl Iterator<Item = OsString>) -> Result<Option<Self>, lexopt::Error> {
        let (mut parser, mut files, mut policy) = (lexopt::Parser::from_args(args), Vec::new(), "auto".into());
        while let Some(arg) = parser.next()? {
            match arg {
                Long("policy") => policy = parser.value()?.string()?,
                Long("help") | Short('h') => return Ok(None),
                Value(file) => files.push(file.into()),
                _ => return Err(arg.unexpected()),
            }
        }
        let [old, new] =
            files.try_into().map_err(|files: Vec<_>| format!("two files are needed, not {}", files.len()))?;
        Ok(Some(Self { old, new, policy }))
    }
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    std::fs::read(path).map_err(|error| format!("cannot read {path:?}: {error}"))
}

fn decode<'a>(path: &Path, bytes: &'a [u8], log: &mut impl Write) -> Cow<'a, str> {
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        _ = writeln!(log, "warning: {path:?} is not valid {}; its bad bytes are read as U+FFFD", encoding.name());
    }
    text
}

/// A reader that has closed the pipe, as `head` does, has all that it wants.
fn print(out: &mut impl Write, bytes: &[u8]) -> Result<(), Box<dyn Error>> {
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(format!("cannot write the output: {error}").into()),
        _ => Ok(()),
    }
}
