"""From what a search found to the verdict on each subject, and on the search."""

from importlib.metadata import version

from vcspec.engine.attribute import bearing_on, defect_behind
from vcspec.engine.judge.guarantees import Broken
from vcspec.engine.verdict import BrokenGuarantee, Standing, assess
from vcspec.generate.search import Findings, Search
from vcspec.requirements import is_guarantee
from vcspec.runner.results import Run, TargetRecord


def concluded(search: Search, findings: Findings, profile: str, allow_partial: bool) -> Run:
    """As a run that has no cases."""
    target, terms, finding = search.target.info, search.terms, findings.finding
    broken = [(name, d and d.id) for name, b in findings.known.items() for d in [defect_behind(b)]]
    broken += [(finding.requirement, None)] if isinstance(finding, Broken) else []
    run = Run(
        vcspec_version=version("vcspec"),
        target=TargetRecord.of(target),
        profile=profile,
        level=search.level,
        allow_partial=allow_partial,
        broken=BrokenGuarantee.gather(pair for pair in broken if is_guarantee(pair[0])),
    )
    for name in target.offers:
        failed = finding is not None and finding.scenario.subject == name
        listed = bool(terms.defects & bearing_on(name))
        core = Standing(failed=failed and any(b.new for b in run.broken), reserved=listed)
        exact = Standing(failed=failed, reserved=listed) if search.level == "exact" else None
        lacking = findings.left_out.get(name, frozenset())
        if findings.steps[name] or lacking:
            tried = (terms.behaviours, findings.exercised.keys(), core, exact)
            run.subjects.append(assess(name, target, *tried, not finding, lacking))
    if not findings.scenarios:
        run.problems.append("the target offers too little to generate anything")
    untried = len(run.subjects) < len(target.offers)
    standing = Standing(failed=bool(finding or run.problems), reserved=untried)
    run.verdict = standing.given(run.subjects).verdict
    return run
