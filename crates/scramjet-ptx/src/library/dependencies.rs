//! The libraries of this build. A target folder also holds those of earlier builds, whose code may differ.

use super::rlib::{self, Member};
use crate::job::Job;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

/// Metadata starts with the list of all the crates beneath it, at under 100 bytes each.
const CRATE_LIST_BYTES: u64 = 128 << 10;
/// Cargo's `-Cextra-filename` is a dash and this many hexadecimal digits.
const SUFFIX_DIGITS: usize = 16;
/// With `-Zembed-metadata=no`, an rlib holds a stub of at most this size in place of its metadata.
const STUB_BYTES: usize = 512;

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

    /// The part of the rlib that defines `symbol`.
    pub fn member_with(&self, symbol: &str) -> Option<Member> {
        self.written.get_or_init(|| self.wait()).then(|| rlib::member_with(&self.rlib, symbol))?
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

    /// Waits while a compiler is still working on the rlib. Returns whether the rlib is then that of this build.
    ///
    /// rustc writes the metadata first, so an older rlib is usually from before the last edit. But a cache such as
    /// sccache restores the two in any order.
    fn wait(&self) -> bool {
        let rmeta = self.rlib.with_extension("rmeta");
        let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
        let is_older = || modified(&self.rlib) < modified(&rmeta);
        while is_older() && self.is_being_compiled() {
            std::thread::sleep(Duration::from_millis(50));
        }
        let agrees = |held: Vec<u8>| held.len() <= STUB_BYTES || fs::read(&rmeta).is_ok_and(|file| file == held);
        !is_older() || rlib::whole_metadata(&self.rlib).is_some_and(agrees)
    }

    /// Whether any process has this crate's `-Cextra-filename` among its arguments.
    fn is_being_compiled(&self) -> bool {
        let option = format!("extra-filename=-{}", self.suffix);
        let has_option = |argument: &str| match argument.strip_prefix('@').map(Path::new) {
            Some(file) if file.is_file() => {
                fs::read_to_string(file).is_ok_and(|text| text.lines().any(|line| line.ends_with(&option)))
            }
            _ => argument.ends_with(&option),
        };
        let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
        let mut commands = processes.filter_map(|process| fs::read(process.path().join("cmdline")).ok());
        commands.any(|command| {
            let command = String::from_utf8_lossy(&command);
            command.contains("rustc") && command.split('\0').any(has_option)
        })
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

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;
    use std::process::{Command, Stdio};
    use std::time::SystemTime;

    #[test]
    fn an_rlib_older_than_its_metadata_is_taken_only_if_they_agree() {
        let suffix = format!("{:016x}", std::process::id());
        let folder = std::env::temp_dir().join(format!("scramjet-rlib-{suffix}"));
        let (option, rmeta) = (format!("-Cextra-filename=-{suffix}"), folder.join(format!("libone-{suffix}.rmeta")));
        fs::create_dir_all(&folder).unwrap();
        let compile = |value: u8, emit: &str| {
            fs::write(folder.join("one.rs"), format!("pub static VALUE: u8 = {value};")).unwrap();
            let mut rustc = Command::new("rustc");
            assert!(
                rustc
                    .args(["one.rs", "--crate-type=lib", emit, &option])
                    .current_dir(&folder)
                    .status()
                    .unwrap()
                    .success()
            );
            File::open(&rmeta).unwrap().set_modified(SystemTime::now() + Duration::from_secs(60)).unwrap();
        };
        let library = Dependency::of_file(&rmeta).unwrap();

        compile(1, "--emit=metadata,link");
        assert!(library.wait());
        compile(2, "--emit=metadata");
        assert!(!library.wait());

        // This compiler runs until its input ends.
        let mut rustc = Command::new("rustc");
        rustc.args(["-", "--crate-type=lib", "--emit=metadata", &option]).current_dir(&folder);
        let mut rustc = rustc.stdin(Stdio::piped()).spawn().unwrap();
        while !library.is_being_compiled() {
            assert_eq!(rustc.try_wait().unwrap(), None);
        }
        rustc.wait().unwrap();
        assert!(!library.is_being_compiled());
        fs::remove_dir_all(folder).unwrap();
    }
}
