//! Checks a crate against the order of its layers.

use crate::source::{Mention, Source};
use std::path::Path;

pub struct Layers<'a> {
    /// The modules below the root, from the top down. Each may use those in later rows. Those that share a row, with
    /// spaces between them, may not use each other. An item that `lib.rs` defines counts as a module.
    pub rows: &'a [&'a str],
    /// Modules within a layer that may not use each other.
    pub apart: &'a [&'a str],
}

impl Layers<'_> {
    /// A line for each thing that breaks the order, in the crate whose `lib.rs` is in `folder`.
    pub fn faults(&self, folder: &Path) -> Vec<String> {
        let source = Source::read(folder);
        let unknown = source.modules.iter().filter(|module| module.len() == 1 && self.row(&module[0]).is_none());
        let mut faults = Vec::from_iter(unknown.map(|module| format!("`{}` is in no layer", module[0])));
        for mention in &source.mentions {
            if let Some(fault) = self.fault(&source, mention) {
                let (file, to) = (mention.file.strip_prefix(folder).unwrap().display(), mention.to.join("::"));
                faults.push(format!("{file}:{}: `{to}` {fault}", mention.line));
            }
        }
        faults
    }

    fn fault(&self, source: &Source, Mention { from, to, .. }: &Mention) -> Option<String> {
        let (user, name) = (from.first()?, to.first()?);
        let used = source.origin(name);
        if used == user {
            let part = |names: &[String]| {
                self.apart.iter().find(|part| format!("{}::", names.join("::")).starts_with(&format!("{part}::")))
            };
            let (from, to) = (part(from)?, part(to)?);
            return (from != to).then(|| format!("is in `{to}`, which is kept apart from `{from}`"));
        }
        let is_below = source.is_foreign(name) || self.row(used) > Some(self.row(user)?);
        (!is_below).then(|| format!("is in `{used}`, which is not below `{user}`"))
    }

    fn row(&self, module: &str) -> Option<usize> {
        self.rows.iter().position(|row| row.split(' ').any(|name| name == module))
    }
}

#[test]
fn each_way_to_reach_upward_is_found() {
    const LOW: &str = "/// See [`crate::high::Up`].
        use crate::{Foreign, Renamed, high::{self, Up}};
        fn f() { crate::by_glob::<u8>(\"crate::high\") }
        mod inner { use super::super::peer::Beside; pub(in crate::high) struct Seen; }
        macro_rules! m { () => { $crate::high::Up }; }
        mod a { use super::b::B; }
        mod b { use crate::base::Down; }
        #[cfg(test)] mod tests;
        #[cfg(test)] fn g() { crate::high::Up }
        use super::*;";
    let folder = tempfile::tempdir().unwrap();
    let root = "mod base {} mod high; mod low; mod peer {} mod stray {}
        pub use high::*; pub use high::Up as Renamed; pub use other::Foreign;";
    let high = "pub struct Up; pub const fn by_glob() { crate::low::f() }";
    for (file, text) in [("lib.rs", root), ("high.rs", high), ("low.rs", LOW)] {
        std::fs::write(folder.path().join(file), text).unwrap();
    }
    let layers = Layers { rows: &["high", "low peer", "base"], apart: &["low::a", "low::b"] };
    let expected = [
        "`stray` is in no layer",
        "low.rs:2: `Renamed` is in `high`, which is not below `low`",
        "low.rs:2: `high` is in `high`, which is not below `low`",
        "low.rs:2: `high::Up` is in `high`, which is not below `low`",
        "low.rs:3: `by_glob` is in `high`, which is not below `low`",
        "low.rs:4: `peer::Beside` is in `peer`, which is not below `low`",
        "low.rs:5: `high::Up` is in `high`, which is not below `low`",
        "low.rs:6: `low::b::B` is in `low::b`, which is kept apart from `low::a`",
        "low.rs:10: `*` is in `*`, which is not below `low`",
    ];
    assert_eq!(layers.faults(folder.path()), expected);
}
