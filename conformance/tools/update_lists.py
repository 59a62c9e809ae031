"""Writes fixtures/not-applicable and fixtures/known-failures for the named targets, or for all.

A target is only asked what it offers. Its known failures are what the model predicts with the
profile's defects on, so a failure of the real code can never list itself.
"""

import importlib
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

import yaml
from provision import provide

from vcspec.cases.case import Case
from vcspec.cases.loader import builtin_cases
from vcspec.resources import FIXTURES
from vcspec.runner.applicability import why_not_applicable
from vcspec.runner.execute import run_case
from vcspec.runner.known import KnownFailure
from vcspec.targets.base import TargetSpec
from vcspec.targets.gobuild import go_targets
from vcspec.targets.reference import ReferenceTarget
from vcspec.targets.registry import open_target, profile_of
from vcspec_e2e.clusters.programs import CONTROL_PLANE, KIND
from vcspec_e2e.clusters.settings import KindSettings
from vcspec_reference.profiles import Profile, Trait

HEADER = "# Written by conformance/tools/update_lists.py. Each defect is in docs/defects.md.\n"
LIVE_TESTS = FIXTURES.parent / "e2e" / "tests"
OPEN = "-races-open"  # the same cases apply with that setting, and more of them may fail
LOCAL = {
    "local": TargetSpec("local"),
    "local-with-crds": TargetSpec("local", settings={"manifests": [str(LIVE_TESTS / "data")]}),
}
# Where real time decides whether a defect shows. A late bind may be within the tolerance, a late
# retry may find a new node by chance, and a probe may bring a snapshot between a node's going and
# its return. With nothing to settle it, a snapshot may or may not fall into a refused bind.
_TIMED = [
    KnownFailure(
        case="scheduler/waiting/bind-follows-the-node", defect="never-parks", step=5, racy=True
    ),
    KnownFailure(case="scheduler/waiting/woken-at-once", defect="never-parks", racy=True),
    KnownFailure(
        case="scheduler/nodes/returns-larger", defect="returned-node-looks-old", racy=True
    ),
]
# The model takes no such snapshot, so these say what is found when the room stays hidden.
_HIDDEN = {
    "scheduler/binding/refused-backs-off": ["web unbound", "binds of web: 1"],
    "scheduler/binding/refused-frees-room": ["web unbound"],
    "scheduler/binding/refused-then-accepted": ["web unbound", "condition of web: Unschedulable"],
    "scheduler/gates/holds-no-room": ["web unbound"],
}
_UNSETTLED = [
    *(
        KnownFailure(case=case, defect="refused-bind-hides-room", found=found, racy=True)
        for case, found in _HIDDEN.items()
    ),
    # Each refused bind is one more chance of handler-outruns-binder, so it may lose run after run.
    KnownFailure(
        case="scheduler/queue/deleted-in-backoff",
        defect="binder-edits-cached-pod",
        found=["whole unbound"],
        racy=True,
    ),
    # It passes if its second bind loses the race of handler-outruns-binder.
    KnownFailure(
        case="scheduler/binding/refused-with-room-to-spare",
        defect="binder-edits-cached-pod",
        step=6,
        racy=True,
    ),
]
# These stall a bind, so kind leaves them out. A deletion timestamp during it races with itself.
_MARKED = [
    KnownFailure(case=case, defect="refused-bind-hides-room", found=found, racy=True)
    for case, found in {
        "scheduler/binding/deleted-during-bind": ["next unbound"],
        "scheduler/binding/refused-after-a-snapshot": ["next bound"],
    }.items()
]
RACY = {
    "local-volcano": _TIMED,
    f"local-volcano{OPEN}": _TIMED + _UNSETTLED + _MARKED,
    "kind": _TIMED + _UNSETTLED,
}
RACES = [Trait.WORKER_OUTRUNS_BINDER, Trait.HANDLER_OUTRUNS_BINDER, Trait.WATCH_OUTRUNS_BINDER]


def failing_step(case: Case, traits: frozenset[Trait]) -> int | None:
    profile = Profile("", traits)
    failure = run_case(case, ReferenceTarget(profile), profile, states=False).failure
    return failure.step if failure else None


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


@contextmanager
def spec_of(name: str) -> Iterator[TargetSpec]:
    """kind's own code is asked, on a stand-in for the cluster that needs no container engine."""
    if name != "kind":
        yield LOCAL.get(name) or TargetSpec(name.removesuffix(OPEN))
        return
    sys.path.append(str(LIVE_TESTS))
    with ExitStack() as stack:
        cluster = importlib.import_module("chart_cluster").ChartCluster(stack)
        cluster.pretend_to_have_a_kubelet()
        yield stack.enter_context(cluster.as_kind())


def update(name: str) -> None:
    with spec_of(name) as spec, open_target(spec) as target:
        info, profile = target.info, profile_of(spec, target)
    cases = sorted(builtin_cases(), key=lambda case: case.id)
    left_out = [case.id for case in cases if why_not_applicable(case, info, profile)]
    _write(
        f"not-applicable/{name.removesuffix(OPEN)}.txt", "".join(f"{case}\n" for case in left_out)
    )
    known: dict[str, KnownFailure] = {}
    if name in (*go_targets(), *RACY):
        applicable = [case for case in cases if case.id not in left_out]
        known = {entry.case: entry for entry in predicted_failures(applicable, profile)}
        known |= {entry.case: entry for entry in RACY.get(name, ())}
        entries = [known[case].model_dump(exclude_unset=True) for case in sorted(known)]
        document: dict[str, object] = {"format": 1}
        document |= {"made_with": {"volcano": KindSettings().volcano}} if name == "kind" else {}
        document |= {"races": [race.id for race in RACES]} if name in RACY else {}
        document["known_failures"] = entries
        _write(f"known-failures/{name}.yaml", HEADER + yaml.safe_dump(document, sort_keys=False))
    print(f"{name}: {len(left_out)} not applicable, {len(known)} known failures")


def _write(name: str, text: str) -> None:
    (FIXTURES / name).parent.mkdir(exist_ok=True)
    (FIXTURES / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    for programs in (CONTROL_PLANE, KIND):
        os.environ["PATH"] = provide(programs)
    for argument in sys.argv[1:] or ["reference", *go_targets(), *LOCAL, *RACY]:
        update(argument)
