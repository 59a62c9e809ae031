"""The built-in cases as they run on the model, for the pictures."""

from functools import cache

from vcspec.cases.loader import builtin_cases
from vcspec.runner.execute import run_case
from vcspec.runner.results import CaseResult
from vcspec.targets.profiles import DEFAULT_PROFILE
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference.profiles import PROFILES


@cache
def model_runs() -> list[tuple[str, CaseResult]]:
    """Each case with the first profile under which it applies, the default if it can be."""
    names = sorted(PROFILES, key=lambda name: name != DEFAULT_PROFILE)
    profiles = [PROFILES[name].without_defects() for name in names]
    runs = []
    for case in builtin_cases():
        tries = ((p.name, run_case(case, ReferenceTarget(p), p)) for p in profiles)
        passed = next((run for run in tries if run[1].outcome == "passed"), None)
        if passed is None:
            raise ValueError(f"the model passes {case.id} under no profile")
        runs.append(passed)
    return runs
