"""A run in plain words."""

from collections import Counter
from collections.abc import Iterable
from textwrap import fill

from vcspec.engine.verdict import SubjectResult
from vcspec.reports.story import story
from vcspec.requirements import requirements
from vcspec.runner.results import CaseResult, Outcome, Run
from vcspec.stress import StressRun
from vcspec.text import one_line, printable

_REASONS = 8
_WORDS: dict[Outcome, str] = {
    "passed": "passed",
    "failed": "failed",
    "known": "known failures",
    "not_applicable": "not applicable",
    "error": "could not run",
}


def rule(requirement_id: str) -> str:
    known = requirements().get(requirement_id)
    return f"{known.id} ({known.level}): {known.sentence}" if known else one_line(requirement_id)


def explain(result: CaseResult) -> str:
    """A case that did not pass: what happened, against which rule, and how to see it again."""
    place = f"  ({result.file}:{result.line})" if result.file else ""
    lines = [f"{result.outcome.upper()} {one_line(result.id)}{place}"]
    lines += [f"  {one_line(result.title)}", *(f"    {line}" for line in story(result))]
    broken = {breach.requirement: breach for breach in result.breaches}
    for requirement in result.requirements if result.failure else broken:
        lines.append(f"  {rule(requirement)}")
        if (breach := broken.get(requirement)) and breach != result.telling_breach:
            known = f" (known: {breach.defect})" if breach.defect else ""
            lines.append(f"    {breach.time_ms / 1000:.3f}  {one_line(breach.why)}{known}")
    if result.defect:
        lines.append(f"  defect  {one_line(result.defect)}")
    if result.reason:
        lines.append(f"  {printable(result.reason)}")
    return "\n".join([*lines, f"  replay  {one_line(result.replay)}"])


def totals(run: Run) -> str:
    counts: dict[Outcome, int] = {"passed": 0, "failed": 0, **run.counts}
    words = ", ".join(f"{counts[each]} {word}" for each, word in _WORDS.items() if each in counts)
    return f"{words}; {run.generated_steps} generated steps" if run.generated_steps else words


def heading(run: Run) -> str:
    profile = f", profile {run.profile}" if run.profile else ""
    level = ", level core" if run.level == "core" else ""
    return one_line(f"{run.target.name} ({run.target.version}){profile}{level}")


def broken_guarantees(run: Run | StressRun) -> list[str]:
    lines = ["BROKEN guarantees"]
    for guarantee in run.broken:
        known = [f"known: {', '.join(map(one_line, guarantee.defects))}"] * bool(guarantee.defects)
        lines.append(f"  {guarantee.requirement}: {'; '.join(['new'] * guarantee.new + known)}")
    return ["\n".join(lines)] if run.broken else []


def coverage(subject: SubjectResult) -> str:
    """Nothing if every guarantee was exercised."""
    total = len(subject.covered) + len(subject.not_covered)
    words = f"exercised {len(subject.covered)} of {total} core requirements"
    return words if subject.not_covered else ""


def unchecked(run: Run) -> list[str]:
    return [
        fill(
            f"UNCHECKED {s.subject}: {', '.join(s.not_covered)}",
            100,
            subsequent_indent="  ",
            break_on_hyphens=False,
        )
        for s in run.subjects
        if s.not_covered
    ]


def subject_lines(run: Run) -> list[str]:
    return [
        f"{subject.subject:9}  core: {subject.core}"
        + (f", exact: {subject.exact}" if subject.exact else "")
        + (f"; {words}" if (words := coverage(subject)) else "")
        for subject in run.subjects
    ]


def partial(run: Run) -> list[str]:
    """For each partial subject, what is missing and how to supply it."""
    blocks = []
    for subject in (subject for subject in run.subjects if subject.missing):
        lines = [f"PARTIAL the {subject.subject} withholds what these core requirements need"]
        width = max(map(len, [*subject.missing, *subject.how_to_supply]))
        lines += [f"    {r:{width}}  needs {', '.join(o)}" for r, o in subject.missing.items()]
        lines.append("  To supply them:")
        lines += [f"    {offer:{width}}  {how}" for offer, how in subject.how_to_supply.items()]
        if not run.allow_partial:
            lines.append("  Or accept this with --allow-partial (pytest: --vcspec-allow-partial).")
        blocks.append("\n".join(lines))
    return blocks


def faults(run: Run) -> list[str]:
    """Why the run fails, apart from its cases."""
    return [*([] if run.allow_partial else partial(run)), *_problems(run)]


def _problems(run: Run) -> list[str]:
    problems = [f"PROBLEM {one_line(problem)}" for problem in run.problems]
    return [*problems, f"ERROR {printable(run.error)}"] if run.error else problems


def render_verdict(run: Run, details: Iterable[str] = (), counts: str | None = None) -> str:
    ending = [*(f"NOTE {one_line(note)}" for note in run.notes), *unchecked(run), *_problems(run)]
    ending += [*subject_lines(run), f"{heading(run)}: {run.verdict}", counts or totals(run)]
    blocks = [*broken_guarantees(run), *details, *partial(run), "\n".join(ending)]
    return "\n\n".join(filter(None, blocks))


def _listed(result: CaseResult) -> str:
    line = f"{result.outcome:15} {one_line(result.id)}{' (model only)' * result.model_only}"
    left_out = result.outcome == "not_applicable" and result.reason
    return f"{line}: {one_line(left_out)}" if left_out else line


def render(run: Run, verbose: bool = False) -> str:
    shown = ("failed", "error", "known") if verbose or len(run.cases) == 1 else ("failed", "error")
    blocks = [explain(result) for result in run.cases if result.outcome in shown]
    notes = [*map(_listed, run.cases)] if verbose else []
    if not verbose:
        defects = Counter(one_line(result.defect) for result in run.cases if result.defect)
        reasons = Counter(r.reason for r in run.cases if r.outcome == "not_applicable")
        notes += [f"known defect    {count:3}  {defect}" for defect, count in defects.items()]
        common = reasons.most_common(_REASONS)
        if rest := reasons.total() - sum(count for _, count in common):
            common.append(("for other reasons; -v lists them", rest))
        notes += [f"not applicable  {count:3}  {one_line(str(why))}" for why, count in common]
        if model_only := sum(r.model_only and r.outcome == "passed" for r in run.cases):
            notes.append(
                f"model only      {model_only:3}  passed here, but no real target can show them"
            )
    return render_verdict(run, [*blocks, "\n".join(notes)])
