//! Code on disk, by a hash of what it came from. A cache that cannot be read or written only costs time.

use crate::codegen::Compiled;
use crate::extract::Piece;
use crate::llvm;
use crate::panics::{Origin, Site};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// An entry that no build has used for this long is removed.
const LIFETIME: Duration = DAY.saturating_mul(7);

/// A folder with one file a kernel. That of a [`Compiled`] has a line for each panic site, an empty line, then the PTX.
pub struct Cache {
    folder: PathBuf,
    salt: String,
}

impl Cache {
    /// `salt` stands for all that PTX depends on, besides its piece.
    pub fn open(folder: PathBuf, salt: &str) -> Self {
        _ = fs::create_dir_all(&folder).and_then(|()| sweep(&folder));
        Self { folder, salt: salt.into() }
    }

    pub fn key(&self, piece: &Piece) -> String {
        llvm::hash(&[self.salt.as_bytes(), format!("{:?}", piece.kernel.shape).as_bytes(), &piece.bitcode])
    }

    pub fn salt(&self) -> &str {
        &self.salt
    }

    pub fn get(&self, key: &str) -> Option<Compiled> {
        decode(&String::from_utf8(self.read(key)?).ok()?)
    }

    pub fn put(&self, key: &str, compiled: &Compiled) {
        if !compiled.reads_sites && !compiled.uses_dependencies {
            self.write(key, encode(compiled).as_bytes());
        }
    }

    pub fn read(&self, key: &str) -> Option<Vec<u8>> {
        let path = self.folder.join(key);
        let bytes = fs::read(&path).ok()?;
        _ = File::open(path).and_then(|file| file.set_modified(SystemTime::now()));
        Some(bytes)
    }

    pub fn write(&self, key: &str, bytes: &[u8]) {
        let draft = self.draft(key);
        _ = fs::write(&draft, bytes).and_then(|()| fs::rename(draft, self.folder.join(key)));
    }

    /// A path in the folder that no other process uses.
    pub fn draft(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{}.{name}", std::process::id()))
    }
}

/// Removes old entries, at most once a day.
fn sweep(folder: &Path) -> io::Result<()> {
    let age = |path: &Path| path.metadata().ok()?.modified().ok()?.elapsed().ok();
    let stamp = folder.join("swept");
    if age(&stamp).is_some_and(|age| age < DAY) {
        return Ok(());
    }
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if age(&path).is_some_and(|age| age > LIFETIME) {
            fs::remove_file(path)?;
        }
    }
    fs::write(stamp, "\n")
}

fn encode(compiled: &Compiled) -> String {
    let line = |origin: &Origin| match origin {
        Origin::Piece(index) => format!("{index}\n"),
        Origin::Library(Site { file, line, column }) => format!("{line} {column} {file}\n"),
    };
    compiled.sites.iter().map(line).collect::<String>() + "\n" + &compiled.ptx
}

fn decode(mut text: &str) -> Option<Compiled> {
    let mut sites = Vec::new();
    loop {
        let (line, rest) = text.split_once('\n')?;
        text = rest;
        sites.push(match line.splitn(3, ' ').collect::<Vec<_>>()[..] {
            [""] => break,
            [index] => Origin::Piece(index.parse().ok()?),
            [line, column, file] => {
                Origin::Library(Site { file: file.into(), line: line.parse().ok()?, column: column.parse().ok()? })
            }
            _ => return None,
        });
    }
    // A machine that went down may have left the file short.
    text.trim_end().ends_with('}').then(|| Compiled { ptx: text.into(), sites, ..Compiled::default() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_reads_back_whole_or_not_at_all() {
        let site = Site { file: "my folder/a.rs".into(), line: 3, column: 9 };
        let sites = vec![Origin::Piece(7), Origin::Library(site)];
        let compiled = Compiled { ptx: "// a\n\n.entry k() {\n}\n".into(), sites, ..Compiled::default() };
        let text = encode(&compiled);
        assert_eq!(decode(&text), Some(compiled));
        assert!((0..text.len() - 1).all(|len| decode(&text[..len]).is_none()));
    }

    #[test]
    fn only_old_entries_are_swept() {
        let folder = std::env::temp_dir().join(format!("scramjet-sweep-{}", std::process::id()));
        fs::create_dir_all(&folder).unwrap();
        for (name, age) in [("old", LIFETIME + DAY), ("recent", LIFETIME - DAY)] {
            File::create(folder.join(name)).unwrap().set_modified(SystemTime::now() - age).unwrap();
        }
        sweep(&folder).unwrap();
        assert_eq!((folder.join("old").exists(), folder.join("recent").exists()), (false, true));
        fs::remove_dir_all(folder).unwrap();
    }
}
