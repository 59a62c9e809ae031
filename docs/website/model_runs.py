"""The built-in cases and the examples as they run on the model, for the pictures."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from vcspec.base import Given
from vcspec.cases.case import Case
from vcspec.cases.loader import builtin_cases, load_file
from vcspec.cases.writing import verb_of
from vcspec.runner.execute import run_case
from vcspec.runner.results import CaseResult
from vcspec.subjects.collector.lanes import CollectorLanes
from vcspec.targets.profiles import DEFAULT_PROFILE
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference import PROFILES, Job


@cache
def model_runs() -> list[tuple[str, CaseResult]]:
    return [_run(case) for case in builtin_cases()]


def example_run(text: str) -> CaseResult:
    with TemporaryDirectory() as folder:
        (path := Path(folder, "example.yaml")).write_text(text, "utf-8")
        (case,) = load_file(path, path.stem)
    return _run(case)[1]


def _run(case: Case) -> tuple[str, CaseResult]:
    """With the first profile under which it applies, the default if it can be."""
    for name in sorted(PROFILES, key=lambda name: name != DEFAULT_PROFILE):
        profile = PROFILES[name].without_defects()
        if (result := run_case(case, ReferenceTarget(profile), profile)).outcome == "passed":
            return name, result
    raise ValueError(f"the model passes '{case.title}' under no profile")


def jobs_in(result: CaseResult) -> list[Job]:
    """As its steps leave them. A timeline has no room for their TTLs and finish times."""
    lanes = CollectorLanes(Given())
    for moment in result.timeline if result.subject == "collector" else ():
        lanes.follow(*verb_of(moment.step), moment.time_ms, {"state": {"objects": {}}})
    return list(lanes.jobs.values())
