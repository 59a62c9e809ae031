"""What a search found, saved as a case so that it is told, and replayed, like any other."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from vcspec.cases.case import Case
from vcspec.cases.loader import load_file
from vcspec.cases.writing import step_text
from vcspec.engine.attribute import defect_that_shows
from vcspec.engine.judge.guarantees import Broken
from vcspec.engine.judge.likeness import Divergence, first_divergence
from vcspec.engine.transcript import Terms
from vcspec.generate import casefile
from vcspec.generate.search import Search
from vcspec.requirements import is_guarantee
from vcspec.runner.results import CaseResult, Levels, Run
from vcspec.saving import save_new

FOLDER = Path("vcspec-findings")


def record(
    run: Run,
    search: Search,
    finding: Divergence | Broken,
    folder: Path,
    result_of: Callable[[Case], CaseResult],
) -> None:
    """The case expects what is right, whatever defects the search went past."""
    subject = finding.scenario.subject
    if isinstance(finding, Broken):
        text, seen = casefile.breach_text(finding), finding.why
    elif sound := casefile.without_defects(finding, search.terms.behaviours):
        title = f"The {subject} answers as the model does"
        text = casefile.case_text(sound, title, casefile.nearest_requirement(sound))
        seen = "; ".join(mismatch.found for mismatch in casefile.mismatches(sound))
    else:
        run.problems.append(_missing_defect(finding, search.terms))
        return
    name = f"{subject}-{hashlib.sha256(text.encode()).hexdigest()[:8]}"
    (case,) = load_file(save_new(folder / f"{name}.yaml", text), f"{FOLDER}/{name}")
    result = result_of(case)
    if result.outcome != "failed":
        result.reason = f"it did not fail when it was played again, but the search found: {seen}"
    # A divergence only guesses at its requirement, so only a rule says that a guarantee is broken.
    broken = {breach.requirement: breach.defect for breach in result.breaches}
    broken |= {finding.requirement: None} if isinstance(finding, Broken) else {}
    result.outcome, result.broken = "failed", {n: d for n, d in broken.items() if is_guarantee(n)}
    result.levels = Levels(
        core="failed" if None in result.broken.values() else None,
        exact="failed" if run.level == "exact" else None,
        breaches=result.breaches,
    )
    run.cases.append(result)


def _missing_defect(found: Divergence, terms: Terms) -> str:
    seen = replace(found.found, terms=terms)
    defect = defect_that_shows(seen, lambda model: bool(first_divergence(model, seen)))
    named = f"the defect {defect.id}" if defect else "a defect"
    steps = "; ".join(step_text(step.written()) for step in seen.steps)
    return f"it does not show {named}, which is listed for it, after {steps}; if mended, unlist it"
