"""`repeat`, and ranges of names such as `job-1..50`, written out as plain steps."""

import re
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field

from vcspec.cases.verbs import VERBS
from vcspec.errors import InputError, suggestion
from vcspec.validation import Strict, validate
from vcspec.yamlfile import line_of

MAX_STEPS = 10_000

_RANGE = re.compile(r"([-a-z0-9/]*[-a-z])([0-9]{1,4})\.\.([0-9]{1,4})")
_NAME_FIELDS = ("pod", "job", "node", "of", "name")


class Repeat(Strict):
    """Does `steps` a number of `times`."""

    times: Annotated[int, Field(ge=1, le=MAX_STEPS)]
    steps: Annotated[list[Any], Field(min_length=1)]


def expand(raw: Any, source: str, line: int) -> Iterator[tuple[str, Any, int]]:
    """The verb, arguments and line of each step that one written step stands for."""
    if isinstance(raw, str):
        raw = {raw: None}
    if not isinstance(raw, dict) or len(raw) != 1:
        raise InputError(f"{source}:{line}: a step is one verb, as in '- add: web'")
    ((verb, arguments),) = raw.items()
    if verb == "repeat":
        repeat = validate(Repeat, arguments, source, line, verb)
        for _ in range(repeat.times):
            for index, inner in enumerate(repeat.steps):
                yield from expand(inner, source, line_of(arguments, ["steps", index]))
    elif verb not in VERBS:
        hint = suggestion(verb, [*VERBS, "repeat"])
        raise InputError(f"{source}:{line}: unknown verb '{verb}'{hint}")
    else:
        for each in _each(verb, arguments):
            yield verb, each, line


def _names(text: Any) -> list[Any]:
    found = _RANGE.fullmatch(text) if isinstance(text, str) else None
    if not found or int(found[2]) > int(found[3]):
        return [text]
    return [f"{found[1]}{number}" for number in range(int(found[2]), int(found[3]) + 1)]


def _each(verb: str, arguments: Any) -> list[Any]:
    if not isinstance(arguments, dict):
        return _names(arguments)
    if verb == "expect":
        return [_replaced(arguments, {key: _spread(value) for key, value in arguments.items()})]
    for field in _NAME_FIELDS:
        if field in arguments and (names := _names(arguments[field])) != [arguments[field]]:
            return [_replaced(arguments, {field: name}) for name in names]
    return [arguments]


def _spread(value: Any) -> Any:
    if isinstance(value, list):
        return [name for item in value for name in _names(item)]
    if isinstance(value, dict):
        return {name: item for key, item in value.items() for name in _names(key)}
    return value


def _replaced(original: Any, changes: dict[str, Any]) -> Any:
    """A changed copy that still knows its lines."""
    copy = type(original)(original | changes)
    copy.line, copy.lines = original.line, original.lines
    return copy
