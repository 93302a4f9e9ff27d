"""Runs rustdoc on a package and the workspace's crates below it, and finds which of their items are public."""

import json
import os
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

Json: TypeAlias = Any
FEATURES = ("cust", "half", "mpi", "nccl")


def tagged(value: Json) -> tuple[str, Json]:
    """The name and the content of a variant of one of rustdoc's enums."""
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


@dataclass(frozen=True)
class Item:
    """An item of one of the workspace's crates. The ids inside it are those of that crate's file."""

    crate: str
    id: int
    data: Json = field(compare=False)

    @property
    def name(self) -> str:
        return str(self.data["name"])

    @property
    def kind(self) -> str:
        return tagged(self.data["inner"])[0]

    @property
    def inner(self) -> Json:
        return tagged(self.data["inner"])[1]

    @property
    def is_hidden(self) -> bool:
        return {"other": "#[doc(hidden)]"} in self.data["attrs"]

    @property
    def is_pub(self) -> bool:
        return self.data["visibility"] == "public" and not self.is_hidden


class Docs:
    def __init__(self, checkout: Path, name: str) -> None:
        self.root = name.replace("-", "_")
        metadata = json.loads(cargo(checkout, "metadata", "--format-version=1", "--no-deps"))
        packages = {package["name"]: package for package in metadata["packages"]}
        self.features: dict[str, list[str]] = packages[name]["features"]
        below = [each["name"] for each in packages[name]["dependencies"] if "path" in each and not each["kind"]]
        # To a crate above it, `scramjet` is as foreign as any other.
        below = [other for other in below if other != "scramjet"]
        names = [name, *(other for other in below if packages[other]["targets"][0]["kind"] != ["proc-macro"])]
        features = [feature for feature in FEATURES if feature in self.features]
        self.files = document(checkout, Path(metadata["target_directory"]), names, features)
        self.definitions = {
            (summary["kind"], *summary["path"]): Item(crate, int(id), file["index"][id])
            for crate, file in self.files.items()
            for id, summary in file["paths"].items()
            if summary["crate_id"] == 0 and id in file["index"]
        }
        self.paths: dict[Item | str, list[str]] = defaultdict(list)
        """All public paths of each public item."""
        for path, item in self.walk(self.item(self.root, self.files[self.root]["root"])):
            self.paths[item].append(path)

    def item(self, crate: str, id: int) -> Item:
        return Item(crate, id, self.files[crate]["index"][str(id)])

    def all_items(self) -> Iterator[Item]:
        return (self.item(crate, int(id)) for crate, file in self.files.items() for id in file["index"])

    def resolve(self, crate: str, id: int) -> Item | str:
        """The item that an id stands for. Of a foreign one it is `crate::Name`, since its modules may be private."""
        file = self.files[crate]
        if file["index"].get(str(id), {}).get("crate_id") == 0:
            return self.item(crate, id)
        summary = file["paths"][str(id)]
        owner, *rest = summary["path"]
        if owner in self.files:
            return self.definitions[summary["kind"], owner, *rest]
        return "::".join(["std" if owner in ("core", "alloc") else owner, *rest[-1:]])

    def walk(self, module: Item) -> Iterator[tuple[str, Item | str]]:
        for name, item in self.exports(module):
            yield name, item
            if isinstance(item, Item) and item.kind == "module":
                yield from ((f"{name}::{path}", inner) for path, inner in self.walk(item))

    def exports(self, module: Item) -> Iterator[tuple[str, Item | str]]:
        for id in module.inner["variants" if module.kind == "enum" else "items"]:
            item = self.item(module.crate, id)
            if not item.is_pub and item.kind != "variant":
                continue
            if item.kind != "use":
                yield item.name, item
                continue
            target = self.resolve(item.crate, item.inner["id"])
            if isinstance(target, Item) and item.inner["is_glob"]:
                yield from self.exports(target)
            elif isinstance(target, str) or not target.is_hidden:
                yield item.inner["name"], target


def document(checkout: Path, target: Path, packages: list[str], features: list[str]) -> dict[str, Json]:
    # cust's build script wants a folder for the driver, though nothing is linked.
    (target / "api/lib64").mkdir(parents=True, exist_ok=True)
    # The JSON is unstable. If cargo saw RUSTC_BOOTSTRAP, it would build the dependencies again.
    rustdoc = target / "api/rustdoc"
    flags = "-Z unstable-options --output-format json --document-private-items --document-hidden-items"
    rustdoc.write_text(f'#!/bin/sh\nRUSTC_BOOTSTRAP=1 exec rustdoc "$@" {flags} --cfg show_seals --cap-lints allow\n')
    rustdoc.chmod(0o755)
    settings = {"CUDA_LIBRARY_PATH": str(target / "api"), **os.environ, "RUSTDOC": str(rustdoc)}

    files = {crate: target / f"doc/{crate}.json" for crate in (name.replace("-", "_") for name in packages)}
    chosen = [*(f"--package={name}" for name in packages), *(f"--features={packages[0]}/{name}" for name in features)]
    # Cargo takes docs to be fresh if their HTML is.
    for crate, file in files.items():
        file.unlink(missing_ok=True)
        (target / f"doc/{crate}/index.html").unlink(missing_ok=True)
    cargo(checkout, "doc", "--quiet", "--lib", "--no-deps", *chosen, settings=settings)
    return {crate: json.loads(file.read_text()) for crate, file in files.items()}


def cargo(checkout: Path, *arguments: str, settings: dict[str, str] | None = None) -> bytes:
    return subprocess.run(["cargo", *arguments], cwd=checkout, env=settings, stdout=subprocess.PIPE, check=True).stdout
