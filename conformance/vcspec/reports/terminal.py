"""A run in plain words."""

from collections import Counter

from vcspec.requirements import requirements
from vcspec.runner.results import CaseResult, Run
from vcspec.text import one_line, printable

_SHOWN = 5
_REASONS = 8
_WORDS = {
    "passed": "passed",
    "failed": "failed",
    "known": "known failures",
    "not_applicable": "not applicable",
    "error": "could not run",
}


def rule(requirement_id: str) -> str:
    known = requirements().get(requirement_id)
    return f"{requirement_id}: {known.sentence}" if known else one_line(requirement_id)


def explain(result: CaseResult) -> str:
    """A case that did not pass: where, against which rule, and how to see it again."""
    failure = result.failure
    place = f", step {failure.step}, at {failure.time_ms / 1000:.3f} s" if failure else ""
    lines = [f"{result.outcome.upper()} {one_line(result.id)}{place}"]
    if failure:
        lines += [f"  {rule(requirement)}" for requirement in result.covers]
        for expected, found in list(zip(failure.expected, failure.found, strict=True))[:_SHOWN]:
            lines += [f"  expected  {one_line(expected)}", f"  found     {one_line(found)}"]
        if len(failure.found) > _SHOWN:
            lines.append(f"  and {len(failure.found) - _SHOWN} more")
    if result.defect:
        lines.append(f"  defect    {one_line(result.defect)}")
    if result.reason:
        lines.append(f"  {printable(result.reason)}")
    return "\n".join([*lines, f"  replay    {one_line(result.replay)}"])


def totals(run: Run) -> str:
    counts: dict[str, int] = {str(outcome): count for outcome, count in run.counts.items()}
    return ", ".join(
        f"{counts.get(outcome, 0)} {words}"
        for outcome, words in _WORDS.items()
        if outcome in counts or outcome in ("passed", "failed")
    )


def verdict(run: Run) -> str:
    return {0: "conforms", 1: "does not conform", 3: "could not be run"}[run.exit_code]


def heading(run: Run) -> str:
    profile = f", profile {run.profile}" if run.profile else ""
    return one_line(f"{run.target.name} ({run.target.version}){profile}")


def render(run: Run, verbose: bool = False) -> str:
    shown = ("failed", "error", "known") if verbose or len(run.cases) == 1 else ("failed", "error")
    blocks = [explain(result) for result in run.cases if result.outcome in shown]
    notes = [
        f"{result.outcome:15} {one_line(result.id)}"
        + (" (model only)" if result.model_only else "")
        + (
            f": {one_line(result.reason)}"
            if result.outcome == "not_applicable" and result.reason
            else ""
        )
        for result in run.cases
        if verbose
    ]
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
    ending = [f"PROBLEM {one_line(problem)}" for problem in run.problems]
    ending += [f"ERROR {printable(run.error)}"] if run.error else []
    ending += [f"{heading(run)}: {verdict(run)}", totals(run)]
    return "\n\n".join(filter(None, [*blocks, "\n".join(notes), "\n".join(ending)]))
