"""A comparison, for the terminal and for a pull request."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence

from vcspec.compare.results import Comparison, Difference, Group, Side
from vcspec.reports.terminal import rule
from vcspec.text import fenced, markdown, one_line, printable

_HEADINGS: dict[Group, str] = {
    "regression": "Regressions",
    "fix": "Fixes",
    "expected change": "Expected changes",
}


def _name(side: Side) -> str:
    return f"{side.target.name} ({side.target.version})"


def likeness(side: Side) -> str:
    words = f"behaves like {' or '.join(side.behaves_like)}"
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
        f"{len(found)} {group if len(found) == 1 else _HEADINGS[group].lower()}"
        for group, found in grouped(comparison).items()
    ]
    return f"{state}: {', '.join(counts) or 'no difference'}"


def grouped(comparison: Comparison) -> dict[Group, list[Difference]]:
    groups = {g: [d for d in comparison.differences if d.group == g] for g in _HEADINGS}
    return {group: found for group, found in groups.items() if found}


def sections(comparison: Comparison) -> dict[str, list[Difference]]:
    return {_HEADINGS[group]: found for group, found in grouped(comparison).items()}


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


def _waivers(comparison: Comparison) -> str:
    entries = (f"  - difference: {d.id}\n    reason:\n" for d in comparison.unaccepted)
    return "accept:\n" + "".join(entries)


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
    blocks += [_told(each) for found in grouped(comparison).values() for each in found]
    ending = [
        f"not compared  {count:3}  {one_line(why)}"
        for why, count in comparison.not_compared.items()
    ]
    ending += [f"not seen      {change}" for change in comparison.unseen]
    for role, side in (("base", comparison.base), ("candidate", comparison.candidate)):
        ending.append(one_line(f"{role}: {_name(side)} {likeness(side)}"))
    ending += [f"PROBLEM {one_line(problem)}" for problem in comparison.problems]
    return "\n\n".join([*blocks, "\n".join([*ending, totals(comparison), headline(comparison)])])


def _details(difference: Difference) -> Iterator[str]:
    yield f"### `{difference.id}`"
    yield markdown(difference.summary)
    yield f"> {markdown(rule(difference.requirement))}"
    yield from map(markdown, guarantees(difference))
    if difference.base:
        answers = zip(difference.base, difference.candidate, strict=True)
        yield _table(columns(difference), ([markdown(a), markdown(b)] for a, b in answers))
    if difference.stack:
        yield fenced(difference.stack + "\n", "text")
    if difference.scenario:
        yield "<details><summary>Minimal scenario, as a case</summary>"
        yield from (fenced(difference.scenario, "yaml"), "</details>")


def _table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (head, *rows)]
    return "\n".join([lines[0], "|---" * len(head) + "|", *lines[1:]])


def _row(difference: Difference) -> list[str]:
    waiver = "**needed**" if difference.needs_review else "none needed"
    waiver = markdown(difference.accepted) if difference.accepted else waiver
    return [f"`{difference.id}`", difference.verdict, markdown(difference.requirement), waiver]


def as_markdown(comparison: Comparison) -> str:
    base, candidate = comparison.base, comparison.candidate
    port = f", as a port of Kubernetes {comparison.upstream}" if comparison.upstream else ""
    blocks = [
        f"# {headline(comparison)}",
        *broken_guarantees(comparison),
        f"From {markdown(base.label)} to {markdown(candidate.label)}{port}: {totals(comparison)}.",
        *(f"**Problem:** {markdown(problem)}" for problem in comparison.problems),
    ]
    for heading, found in sections(comparison).items():
        head = ["Difference", "Verdict", "Requirement", "Waiver"]
        blocks += [f"## {heading}", _table(head, map(_row, found))]
        blocks += [block for difference in found for block in _details(difference)]
    if comparison.unaccepted:
        blocks += ["## To accept them", "Give each a reason, in the file that `--accept` names."]
        blocks.append(fenced(_waivers(comparison), "yaml"))
    sides = (("Base", base), ("Candidate", candidate))
    for heading, items in {
        "The two sides": [f"**{r}:** {markdown(f'{_name(s)} {likeness(s)}')}." for r, s in sides],
        "Changed upstream, and not seen here": list(map(markdown, comparison.unseen)),
        "Not compared": [f"{markdown(why)}: {n}" for why, n in comparison.not_compared.items()],
    }.items():
        blocks += [f"## {heading}", "\n".join(f"- {item}" for item in items)] if items else []
    return "\n\n".join(blocks) + "\n"
