"""The kinds of value that verbs take."""

import re
from collections.abc import Collection
from decimal import Decimal
from functools import lru_cache
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainSerializer,
    SerializationInfo,
    WithJsonSchema,
)

from vcspec.errors import suggestion

_UNITS = {"h": 3_600_000, "m": 60_000, "s": 1000, "ms": 1}
_PART = r"([0-9]{1,15}(?:\.[0-9]{1,15})?) ?(ms|s|m|h)"
_DURATION = rf"[-+]?(?:0|(?:{_PART})+)"
_LONGEST = 2**63 // 10**6  # what Go's time.Duration holds
_LABEL = r"[a-z0-9](?:[-a-z0-9]*[a-z0-9])?"
_NAMESPACE, _SUBDOMAIN = rf"(?![^/]{{64}}){_LABEL}", rf"(?![^#]{{254}}){_LABEL}(?:\.{_LABEL})*"
_NAME = re.compile(rf"(?:{_NAMESPACE}/)?{_SUBDOMAIN}(?:#[1-9][0-9]{{0,5}})?")
RANGE = re.compile(r"([-a-z0-9/.]{0,316}[-a-z])([0-9]+)\.\.([0-9]+)")
# To an editor, `1e3` and `no` are a number and a boolean. To vcspec they are text.
TEXT = ["string", "number", "boolean"]

RESOURCES = ("Node", "PersistentVolumeClaim", "AssignedPod")
ACTIONS = (
    "Add",
    "Delete",
    "Update",
    "UpdateNodeLabel",
    "UpdateNodeTaint",
    "UpdatePodLabel",
    "UpdatePodToleration",
    "UpdatePodScaleDown",
    "UpdatePodGeneratedResourceClaim",
)


def parse_duration(text: Any) -> int:
    """Milliseconds. An int, which no file yields, is taken as milliseconds already."""
    if isinstance(text, int):
        return text
    if not isinstance(text, str) or not re.fullmatch(_DURATION, text):
        raise ValueError(
            f"'{text}' is not a duration; write a number and a unit, as in 900ms or 5m"
        )
    total = sum(Decimal(number) * _UNITS[unit] for number, unit in re.findall(_PART, text))
    if total > _LONGEST or total % 1:
        raise ValueError(f"'{text}' must be whole milliseconds, and at most 292 years")
    return -int(total) if text.startswith("-") else int(total)


def format_duration(milliseconds: int) -> str:
    return f"{milliseconds}ms" if milliseconds % 1000 else f"{milliseconds // 1000}s"


def _dump_duration(milliseconds: int, info: SerializationInfo) -> int | str:
    return format_duration(milliseconds) if info.context == "file" else milliseconds


def not_negative(milliseconds: int) -> int:
    if milliseconds < 0:
        raise ValueError("must not be negative")
    return milliseconds


@lru_cache(maxsize=1024)
def _name(text: str) -> str:
    if RANGE.fullmatch(text):
        raise ValueError(f"'{text}' is a range, and only one name can stand here")
    if not _NAME.fullmatch(text):
        raise ValueError(
            f"'{text:.80}' is not a name: up to 253 lower-case letters, digits, '-' and '.', with "
            "'namespace/' (up to 63, and no '.') before and '#2' after if wanted"
        )
    if text.startswith("default/"):
        raise ValueError(f"write '{text.removeprefix('default/')}': that namespace is implied")
    return text


def one_of(what: str, known: Collection[str]) -> AfterValidator:
    """Unlike a Literal, it answers a slip with the nearest word, and not with all of them."""

    def check(text: str) -> str:
        if text not in known:
            raise ValueError(f"no {what} '{text}'{suggestion(text, known)}")
        return text

    return AfterValidator(check)


def _events(resources: Collection[str], actions: Collection[str]) -> list[str]:
    return [f"{resource}/{action}" for resource in resources for action in actions] + ["*/*"]


@lru_cache(maxsize=2**14)
def key_of(name: str) -> str:
    """`web#2` is another object under the name `web`: they share a key, and differ in UID."""
    name = name.partition("#")[0]
    return name if "/" in name else f"default/{name}"


def name_of(key: str) -> str:
    return key.removeprefix("default/")


_EVENTS = _events(RESOURCES, ACTIONS)
_ZERO = {"minimum": 0, "maximum": 0}  # the one number that needs no unit

Offset = Annotated[
    int,
    BeforeValidator(parse_duration),
    PlainSerializer(_dump_duration),
    WithJsonSchema(
        {"title": "duration", "type": ["string", "integer"], "pattern": f"^{_DURATION}$", **_ZERO},
        mode="validation",
    ),
]
Duration = Annotated[Offset, AfterValidator(not_negative)]
_NAME_SCHEMA = {"title": "name", "type": TEXT, "pattern": "^[a-z0-9][-a-z0-9/#.]*$"}
Name = Annotated[str, AfterValidator(_name), WithJsonSchema(_NAME_SCHEMA)]
Plugin = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9]*$")]
Labels = dict[str, str]
Count = Annotated[int, Field(ge=0, lt=2**31)]
Priority = Annotated[int, Field(ge=-(2**31), lt=2**31)]
_EVENT_SCHEMA = {"title": "event", "type": TEXT, "enum": _EVENTS}
EventName = Annotated[str, one_of("event", _EVENTS), WithJsonSchema(_EVENT_SCHEMA)]
Registration = Annotated[str, one_of("event", _events((*RESOURCES, "Pod"), (*ACTIONS, "*")))]
