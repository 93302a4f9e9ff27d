//! Reads a crate's modules, and finds which of them each path leads to.
//!
//! It works on tokens, so it sees into macros, and never into comments or strings.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Names from the crate's root, as in `["backend", "cpu"]`.
pub type Names = Vec<String>;

/// A path that starts with `crate`, `super` or `self`.
pub struct Mention {
    pub file: PathBuf,
    pub line: usize,
    pub from: Names,
    pub to: Names,
}

/// A crate without its `#[cfg(test)]` and `#[cfg(doctest)]` code.
#[derive(Default)]
pub struct Source {
    pub modules: Vec<Names>,
    pub mentions: Vec<Mention>,
    /// The names that `lib.rs` imports one by one, and the first name of the path that each comes from.
    imports: BTreeMap<String, String>,
    /// The modules that `lib.rs` imports with `*`.
    globs: Vec<String>,
    /// The name of each `pub` item, and the module below the root that holds it.
    items: Vec<(String, String)>,
}

impl Source {
    /// Reads the crate whose `lib.rs` is in `folder`.
    pub fn read(folder: &Path) -> Self {
        let mut source = Self::default();
        source.read_file(folder, &folder.join("lib.rs"), &[]);
        source
    }

    /// The module or crate that `crate::name` comes from, or `name` if `lib.rs` itself defines it.
    pub fn origin<'a>(&'a self, name: &'a str) -> &'a str {
        if self.modules.iter().any(|module| module == &[name]) {
            return name;
        }
        let by_glob = || self.items.iter().find(|(item, module)| item == name && self.globs.contains(module));
        self.imports.get(name).or_else(|| by_glob().map(|(_, module)| module)).map_or(name, String::as_str)
    }

    /// Whether `lib.rs` takes `name` from another crate.
    pub fn is_foreign(&self, name: &str) -> bool {
        self.imports.get(name).is_some_and(|origin| !self.modules.iter().any(|module| module == &[origin.as_str()]))
    }

    fn read_file(&mut self, folder: &Path, file: &Path, module: &[String]) {
        let text = std::fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
        self.read_tokens(folder, file, module, text.parse().unwrap());
    }

    fn read_tokens(&mut self, folder: &Path, file: &Path, module: &[String], tokens: TokenStream) {
        let tokens = Vec::from_iter(tokens);
        let mut rest = &tokens[..];
        while let [first, after @ ..] = rest {
            rest = match (word(first).as_str(), after) {
                ("#", [attribute, item @ ..]) if is_only_for_tests(attribute) => after_item(item),
                ("pub", [TokenTree::Group(scope), item @ ..]) if scope.delimiter() == Delimiter::Parenthesis => item,
                ("pub", item) => {
                    self.items.extend(name_of(item).zip(module.first().cloned()));
                    item
                }
                ("mod", [name @ TokenTree::Ident(_), body, after @ ..]) => {
                    self.read_module(folder, file, [module, &[word(name)]].concat(), body);
                    after
                }
                // In a macro, `super` depends on the caller, which is taken to be a module within this one.
                ("macro_rules", [_, name, TokenTree::Group(rules), after @ ..]) if !module.is_empty() => {
                    self.read_tokens(folder, file, &[module, &[word(name)]].concat(), rules.stream());
                    after
                }
                ("use", tree) if module.is_empty() => self.read_import(tree),
                ("crate" | "super" | "self", [a, b, ..]) if word(a) == ":" && word(b) == ":" => {
                    let (paths, after) = paths(rest);
                    for (path, _) in paths {
                        let (from, to) = (module.to_vec(), absolute(module, path));
                        self.mentions.push(Mention { file: file.into(), line: first.span().start().line, from, to });
                    }
                    after
                }
                _ => {
                    if let TokenTree::Group(group) = first {
                        self.read_tokens(folder, file, module, group.stream());
                    }
                    after
                }
            };
        }
    }

    fn read_module(&mut self, folder: &Path, file: &Path, module: Names, body: &TokenTree) {
        self.modules.push(module.clone());
        let path = folder.join(module.join("/"));
        match body {
            TokenTree::Group(body) => self.read_tokens(folder, file, &module, body.stream()),
            _ if path.with_extension("rs").is_file() => self.read_file(folder, &path.with_extension("rs"), &module),
            _ => self.read_file(folder, &path.join("mod.rs"), &module),
        }
    }

    /// Takes in a `use` of `lib.rs`, and gives the tokens after it.
    fn read_import<'a>(&mut self, tree: &'a [TokenTree]) -> &'a [TokenTree] {
        let (paths, after) = paths(tree);
        for (path, name) in paths {
            let origin = absolute(&[], path).swap_remove(0);
            if name == "*" {
                self.globs.push(origin);
            } else {
                self.imports.insert(name, origin);
            }
        }
        after
    }
}

/// The text of a name or a mark. Groups and literals have none.
fn word(token: &TokenTree) -> String {
    if matches!(token, TokenTree::Ident(_) | TokenTree::Punct(_)) { token.to_string() } else { String::new() }
}

fn is_only_for_tests(attribute: &TokenTree) -> bool {
    let TokenTree::Group(attribute) = attribute else { return false };
    let text = attribute.stream().to_string().replace(' ', "");
    ["cfg(test)", "cfg(doctest)", "cfg(all(test,"].iter().any(|start| text.starts_with(start))
}

fn after_item(tokens: &[TokenTree]) -> &[TokenTree] {
    let is_body = |token: &TokenTree| matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
    tokens.iter().position(|token| word(token) == ";" || is_body(token)).map_or(&[], |end| &tokens[end + 1..])
}

fn name_of(item: &[TokenTree]) -> Option<String> {
    const KEYWORDS: [&str; 8] = ["const", "enum", "fn", "static", "struct", "trait", "type", "unsafe"];
    let keywords = item.iter().take_while(|token| KEYWORDS.contains(&word(token).as_str())).count();
    item.get(keywords).filter(|_| keywords > 0).map(word)
}

/// The paths of a tree such as `a::{b, c::d as e}`, each with the name that it binds, and the tokens after the tree.
fn paths(tokens: &[TokenTree]) -> (Vec<(Names, String)>, &[TokenTree]) {
    match tokens {
        [TokenTree::Group(list), after @ ..] if list.delimiter() == Delimiter::Brace => {
            let list = Vec::from_iter(list.stream());
            (list.split(|token| word(token) == ",").flat_map(|tree| paths(tree).0).collect(), after)
        }
        [first, a, b, tail @ ..]
            if word(a) == ":" && word(b) == ":" && tail.first().is_some_and(|next| word(next) != "<") =>
        {
            let (tails, after) = paths(tail);
            (tails.into_iter().map(|(tail, name)| ([vec![word(first)], tail].concat(), name)).collect(), after)
        }
        [last, keyword, name @ TokenTree::Ident(_), after @ ..] if word(keyword) == "as" => {
            (vec![(vec![word(last)], word(name))], after)
        }
        [last, after @ ..] => (vec![(vec![word(last)], word(last))], after),
        [] => (Vec::new(), tokens),
    }
}

/// What `path` means in `module`.
fn absolute(module: &[String], path: Names) -> Names {
    let mut names = module.to_vec();
    for name in path {
        match name.as_str() {
            "crate" => names.clear(),
            "super" => drop(names.pop()),
            "self" => {}
            _ => names.push(name),
        }
    }
    names
}
