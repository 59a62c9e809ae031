"""The reference models as a target."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import get_args

from vcspec.cases.case import Scenario
from vcspec.cases.given import Features, Given
from vcspec.cases.needs import everything
from vcspec.cases.state import Reply
from vcspec.cases.values import Subject
from vcspec.cases.verbs import Step
from vcspec.targets.admission_rig import AdmissionRig
from vcspec.targets.base import Session, Target, TargetInfo
from vcspec.targets.collector_rig import CollectorRig
from vcspec.targets.queue_rig import QueueRig
from vcspec.targets.rig import EPOCH, Rig, perform
from vcspec.targets.scheduler_rig import SchedulerRig
from vcspec_reference import Collector, QueueConfig, SchedulingQueue, Trait, VirtualClock
from vcspec_reference.profiles import Profile

# The offers that only a version with a certain behaviour can make.
OFFER_TRAITS = {
    "assigned_pod": Trait.ASSIGNED_POD_CALLS,
    "hints-off": Trait.HINTS_GATE,
    "volcano-phases": Trait.VOLCANO_PHASES,
}


def offers_of(profile: Profile, subject: Subject) -> frozenset[str]:
    return everything(subject) - {o for o, t in OFFER_TRAITS.items() if t not in profile.traits}


class Model:
    """One scenario's run on the model that has exactly these traits, defects included."""

    def __init__(
        self,
        subject: Subject,
        given: Given,
        traits: frozenset[Trait],
        queue: Callable[[QueueConfig], SchedulingQueue] = SchedulingQueue,
    ) -> None:
        self.clock = clock = VirtualClock(EPOCH + given.start)
        self.rig: Rig
        if subject == "queue":
            self.rig = QueueRig(queue, given, clock, traits)
        elif subject == "collector":
            self.rig = CollectorRig(Collector, given, clock, traits)
        elif subject == "scheduler":
            self.rig = SchedulerRig(given, clock, traits)
        else:
            self.rig = AdmissionRig(given)

    def __call__(self, step: Step) -> Reply:
        return perform(self.rig, self._pass_time, step)

    def _pass_time(self, milliseconds: int) -> None:
        self.clock.time += milliseconds


class ReferenceTarget(Target):
    def __init__(self, profile: Profile) -> None:
        self._traits = profile.traits
        self.info = TargetInfo(
            name="reference",
            version=f"vcspec {version('vcspec')}",
            offers={subject: offers_of(profile, subject) for subject in get_args(Subject)},
            profile=profile.name,
            feature_gates=Features().model_dump(),
        )

    @contextmanager
    def session(self, scenario: Scenario) -> Iterator[Session]:
        yield Model(scenario.subject, scenario.given, self._traits)
