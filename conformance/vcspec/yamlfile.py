"""The one reader of YAML and JSON that users write: it keeps lines, and never guesses a type.

An unquoted scalar stays text (a `Plain`) until whoever knows the field converts it, so a pod called
`no` or `1e3` keeps its name.
"""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO

import yaml
from yaml.composer import Composer

from vcspec.errors import InputError

MAX_BYTES = 4 * 2**20
MAX_DEPTH = 64
MAX_ALIAS_NODES = 200_000

_TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"
_AS_IT_IS = "tag:yaml.org,2002:str"
_NULLS = ("", "~", "null", "Null", "NULL")
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,99})")
_FLOAT = re.compile(r"[-+]?([0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=[eE]))([eE][-+]?[0-9]+)?")
_ESCAPES = re.compile(r"\\\\|(\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2})")
# What the parser names only by its effect, on the same line or the next.
_CAUSES = {
    r"(?m)^ *\t.*\Z": "indented with a tab; use spaces",
    r"(?m)^```.*\Z": "a Markdown code fence; remove it",
    r"(?m)^[ \t]*/[/*]": "a comment on this line or the one before must start with #",
    r"(?m)(^[ -]*|:)\xa0": "a no-break space on this line or the one before; use a plain space",
}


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


def read_text(file: Path | BinaryIO, source: str, max_bytes: int = MAX_BYTES) -> str:
    data = bytearray()
    try:
        with file.open("rb") if isinstance(file, Path) else nullcontext(file) as stream:
            # In pieces, since one read reserves all the memory that it may need.
            while piece := stream.read(2**16):
                data += piece
                if len(data) > max_bytes:
                    raise InputError(f"{source}: larger than the limit of {max_bytes // 2**20} MiB")
        return data.decode(json.detect_encoding(data))
    except OSError as error:
        raise InputError(f"{source}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(error.encoding, "replace").count("\n") + 1
        raise InputError(f"{source}:{line}: not UTF-8 or UTF-16 text; save it as UTF-8") from None


def read(path: Path) -> list[Any]:
    return list(documents(read_text(path, str(path)), str(path)))


def documents(text: str, source: str, digest: Callable[[Any], Any] | None = None) -> Iterator[Any]:
    """Each document of `text` that is not empty.

    A List's `items` come as `digest(item)`, so that a long one need not be held whole.
    """
    if re.match(r"\s*[{\[]", text):
        # JSON escapes an emoji as a surrogate pair, which is the one thing in it that YAML refuses.
        text = _ESCAPES.sub(
            lambda found: json.loads(f'"{found[1]}"') if found[1] else found[0], text
        )
    try:
        loader = _Loader(text, source, digest)
        while loader.check_node():
            if (document := loader.value(loader.get_node())) is not None:
                yield document
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        cause = _likely_cause(text, line) or ", ".join(filter(None, [error.context, error.problem]))
        raise InputError(f"{source}:{line}: not valid YAML: {cause}") from None
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        raise InputError(f"{source}:{line}: not valid YAML: {error.reason}") from None


def _likely_cause(text: str, line: int) -> str | None:
    two_lines = "\n".join(text.split("\n", line)[max(line - 2, 0) : line])
    return next((cause for sign, cause in _CAUSES.items() if re.search(sign, two_lines)), None)


class _Loader(Composer):
    """PyYAML's composer, with our limits. An anchor holds to the end of its file."""

    def __init__(self, text: str, source: str, digest: Callable[[Any], Any] | None) -> None:
        super().__init__()
        parser = getattr(yaml, "CBaseLoader", yaml.BaseLoader)(text)
        self.check_event, self.peek_event = parser.check_event, parser.peek_event
        self.get_event = parser.get_event
        # No tag is guessed.
        self.resolve = self.descend_resolver = self.ascend_resolver = lambda *_: None
        self._source, self._digest, self._anchors = source, digest, self.anchors
        self._path: list[Any] = []  # the key or index of each node that is being composed
        self._spare = MAX_ALIAS_NODES  # a node that is written adds one, and each use takes one

    def compose_node(self, parent: Any, index: Any) -> Any:
        event, depth = self.peek_event(), len(self._path)
        if depth > MAX_DEPTH:
            raise self._error(parent.start_mark.line + 1, _TOO_DEEP)
        self.anchors = self._anchors
        if not isinstance(event, yaml.AliasEvent):
            self.anchors.pop(event.anchor, None)
            self._spare += 1
        self._path.append(index)
        node = super().compose_node(parent, index)
        self._path.pop()
        in_items = depth == 2 and getattr(self._path[1], "value", None) == "items"
        if in_items and self._digest and isinstance(index, int):
            digested = self._digest(self.value(node, depth))
            node = yaml.ScalarNode(_AS_IT_IS, digested, event.start_mark)
            self._spare += 1
        return node

    def value(self, node: Any, depth: int = 0, line: int = 1) -> Any:
        """With its aliases written out. `line` is that of the nearest key outside any alias."""
        self._spare -= 1
        if self._spare < 0:
            raise self._error(line, f"aliases expand past the limit of {MAX_ALIAS_NODES} values")
        if isinstance(node, yaml.ScalarNode):
            return node.value if node.style or node.tag == _AS_IT_IS else _plain(node.value)
        line = max(line, node.start_mark.line + 1)
        if depth == MAX_DEPTH:
            raise self._error(line, _TOO_DEEP)
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, depth + 1, line)
        items = Seq([self.value(item, depth + 1, line) for item in node.value])
        items.line = node.start_mark.line + 1
        items.lines = {index: item.start_mark.line + 1 for index, item in enumerate(node.value)}
        return items

    def _mapping(self, node: yaml.MappingNode, depth: int, line: int) -> Map:
        mapping, merged = Map(), []
        mapping.line, mapping.lines = node.start_mark.line + 1, {}
        for key_node, value_node in node.value:
            key, at = self.value(key_node, depth, line), key_node.start_mark.line + 1
            if not isinstance(key, str):
                raise self._error(at, "a key must be text")
            if key in mapping:
                raise self._error(at, f"duplicate key '{key}' (first on line {mapping.lines[key]})")
            value = self.value(value_node, depth, at if at > line else line)
            if key == "<<" and isinstance(key, Plain):
                merged += [(at, each) for each in (value if isinstance(value, Seq) else [value])]
            else:
                mapping[key_node.value], mapping.lines[key_node.value] = value, at
        for at, defaults in merged:
            if not isinstance(defaults, Map):
                raise self._error(at, "<< merges mappings only")
            for key in defaults.keys() - mapping.keys():
                mapping[key], mapping.lines[key] = defaults[key], defaults.lines[key]
        return mapping

    def _error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self._source}:{line}: {cause}")


@lru_cache(maxsize=4096)  # so that the aliases of a long text share it
def _plain(text: str) -> Plain | None:
    return None if text in _NULLS else Plain(text)
