"""Tells a case file, even one with a slip in it, from the other YAML and JSON of a project."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from vcspec import yamlfile
from vcspec.errors import InputError, misspelt
from vcspec.subjects import VERBS

_KEYS = ("title", "covers", "by_rules", "steps")
_HAS_A_KEY = re.compile("tit|cover|step", re.IGNORECASE)  # most files need not be parsed
_REQUIREMENT = re.compile(r"\b[A-Z]+-[A-Z0-9]")
_ANY_KEY = re.compile(r"""\b(\w+)["']?\s*:(?=(.{0,80}))""")
_ANY_ENTRY = re.compile(r"""(?:-\s|[\[,]\s*\{)[\s{"']{0,80}(\w+)["']?\s*:""")


def holds_cases(path: Path) -> bool:
    text = ""
    with suppress(OSError), path.open("rb") as file:
        text = file.read(yamlfile.MAX_BYTES).replace(b"\0", b"").decode("latin-1")  # any encoding
    try:
        return bool(_HAS_A_KEY.search(text)) and any(map(_is_case, yamlfile.read(path)))
    except InputError:  # so its words are all there is to go by
        outline = dict(_ANY_KEY.findall(text))
        if "steps" in outline:
            outline["steps"] = [{verb: None} for verb in _ANY_ENTRY.findall(text)]
        return _is_case(outline)


def _is_case(document: Any) -> bool:
    """Other tools have titles and steps too, but neither our verbs nor requirements to cover."""
    if not isinstance(document, dict):
        return isinstance(document, list) and any(map(_is_case, document))
    meant = {misspelt(key, _KEYS) or key: document[key] for key in document if len(key) < 12}
    steps = meant["steps"] if isinstance(meant.get("steps"), list) else []
    ours = [next(iter(step), None) in VERBS for step in steps if isinstance(step, dict)]
    if 2 * sum(ours) > len(ours):
        return True
    if {"covers", "by_rules"} & document.keys() or _REQUIREMENT.search(str(meant.get("covers"))):
        return len(meant.keys() & _KEYS) > 1
    return len(document) == 1 and _is_case(*document.values())  # as under a key `cases`
