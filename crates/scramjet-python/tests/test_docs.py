"""Runs each Python snippet of the docs."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
SNIPPETS = [
    pytest.param(snippet, id=f"{page}-{number}")
    for page in ("README.md", "docs/python.md")
    for number, snippet in enumerate(
        re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)
    )
]


@pytest.mark.parametrize("snippet", SNIPPETS)
def test_snippet(snippet, request):
    for library in "torch", "cupy":
        if f"import {library}" in snippet:
            request.getfixturevalue(library)
    exec(snippet, {})  # noqa: S102
