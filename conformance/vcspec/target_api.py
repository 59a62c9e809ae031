"""All of this package that the live targets may import. Not public."""

from vcspec import yamlfile
from vcspec.cases import manifests as job_manifests
from vcspec.cases.case import Case, Scenario
from vcspec.cases.given import DEFAULT_TTL
from vcspec.cases.needs import LONG_WAIT, duration, needs
from vcspec.cases.state import Reply, State
from vcspec.cases.values import Duration, key_of, name_of
from vcspec.cases.verbs import Step
from vcspec.cases.verbs import admission as admission_verbs
from vcspec.cases.verbs import collector as collector_verbs
from vcspec.cases.verbs import scheduler as scheduler_verbs
from vcspec.cases.verbs.common import Advance, Mend, Refuse, Stall, Start
from vcspec.cases.verbs.expect import Expect
from vcspec.cases.verbs.expect import Expect as CollectorExpect
from vcspec.cases.verbs.expect import Expect as SchedulerExpect
from vcspec.errors import InputError, TargetError, suggestion
from vcspec.resources import FIXTURES
from vcspec.targets import gobuild
from vcspec.targets.base import Outcome, Session, Target, TargetInfo, TargetSpec
from vcspec.targets.reference import Model
from vcspec.text import one_line, printable

__all__ = [
    "DEFAULT_TTL",
    "FIXTURES",
    "LONG_WAIT",
    "Advance",
    "Case",
    "CollectorExpect",
    "Duration",
    "Expect",
    "InputError",
    "Mend",
    "Model",
    "Outcome",
    "Refuse",
    "Reply",
    "Scenario",
    "SchedulerExpect",
    "Session",
    "Stall",
    "Start",
    "State",
    "Step",
    "Target",
    "TargetError",
    "TargetInfo",
    "TargetSpec",
    "admission_verbs",
    "collector_verbs",
    "duration",
    "gobuild",
    "job_manifests",
    "key_of",
    "name_of",
    "needs",
    "one_line",
    "printable",
    "scheduler_verbs",
    "suggestion",
    "yamlfile",
]
