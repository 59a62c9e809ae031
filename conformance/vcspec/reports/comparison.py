"""A comparison in plain words."""

import textwrap

from vcspec.compare.results import Comparison, Difference, Group, Side
from vcspec.reports.terminal import rule
from vcspec.text import one_line, printable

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


def standing(difference: Difference) -> str:
    if difference.accepted is not None:
        return "accepted"
    return "unaccepted" if difference.needs_review else "passes"


def guarantees(difference: Difference) -> list[str]:
    if difference.breaks is None:
        return []
    broken = [f"It breaks {rule(requirement)}" for requirement in difference.breaks]
    lines = broken or ["It breaks no guarantee in the scenarios that show it."]
    if difference.fails:
        lines.insert(0, f"With it, cases fail that passed before: {', '.join(difference.fails)}.")
    return lines


def broken_guarantees(comparison: Comparison) -> list[str]:
    names = dict.fromkeys(name for each in comparison.differences for name in each.breaks or ())
    return [f"BROKEN by the candidate alone: {', '.join(names)}"] if names else []


def columns(difference: Difference) -> tuple[str, str]:
    return "Upstream" if difference.verdict == "upstream change missing" else "Base", "Candidate"


def _steps(difference: Difference) -> str:
    """The scenario without the lines that only a case file needs."""
    lines = difference.scenario.splitlines(keepends=True)[3:]
    return "".join(line for line in lines if not line.startswith("by_rules"))


def _told(difference: Difference) -> str:
    lines = [f"{standing(difference).upper()} {difference.id}: {difference.verdict}"]
    lines.append(f"  {one_line(difference.accepted or difference.summary)}")
    if not difference.needs_review:
        return "\n".join(lines)
    lines += [f"  {line}" for line in (rule(difference.requirement), *guarantees(difference))]
    for answers in zip(difference.base, difference.candidate, strict=True):
        pairs = zip(columns(difference), answers, strict=True)
        lines += [f"  {role.lower():9}  {one_line(answer)}" for role, answer in pairs]
    lines.append(f"  found by   {one_line(difference.found_by)}")
    lines.append(textwrap.indent(printable(_steps(difference)) + (difference.stack or ""), "    "))
    return "\n".join(lines).rstrip()


def terminal(comparison: Comparison) -> str:
    blocks = broken_guarantees(comparison)
    blocks += [_told(each) for found in sections(comparison).values() for each in found]
    ending = [
        f"not compared  {count:3}  {one_line(why)}"
        for why, count in comparison.not_compared.items()
    ]
    ending += [f"not seen      {change}" for change in comparison.unseen]
    for role, side in (("base", comparison.base), ("candidate", comparison.candidate)):
        ending.append(one_line(f"{role}: {described(side)}"))
    ending += [f"PROBLEM {one_line(problem)}" for problem in comparison.problems]
    return "\n\n".join([*blocks, "\n".join([*ending, totals(comparison), headline(comparison)])])
