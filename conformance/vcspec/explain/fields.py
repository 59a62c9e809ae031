"""Reads a manifest's fields, and says where one has the wrong shape."""

from typing import Any

from vcspec.explain.times import GO_ZERO_TIME, parse_time

Manifest = dict[str, Any]
FieldPath = tuple[str | int, ...]

_SHAPES: dict[type, str] = {dict: "a mapping", list: "a list", str: "text"}


class Invalid(Exception):
    def __init__(self, path: FieldPath, cause: str) -> None:
        super().__init__(cause)
        self.path = path


def get(manifest: Manifest, path: FieldPath, shape: type) -> Any:
    """The value at `path`, or None if it is left out."""
    if not path:
        return manifest
    *parents, last = path
    parent = get(manifest, tuple(parents), list if isinstance(last, int) else dict)
    value = parent[last] if isinstance(last, int) else (parent or {}).get(last)
    if value is not None and not isinstance(value, shape):
        raise Invalid(path, f"{'.'.join(map(str, path))} must be {_SHAPES[shape]}")
    return value


def entries(manifest: Manifest, path: FieldPath) -> list[FieldPath]:
    """The path of each entry of a list."""
    return [(*path, index) for index in range(len(get(manifest, path, list) or ()))]


def time_at(manifest: Manifest, path: FieldPath) -> int | None:
    written = get(manifest, path, str)
    try:
        time = parse_time(written) if written else None
    except ValueError as error:
        raise Invalid(path, f"{path[-1]}: {error}") from None
    return None if time == GO_ZERO_TIME else time


def group_and_kind(node: Manifest) -> tuple[str, str]:
    return str(node.get("apiVersion")).partition("/")[0], str(node.get("kind"))


def dotted(path: FieldPath) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path)[1:]
