"""A key with no value. Unless its description says what null means, it is a slip."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from vcspec.errors import InputError
from vcspec.yamlfile import line_of

_Path = tuple[str, ...]


def means_something(description: str | None) -> bool:
    return bool(re.search(r"\bnull\b", description or "", re.IGNORECASE))


def refuse_stray_nulls(model: BaseModel, raw: Any, source: str, line: int, label: str) -> None:
    """`model` is what `raw` was read as."""
    for path in _stray(model, ()):
        place = f"{source}:{line_of(raw, path, line)}: {'.'.join((label, *path))}"
        raise InputError(f"{place}: has no value; give it one, or leave the key out")


def _stray(model: BaseModel, above: _Path) -> Iterator[_Path]:
    for key in sorted(model.model_fields_set):
        value = getattr(model, key)
        if value is None and not means_something(type(model).model_fields[key].description):
            yield (*above, key)
        elif isinstance(value, BaseModel):
            yield from _stray(value, (*above, key))
        elif isinstance(value, dict):
            for name, item in value.items():
                if isinstance(item, BaseModel):
                    yield from _stray(item, (*above, key, name))
