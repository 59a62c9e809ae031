"""From the results of the cases to the verdict on each subject, and on the run."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from vcspec.cases.loader import SUFFIXES, builtin_cases, load_file
from vcspec.engine.verdict import BrokenGuarantee, Standing, SubjectResult, assess
from vcspec.errors import InputError, suggestion
from vcspec.requirements import Level, requirements
from vcspec.runner.applicability import why_not_applicable
from vcspec.runner.plan import Plan
from vcspec.runner.results import CaseResult, Run
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import TargetInfo
from vcspec_reference.profiles import Profile


def conclude(run: Run, plan: Plan, tested: tuple[TargetInfo, Profile] | None) -> None:
    order = {case.id: index for index, case in enumerate(plan.cases)}
    latest = {result.id: result for result in run.cases}  # a pytest plugin may run one again
    run.cases = sorted(latest.values(), key=lambda r: (order.get(r.id, len(order)), r.id))
    named = {name for result in run.cases for name in (*result.requirements, *result.exercised)}
    run.requirements = {name: r.level for name, r in requirements().items() if name in named}
    run.broken = BrokenGuarantee.gather(pair for r in run.cases for pair in r.broken.items())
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
    broke_off = bool(run.error) or any(result.broke_off for result in run.cases)
    checked = any(result.outcome != "not_applicable" for result in run.cases)
    if not checked and not broke_off:
        cause = "no case applied to this target" if run.cases else "no case was selected"
        run.problems.append(f"{cause}, so nothing was verified")
    for name in SUBJECTS:
        results = [result for result in run.cases if result.subject == name]
        if tested and name in tested[0].offers and results:
            run.subjects.append(_subject(results, run.level, plan, *tested, broke_off))
    failed = bool(run.problems or run.counts["failed"])
    run.verdict = Standing(failed=failed, broke_off=broke_off).given(run.subjects).verdict


def _subject(
    results: list[CaseResult],
    level: Level,
    plan: Plan,
    target: TargetInfo,
    profile: Profile,
    broke_off: bool,
) -> SubjectResult:
    name, ran = results[0].subject, {result.id for result in results}
    racy = any(entry.racy for entry in plan.known.entries.values() if entry.case in ran)

    def standing(level: Level) -> Standing:
        found = {getattr(result.levels, level) for result in results if result.levels}
        reserved = racy or "known" in found
        return Standing(failed="failed" in found, broke_off=broke_off, reserved=reserved)

    # A run of the user's own cases need not wait for ours to load.
    whole = any(case.startswith(f"{name}/") for case in ran) and all(
        case.id in ran or why_not_applicable(case, target, profile)
        for case in builtin_cases()
        if case.scenario.subject == name
    )
    exercised = {requirement for result in results for requirement in result.exercised}
    exact = standing("exact") if level == "exact" else None
    behaviours = profile.without_defects().traits
    return assess(name, target, behaviours, exercised, standing("core"), exact, whole)


def _unmatched(plan: Plan, ran: Iterable[str]) -> Iterator[str]:
    ids = {*ran, *(case.id for case in plan.cases)}
    # `FILE::NAME` leaves the other cases of its folder unknown.
    if plan.known.entries.keys() <= ids or any(map(_is_one_own_case, plan.options.selectors)):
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
