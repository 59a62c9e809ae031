"""Steps as reports show them."""

import json
import re
from typing import Any


def verb_of(step: Any) -> tuple[str, Any]:
    return (step, None) if isinstance(step, str) else next(iter(step.items()))


def step_text(step: Any) -> str:
    """A step on one line, as a case file would have it."""
    verb, arguments = verb_of(step)
    return verb if arguments is None else f"{verb}: {_flow(arguments)}"


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_flow, value))}]"
    plain = isinstance(value, str) and re.fullmatch(r"-?[A-Za-z][-\w./#]*|-?\d+m?s", value)
    return value if plain else json.dumps(value, ensure_ascii=False)
