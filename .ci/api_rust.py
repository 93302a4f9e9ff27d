"""The public API of a crate as lines of text, for `api.py`.

Each line is a promise to other crates, so a compatible change only adds lines. For example, an enum has a line for
each variant, and one that lists them all unless it is `non_exhaustive`.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from api_rustdoc import Docs, Item, Json, tagged
from api_signatures import PRIVATE, Scope, listed

AUTO_TRAITS = {f"std::{name}" for name in ("Send", "Sync", "Unpin", "UnwindSafe", "RefUnwindSafe")}
NO_PROMISE = {"std::Drop", "std::StructuralPartialEq", "std::TrivialClone"}


def facts(checkout: Path, released: set[str], package: str = "scramjet") -> set[str]:
    docs = Docs(checkout, package)
    # An item keeps the path that it went by in the release, though it may have gained a shorter one.
    known = {fact.split()[-1] for fact in released if fact.startswith("path ")}
    names = {
        item: min(paths, key=lambda path: (path not in known, path.startswith("prelude::"), len(path), path))
        for item, paths in docs.paths.items()
    }
    public = {item: name for item, name in names.items() if isinstance(item, Item)}
    associated = {member.name for item in public if item.kind == "trait" for member in members(docs, item)}
    root = Scope(docs, public, associated, docs.root)

    found = {f"feature {name}" for name in docs.features}
    found |= {f"feature {name} is on by default" for name in docs.features.get("default", []) if name in docs.features}
    for item, paths in docs.paths.items():
        found |= {f"path {path} is {item if isinstance(item, str) else names[item]}" for path in paths}
    for item in docs.all_items():
        scope = replace(root, crate=item.crate)
        if item in public:
            found |= set(declaration(scope, public[item], item))
        elif item.kind == "impl" and not item.is_hidden:
            found |= set(implementation(scope, item))
    return found


def members(docs: Docs, item: Item) -> list[Item]:
    return [docs.item(item.crate, id) for id in item.inner["items"]]


def declaration(scope: Scope, name: str, item: Item) -> Iterator[str]:
    inner, head = item.inner, name
    if isinstance(inner, dict) and "generics" in inner:
        scope = scope.inside(inner["generics"])
        head += scope.declared(inner["generics"])
    match item.kind:
        case "module" | "variant" | "proc_macro":
            yield f"{item.kind} {name}"
        case "function":
            yield scope.function(f" {head}", inner) + scope.where()
            if inner["header"]["is_const"]:
                yield f"fn {name} is const"
        case "constant" | "assoc_const" | "static":
            yield f"{'static' if item.kind == 'static' else 'const'} {name}: {scope.type(inner['type'])}"
        case "type_alias" | "assoc_type":
            value = f" = {scope.type(inner['type'])}" if inner["type"] else ""
            bounds = f": {scope.sum(inner['bounds'])}" if inner.get("bounds") else ""
            yield f"type {head}{bounds}{value}" + scope.where() * (item.kind == "type_alias")
        case "macro":
            for pattern in re.findall(r"^    (\S.*?) => \{ \.\.\. \};", inner, re.MULTILINE | re.DOTALL):
                yield f"macro {name}!{' '.join(re.sub(r'[$][a-zA-Z_0-9]+:', '$:', pattern).split())}"
        case "struct":
            yield f"struct {head}{scope.where()}"
            yield from fields(scope, f"struct {name}", item)
        case "enum":
            yield f"enum {head}{scope.where()}"
            variants = [scope.docs.item(item.crate, id) for id in inner["variants"]]
            for variant in variants:
                if not variant.is_hidden:
                    yield f"variant {name}::{variant.name}"
                    yield from fields(scope, f"variant {name}::{variant.name}", variant)
            yield extent(f"enum {name}", item, listed((variant.name for variant in variants), "{}"))
        case "trait":
            yield f"{'unsafe ' * inner['is_unsafe']}trait {head}{scope.where()}"
            yield from trait(scope, name, item)
        case _:
            raise ValueError(f"{name} is of the unknown kind {item.kind}")
    for kind, value in map(tagged, item.data["attrs"]):
        if kind == "repr":
            yield f"{item.kind} {name} has repr({', '.join(f'{key} = {it}' for key, it in value.items() if it)})"


def extent(name: str, item: Item, parts: str) -> str:
    return f"{name} is non_exhaustive" if "non_exhaustive" in item.data["attrs"] else f"{name} has only {parts}"


def fields(scope: Scope, name: str, item: Item) -> Iterator[str]:
    kind, content = tagged(item.inner["kind"])
    ids = content["fields"] if isinstance(content, dict) else content or []
    every = [scope.docs.item(item.crate, id) for id in ids]
    visible = [each for each in every if each.is_pub or item.kind == "variant" and not each.is_hidden]
    for each in visible:
        yield f"{name} has {each.name}: {scope.type(each.inner)}"
    if visible == every:
        names = listed(sorted(each.name for each in every), "()" if kind == "tuple" else "{}")
        yield extent(name, item, "its name" if content is None else names)


def trait(scope: Scope, name: str, item: Item) -> Iterator[str]:
    supertraits = scope.bounds(item.inner["bounds"], deep=True)
    yield from (f"trait {name} implies {bound}" for bound in supertraits - {PRIVATE})
    if item.inner["is_dyn_compatible"]:
        yield f"trait {name} is dyn compatible"
    required = []
    for member in members(scope.docs, item):
        if not member.is_hidden:
            yield from declaration(scope, f"{name}::{member.name}", member)
        if not member.inner[{"function": "has_body", "assoc_const": "value", "assoc_type": "type"}[member.kind]]:
            required.append(member.name)
    if PRIVATE not in supertraits:
        yield f"trait {name} can be implemented, given only {listed(sorted([*supertraits, *required]), '{}')}"


def implementation(scope: Scope, item: Item) -> Iterator[str]:
    inner = item.inner
    targets = [scope.docs.resolve(item.crate, id) for id in ids_in([inner["trait"], inner["for"]])]
    ours = [target for target in targets if isinstance(target, Item)]
    if not ours or any(target not in scope.public for target in ours) or inner["is_negative"]:
        return
    scope = scope.inside(inner["generics"])
    subject = scope.type(inner["for"])
    if inner["blanket_impl"]:
        # A range's abilities come from private traits, and show only in which blanket impls apply to it.
        if isinstance(targets[0], Item) and isinstance(targets[1], Item):
            yield f"impl {scope.public[targets[0]]} for {scope.public[targets[1]]}, through a blanket impl"
        return
    scope = scope.with_self(subject)
    if not inner["trait"]:
        for member in members(scope.docs, item):
            if member.is_pub:
                yield from declaration(scope, f"{subject}::{member.name}", member)
        return
    name = scope.path(inner["trait"])
    if inner["is_synthetic"]:
        # Its other bounds are the type's own, which rustdoc repeats or not as the private fields have it.
        if name in AUTO_TRAITS:
            yield f"impl {name} for {subject}{scope.where(only=AUTO_TRAITS)}"
    elif name not in NO_PROMISE:
        yield f"impl {name} for {subject}{scope.where()}"
        for member in members(scope.docs, item):
            if member.kind == "assoc_type" and not member.is_hidden:
                yield from declaration(scope, f"<{subject} as {name}>::{member.name}", member)


def ids_in(value: Json) -> Iterator[int]:
    """Of all the items that some types mention, the outermost first."""
    if isinstance(value, dict):
        if "id" in value:
            yield value["id"]
        value = list(value.values())
    if isinstance(value, list):
        for part in value:
            yield from ids_in(part)
