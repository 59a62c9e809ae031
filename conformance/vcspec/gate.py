"""Judges a change to a fork. What the change claims for itself is checked against its base."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, computed_field

from vcspec.compare.accept import load_waivers
from vcspec.compare.compare import DiffOptions, compare_targets
from vcspec.compare.port import Upgrade
from vcspec.compare.results import Comparison, change_id
from vcspec.engine.verdict import Standing, Verdict
from vcspec.runner.plan import RunOptions
from vcspec.runner.results import Run
from vcspec.runner.runner import run_cases
from vcspec.saving import write_file
from vcspec.targets import gofork
from vcspec.targets.base import TargetSpec
from vcspec.targets.profiles import as_text, profile_named
from vcspec.text import command_line
from vcspec_reference.profiles import PROFILES, TRAITS, Kind


class Gate(BaseModel):
    """Its JSON report is this model, written out."""

    format_version: int = 1
    base: str  # its commit
    changes: dict[str, Any] = {}  # which of the changed statements ran
    comparison: Comparison | None = None  # none if nothing that the driver links has changed
    run: Run | None = None  # of the candidate, once the comparison has passed
    excuse: str | None = None  # why the failures of that run do not count

    @computed_field  # type: ignore[prop-decorator]
    @property
    def verdict(self) -> Verdict:
        if self.run and self.run.exit_code and not self.excuse:
            return self.run.verdict
        failed = bool(self.comparison and self.comparison.exit_code)
        return Standing(failed=failed, reserved=True).verdict


def judge(kit: Path, base: str, always: bool, how: DiffOptions, say: Callable[[str], None]) -> Gate:
    sides = gofork.ask(f"-always={always}", "build", kit, base)
    gate, before = Gate(base=sides["base"]), Path(sides["settings"])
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
        if gate.run and gate.run.exit_code == 1:
            own = {each.verdict for each in found.differences if each.breaks is not None}
            if own & {"unexplained", "crash", "hang"}:
                gate.excuse = "a difference was accepted that no profile can describe"
            elif _faults(gate.run) <= _faults(run(names[0], before / "profile.yaml")):
                gate.excuse = "the base fails in the same ways"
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


def _faults(run: Run) -> set[str]:
    failed = (f"{c.id} {c.failure} {c.broken}" for c in run.cases if c.outcome == "failed")
    return {*failed, *run.problems, *(name for each in run.subjects for name in each.missing)}
