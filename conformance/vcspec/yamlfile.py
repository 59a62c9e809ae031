"""The one reader of YAML and JSON that users write: it keeps lines, and never guesses a type.

An unquoted scalar stays text (a `Plain`) until whoever knows the field converts it, so a pod called
`no` or `1e3` keeps its name.
"""

import codecs
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from vcspec.errors import InputError

MAX_BYTES = 4 * 2**20
MAX_DEPTH = 64
MAX_ALIAS_NODES = 200_000

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NULLS = ("", "~", "null", "Null", "NULL")
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,99})")
_FLOAT = re.compile(r"[-+]?([0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=[eE]))([eE][-+]?[0-9]+)?")
_ESCAPES = re.compile(r"\\\\|(\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2})")


class Plain(str):
    """A scalar that was written without quotes."""

    __slots__ = ()


class Map(dict[str, Any]):
    __slots__ = ("line", "lines")
    line: int
    lines: dict[str, int]


class Seq(list[Any]):
    __slots__ = ("line", "lines")
    line: int
    lines: dict[int, int]


def typed(value: Any) -> Any:
    """`value` as plain JSON data, with unquoted numbers and booleans read as such."""
    if isinstance(value, dict):
        return {str(key): typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [typed(item) for item in value]
    if not isinstance(value, Plain):
        return value
    if value.lower() in ("true", "false"):
        return value.lower() == "true"
    if _INTEGER.fullmatch(value):
        return int(value)
    return float(value) if _FLOAT.fullmatch(value) and math.isfinite(float(value)) else str(value)


def line_of(node: Any, path: Iterable[str | int], default: int = 1) -> int:
    """The line of the deepest part of `path` that exists under `node`."""
    line: int = getattr(node, "line", default)
    for part in path:
        if part in getattr(node, "lines", ()):
            line, node = node.lines[part], node[part]
    return line


def read_bytes(path: Path, max_bytes: int = MAX_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(data) > max_bytes:
        raise InputError(f"{path}: larger than the limit of {max_bytes // 2**20} MiB")
    return data


def decode(data: bytes, source: str) -> str:
    encoding = next((name for bom, name in _BOMS if data.startswith(bom)), "utf-8-sig")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(error.encoding, "replace").count("\n") + 1
        raise InputError(f"{source}:{line}: not UTF-8 or UTF-16 text; save it as UTF-8") from None
    if "\0" in text:
        raise InputError(f"{source}:1: binary, or UTF-16 with no byte order mark; save it as UTF-8")
    return text


def read(path: Path) -> list[Any]:
    return list(documents(decode(read_bytes(path), str(path)), str(path)))


def documents(text: str, source: str, digest: Callable[[Any], Any] | None = None) -> Iterator[Any]:
    """Each document of `text` that is not empty.

    Each of a List's `items` is stored as `digest(item)`, so that a long one need not be held whole.
    """
    builder = _Builder(source, digest)
    if re.match(r"\s*[{\[]", text):
        # JSON escapes an emoji as a surrogate pair, which is the one thing in it that YAML refuses.
        text = _ESCAPES.sub(
            lambda found: json.loads(f'"{found[1]}"') if found[1] else found[0], text
        )
    try:
        for event in yaml.parse(text, Loader=_LOADER):
            document = builder.feed(event)
            if document is not None:
                yield document
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        context = f" {error.context}" if error.context else ""
        cause = _likely_cause(text, line) or f"{error.problem}{context}"
        raise InputError(f"{source}:{line}: not valid YAML: {cause}") from None
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        raise InputError(f"{source}:{line}: not valid YAML: {error.reason}") from None


def _likely_cause(text: str, line: int) -> str | None:
    """For what an editor does not show, and the parser names only by its effect."""
    written = "".join(text.split("\n", line)[line - 1 : line])
    if re.match(r" *\t", written):
        return "indented with a tab; use spaces"
    if written.startswith("```"):
        return "a Markdown code fence; remove it"
    before = "\n".join(text.split("\n", line)[max(line - 2, 0) : line])
    if re.search(r"(^[ -]*|:)\xa0", before, re.MULTILINE):
        return "a no-break space on this line or the one before; use a plain space"
    return None


@dataclass(slots=True)
class _Node:
    """A value with what it would grow to if its aliases were written out."""

    value: Any
    size: int = 1
    depth: int = 0
    anchor: str | None = None
    key: tuple[str, int] | None = None  # of a mapping under construction: awaits its value
    merged: list[Map] | None = None


class _Builder:
    """Builds from parser events, without recursion, so that limits apply before any harm."""

    def __init__(self, source: str, digest: Callable[[Any], Any] | None) -> None:
        self._source = source
        self._digest = digest
        self._open: list[_Node] = []
        self._anchors: dict[str, _Node] = {}
        self._aliased = 0

    def feed(self, event: Any) -> Any:
        line = event.start_mark.line + 1
        if isinstance(event, yaml.ScalarEvent):
            return self._attach(_Node(_scalar(event), anchor=event.anchor), line)
        if isinstance(event, yaml.CollectionStartEvent):
            value = Map() if isinstance(event, yaml.MappingStartEvent) else Seq()
            value.line, value.lines = line, {}
            self._open.append(_Node(value, depth=1, anchor=event.anchor))
            self._check_depth(0, line)
        elif isinstance(event, yaml.CollectionEndEvent):
            node = self._open.pop()
            for defaults in node.merged or ():
                for key in defaults.keys() - node.value.keys():
                    node.value[key], node.value.lines[key] = defaults[key], defaults.lines[key]
            return self._attach(node, node.value.line)
        elif isinstance(event, yaml.AliasEvent):
            return self._attach(self._alias(str(event.anchor), line), line)
        return None

    def _alias(self, anchor: str, line: int) -> _Node:
        if anchor not in self._anchors:
            raise self._error(line, f"alias *{anchor} has no complete anchor before it")
        node = self._anchors[anchor]
        self._aliased += node.size
        if self._aliased > MAX_ALIAS_NODES:
            raise self._error(line, f"aliases expand past the limit of {MAX_ALIAS_NODES} values")
        self._check_depth(node.depth, line)
        return _Node(node.value, node.size, node.depth)

    def _check_depth(self, below: int, line: int) -> None:
        if len(self._open) + below > MAX_DEPTH:
            raise self._error(line, f"nested deeper than the limit of {MAX_DEPTH} levels")

    def _attach(self, node: _Node, line: int) -> Any:
        if node.anchor:
            self._anchors[node.anchor] = node
        if not self._open:
            return node.value
        parent = self._open[-1]
        parent.size += node.size
        parent.depth = max(parent.depth, node.depth + 1)
        if isinstance(parent.value, Seq):
            parent.value.lines[len(parent.value)] = line
            is_item = len(self._open) == 2 and (self._open[0].key or ("",))[0] == "items"
            parent.value.append(
                self._digest(node.value) if self._digest and is_item else node.value
            )
        elif parent.key is None:
            if not isinstance(node.value, str):
                raise self._error(line, "a key must be text")
            parent.key = (node.value, line)
        else:
            self._set(parent, *parent.key, node.value)
            parent.key = None
        return None

    def _set(self, parent: _Node, key: str, line: int, value: Any) -> None:
        if key == "<<" and isinstance(key, Plain):
            merged = value if isinstance(value, Seq) else [value]
            if not all(isinstance(item, Map) for item in merged):
                raise self._error(line, "<< merges mappings only")
            parent.merged = [*(parent.merged or ()), *merged]
        elif key in parent.value:
            first = parent.value.lines[key]
            raise self._error(line, f"duplicate key '{key}' (first on line {first})")
        else:
            key = str(key)
            parent.value[key], parent.value.lines[key] = value, line

    def _error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self._source}:{line}: {cause}")


def _scalar(event: Any) -> str | None:
    if event.style or event.tag == "tag:yaml.org,2002:str":
        return str(event.value)
    return None if event.value in _NULLS else Plain(event.value)
