"""The messages of the driver protocol, other than the verbs."""

from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, ConfigDict, TypeAdapter, field_validator

from vcspec.base import Reply, Step
from vcspec.cases.case import Scenario
from vcspec.errors import misspelt
from vcspec.subjects import SUBJECTS, VERBS
from vcspec_reference.rules.history_states import Snapshot

PROTOCOL = 1
END = {"verb": "end"}


class Hello(BaseModel):
    """The line that a driver writes first, unasked."""

    model_config = ConfigDict(strict=True, use_attribute_docstrings=True)

    protocol: int
    """The protocol version: 1."""

    name: str

    version: str
    """The exact version of the code under test."""

    offers: dict[str, list[str]]
    """For each subject that it has, the verbs and features that it supports."""

    feature_gates: dict[str, bool] = {}
    """Its gates, as they stand when a case sets none."""

    profile: str | None = None
    """The profile that it claims to follow. `--profile` overrides it."""

    commit: str | None = None
    """The commit that it was built from, by which `diff` names it."""

    commands: dict[str, list[str]] | None = None
    """Its other jobs, each with its subjects. A driver built on the Go kit has `stress`."""

    @field_validator("offers")
    @classmethod
    def _spelt_right(cls, offers: dict[str, list[str]]) -> dict[str, list[str]]:
        for subject, names in offers.items():
            if subject in SUBJECTS:
                check_spelling(subject, names)
            elif meant := misspelt(subject, SUBJECTS):
                raise ValueError(f"no subject '{subject}'; did you mean '{meant}'?")
        return offers


def check_spelling(subject: str, offers: Iterable[str]) -> None:
    """A slip would drop cases in silence. An offer unlike any of ours may be a later vcspec's."""
    elsewhere = VERBS.keys() | {offer for other in SUBJECTS.values() for offer in other.offers}
    for offer in offers:
        if offer not in elsewhere and (meant := misspelt(offer, SUBJECTS[subject].offers)):
            raise ValueError(f"the {subject} has no offer '{offer}'; did you mean '{meant}'?")


def begin(scenario: Scenario) -> dict[str, Any]:
    given = scenario.given.model_dump()
    return {"verb": "begin", "subject": scenario.subject, "given": given, "changes": True}


def read_step(message: dict[str, Any]) -> Step:
    """The step that a message stands for, without its expectations."""
    arguments = dict(message)
    return VERBS[arguments.pop("verb")].from_arguments(arguments)


def read_reply(
    raw: Any, subject: str, offers: frozenset[str], result: TypeAdapter[Any] | None
) -> Reply:
    """Checks a reply's shape, drops what this version does not know, and sorts every list."""
    if "state" not in raw:
        raise ValueError("state: missing")
    state = SUBJECTS[subject].state.validate_python(raw["state"], strict=True)
    for key, offer in SUBJECTS[subject].expect.offered_by.items():
        if offer in offers and key not in state:
            raise ValueError(f"state.{key}: missing, although the driver offers '{offer}'")
    reply: Reply = {"state": _sort_lists(state)}
    if (among := raw.get("among")) is not None:
        if type(among) is not list or any(type(name) is not str for name in among):
            raise ValueError("among: should be a list of names")
        reply["among"] = among
    if result:
        if "result" not in raw:
            raise ValueError("result: missing")
        reply["result"] = _sort_lists(result.validate_python(raw["result"], strict=True))
    return reply


class Folding:
    """Gives each of one session's replies the whole state, as far as the target offers it."""

    def __init__(self, subject: str, offers: frozenset[str]) -> None:
        self.state = Snapshot()
        expect = SUBJECTS[subject].expect
        self._whole = {part for part, key in expect.keys.items() if not key.names}
        self._unoffered = [part for part, offer in expect.offered_by.items() if offer not in offers]

    def __call__(self, reply: Reply) -> Reply:
        for part in self._unoffered:
            reply["state"].pop(part, None)
        among = set(reply.pop("among")) if "among" in reply else None
        reply["state"] = self.state = self.state.then(reply["state"], among, self._whole)
        return reply


def _sort_lists(fields: dict[str, Any]) -> dict[str, Any]:
    for value in fields.values():
        if type(value) is list:
            value.sort()
        elif type(value) is dict and value:
            _sort_lists(value)
    return fields
