//! Prints each distinct word of NEW that OLD lacks, one a line, in byte order.
//!
//! ```text
//! cargo run --release --example new_words -- OLD NEW [--policy seq|par|sim|cuda] [--memory SIZE]
//! ```
//!
//! A word is a run of ASCII letters, digits and bytes from 0x80 up, of any length. A file is UTF-8, or UTF-16 if it
//! starts with that byte order mark. The texts and their words must fit the host's memory, but not the GPU's, of which
//! no more is taken than a `--memory` such as `2GiB` allows. On a terminal, a bar shows the progress.

mod command;
mod large;
mod lists;
mod order;
mod spans;
#[cfg(test)]
#[path = "../../tests/support/mod.rs"]
mod support;
#[cfg(test)]
mod tests;
mod words;

use command::Options;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use scramjet::prelude::*;
use std::borrow::Cow;
use std::error::Error;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

scramjet::kernels!();

const USAGE: &str = "usage: new_words OLD NEW [--policy seq|par|sim|cuda] [--memory SIZE]";

fn main() -> ExitCode {
    match run(std::env::args_os().skip(1), &mut io::stdout(), &mut io::stderr()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            _ = writeln!(io::stderr(), "new_words: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(args: impl Iterator<Item = OsString>, out: &mut impl Write, log: &mut impl Write) -> Result<(), Box<dyn Error>> {
    let options = Options::parse(args, &mut []).map_err(|error| format!("{error}; {USAGE}"))?;
    let Some(Options { old, new, policy, memory }) = options else {
        return Ok(command::print(out, format!("{USAGE}\n").as_bytes())?);
    };
    let (old_bytes, new_bytes) = (read(&old)?, read(&new)?);
    let on: Auto = policy.parse()?;
    let (old, new) = (decode(&old, &old_bytes, log), decode(&new, &new_bytes, log));
    command::log_policy(log, &on);

    // It is drawn on the standard error, and only if that is a terminal.
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}% {elapsed}")?;
    let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
    let report = move |done: usize, total: usize| {
        bar.update(|state| {
            state.set_len(total as u64);
            state.set_pos(done as u64);
        });
    };
    let start = Instant::now();
    let comparison = large::compare(&on, (old.as_bytes(), new.as_bytes()), memory, &report)?;
    let time = start.elapsed();
    drop(report);

    command::log_end(log, comparison.first_difference, time);
    Ok(command::print(out, &comparison.new_words)?)
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    std::fs::read(path).map_err(|error| format!("cannot read {path:?}: {error}"))
}

fn decode<'a>(path: &Path, bytes: &'a [u8], log: &mut impl Write) -> Cow<'a, str> {
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        command::log_bad_bytes(log, path, encoding);
    }
    text
}
