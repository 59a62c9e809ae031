"""A comparison, for the terminal and for a pull request."""

import textwrap

from vcspec.compare.results import Comparison, Difference, Side
from vcspec.reports.terminal import rule
from vcspec.text import fenced, markdown, one_line, printable


def _name(side: Side) -> str:
    return f"{side.target.name} ({side.target.version})"


def likeness(side: Side) -> str:
    words = f"behaves like {' or '.join(side.behaves_like)}"
    if side.apart_from:
        words += f", apart from {' '.join(side.apart_from)}"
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
        f"(seed {comparison.seed})"
    )


def _waivers(comparison: Comparison) -> str:
    entries = (f"  - difference: {d.id}\n    reason:\n" for d in comparison.unaccepted)
    return "accept:\n" + "".join(entries)


def _steps(difference: Difference) -> str:
    """The scenario without the lines that only a case file needs."""
    return "".join(difference.scenario.splitlines(keepends=True)[3:])


def terminal(comparison: Comparison) -> str:
    blocks = []
    for difference in comparison.differences:
        if difference.accepted is not None:
            blocks.append(
                f"ACCEPTED {difference.id}: {difference.verdict}\n  {one_line(difference.accepted)}"
            )
            continue
        lines = [f"UNACCEPTED {difference.id}: {difference.verdict}", f"  {difference.summary}"]
        lines.append(f"  {rule(difference.requirement)}")
        for ours, theirs in zip(difference.base, difference.candidate, strict=True):
            lines += [f"  base       {one_line(ours)}", f"  candidate  {one_line(theirs)}"]
        lines.append(f"  found by   {one_line(difference.found_by)}")
        lines.append(textwrap.indent(printable(_steps(difference)), "    "))
        blocks.append("\n".join(lines).rstrip())
    ending = [
        f"not compared  {count:3}  {one_line(why)}"
        for why, count in comparison.not_compared.items()
    ]
    for role, side in (("base", comparison.base), ("candidate", comparison.candidate)):
        ending.append(one_line(f"{role}: {_name(side)} {likeness(side)}"))
    ending += [f"PROBLEM {one_line(problem)}" for problem in comparison.problems]
    return "\n\n".join([*blocks, "\n".join([*ending, totals(comparison)])])


def as_markdown(comparison: Comparison) -> str:
    base, candidate = comparison.base, comparison.candidate
    state = "needs review" if comparison.exit_code else "nothing left to review"
    blocks = [
        f"# From {markdown(base.target.name)} to {markdown(candidate.target.name)}: {state}",
        f"{totals(comparison)}.",
        "\n".join(
            f"- **{role}:** {markdown(_name(side))} {markdown(likeness(side))}."
            for role, side in (("Base", base), ("Candidate", candidate))
        ),
        *(f"**Problem:** {markdown(problem)}" for problem in comparison.problems),
    ]
    if comparison.differences:
        rows = [
            f"| `{d.id}` | {d.verdict} | {markdown(d.requirement)} "
            f"| {markdown(d.accepted) if d.accepted else '**no**'} |"
            for d in comparison.differences
        ]
        blocks.append(
            "\n".join(
                ["| Difference | Verdict | Requirement | Accepted |", "|---|---|---|---|", *rows]
            )
        )
    for difference in comparison.differences:
        blocks += [
            f"## `{difference.id}`",
            markdown(difference.summary),
            f"> {markdown(rule(difference.requirement))}",
        ]
        if difference.scenario:
            answers = zip(difference.base, difference.candidate, strict=True)
            rows = [f"| {markdown(ours)} | {markdown(theirs)} |" for ours, theirs in answers]
            blocks.append("\n".join(["| Base | Candidate |", "|---|---|", *rows]))
            blocks.append("<details><summary>Minimal scenario, as a case</summary>")
            blocks += [fenced(difference.scenario, "yaml"), "</details>"]
    if comparison.unaccepted:
        blocks += ["## To accept them", "Give each a reason, in the file that `--accept` names."]
        blocks.append(fenced(_waivers(comparison), "yaml"))
    if comparison.not_compared:
        blocks.append("## Not compared")
        blocks.append(
            "\n".join(f"- {markdown(why)}: {n}" for why, n in comparison.not_compared.items())
        )
    return "\n\n".join(blocks) + "\n"
