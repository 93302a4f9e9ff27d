"""Changes a small crate and the Python package, and checks that `api.py` would fail on breaking changes alone."""

import shutil
from collections.abc import Iterable
from pathlib import Path

import api_python
import api_rust
import pytest

FILES = {
    "Cargo.toml": """
        package = { name = "scramjet", edition = "2024" }
        lib.path = "lib.rs"
        features = { half = [], extra = [] }
        dependencies.kernels.path = "kernels"
        [workspace]
    """,
    "kernels/Cargo.toml": 'package = { name = "kernels", edition = "2024" }\nlib.path = "lib.rs"',
    "kernels/lib.rs": "pub mod deep { pub trait Engine { fn next(&mut self) -> u32; } }",
    "lib.rs": """
        mod inner {
            pub trait Backend: Send { fn run(&self); }
            pub trait Policy: Backend { fn name(&self) -> &str; }
            #[derive(Clone)] pub struct Vector<Elem> { pub len: usize, first: Option<Elem> }
            impl<Elem: Copy> Vector<Elem> { pub fn get(&self, at: usize) -> Elem { todo!() } }
            #[non_exhaustive] pub enum Error { Short { needed: u64 }, Lost }
            pub enum Side { Left, Right }
            pub fn sort<Elem: Ord>(on: &impl Policy, items: Vector<Elem>) -> Side { todo!() }
        }
        pub use inner::{Error, Policy, Side, Vector, sort};
        pub mod prelude { pub use crate::sort; }
        pub mod random { pub use kernels::deep::*; }
        #[cfg(feature = "half")] pub const BITS: u16 = 16;
        #[macro_export] macro_rules! kernels { () => {}; }
    """,
}

# Each change, with a fact that it undoes.
BREAKING = {
    ("pub use crate::sort;", ""): "path prelude::sort is sort",
    ("Elem: Ord", "Elem: Ord + Copy"): "fn sort<T0>(&impl Policy, Vector<T0>) -> Side where T0: std::Ord",
    ("-> Elem", "-> Option<Elem>"): "fn Vector<T0>::get(&Vector<T0>, usize) -> T0 with self where T0: std::Copy",
    ("fn name", "#[doc(hidden)] fn name"): "fn Policy::name(&Self) -> &str with self",
    ("pub len", "len"): "struct Vector has len: usize",
    ("needed: u64", "needed: u32"): "variant Error::Short has needed: u64",
    ("Left, Right", "Left, Right, Both"): "enum Side has only {Left, Right}",
    ("Lost }", "#[non_exhaustive] Lost }"): "variant Error::Lost has only its name",
    ("#[derive(Clone)]", ""): "impl std::Clone for Vector<T0> where T0: std::Clone",
    ("first:", "cell: std::cell::UnsafeCell<u8>, first:"): "impl std::Sync for Vector<T0> where T0: std::Sync",
    ("Backend: Send", "Backend"): "trait Policy implies std::Send",
    ("-> u32;", "-> u32; fn skip(&self);"): "trait random::Engine can be implemented, given only {next}",
    ("BITS: u16", "BITS: u8"): "const BITS: u16",
    ("() => {}", "($name:ident) => {}"): "macro kernels!()",
    (", extra = []", ""): "feature extra",
}
COMPATIBLE = [
    ("inner", "moved"),
    ("Backend", "Sealed"),
    ("Elem", "T"),
    ("at: usize", "index: usize"),
    ("Lost }", "Lost, Busy }"),
    ("-> &str;", "-> &str; fn id(&self);"),
    ("-> u32;", "-> u32; fn skip(&self) {}"),
    ("pub mod random", "pub use kernels::deep::Engine; pub fn new() {} pub mod random"),
    ("deep", "moved"),
]


def rust_facts(folder: Path, released: set[str], changes: Iterable[tuple[str, str]]) -> set[str]:
    files = FILES
    for old, new in changes:
        assert any(old in text for text in files.values())
        files = {name: text.replace(old, new) for name, text in files.items()}
    (folder / "kernels").mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    return api_rust.facts(folder, released)


def test_rust(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("CARGO_TARGET_DIR", str(tmp_path / "target"))
    released = rust_facts(tmp_path, set(), [])
    assert released < rust_facts(tmp_path, released, COMPATIBLE)
    assert released - rust_facts(tmp_path, released, BREAKING) >= set(BREAKING.values())


@pytest.mark.parametrize(
    ("old", "new", "breaks"),
    [
        ('    "merge",\n', "", True),
        ("largest: bool = True", "largest: bool = False", True),
        ("def merge(left: Array, right: Array", "def merge(right: Array, left: Array", True),
        ("def unique_values(array: Array", "def unique_values(array: Array, /", True),
        ("def unique_values(array: Array", "def unique_values(array: Array, required: int", True),
        ("largest: bool = True", "largest: bool = True, optional: int = 0", False),
        ("_sorting", "_ordering", False),
    ],
)
def test_python(tmp_path: Path, old: str, new: str, breaks: bool) -> None:
    checkout, package = Path(__file__).parents[1], "crates/scramjet-python/python/scramjet"
    shutil.copytree(checkout / package, tmp_path / package, ignore=shutil.ignore_patterns("__pycache__", "*.so"))
    for file in list((tmp_path / package).glob("*.py")):
        file.write_text(file.read_text().replace(old, new))
        file.rename(file.with_name(file.name.replace(old, new)))
    assert bool(api_python.facts(checkout) - api_python.facts(tmp_path)) == breaks
