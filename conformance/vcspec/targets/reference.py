"""The reference models as a target."""

from contextlib import AbstractContextManager, nullcontext
from importlib.metadata import version

from vcspec.base import Features, Given, Peek, Reply, Setup, Step
from vcspec.cases.case import Scenario
from vcspec.errors import Died
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import Session, Target, TargetInfo
from vcspec.targets.protocol import Folding
from vcspec_reference import Trait
from vcspec_reference.defects import Halt
from vcspec_reference.profiles import Profile


class Model:
    """One scenario's run on the model that has exactly these traits, defects included."""

    def __init__(
        self, subject: str, given: Given, traits: frozenset[Trait], peek: Peek | None = None
    ) -> None:
        self.adapter = SUBJECTS[subject].adapter(Setup(given, traits, peek=peek))
        self._fold = Folding(subject, SUBJECTS[subject].offers)

    def __call__(self, step: Step) -> Reply:
        try:
            return self._fold(self.adapter.perform(step))
        except Halt as halt:
            raise Died(f"the model stopped: {halt}", halt.how, str(halt)) from None


class ReferenceTarget(Target):
    def __init__(self, profile: Profile) -> None:
        self._traits = profile.traits
        self.info = TargetInfo(
            name="reference",
            version=f"vcspec {version('vcspec')}",
            offers={name: s.offers_with(profile.traits) for name, s in SUBJECTS.items()},
            profile=profile.name,
            feature_gates=Features().model_dump(),
        )

    def session(self, scenario: Scenario) -> AbstractContextManager[Session]:
        return nullcontext(Model(scenario.subject, scenario.given, self._traits))
