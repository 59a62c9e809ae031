"""The words that every report of a comparison has."""

from vcspec.compare.results import Comparison, Difference, Group, Side
from vcspec.reports.terminal import rule
from vcspec.requirements import requirements

_HEADINGS: dict[Group, str] = {
    "regression": "Regressions",
    "fix": "Fixes",
    "expected change": "Expected changes",
}


def described(side: Side) -> str:
    words = f"{side.target.name} ({side.target.version}) behaves like "
    words += " or ".join(side.behaves_like)
    if side.apart_from:
        words += f", apart from {' '.join(side.apart_from)}"
    if side.unshown:
        words += f", as far as was seen: nothing showed {len(side.unshown)} of its known defects"
    if side.claims and side.claims not in side.behaves_like:
        words += f", although it claims {side.claims}"
    if side.nearest_upstream not in side.behaves_like:
        words += f"; the nearest upstream queue is {side.nearest_upstream}"
    if side.departures:
        words += f"; in {side.departures} scenarios it follows no profile"
    return words


def totals(comparison: Comparison) -> str:
    count = len(comparison.differences)
    return (
        f"{count} difference{'s' * (count != 1)}, {len(comparison.unaccepted)} not accepted, in "
        f"{comparison.cases} cases and {comparison.generated_steps} generated steps "
        f"(seed {comparison.seed}): {comparison.verdict}"
    )


def headline(comparison: Comparison) -> str:
    """The verdict, and what it rests on."""
    state = "Needs review" if comparison.exit_code else "Passes"
    counts = [
        f"{len(found)} {found[0].group if len(found) == 1 else heading.lower()}"
        for heading, found in sections(comparison).items()
    ]
    return f"{state}: {', '.join(counts) or 'no difference'}"


def sections(comparison: Comparison) -> dict[str, list[Difference]]:
    """By heading, the worst first."""
    groups = {h: [d for d in comparison.differences if d.group == g] for g, h in _HEADINGS.items()}
    return {heading: found for heading, found in groups.items() if found}


def guarantees(difference: Difference) -> list[str]:
    """Its requirement with the reason for it, and what it breaks."""
    own, lines = requirements().get(difference.requirement), [rule(difference.requirement)]
    lines += [f"Why: {own.why}"] if own else []
    if difference.fails:
        lines.append(f"With it, cases fail that passed before: {', '.join(difference.fails)}.")
    if difference.breaks == []:
        lines.append("It breaks no guarantee in the scenarios that show it.")
    return lines + [
        f"It breaks {rule(n)}" for n in difference.breaks or () if n != difference.requirement
    ]


def broken_guarantees(comparison: Comparison) -> list[str]:
    names = dict.fromkeys(name for each in comparison.differences for name in each.breaks or ())
    return [f"BROKEN by the candidate alone: {', '.join(names)}"] if names else []


def columns(difference: Difference) -> tuple[str, str]:
    return "Upstream" if difference.verdict == "upstream change missing" else "Base", "Candidate"
