"""All of this package that the live targets may import. Not public."""

from vcspec import text, yamlfile
from vcspec.base import DEFAULT_TTL, Expect, Reply, State, Step, compare
from vcspec.base import manifests as job_manifests
from vcspec.base import verbs as common_verbs
from vcspec.base.values import Duration, key_of, name_of
from vcspec.base.verbs import Advance, Refuse
from vcspec.cases.case import Case, Scenario
from vcspec.cases.needs import duration, needs
from vcspec.errors import InputError, TargetError, suggestion
from vcspec.lifeline import Group, ending
from vcspec.resources import FIXTURES
from vcspec.subjects import SUBJECTS
from vcspec.subjects.admission import verbs as admission_verbs
from vcspec.subjects.collector import verbs as collector_verbs
from vcspec.subjects.collector.expect import CollectorExpect
from vcspec.subjects.collector.written import WrittenJobs
from vcspec.subjects.scheduler import verbs as scheduler_verbs
from vcspec.subjects.scheduler.expect import SchedulerExpect
from vcspec.targets import base as target_base
from vcspec.targets import gobuild
from vcspec.targets.base import Brief, Recording, Target, TargetSpec
from vcspec.targets.reference import Model
from vcspec.validation import cause_of
