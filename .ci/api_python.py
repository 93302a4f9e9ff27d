"""The Python package's public API as lines of text, for `api.py`. It needs no build."""

import importlib
import inspect
import sys
from collections.abc import Iterator
from pathlib import Path
from unittest import mock


def facts(checkout: Path) -> set[str]:
    source = checkout / "crates/scramjet-python/python"
    with (
        mock.patch.dict(sys.modules, {"scramjet._native": mock.Mock()}),
        mock.patch.object(sys, "path", [str(source), *sys.path]),
        mock.patch.object(sys, "dont_write_bytecode", True),
    ):
        package = importlib.import_module("scramjet")
    names = [name for name in [*package.__all__, "__version__"] if hasattr(package, name)]
    return {fact for name in names for fact in describe(name, getattr(package, name))}


def describe(name: str, value: object) -> Iterator[str]:
    """A line for each parameter, so that a new one with a default passes."""
    yield f"{name} exists"
    if not inspect.isfunction(value):
        return
    parameters = inspect.signature(value).parameters.values()
    yield f"{name} requires ({', '.join(each.name for each in parameters if each.default is each.empty)})"
    for position, each in enumerate(parameters):
        place = "" if each.kind is each.KEYWORD_ONLY else f" at {position}"
        default = "" if each.default is each.empty else f" = {each.default!r}"
        yield f"{name} takes {each.name}{default}: {each.kind.description}{place}"
