"""Writes rustdoc's types and bounds in a form that shows only what another crate can depend on.

Parameters are numbered, all bounds go into one sorted `where`, and a public item goes by one public path. A private
type is `_`. A private trait is `_` and the public traits that it implies.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from api_rustdoc import Docs, Item, Json, tagged

PRIVATE = "_"


def listed(parts: Iterable[str], brackets: str = "<>") -> str:
    text = ", ".join(parts)
    return f"{brackets[0]}{text}{brackets[1]}" if text or brackets != "<>" else ""


@dataclass(frozen=True)
class Scope:
    """The place in a crate where a type is written."""

    docs: Docs
    public: dict[Item, str]
    """The path that each public item goes by."""
    associated: set[str]
    """The names of the public traits' associated items."""
    crate: str
    parameters: dict[str, str] = field(default_factory=dict)
    predicates: tuple[Json, ...] = ()

    def inside(self, generics: Json) -> Scope:
        """With the parameters and the bounds of an item."""
        parameters, predicates = dict(self.parameters), [*self.predicates, *generics["where_predicates"]]
        for parameter in named(generics["params"]):
            name, (kind, details) = parameter["name"], tagged(parameter["kind"])
            letter = {"lifetime": "'l", "type": "T", "const": "N"}[kind]
            number = sum(new.startswith(letter) for old, new in parameters.items() if old != "Self")
            parameters[name] = f"{letter}{number}"
            if kind == "type":
                predicates.append({"bound_predicate": {"type": {"generic": name}, "bounds": details["bounds"]}})
            elif kind == "lifetime":
                predicates.append({"lifetime_predicate": {"lifetime": name, "outlives": details["outlives"]}})
        return replace(self, parameters=parameters, predicates=tuple(predicates))

    def binding(self, parameters: Json) -> Scope:
        """Inside a `for<..>`."""
        return self.inside({"params": parameters, "where_predicates": []})

    def with_self(self, type: str) -> Scope:
        return replace(self, parameters=self.parameters | {"Self": type})

    def word(self, name: str) -> str:
        return self.parameters.get(name, name)

    def declared(self, generics: Json) -> str:
        def one(parameter: Json) -> str:
            name, (kind, details) = self.word(parameter["name"]), tagged(parameter["kind"])
            if kind == "const":
                return f"{name}: {self.type(details['type'])}" + (f" = {it}" if (it := details["default"]) else "")
            return name + (f" = {self.type(it)}" if (it := details.get("default")) else "")

        return listed(map(one, named(generics["params"])))

    def where(self, only: set[str] | None = None) -> str:
        bounds: dict[str, set[str]] = {}
        for kind, predicate in map(tagged, self.predicates):
            if kind == "bound_predicate":
                scope = self.binding(predicate.get("generic_params", []))
                subject, found = scope.type(predicate["type"]), scope.bounds(predicate["bounds"])
            elif kind == "lifetime_predicate":
                subject, found = self.word(predicate["lifetime"]), set(map(self.word, predicate["outlives"]))
            else:
                subject, found = self.type(predicate["lhs"]), {f"= {self.term(predicate['rhs'])}"}
            found &= only or found
            if found and subject != PRIVATE:
                bounds.setdefault(subject, set()).update(found)
        text = ", ".join(f"{subject}: {' + '.join(sorted(found))}" for subject, found in sorted(bounds.items()))
        return f" where {text}" if text else ""

    def bounds(self, bounds: Json, deep: bool = False) -> set[str]:
        """If `deep`, they include what the workspace's public traits imply."""
        found = set()
        for kind, bound in map(tagged, bounds):
            if kind == "outlives":
                found.add(self.word(bound))
            elif kind == "use":
                found.add("use" + listed(self.word(tagged(each)[1]) for each in bound))
            else:
                scope, path = self.binding(bound["generic_params"]), bound["trait"]
                found.add("?" * (bound.get("modifier") == "maybe") + (text := scope.path(path)))
                if text == PRIVATE or deep:
                    found |= scope.implied_by(path, deep)
        return found

    def sum(self, bounds: Json) -> str:
        return " + ".join(sorted(self.bounds(bounds)))

    def implied_by(self, path: Json, deep: bool) -> set[str]:
        """The supertraits of one of the workspace's traits, with its arguments in the place of its parameters."""
        trait = self.docs.resolve(self.crate, path["id"])
        if not isinstance(trait, Item):
            return set()
        given = map(self.argument, path["args"]["angle_bracketed"]["args"] if path["args"] else [])
        parameters = dict(zip((each["name"] for each in trait.inner["generics"]["params"]), given, strict=False))
        return replace(self, crate=trait.crate, parameters=parameters).bounds(trait.inner["bounds"], deep)

    def path(self, path: Json) -> str:
        target = self.docs.resolve(self.crate, path["id"])
        if isinstance(target, str):
            return target + self.arguments(path["args"], foreign=True)
        if target in self.public:
            return self.public[target] + self.arguments(path["args"])
        return PRIVATE

    def arguments(self, arguments: Json, foreign: bool = False) -> str:
        if not arguments:
            return ""
        kind, given = tagged(arguments)
        if kind == "parenthesized":
            return self.call(given["inputs"], given["output"])
        constraints = []
        for each in given["constraints"]:
            if foreign or each["name"] in self.associated:
                how, what = tagged(each["binding"])
                text = f" = {self.term(what)}" if how == "equality" else f": {self.sum(what)}"
                constraints.append(each["name"] + self.arguments(each["args"]) + text)
        written = (text for text in map(self.argument, given["args"]) if text != "'_")
        return listed([*written, *sorted(constraints)])

    def argument(self, argument: Json) -> str:
        kind, value = tagged(argument)
        return self.word(value) if kind == "lifetime" else self.term(argument)

    def term(self, term: Json) -> str:
        kind, value = tagged(term)
        return self.type(value) if kind == "type" else self.word(value["expr"])

    def call(self, inputs: Iterable[Json], output: Json) -> str:
        return listed(map(self.type, inputs), "()") + (f" -> {self.type(output)}" if output else "")

    def function(self, name: str, function: Json) -> str:
        header, signature = function["header"], function["sig"]
        abi = "" if header["abi"] == "Rust" else f"extern {tagged(header['abi'])[0]} "
        inputs = [type for _, type in signature["inputs"]]
        method = " with self" * any(name == "self" for name, _ in signature["inputs"])
        qualifiers = "async " * header["is_async"] + "unsafe " * header["is_unsafe"] + abi
        return f"{qualifiers}fn{name}{self.call(inputs, signature['output'])}{method}"

    def type(self, type: Json) -> str:
        kind, it = tagged(type)
        match kind:
            case "primitive":
                return str(it)
            case "generic":
                return self.word(it)
            case "resolved_path":
                return self.path(it)
            case "tuple":
                return f"({self.type(it[0])},)" if len(it) == 1 else listed(map(self.type, it), "()")
            case "slice":
                return f"[{self.type(it)}]"
            case "array":
                return f"[{self.type(it['type'])}; {self.word(it['len'])}]"
            case "raw_pointer":
                return f"*{'mut' if it['is_mutable'] else 'const'} {self.type(it['type'])}"
            case "borrowed_ref":
                lifetime = "" if it["lifetime"] in (None, "'_") else f"{self.word(it['lifetime'])} "
                return f"&{lifetime}{'mut ' * it['is_mutable']}{self.type(it['type'])}"
            case "impl_trait":
                return f"impl {self.sum(it)}"
            case "dyn_trait":
                lifetime_bound = [{"outlives": it["lifetime"]}] if it["lifetime"] else []
                return f"dyn {self.sum([*({'trait_bound': each} for each in it['traits']), *lifetime_bound])}"
            case "function_pointer":
                return self.binding(it["generic_params"]).function("", it)
            case "qualified_path":
                owner = self.type(it["self_type"])
                if owner == PRIVATE or it["trait"] and self.path(it["trait"]) == PRIVATE:
                    return PRIVATE
                return f"{owner}::{it['name']}{self.arguments(it['args'])}"
        raise ValueError(f"rustdoc gave a type of the unknown kind {kind}")


def named(parameters: Json) -> list[Json]:
    """Leaves out those that stand for an `impl Trait`."""
    return [each for each in parameters if not tagged(each["kind"])[1].get("is_synthetic")]
