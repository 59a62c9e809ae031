"""What every verb has. One class gives its validation, schema, wire message and reference entry."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any, ClassVar, Generic, Literal, NotRequired, Self

from pydantic import TypeAdapter, model_validator
from typing_extensions import TypedDict, TypeVar

from vcspec.base.given import Given
from vcspec.base.mismatch import Mismatch
from vcspec.validation import Strict

State = dict[str, Any]  # of any subject, for code that passes it on; each has its own typed one
S = TypeVar("S", default=Any)
ANY_KIND = "object"


class Reply(TypedDict, Generic[S]):
    """What a target answers after a step. Objects go by the names that the case gave them."""

    state: S
    result: NotRequired[dict[str, Any]]
    among: NotRequired[list[str]]
    """The only objects that the state tells of: no other has changed. A session never answers so.
    It gives the whole state, as a `Snapshot`."""


@dataclass
class Story:
    """What follows from a case's steps so far, whatever the target does."""

    given: Given
    running: bool
    elapsed: int = 0
    faults: set[tuple[str, str]] = field(default_factory=set)
    holders: dict[str, str] = field(default_factory=dict)  # by key, the latest object to have it
    ended: dict[str, int] = field(default_factory=dict)  # each with when it is gone


class Step(Strict):
    """A subclass is the verb of its name: `SetPhase` is `set_phase`."""

    verb: ClassVar[str]
    level: ClassVar[Literal["cluster", "call"]] = "cluster"
    comes_with: ClassVar[tuple[str, ...] | None] = None  # the offers that imply it, if it is none
    offered_by: ClassVar[dict[str, str]] = {}  # what each argument needs, unless it has its default
    kind: ClassVar[str | None] = None  # of the objects that it mentions, if not the subject's usual
    creates: ClassVar[str | None] = None  # the kind of object to which it gives an unused name
    ahead: ClassVar[bool] = False  # it may mention an object that only a later step introduces
    shorthand: ClassVar[str | None] = None  # the field that `verb: value` sets
    expectations: ClassVar[frozenset[str]] = frozenset()  # checked here, never sent to a target
    result: ClassVar[TypeAdapter[Any] | None] = None

    @classmethod
    def __pydantic_init_subclass__(cls, **_: Any) -> None:
        cls.verb = re.sub(r"\B(?=[A-Z])", "_", cls.__name__).lower()

    @classmethod
    def amend_schema(cls, schema: dict[str, Any]) -> None:
        """Adds to the JSON Schema of its arguments what their declarations cannot say."""

    @model_validator(mode="before")
    @classmethod
    def _expand_shorthand(cls, raw: Any) -> Any:
        if raw is None:
            return {}
        return {cls.shorthand: raw} if cls.shorthand and not isinstance(raw, dict) else raw

    def message(self) -> dict[str, Any]:
        """What a driver is sent: every argument, with its default filled in."""
        message = {"verb": self.verb, **vars(self)}
        for name in self.expectations:
            del message[name]
        return message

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

    def needs(self) -> Iterable[str]:
        needed = (self.verb,) if self.comes_with is None else self.comes_with
        for name in self.offered_by:
            if getattr(self, name) != self.__pydantic_fields__[name].default:
                needed += (self.offered_by[name],)
        return needed

    def duration(self) -> int:
        """The milliseconds that it lets pass."""
        return 0

    def introduces(self) -> Iterable[str]:
        """The objects that exist from this step on."""
        return [getattr(self, self.shorthand)] if self.creates and self.shorthand else ()

    def mentions(self) -> Iterable[str]:
        """The objects that an earlier step must have introduced, so that a typo cannot pass."""
        return ()

    def kinds(self) -> Iterable[tuple[str, str | None]]:
        """Each name that it mentions, with the kind of object that it must be."""
        return [(name, self.kind) for name in self.mentions()]

    def goes_by_name(self, name: str) -> bool:
        """Whether it means any object of that name, as an API call does."""
        return False

    def problems(self, story: Story) -> Iterable[str]:
        """Why it makes no sense at this point. It also adds itself to the story."""
        return ()

    def asserts(self) -> bool:
        return bool(self.model_fields_set & self.expectations)

    def mismatches(self, reply: Reply) -> Iterable[Mismatch]:
        return ()

    def core_mismatches(self, reply: Reply) -> Iterable[Mismatch]:
        """At the core level. It may accept more, or mark a mismatch as `may_be_late`."""
        return self.mismatches(reply)

    def expecting(self, result: dict[str, Any], in_full: bool) -> "Step":
        """A copy that expects this result. Unless `in_full`, it may leave the details out."""
        return self.model_copy(update=result)


class ObjectStep(Step):
    """A step about the one object that its shorthand names."""

    shorthand: ClassVar[str]

    def mentions(self) -> Iterable[str]:
        return [getattr(self, self.shorthand)]


def verbs_in(module: ModuleType) -> list[type[Step]]:
    """Those that it defines, in order."""
    public = (found for name, found in vars(module).items() if not name.startswith("_"))
    steps = (found for found in public if isinstance(found, type) and issubclass(found, Step))
    return [step for step in steps if step.__module__ == module.__name__]
