"""From the results of the cases to the verdict on each subject, and on the run."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from vcspec.cases.loader import SUFFIXES, builtin_cases, load_file
from vcspec.errors import InputError, suggestion
from vcspec.requirements import Level, requirements
from vcspec.runner.plan import Plan
from vcspec.runner.results import CaseResult, Run, SubjectResult, Verdict
from vcspec.runner.untested import untested
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import TargetInfo
from vcspec.targets.profiles import profile_named


def conclude(run: Run, plan: Plan, target: TargetInfo | None) -> None:
    order = {case.id: index for index, case in enumerate(plan.cases)}
    latest = {result.id: result for result in run.cases}  # a pytest plugin may run one again
    run.cases = sorted(latest.values(), key=lambda r: (order.get(r.id, len(order)), r.id))
    named = {name for result in run.cases for name in result.requirements}
    run.requirements = {name: r.level for name, r in requirements().items() if name in named}
    if target and target.real_time:
        run.scope = "live"
    elif not _is_whole(run):
        run.scope = "selection"
    run.notes += _unchecked(run)
    run.problems += _unmatched(plan, latest)
    for result in run.cases:
        entry = plan.known.get(result.id)
        if entry and result.outcome == "not_applicable":
            words = f"the known failure '{result.id}' does not apply: {result.reason}"
            # A cluster's own settings decide what applies there, and its list is not the user's.
            if run.scope == "live":
                run.notes.append(words)
            else:
                run.problems.append(f"{words}; unlist it")
    if all(result.outcome == "not_applicable" for result in run.cases) and not run.error:
        run.problems.append("no case applied to this target, so nothing was verified")
    for name in SUBJECTS if target else ():
        results = [result for result in run.cases if result.subject == name]
        if target and name in target.offers and results:
            run.subjects.append(_subject(name, results, run, target))


def _unchecked(run: Run) -> Iterator[str]:
    if run.scope == "live":
        yield "the target runs in real time, so only expectations judged it, and no rule"
    elif run.level == "core":
        loose = {r.id for r in run.cases if r.levels and not r.levels.expectations_bind}
        if own := sorted(loose and loose - {case.id for case in builtin_cases()}):
            yield (
                "the expectations of these cases were not checked, since they cover an exact "
                f"requirement and no id of your own: {', '.join(own)}"
            )


def _is_whole(run: Run) -> bool:
    ran = {result.id for result in run.cases}
    subjects = {result.subject for result in run.cases}
    return subjects >= SUBJECTS.keys() and all(case.id in ran for case in builtin_cases())


def _unmatched(plan: Plan, ran: Iterable[str]) -> Iterator[str]:
    ids = {*ran, *(case.id for case in plan.cases)}
    # `FILE::NAME` leaves the other cases of its folder unknown.
    if plan.known.keys() <= ids or any(map(_is_one_own_case, plan.options.selectors)):
        return
    ids.update(case.id for case in builtin_cases())
    for case in plan.known:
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


def _subject(name: str, results: list[CaseResult], run: Run, target: TargetInfo) -> SubjectResult:
    lacking = (
        {}
        if run.scope == "live"
        else untested(name, target.offers[name], profile_named(run.profile))
    )
    core = [r.id for r in requirements().values() if r.level == "core" and r.page == f"{name}.md"]
    judged = [result for result in results if result.levels and result.levels.core]
    covered = {requirement for result in judged for requirement in result.covers}
    covered -= lacking.keys()
    if run.scope != "all":
        lacking = {}

    def verdict(level: Level) -> Verdict:
        found = {getattr(result.levels, level) for result in results if result.levels} - {None}
        if "failed" in found:
            return "does not conform"
        if run.error or run.counts["error"]:
            return "could not be run"
        return "partial" if lacking else "conforms" if found else "untested"

    return SubjectResult(
        subject=name,
        core=verdict("core"),
        exact=verdict("exact") if run.level == "exact" else None,
        covered=[requirement for requirement in core if requirement in covered],
        not_covered=[requirement for requirement in core if requirement not in covered],
        missing={requirement: sorted(offers) for requirement, offers in lacking.items()},
        how_to_supply={
            offer: _how_to_supply(name, offer, target)
            for offer in sorted(frozenset().union(*lacking.values()))
        },
    )


def _how_to_supply(name: str, offer: str, target: TargetInfo) -> str:
    subject = SUBJECTS[name]
    if not target.name.startswith("python:"):
        meaning = subject.features.get(offer)
        return f"offer it in the hello{f', if {meaning}' if meaning else ', and take that verb'}"
    if method := subject.adapter.optional_methods.get(offer):
        return f"give the class the method {method}, and leave it out of `unsupported`"
    return "take it out of the class's `unsupported`"
