//! The command against the one-machine job, for files as people save them.

#[cfg(feature = "mpi")]
#[path = "../../tests/ranks/launch.rs"]
mod launch;

use crate::support::for_any;
use proptest::prelude::*;
use std::ffi::OsString;
use std::path::Path;

/// The arguments for two files with these contents, which are made in `folder`.
fn files(folder: &Path, old: &[u8], new: &[u8]) -> [OsString; 2] {
    [("old", old), ("new", new)].map(|(name, bytes)| {
        std::fs::write(folder.join(name), bytes).unwrap();
        folder.join(name).into()
    })
}

/// What the command prints and logs, or its error.
fn command(files: [OsString; 2], options: &str) -> Result<(Vec<u8>, String), String> {
    let (mut out, mut log) = (Vec::new(), Vec::new());
    let args = files.into_iter().chain(options.split(' ').map(Into::into));
    crate::run(args, &mut out, &mut log).map_err(|error| error.to_string())?;
    Ok((out, String::from_utf8(log).unwrap()))
}

/// That this is what `new_words` prints and logs.
fn assert_as_on_one_machine((out, log): (Vec<u8>, String), old: &[u8], new: &[u8]) {
    let [old, new] = [old, new].map(|bytes| encoding_rs::UTF_8.decode(bytes));
    let expected =
        crate::words::compare(&scramjet::Auto::of(&scramjet::Seq), old.0.as_bytes(), new.0.as_bytes()).unwrap();
    assert_eq!(String::from_utf8(out), String::from_utf8(expected.new_words));
    let difference = expected.first_difference.map_or("none".into(), |byte| format!("byte {byte}"));
    assert!(log.contains(&format!("first difference: {difference}\n")), "{log}");
    assert_eq!(log.matches("warning").count(), usize::from(old.2) + usize::from(new.2), "{log}");
}

fn numbers() -> [Vec<u8>; 2] {
    [7, 11].map(|step| (0..2000).flat_map(|i| format!("{} ", i * step % 3001).into_bytes()).collect())
}

#[test]
fn any_number_of_ranks_prints_the_same_in_any_encoding() {
    let long = "a".repeat(40);
    let part = prop::sample::select(
        vec!["a", "b", "\u{e9}", "\u{2020}", "\u{1f600}", "\u{feff}", &long, " ", "\r\n"]
            .into_iter()
            .map(String::from)
            .collect::<Vec<_>>(),
    );
    let file = (prop::collection::vec(part, 0..60), 0..4, any::<Option<prop::sample::Index>>()).prop_map(
        |(parts, form, lost)| {
            let marked = format!("\u{feff}{}", parts.concat());
            let mut bytes: Vec<u8> = match form {
                0 => parts.concat().into(),
                1 => marked.into(),
                2 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                _ => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            };
            lost.filter(|_| !bytes.is_empty()).map(|lost| bytes.remove(lost.index(bytes.len())));
            bytes
        },
    );
    let folder = tempfile::tempdir().unwrap();
    for_any(150, (&file, &file, 1..=8), |(old, new, ranks)| {
        let said = command(files(folder.path(), &old, &new), &format!("--policy seq --threads {ranks}"));
        assert_as_on_one_machine(said.unwrap(), &old, &new);
        Ok(())
    });
}

fn runs_on_a_device(policy: &str) {
    let (folder, [old, new]) = (tempfile::tempdir().unwrap(), numbers());
    let said = command(files(folder.path(), &old, &new), &format!("--policy {policy} --threads 2"));
    assert_as_on_one_machine(said.unwrap(), &old, &new);
}

#[test]
fn runs_in_the_simulator() {
    runs_on_a_device("sim");
}

#[test]
#[ignore = "needs a GPU"]
fn runs_on_a_gpu() {
    runs_on_a_device("cuda --gpus 1");
}

#[test]
fn each_error_is_one_line_that_names_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new] = files(folder.path(), b"a", b"b");
    for (new, options, cause) in [
        ("absent".into(), "--threads 3", "rank 0 failed: cannot read \"absent\""),
        (folder.path().into(), "--threads 3", "not a regular file"),
        (new.clone(), "--threads 0", "\"0\""),
        (new.clone(), "--threads 5000", "1 to 1024 ranks, not 5000"),
        (new, "--threads 2 --policy gpu", "\"gpu\" is not a policy"),
    ] {
        let error = command([old.clone(), new], options).unwrap_err();
        assert!(error.contains(cause) && !error.contains('\n'), "{error}");
    }
}

#[test]
#[cfg(feature = "mpi")]
fn runs_under_mpiexec() {
    let [old, new] = numbers();
    if let Some(folder) = launch::as_child() {
        let said = command(["old", "new"].map(|name| Path::new(&folder).join(name).into()), "--policy seq").unwrap();
        return match std::env::var("OMPI_COMM_WORLD_RANK").unwrap().as_str() {
            "0" => assert_as_on_one_machine(said, &old, &new),
            _ => assert_eq!(said, Default::default()),
        };
    }
    let folder = tempfile::tempdir().unwrap();
    files(folder.path(), &old, &new);
    for ranks in [1, 3, 4] {
        launch::assert_passed(&launch::under_mpiexec(ranks, folder.path().to_str().unwrap()), ranks);
    }
}
