//! The job against a plain model, and the command against what a user may give it.

use crate::large::{self, FIXED_MEMORY, MEMORY_PER_BYTE};
use crate::support::{Kind, for_any, kind, under_every_policy, unless_small};
use crate::words::{Comparison, compare};
use proptest::prelude::*;
use scramjet::{Auto, Cuda, Scratch, Seq, WithScratch};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::io::{self, Write};

under_every_policy!(follows_the_model, follows_it_in_portions);

fn model(old: &[u8], new: &[u8]) -> Comparison {
    fn words(text: &[u8]) -> BTreeSet<&[u8]> {
        let ends_word = |byte: &u8| !matches!(byte, b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | 0x80..);
        text.split(ends_word).filter(|word| !word.is_empty()).collect()
    }
    Comparison {
        first_difference: (0..old.len().max(new.len())).find(|&i| old.get(i) != new.get(i)),
        new_words: words(new).difference(&words(old)).flat_map(|word| [word, &b"\n"[..]].concat()).collect(),
    }
}

fn follows_the_model(on: &Auto) {
    // This scales the number of random cases, and the length of the long words.
    let effort = match kind(on) {
        Kind::Host => 100,
        Kind::Sim => 1,
        Kind::Gpu => unless_small(200, 1),
    };
    let run = |old: &[u8], new: &[u8]| compare(on, old, new).unwrap();

    let found = run(b"the cat sat", "the Cat, the caf\u{e9}_cat 42 Cat".as_bytes());
    assert_eq!(found, Comparison { first_difference: Some(4), new_words: "42\nCat\ncaf\u{e9}\n".into() });

    let (long, every_byte) = ("a".repeat(64 * effort), Vec::from_iter((0..=255).flat_map(|byte| [b'x', byte, b' '])));
    let near_misses = format!("{long}b {long}a {long} b{long} {} {long}b {long}\u{e9}", &long[1..]);
    let many = (0..2000 * effort).map(|i| format!("{} ", i * 7919 % 10_007)).collect::<String>();
    let cases: [(&[u8], &[u8]); _] = [
        (b"", b""),
        (b"", b"a"),
        (b"a", b""),
        (b"same", b"same"),
        (b"ab", b"ab cd"),
        (b"ab", b"cd"),
        (b"..", b"\n\0"),
        (b"12345678", b"123456789 12345678 1234567"),
        (b"x", &every_byte),
        (long.as_bytes(), near_misses.as_bytes()),
        (&many.as_bytes()[..5000], many.as_bytes()),
    ];
    for (old, new) in cases {
        assert_eq!(run(old, new), model(old, new), "{:?}", String::from_utf8_lossy(new));
    }

    // Few kinds of part make words that share long beginnings, and end on either side of a piece's end.
    let part = prop::sample::select(vec!["a", "b", "\u{ff}", "aaaaaaa", "aaaaaaaa", "aaaaaaaaaaaaaaaa", " ", "\r\n"]);
    let text = prop::collection::vec(part, 0..200).prop_map(|parts| parts.concat().into_bytes());
    for_any(effort as u32, (&text, &text), |(old, new)| {
        assert_eq!(run(&old, &new), model(&old, &new));
        Ok(())
    });
}

fn follows_it_in_portions(on: &Auto) {
    let part = prop::sample::select(vec!["a", "b", "c", "\u{ff}", "aaaaaaaaaaaaaaaaaaaaaaaa", " ", "\n", "... "]);
    let text = prop::collection::vec(part, 0..120).prop_map(|parts| parts.concat().into_bytes());
    let (cases, shortest) = if kind(on) == Kind::Host { (200, 1) } else { (unless_small(3, 1), 60) };
    for_any(cases, (&text, &text, shortest..100usize), |(old, new, portion)| {
        let reports = RefCell::new(Vec::new());
        let report = |done, total| reports.borrow_mut().push((done, total));
        assert_eq!(large::compare_in_portions(on, (&old, &new), portion, &report)?, model(&old, &new));
        let reports = reports.into_inner();
        assert!(reports.is_sorted() && reports.last().is_some_and(|(done, total)| done == total), "{reports:?}");
        Ok(())
    });
}

