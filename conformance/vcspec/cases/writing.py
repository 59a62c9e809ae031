"""Steps as text, for reports and for saved cases."""

import json
import re
from typing import Any

from vcspec.text import printable

_PLAIN = re.compile(r"(?!(?i:null|true|false)$)-?[A-Za-z]([-\w./#]| \w)*|-?\d+m?s")


def verb_of(step: Any) -> tuple[str, Any]:
    return (step, None) if isinstance(step, str) else next(iter(step.items()))


def step_text(step: Any) -> str:
    """A step on one line, as a case file would have it."""
    verb, arguments = verb_of(step)
    return verb if arguments is None else f"{verb}: {flow(arguments)}"


def step_words(step: Any) -> str:
    return step_text(step).replace(": ", " ", 1)


def flow(value: Any) -> str:
    """A value as YAML, on one line. Text is quoted wherever it could be read as anything else."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{flow(key)}: {flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(flow, value))}]"
    plain = isinstance(value, str) and _PLAIN.fullmatch(value)
    return value if plain else printable(json.dumps(value, ensure_ascii=False))
