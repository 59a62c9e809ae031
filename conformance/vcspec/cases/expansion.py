"""Written steps as plain ones: `repeat`, and ranges of names such as `job-1..50`, written out."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from vcspec.base import Step
from vcspec.cases.nulls import refuse_stray_nulls
from vcspec.errors import InputError, suggestion
from vcspec.subjects import VERBS
from vcspec.validation import Strict, validate
from vcspec.yamlfile import line_of

MAX_STEPS = 10_000

_RANGE = re.compile(r"([-a-z0-9/]{0,80}[-a-z])([0-9]{1,4})\.\.([0-9]{1,4})")
_NAME_FIELDS = ("pod", "job", "node", "of", "name")


class Repeat(Strict):
    """Does `steps` a number of `times`."""

    times: Annotated[int, Field(ge=1, le=MAX_STEPS)]
    steps: Annotated[list[Any], Field(min_length=1)]


def expand(raw: Any, path: Path, line: int) -> Iterator[tuple[Step, int]]:
    """Each step that one written step stands for, with its line. The caller limits how many."""
    if isinstance(raw, str):
        raw = {raw: None}
    if not isinstance(raw, dict) or len(raw) != 1:
        raise InputError(f"{path}:{line}: a step is one verb, as in '- add: web'")
    ((verb, arguments),) = raw.items()
    if verb == "repeat":
        repeat = validate(Repeat, arguments, str(path), line, verb)
        once = []
        for index, inner in enumerate(repeat.steps):
            for placed in expand(inner, path, line_of(arguments, ["steps", index])):
                once.append(placed)
                yield placed
        for _ in range(repeat.times - 1):
            yield from once
    elif verb not in VERBS:
        hint = suggestion(verb, [*VERBS, "repeat"])
        raise InputError(f"{path}:{line}: unknown verb '{verb}'{hint}")
    else:
        for each in _each(verb, arguments, f"{path}:{line}"):
            step = validate(VERBS[verb], each, str(path), line, verb, context=path.parent)
            refuse_stray_nulls(step, each, str(path), line, verb)
            yield from ((part, line) for part in step.unfolded())


def _names(text: Any) -> list[Any]:
    found = _RANGE.fullmatch(text) if isinstance(text, str) else None
    if not found or int(found[2]) > int(found[3]):
        return [text]
    digits = len(found[2])  # job-08..10 keeps its zeros
    return [f"{found[1]}{n:0{digits}}" for n in range(int(found[2]), int(found[3]) + 1)]


def _each(verb: str, arguments: Any, place: str) -> list[Any]:
    if not isinstance(arguments, dict):
        return _names(arguments)
    if verb == "expect":
        spread = {
            key: _spread(value, f"{place}: expect.{key}")
            for key, value in arguments.items()
            if key in VERBS[verb].model_fields
        }
        return [_replaced(arguments, spread)]
    for field in _NAME_FIELDS:
        if field in arguments and (names := _names(arguments[field])) != [arguments[field]]:
            return [_replaced(arguments, {field: name}) for name in names]
    return [arguments]


def _spread(value: Any, place: str) -> Any:
    if isinstance(value, list):
        return _limited((name for item in value for name in _names(item)), place)
    if not isinstance(value, dict):
        return value
    spread = {}
    pairs = ((name, key) for key in value for name in _names(key))
    for name, key in _limited(pairs, place):
        if name in spread:
            raise InputError(f"{place}: '{name}' is given twice")
        spread[name] = value[key]
    return spread


def _limited(names: Iterable[Any], place: str) -> list[Any]:
    taken = list(islice(names, MAX_STEPS + 1))
    if len(taken) > MAX_STEPS:
        raise InputError(f"{place}: more than the limit of {MAX_STEPS} names")
    return taken


def _replaced(original: Any, changes: dict[str, Any]) -> Any:
    """A changed copy that still knows its lines."""
    copy = type(original)(original | changes)
    copy.line, copy.lines = original.line, original.lines
    return copy
