"""What every verb has. One class gives its validation, schema, wire message and reference entry."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self

from pydantic import TypeAdapter, model_validator

from vcspec.cases.state import Reply
from vcspec.cases.values import Subject
from vcspec.validation import Strict

Level = Literal["cluster", "call"]


@dataclass(frozen=True)
class Mismatch:
    expected: str
    found: str


class Step(Strict):
    verb: ClassVar[str]
    subjects: ClassVar[tuple[Subject, ...]]
    level: ClassVar[Level]
    shorthand: ClassVar[str | None] = None  # the field that `verb: value` sets
    expectations: ClassVar[frozenset[str]] = frozenset()  # checked here, never sent to a target
    result: ClassVar[TypeAdapter[Any] | None] = None

    @model_validator(mode="before")
    @classmethod
    def _expand_shorthand(cls, raw: Any) -> Any:
        if raw is None:
            return {}
        return {cls.shorthand: raw} if cls.shorthand and not isinstance(raw, dict) else raw

    def message(self) -> dict[str, Any]:
        """What a driver is sent: every argument, with its default filled in."""
        return {"verb": self.verb, **self.model_dump(exclude=set(self.expectations))}

    @classmethod
    def from_arguments(cls, arguments: dict[str, Any]) -> Self:
        """The reverse of `message`."""
        return cls.model_validate(arguments)

    def written(self) -> Any:
        """This step as a case file would have it."""
        fields = self.model_dump(context="file", exclude_unset=True)
        if not fields:
            return self.verb
        if self.shorthand and set(fields) == {self.shorthand}:
            return {self.verb: fields[self.shorthand]}
        return {self.verb: fields}

    def needs(self, subject: Subject) -> Iterable[str]:
        return [self.verb]

    def introduces(self) -> Iterable[str]:
        """The objects that exist from this step on."""
        return ()

    def mentions(self) -> Iterable[str]:
        """The objects that an earlier step must have introduced, so that a typo cannot pass."""
        return ()

    def asserts(self) -> bool:
        return bool(self.model_fields_set & self.expectations)

    def mismatches(self, reply: Reply) -> Iterable[Mismatch]:
        return ()


def show(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}={show(item)}" for key, item in value.items()) or "none"
    if isinstance(value, list):
        return ", ".join(map(show, value)) or "none"
    return (
        "none" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    )


def compare(what: str, expected: Any, found: Any) -> Iterator[Mismatch]:
    if isinstance(expected, list):
        expected = sorted(expected)
    if expected != found:
        yield Mismatch(f"{what}: {show(expected)}", f"{what}: {show(found)}")
