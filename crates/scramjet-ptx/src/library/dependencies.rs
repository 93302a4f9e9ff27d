//! The libraries of this build. A target folder also holds those of earlier builds, whose code may differ.

use super::rlib;
use crate::Job;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

/// Metadata starts with the list of all the crates beneath it, at under 100 bytes each.
const CRATE_LIST_BYTES: u64 = 128 << 10;
/// Cargo's `-Cextra-filename` is a dash and this many hexadecimal digits.
const SUFFIX_DIGITS: usize = 16;
/// How long to wait for another rustc to write an rlib. Only one that has failed takes this long.
const PATIENCE: Duration = Duration::from_secs(300);

/// A library crate.
pub struct Dependency {
    pub name: String,
    /// The hash in the names of its files.
    pub suffix: String,
    /// With cargo's pipelining it may not be written yet.
    pub rlib: PathBuf,
    written: OnceLock<bool>,
}

impl Dependency {
    /// The crate of which `file` is the rlib or the metadata.
    fn of_file(file: &Path) -> Option<Self> {
        let name = file.file_name()?.to_str()?.strip_prefix("lib")?;
        let stem = name.strip_suffix(".rlib").or(name.strip_suffix(".rmeta"))?;
        let (name, suffix) = stem.split_once('-').unwrap_or((stem, ""));
        Some(Self {
            name: name.into(),
            suffix: suffix.into(),
            rlib: file.with_extension("rlib"),
            written: OnceLock::new(),
        })
    }

    /// The same, known to have been written.
    pub fn finished(self) -> Self {
        Self { written: true.into(), ..self }
    }

    /// The bitcode of the part of the rlib that defines `symbol`.
    pub fn bitcode_of(&self, symbol: &str) -> Option<Vec<u8>> {
        self.written.get_or_init(|| self.wait()).then(|| rlib::bitcode_of(&self.rlib, symbol))?
    }

    /// All that could be the suffix of a crate in its metadata.
    pub fn suffixes_named(&self) -> HashSet<String> {
        let mut metadata = Vec::new();
        match File::open(self.rlib.with_extension("rmeta")) {
            Ok(file) => _ = file.take(CRATE_LIST_BYTES).read_to_end(&mut metadata),
            Err(_) => metadata = rlib::metadata(&self.rlib, CRATE_LIST_BYTES).unwrap_or_default(),
        }
        let suffixes = metadata.split(|&byte| byte == b'-').filter_map(|rest| rest.get(..SUFFIX_DIGITS));
        suffixes
            .filter(|digits| digits.iter().all(u8::is_ascii_hexdigit))
            .map(|digits| String::from_utf8_lossy(digits).into())
            .collect()
    }

    /// Waits for an rlib that is no older than the metadata. An older one is from before the last edit.
    fn wait(&self) -> bool {
        let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
        let start = Instant::now();
        while modified(&self.rlib) < modified(&self.rlib.with_extension("rmeta")) {
            if start.elapsed() > PATIENCE {
                return false;
            }
            std::thread::sleep(Duration::from_millis(50));
        }
        true
    }
}

/// The crates that the job's crate depends on, directly or not.
pub fn of(job: &Job) -> Vec<Dependency> {
    let mut all: Vec<Dependency> = job.externs.iter().filter_map(|file| Dependency::of_file(file)).collect();
    let suffixes: HashSet<String> = all.iter().flat_map(Dependency::suffixes_named).collect();
    all.extend(in_folders(&job.search).into_iter().filter(|library| suffixes.contains(&library.suffix)));
    let mut seen = HashSet::new();
    all.retain(|library| seen.insert(library.rlib.clone()));
    // rustc is given rlibs only when it links, and then cargo has waited for all of them.
    let pipelined = job.externs.iter().any(|file| file.extension().is_some_and(|extension| extension == "rmeta"));
    if pipelined { all } else { all.into_iter().map(Dependency::finished).collect() }
}

/// Every library in `folders`, of any build.
pub fn in_folders(folders: &[PathBuf]) -> Vec<Dependency> {
    let files = folders.iter().flat_map(fs::read_dir).flatten().flatten();
    files.filter_map(|file| Dependency::of_file(&file.path())).collect()
}
