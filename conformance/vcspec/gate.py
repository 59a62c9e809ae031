"""Judges a change to a fork. What the change claims for itself is checked against its base."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, computed_field

from vcspec.compare.accept import load_waivers
from vcspec.compare.compare import DiffOptions, compare_targets
from vcspec.compare.port import Upgrade
from vcspec.compare.results import Comparison, Difference, change_id
from vcspec.engine.verdict import Standing, Verdict
from vcspec.runner.plan import RunOptions
from vcspec.runner.results import Run
from vcspec.runner.runner import run_cases
from vcspec.saving import write_file
from vcspec.subjects import SUBJECTS
from vcspec.targets import gofork
from vcspec.targets.base import TargetSpec
from vcspec.targets.profiles import as_text, profile_named
from vcspec.text import command_line
from vcspec_reference.profiles import PROFILES, TRAITS, Kind


class Gate(BaseModel):
    """Its JSON report is this model, written out."""

    format_version: int = 1
    base: str  # its commit
    borrowed: bool = False  # the base had no adapters that build, and took the candidate's
    changes: dict[str, Any] = {}  # which of the changed statements ran
    comparison: Comparison | None = None  # none if nothing that the driver links has changed
    run: Run | None = None  # of the candidate, once the comparison has passed
    excused: bool = False  # each failure of that run is the base's too, or a waiver covers it

    @computed_field  # type: ignore[prop-decorator]
    @property
    def verdict(self) -> Verdict:
        if self.run and self.run.exit_code and not self.excused:
            return self.run.verdict
        failed = bool(self.comparison and self.comparison.exit_code)
        return Standing(failed=failed, reserved=True).verdict


def judge(kit: Path, base: str, always: bool, how: DiffOptions, say: Callable[[str], None]) -> Gate:
    sides = gofork.ask(f"-always={always}", "build", kit, base)
    gate, before = Gate(base=sides["base"], borrowed=sides["borrowed"]), Path(sides["settings"])
    names = [f"exec:{command_line(words)}" for words in sides["drivers"]]

    def run(name: str, profile: Path) -> Run:
        spec = TargetSpec(name, str(profile), how.timeout)
        return run_cases(RunOptions(spec=spec, fuzz_steps=3 * how.steps), lambda r: say(r.id))

    if names:
        # Waivers are for one change: those that the base has are spent.
        waivers = dict(_waivers(kit).items() - _waivers(before).items())
        upgrade = Upgrade(sides["upstream"]) if sides["upstream"] else None
        how = replace(how, waivers=waivers, upgrade=upgrade)
        gate.comparison = found = compare_targets(names[:2], names[2:], how, say)
        found.base.label, found.candidate.label = gate.base, "the working tree"
        profile = _checked_profile(before / "profile.yaml", kit / "profile.yaml", found)
        gate.run = None if found.exit_code else run(names[1], profile)
        if gate.run and gate.run.exit_code and not gate.run.broke_off:
            new = set(_faults(gate.run, found.differences))
            gate.excused = not new or new <= {*_faults(run(names[0], before / "profile.yaml"), [])}
    gate.changes = gofork.ask("coverage", kit)
    return gate


def _waivers(folder: Path) -> dict[str, str]:
    return load_waivers(file) if (file := folder / "accepted.yaml").exists() else {}


def _checked_profile(before: Path, after: Path, found: Comparison) -> Path:
    """The candidate's may drop a defect. Any other edit needs the difference that shows it."""
    unshown = {TRAITS[name] for name in found.base.unshown}
    if not before.exists():
        like = PROFILES[found.base.behaves_like[0]]
        odd = {TRAITS[name.lstrip("+-")] for name in found.base.apart_from}
        write_file(before, as_text(like.name, (like.traits ^ odd) - unshown))
    after = after if after.exists() else before
    old, new = (profile_named(str(file)).traits - unshown for file in (before, after))
    claims = {change_id(t, t in new) for t in old ^ new if t in new or t.kind != Kind.DEFECT}
    if own := sorted(claims - {difference.id for difference in found.differences}):
        found.problems.append(f"{after} claims what no difference shows: {', '.join(own)}")
    return after


def _faults(run: Run, accepted: list[Difference]) -> Iterator[str]:
    """A waiver for what no profile can describe covers the built-in cases of that piece of code,
    since those were compared. It covers a search's finding that breaks no further guarantee."""
    undescribed = [d for d in accepted if d.verdict in ("unexplained", "crash", "hang")]
    for case in (case for case in run.cases if case.outcome == "failed"):
        code, built_in = SUBJECTS[case.subject].code, case.id.startswith(f"{case.subject}/")
        waived = (d.breaks for d in undescribed if SUBJECTS[d.subject].code == code)
        broken = {name for name, defect in case.broken.items() if not (defect or built_in)}
        if case.stale or not any(names is not None and broken <= set(names) for names in waived):
            yield f"{case.id} {case.failure} {case.broken}"
    yield from (*run.problems, *(name for subject in run.subjects for name in subject.missing))
