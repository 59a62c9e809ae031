"""Rewrites the generated parts of the docs. With --check, it only fails if one is out of date.

They are committed, so that the pages can be read without building the site.
"""

import re
import sys
from pathlib import Path

import count_tables
import reference_tables
import state_diagram
import trait_tables

DOCS = Path(__file__).resolve().parents[1]
SECTIONS = reference_tables.SECTIONS | trait_tables.SECTIONS | count_tables.SECTIONS

_SECTION = re.compile(r"^<!-- generated: (\w+) -->\n.*?^<!-- end -->$", re.MULTILINE | re.DOTALL)


def _filled(found: re.Match[str]) -> str:
    return f"<!-- generated: {found[1]} -->\n\n{SECTIONS[found[1]]()}\n\n<!-- end -->"


def main(check: bool) -> None:
    pages = [DOCS.parent / "README.md", *DOCS.glob("*.md")]
    wanted = {page: _SECTION.sub(_filled, page.read_text("utf-8")) for page in pages}
    wanted[DOCS / "queue-states.svg"] = state_diagram.draw()
    stale = [p for p, text in wanted.items() if not p.exists() or p.read_text("utf-8") != text]
    if check and stale:
        names = ", ".join(path.name for path in stale)
        sys.exit(f"out of date: {names}; run python docs/website/generate.py")
    for path in stale:
        path.write_text(wanted[path], "utf-8")


if __name__ == "__main__":
    main(check="--check" in sys.argv[1:])
