"""Written steps as plain ones: `repeat`, and ranges of names such as `job-1..50`, written out."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from vcspec.base import Expect, Step
from vcspec.base.expect import strides
from vcspec.base.values import RANGE
from vcspec.errors import InputError, suggestion
from vcspec.subjects import VERBS
from vcspec.validation import Strict, validate
from vcspec.yamlfile import line_of

MAX_STEPS = 10_000

_NAME_FIELDS = ("pod", "job", "node", "of", "name", "queue")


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
        for each in _each(verb, arguments, f"{path}:{line}: {verb}"):
            step = validate(VERBS[verb], each, str(path), line, verb, context=path.parent)
            waits = strides(step.within) if isinstance(step, Expect) else []
            yield from ((part, line) for part in (*waits, step))


def _names(text: Any, place: str) -> list[Any]:
    found = RANGE.fullmatch(text) if isinstance(text, str) else None
    if not found:
        return [text]
    stem, first, last = found.groups()
    # No name is that long, and `int` refuses thousands of digits.
    if len(first + last) > 200 or int(last) - int(first) >= MAX_STEPS:
        raise InputError(f"{place}: '{text:.60}' is more than the limit of {MAX_STEPS} names")
    if int(first) > int(last):
        raise InputError(f"{place}: '{text}' runs backwards; write '{stem}{last}..{first}'")
    # job-08..10 keeps its zeros.
    return [f"{stem}{number:0{len(first)}}" for number in range(int(first), int(last) + 1)]


def _each(verb: str, arguments: Any, place: str) -> Iterable[Any]:
    """A range in a list, or among the keys of an expectation, is spread there. Any other makes a
    step for each name."""
    if not isinstance(arguments, dict):
        return _names(arguments, place)
    spread = {
        key: _spread(value, f"{place}.{key}")
        for key, value in arguments.items()
        if key in VERBS[verb].model_fields and (verb == "expect" or isinstance(value, list))
    }
    for key in filter(arguments.__contains__, _NAME_FIELDS):
        if (names := _names(arguments[key], f"{place}.{key}")) != [arguments[key]]:
            return (_replaced(arguments, spread | {key: name}) for name in names)
    return [_replaced(arguments, spread) if spread else arguments]


def _spread(value: Any, place: str) -> Any:
    if not isinstance(value, list | dict):
        return value
    named = ((name, entry) for entry in value for name in _names(entry, place))
    if len(pairs := list(islice(named, MAX_STEPS + 1))) > MAX_STEPS:
        raise InputError(f"{place}: more than the limit of {MAX_STEPS} names")
    if isinstance(value, list):
        return [name for name, _ in pairs]
    spread = {}
    for name, key in pairs:
        if name in spread:
            raise InputError(f"{place}: '{name}' is given twice")
        spread[name] = value[key]
    return spread


def _replaced(original: Any, changes: dict[str, Any]) -> Any:
    """A changed copy that still knows its lines."""
    changed = type(original)(original | changes)
    changed.line, changed.lines = original.line, original.lines
    return changed
