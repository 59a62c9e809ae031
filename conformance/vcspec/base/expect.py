"""The verb that looks, and changes nothing. Each subject's subclass declares its keys."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Any, ClassVar, Self

from pydantic import model_validator

from vcspec.base.mismatch import Mismatch, compare
from vcspec.base.step import Step, Story
from vcspec.base.values import Duration, Name
from vcspec.base.verbs import Advance

Arguments = dict[str, Any]  # of an `expect` that is being put together
LOOKS = 10  # over a span of time in which something is to come true


@dataclass(frozen=True)
class Key:
    """What a key's type does not say about it. It goes in the key's annotation."""

    exact: bool = False  # it gives the whole value, so even an empty one checks something
    names: bool = True  # its entries are named after the case's objects
    by_name: bool = False  # its names are those of API calls, which know no UID
    kind: str | None = None  # of the objects that it names, if not the subject's usual
    said: str = ""  # what a mismatch calls an entry, if not by the key
    lacking: Any = 0  # what the state means by having no entry for a name


Exactly = Annotated[list[Name], Key(exact=True)]


def strides(span: int) -> list[Advance]:
    """The waits between the looks over this span."""
    marks = sorted({span * look // LOOKS for look in range(LOOKS + 1)})
    return [Advance(by=later - earlier) for earlier, later in pairwise(marks)]


class Expect(Step):
    """Checks the state. What it leaves out is not checked."""

    comes_with = ()
    keys: ClassVar[Mapping[str, Key]] = {}
    # The parts of the state that a target may leave out, and the offer that promises each.
    offered_by: ClassVar[dict[str, str]] = {}

    within: Duration = 0
    """Lets this much time pass. The rest must hold at its start, or after any tenth of it."""

    @classmethod
    def __pydantic_init_subclass__(cls, **_: Any) -> None:
        """Keeps the verb's name, and gathers the keys."""
        cls.keys = {
            name: next((note for note in field.metadata if isinstance(note, Key)), Key())
            for name, field in cls.model_fields.items()
        }

    @classmethod
    def amend_schema(cls, schema: dict[str, Any]) -> None:
        schema["minProperties"] = 1

    @model_validator(mode="after")
    def _checks_something(self) -> Self:
        if not self.model_fields_set - {"within"}:
            raise ValueError("expects nothing")
        for key in sorted(self.model_fields_set):
            if not self.keys[key].exact and getattr(self, key) in ([], {}):
                raise ValueError(f"an empty '{key}' checks nothing")
        return self

    def _refuse_both(self, one: str, other: str) -> None:
        if both := set(getattr(self, one)).intersection(getattr(self, other)):
            raise ValueError(f"'{min(both)}' cannot be both in '{one}' and in '{other}'")

    @classmethod
    def narrowing(cls, written: "Expect") -> Self:
        """The subject's own, from one that was read with the keys of all subjects."""
        return cls(**{key: getattr(written, key) for key in written.model_fields_set})

    def _names(self) -> Iterator[tuple[str, Key]]:
        for key in sorted(self.model_fields_set):
            if self.keys[key].names and isinstance(names := getattr(self, key), list | dict):
                yield from ((name, self.keys[key]) for name in names)

    def needs(self) -> Iterable[str]:
        return [self.offered_by[key] for key in self.model_fields_set & self.offered_by.keys()]

    def mentions(self) -> Iterable[str]:
        return [name for name, _ in self._names()]

    def kinds(self) -> Iterable[tuple[str, str | None]]:
        return [(name, key.kind) for name, key in self._names()]

    def goes_by_name(self, name: str) -> bool:
        return all(key.by_name for named, key in self._names() if named == name)

    def problems(self, story: Story) -> Iterator[str]:
        for key in (key for key, note in self.keys.items() if note.by_name):
            for name in filter(lambda name: "#" in name, getattr(self, key)):
                yield f"API calls go by name alone: write '{name.partition('#')[0]}'"

    def asserts(self) -> bool:
        return True

    def _compare(self, state: Any, *keys: str, late: bool = False) -> Iterator[Mismatch]:
        """For keys that hold a part of the state as it is, or entries of it by name."""
        for key in filter(self.model_fields_set.__contains__, keys):
            wanted, found, note = getattr(self, key), state[key], self.keys[key]
            if not isinstance(wanted, dict):
                yield from compare(key, wanted, found, late)
            elif note.exact:  # counts, of which the state leaves out any that is 0
                counts = {label: count for label, count in sorted(wanted.items()) if count}
                yield from compare(key, counts, dict(sorted(found.items())), late)
            else:
                for name, entry in wanted.items():
                    what = f"{note.said or key} of {name}"
                    yield from compare(what, entry, found.get(name, note.lacking), late)

    @classmethod
    def symptom(cls, parts: list[str]) -> str:
        """What tells most about a difference in these parts of the state."""
        return parts[0]

    @classmethod
    def telling(cls, parts: list[str], expected: Any, found: Any, known: set[str]) -> Arguments:
        """What `expected` meets and `found` does not, about the `known` objects."""
        arguments: Arguments = {}
        for part in set(parts) - {"result"}:
            ours, theirs, key = expected[part], found[part], cls.keys.get(part, Key())
            if key.exact or not isinstance(ours, dict):
                arguments[part] = ours
                continue
            names = {name.partition("#")[0] for name in known} if key.by_name else known
            for name in sorted((ours.keys() | theirs.keys()) & names):
                if ours.get(name) != theirs.get(name):
                    cls._tell(arguments, part, name, ours.get(name), theirs.get(name))
        return dict(sorted(arguments.items()))

    @classmethod
    def _tell(cls, arguments: Arguments, part: str, name: str, ours: Any, theirs: Any) -> None:
        """Adds what tells one object's entries in a part apart."""
        arguments.setdefault(part, {})[name] = cls.keys[part].lacking if ours is None else ours
