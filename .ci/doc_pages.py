#!/usr/bin/env python3
"""Fails if a declaration in the HTML docs of `scramjet` names a trait of the workspace that has no page.

Run `cargo doc --workspace --no-deps` first.
"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DECLARATION = re.compile(r'<pre class="rust item-decl">.*?</pre>|<h(\d) class="code-header">.*?</h\1>', re.DOTALL)
NOT_BARE = re.compile(r"<a .*?</a>|trait \w+|type \w+|\w+(?=:| =)|<[^>]*>", re.DOTALL)
# rustdoc copies these pages from the metadata of other crates, where `doc_bounds` cannot act.
COPIED = re.compile(r"random/(rand_core/.*|trait\.(Discrete|Engine|Real|Word)\.html)$")
# These have pages in `scramjet_kernels`. rustdoc links to them only if it has written that crate's docs first.
IN_KERNELS = {"Steps", "Digits"}


def main() -> int:
    docs = Path(sys.argv[1]) if sys.argv[1:] else ROOT / "target/doc"
    code = "".join(file.read_text() for folder in ("src", "kernels-rs/src") for file in (ROOT / folder).rglob("*.rs"))
    traits = set(re.findall(r"^ *(?:pub\S* )?(?:unsafe )?trait (\w+)", code, re.MULTILINE)) - IN_KERNELS
    pages = [page for page in (docs / "scramjet").rglob("*.html") if not COPIED.search(page.as_posix())]
    if not pages:
        sys.exit(f"{docs} has no docs of scramjet")
    faults = {
        f"{page.relative_to(docs)} shows {name}"
        for page in pages
        for declaration in DECLARATION.finditer(page.read_text())
        for name in traits & set(re.findall(r"\w+", NOT_BARE.sub(" ", declaration[0])))
    }
    print(*sorted(faults), f"{len(pages)} pages show a trait with no page {len(faults)} times", sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