#[test]
fn the_memory_that_is_allowed_is_enough_for_words_of_any_length() -> scramjet::Result<()> {
    let memory = FIXED_MEMORY + (1 << 18) * MEMORY_PER_BYTE;
    let on = WithScratch::new(&Seq, Scratch::new(&Seq, memory)?)?;
    for letters in [1, 9, 17, 1000] {
        let word = |i: usize| format!("{:0letters$} ", i % 10usize.saturating_pow(letters as u32));
        let text = (0..(1 << 18) / (letters + 1) + 9).map(word).collect::<String>();
        let found = large::compare(&on, (b"0", text.as_bytes()), Some(memory), &|_, _| {})?;
        assert_eq!(found, model(b"0", text.as_bytes()));
    }
    Ok(())
}

/// Runs the command on two files with these contents. Gives its log, or its error.
fn command(old: &[u8], new: &[u8], options: &[&str], out: &mut impl Write) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    let files = [("old", old), ("new", new)].map(|(name, bytes)| {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        folder.path().join(name).into_os_string()
    });
    let mut log = Vec::new();
    crate::run(files.into_iter().chain(options.iter().map(Into::into)), out, &mut log).map_err(|e| e.to_string())?;
    Ok(String::from_utf8(log).unwrap())
}

#[test]
fn a_byte_order_mark_chooses_the_encoding() {
    let marked = "\u{feff}one caf\u{e9}\r\ntwo";
    let little = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for new in [Vec::from(marked), little, big] {
        let mut out = Vec::new();
        let log = command(b"one two", &new, &["--policy=seq"], &mut out).unwrap();
        assert_eq!(out, "caf\u{e9}\n".as_bytes());
        assert!(log.starts_with("policy: seq\nfirst difference: byte 4\ntime: "), "{log}");
    }
}

#[test]
fn a_fall_back_to_the_cpu_is_explained() {
    let log = command(b"", b"", &[], &mut io::sink()).unwrap();
    let told = log.lines().find_map(|line| line.strip_prefix("no GPU: "));
    assert_eq!(told, Cuda::new(0).err().map(|why| why.to_string()).as_deref(), "{log}");
}

#[test]
fn malformed_text_gets_a_warning() {
    let mut out = Vec::new();
    let log = command(b"", b"caf\xe9", &["--policy", "seq"], &mut out).unwrap();
    assert_eq!(out, "caf\u{fffd}\n".as_bytes());
    assert!(log.contains("new\" is not valid UTF-8"), "{log}");
}

#[test]
fn a_closed_pipe_is_no_error_but_a_full_disk_is() {
    let (reader, mut closed) = io::pipe().unwrap();
    drop(reader);
    assert!(command(b"", b"word", &["--policy=seq"], &mut closed).is_ok());
    let error = command(b"", b"word", &["--policy=seq"], &mut &mut [0; 2][..]).unwrap_err();
    assert!(error.starts_with("cannot write the output"), "{error}");
}

#[test]
fn each_error_is_one_line_that_names_the_cause() {
    let with = |options| command(b"", b"", options, &mut io::sink()).unwrap_err();
    let absent = crate::run(["absent", "too"].into_iter().map(Into::into), &mut io::sink(), &mut io::sink());
    let no_gpu = Cuda::new(999).unwrap_err().to_string();
    for (error, cause) in [
        (absent.unwrap_err().to_string(), "cannot read \"absent\""),
        (with(&["third"]), "two files are needed, not 3"),
        (with(&["--fast"]), "--fast"),
        (with(&["--policy"]), "--policy"),
        (with(&["--memory", "lots"]), "\"lots\""),
        (with(&["--memory", "1MiB"]), "at least 2293760 bytes"),
        (with(&["--policy", "gpu"]), "\"gpu\" is not a policy"),
        (with(&["--policy", "cuda:999"]), &no_gpu),
    ] {
        assert!(error.contains(cause) && !error.contains('\n'), "{error}");
    }
}
