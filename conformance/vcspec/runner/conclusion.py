"""From the results of the cases to the verdict on each subject, and on the run."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from vcspec.cases.loader import SUFFIXES, builtin_cases, load_file
from vcspec.engine.attribute import bearing_on, defect_behind
from vcspec.engine.verdict import BrokenGuarantee, Standing, SubjectResult, assess
from vcspec.errors import InputError, suggestion
from vcspec.generate.search import Findings
from vcspec.requirements import Level, is_guarantee, requirements
from vcspec.runner.applicability import why_not_applicable
from vcspec.runner.plan import Plan
from vcspec.runner.results import Run
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import TargetInfo
from vcspec_reference.profiles import Profile

Tested = tuple[TargetInfo, Profile]


def conclude(run: Run, plan: Plan, tested: Tested | None, found: Findings) -> None:
    """`found` is by its search, which is all that a plan with no cases has."""
    order = {case.id: index for index, case in enumerate(plan.cases)}
    latest = {result.id: result for result in run.cases}  # a pytest plugin may run one again
    run.cases = sorted(latest.values(), key=lambda r: (order.get(r.id, len(order)), r.id))
    named = {name for result in run.cases for name in (*result.requirements, *result.exercised)}
    run.requirements = {name: r.level for name, r in requirements().items() if name in named}
    broken = [pair for result in run.cases for pair in result.broken.items()]
    known = ((name, defect_behind(b)) for name, b in found.known.items() if is_guarantee(name))
    run.broken = BrokenGuarantee.gather(broken + [(name, d.id) for name, d in known if d])
    run.generated_steps = found.steps.total()
    run.problems += _unmatched(plan, latest)
    subjects = {result.subject for result in run.cases}
    if tested and tested[0].real_time:
        run.scope = "live"
        if run.counts["failed"]:
            run.notes.append(f"it may be {run.late_ms / 1000:g}s late; to allow more, give --late")
    elif subjects != SUBJECTS.keys() or any(case.id not in latest for case in builtin_cases()):
        run.scope = "selection"
    for result in run.cases:
        if result.id in plan.known.entries and result.outcome == "not_applicable":
            words = f"the known failure '{result.id}' does not apply: {result.reason}"
            # A cluster's own settings decide what applies there, and its list is not the user's.
            if run.scope == "live":
                run.notes.append(words)
            else:
                run.problems.append(f"{words}; unlist it")
    checked = any(result.outcome != "not_applicable" for result in run.cases)
    if not (checked or found.scenarios or run.broke_off):
        cause = "no case applied to this target" if run.cases else "no case was selected"
        cause = cause if plan.cases else "the target offers too little to generate anything"
        run.problems.append(f"{cause}, so nothing was verified")
    if tested:
        tried = subjects | {*+found.steps} | (found.left_out.keys() if not plan.cases else set())
        judged = (name for name in SUBJECTS if name in tried & tested[0].offers.keys())
        run.subjects = [_subject(name, run, plan, tested, found) for name in judged]
    failed = bool(run.problems or run.counts["failed"])
    untried = bool(tested and not plan.cases and len(run.subjects) < len(tested[0].offers))
    # A whole run says no more than any of its subjects does.
    verdicts = {subject.exact or subject.core for subject in run.subjects}
    partial, reserved = "partial" in verdicts, untried or verdicts != {"conforms"}
    standing = Standing(failed=failed, broke_off=run.broke_off, partial=partial, reserved=reserved)
    run.verdict = standing.verdict


def chosen_whole(run: Run, target: TargetInfo, profile: Profile) -> set[str]:
    """The subjects of which each built-in case that applies has run."""
    ran = {result.id for result in run.cases}
    begun = {result.subject for result in run.cases if result.id.startswith(f"{result.subject}/")}
    # A run of the user's own cases need not wait for ours to load.
    left = (case for case in (builtin_cases() if begun else ()) if case.id not in ran)
    return begun - {c.scenario.subject for c in left if not why_not_applicable(c, target, profile)}


def _subject(name: str, run: Run, plan: Plan, tested: Tested, found: Findings) -> SubjectResult:
    target, profile = tested
    results = {result.id: result for result in run.cases if result.subject == name}
    racy = any(entry.racy for entry in plan.known.entries.values() if entry.case in results)
    listed = racy or bool(found.steps[name] and plan.known.defects & bearing_on(name))

    def standing(level: Level) -> Standing:
        outcomes = {getattr(result.levels, level) for result in results.values() if result.levels}
        reserved = listed or "known" in outcomes
        return Standing(failed="failed" in outcomes, broke_off=run.broke_off, reserved=reserved)

    whole, lacking = not found.finding, found.left_out.get(name, frozenset())
    if plan.cases:
        whole, lacking = name in chosen_whole(run, target, profile), frozenset()
    exercised = set(found.exercised).union(*(result.exercised for result in results.values()))
    exact = standing("exact") if run.level == "exact" else None
    behaviours = profile.without_defects().traits
    return assess(name, target, behaviours, exercised, standing("core"), exact, whole, lacking)


def _unmatched(plan: Plan, ran: Iterable[str]) -> Iterator[str]:
    ids = {*ran, *(case.id for case in plan.cases)}
    # `FILE::NAME` leaves the other cases of its folder unknown.
    unknown = not plan.cases or any(map(_is_one_own_case, plan.options.selectors))
    if unknown or plan.known.entries.keys() <= ids:
        return
    ids.update(case.id for case in builtin_cases())
    for case in plan.known.entries:
        if case not in ids and case not in _ids_in_project(plan.options.project, case):
            yield f"the known failure '{case}' matches no case{suggestion(case, ids)}"


def _is_one_own_case(selector: str) -> bool:
    file, _, name = selector.partition("::")
    return bool(name) and Path(file).suffix.lower() in SUFFIXES


def _ids_in_project(project: Path | None, case_id: str) -> Iterator[str]:
    """Those of the file that the id points at, which pytest need not have been asked to collect."""
    for file_id in (case_id, case_id.rpartition("/")[0]) if project else ():
        for suffix in SUFFIXES:
            with suppress(InputError, ValueError):
                path = Path(str(project), file_id + suffix)
                yield from (case.id for case in load_file(path, file_id))
