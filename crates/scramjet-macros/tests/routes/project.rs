//! A cargo workspace outside this one, written by a test.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A program that adds up `CLOSURE` of 0 to 9 under `Auto`, and says whether it was built with GPU code.
const PROGRAM: &str = include_str!("sources/program.rs");

pub fn program(closure: &str) -> String {
    PROGRAM.replace("CLOSURE", closure)
}

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().into()
}

pub fn scratch() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("routes")
}

/// The value of a manifest's entry for Scramjet.
pub fn by_path() -> String {
    format!("{{ path = {:?} }}", repository())
}

pub struct Project {
    pub root: PathBuf,
    environment: Vec<(&'static str, String)>,
}

/// What a command printed, on both streams.
pub struct Outcome {
    pub succeeded: bool,
    pub text: String,
}

impl Project {
    /// A package that depends on Scramjet. `more` goes on from there in its manifest.
    pub fn new(name: &str, more: &str) -> Self {
        Self::with_dependencies(name, &format!("scramjet = {}\n{more}", by_path()))
    }

    pub fn with_dependencies(name: &str, dependencies: &str) -> Self {
        let this = Self { root: scratch().join(name), environment: Vec::new() };
        _ = fs::remove_dir_all(&this.root);
        this.write("Cargo.toml", &format!("[workspace]\n{}", manifest(name, dependencies)));
        fs::copy(repository().join("Cargo.lock"), this.root.join("Cargo.lock")).unwrap();
        this
    }

    /// Adds a library in a folder of its name.
    pub fn library(&self, name: &str, dependencies: &str, source: &str) -> &Self {
        self.write(&format!("{name}/Cargo.toml"), &manifest(name, dependencies));
        self.write(&format!("{name}/src/lib.rs"), source)
    }

    pub fn write(&self, path: &str, text: &str) -> &Self {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
        self
    }

    pub fn set(&mut self, variable: &'static str, value: &str) -> &mut Self {
        self.environment.push((variable, value.into()));
        self
    }

    pub fn cargo(&self, arguments: &str) -> Outcome {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(arguments.split(' ')).current_dir(&self.root).env("CARGO_TARGET_DIR", scratch().join("target"));
        cargo.env("CARGO_TERM_COLOR", "never").env("CARGO_PROFILE_DEV_DEBUG", "false");
        Outcome::of(cargo.env("SCRAMJET_DUMP", self.root.join("ptx")).envs(self.environment.iter().cloned()))
    }

    /// The modules that builds have dumped for the crate `name`.
    pub fn ptx(&self, name: &str) -> Vec<String> {
        let files = fs::read_dir(self.root.join("ptx")).into_iter().flatten().map(|file| file.unwrap());
        let own = files.filter(|file| file.file_name().to_str().unwrap().starts_with(&format!("{name}.")));
        own.map(|file| fs::read_to_string(file.path()).unwrap()).collect()
    }

    /// Whether a kernel of the crate `name` holds `number`.
    pub fn lowered(&self, name: &str, number: u32) -> bool {
        self.ptx(name).iter().any(|ptx| ptx.contains(&format!(" {number};")))
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into();
        Self { succeeded: output.status.success(), text }
    }

    #[track_caller]
    pub fn succeeds(&self) -> &Self {
        assert!(self.succeeded, "{}", self.text);
        self
    }

    #[track_caller]
    pub fn fails(&self) -> &Self {
        assert!(!self.succeeded, "{}", self.text);
        self
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.text.contains(words), "no `{words}` in\n{}", self.text);
        self
    }

    #[track_caller]
    pub fn does_not_say(&self, words: &str) -> &Self {
        assert!(!self.text.contains(words), "`{words}` in\n{}", self.text);
        self
    }

    /// That a [`program`] whose closure is `i * factor` found its kernel, and gave the right sum.
    #[track_caller]
    pub fn ran_with(&self, factor: u32) -> &Self {
        self.succeeds().says(&format!("sum {}\n", 45 * u64::from(factor))).does_not_say("without GPU code")
    }
}

fn manifest(name: &str, dependencies: &str) -> String {
    format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n\n[dependencies]\n{dependencies}\n")
}
