"""Writes fixtures/not-applicable and fixtures/known-failures for the named targets, or for all.

A target is only asked what it offers. Its known failures are what the model predicts with the
profile's defects on, so a failure of the real code can never list itself.
"""

import os
import sys
from collections.abc import Iterable, Iterator

import yaml

from vcspec.cases.case import Case
from vcspec.cases.loader import builtin_cases
from vcspec.resources import FIXTURES
from vcspec.runner.execute import why_not_applicable
from vcspec.runner.known import KnownFailure
from vcspec.targets.base import TargetSpec
from vcspec.targets.gobuild import go_targets
from vcspec.targets.reference import Model
from vcspec.targets.registry import open_target, profile_of
from vcspec_e2e.clusters.programs import CONTROL_PLANE
from vcspec_e2e.provision import provide
from vcspec_reference.profiles import Profile, Trait

HEADER = "# Written by conformance/tools/update_lists.py. Each defect is in docs/defects.md.\n"
SCHEMAS = FIXTURES.parent / "e2e" / "tests" / "data"
LOCAL = {
    "local": TargetSpec("local"),
    "local-with-crds": TargetSpec("local", settings={"manifests": [str(SCHEMAS)]}),
}


def failing_step(case: Case, traits: frozenset[Trait]) -> int | None:
    model = Model(case.scenario.subject, case.scenario.given, traits)
    for number, step in zip(case.numbers, case.scenario.steps, strict=True):
        if list(step.mismatches(model(step))):
            return number
    return None


def predicted_failures(cases: Iterable[Case], profile: Profile) -> Iterator[KnownFailure]:
    """Each is put down to a defect that causes it alone, and whose requirement the case covers."""
    sound = profile.without_defects().traits
    for case in cases:
        if (step := failing_step(case, profile.traits)) is None:
            continue
        for defect in Trait:
            suspect = defect in profile.traits - sound and defect.requirement in case.covers
            if suspect and failing_step(case, sound | {defect}) == step:
                yield KnownFailure(case=case.id, defect=defect.id, step=step)
                break
        else:
            raise SystemExit(
                f"{case.id} fails at step {step} on the model of {profile.name}, but not through "
                "one defect of a requirement that it covers"
            )


def update(name: str) -> None:
    spec = LOCAL.get(name) or TargetSpec(name)
    with open_target(spec) as target:
        info, profile = target.info, profile_of(spec, target)
    cases = sorted(builtin_cases(), key=lambda case: case.id)
    left_out = [case.id for case in cases if why_not_applicable(case, info, profile)]
    _write(f"not-applicable/{name}.txt", "".join(f"{case}\n" for case in left_out))
    known = []
    if name in go_targets():
        applicable = [case for case in cases if case.id not in left_out]
        known = [
            entry.model_dump(exclude_unset=True)
            for entry in predicted_failures(applicable, profile)
        ]
        document = {"format": 1, "known_failures": known}
        _write(f"known-failures/{name}.yaml", HEADER + yaml.safe_dump(document, sort_keys=False))
    print(f"{name}: {len(left_out)} not applicable, {len(known)} known failures")


def _write(name: str, text: str) -> None:
    (FIXTURES / name).parent.mkdir(exist_ok=True)
    (FIXTURES / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    os.environ["PATH"] = provide(CONTROL_PLANE)
    for argument in sys.argv[1:] or ["reference", *go_targets(), *LOCAL]:
        update(argument)
