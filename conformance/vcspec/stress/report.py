"""A stress run in plain words."""

import textwrap
from collections.abc import Iterator, Sequence

from vcspec.stress.results import Call, Finding, StressRun
from vcspec.text import one_line, printable

GUARANTEES = {
    "lost": "A pod stays queued or with a worker until it is bound or deleted.",
    "handed-out-twice": "Pop hands a pod to one worker at a time, and never once it is bound.",
    "second-copy": "A pod is in one place: activeQ, backoffQ, unschedulablePods or with a worker.",
    "left-waiting": "A pod that is ready goes to a worker that is waiting in Pop.",
    "left-parked": "A pod stays parked only if it was rejected and nothing has woken it since Pop.",
    "stuck-in-flight": "Done, or returning the pod, ends its flight.",
    "never-blocks": "Pop blocks while there is nothing to hand out.",
    "never-closes": "Close ends every Pop that is blocked.",
}


def render(run: StressRun) -> str:
    work = run.work
    verdict = {0: "nothing found", 1: "does not conform", 3: "could not be run"}[run.exit_code]
    ending = [f"ERROR {printable(run.error)}"] if run.error else []
    ending += [
        one_line(f"{run.target.name} ({run.target.version}): {verdict}"),
        f"{work.rounds} rounds, {work.attempts} attempts, {work.calls} calls"
        f" ({work.overlaps} overlapping), race detector {'on' if run.race_detector else 'off'}",
    ]
    return "\n\n".join([*(_explain(run, finding) for finding in run.findings), "\n".join(ending)])


def _explain(run: StressRun, finding: Finding) -> str:
    if finding.kind == "data-race":
        lines = ["FAILED data-race", textwrap.indent(printable(finding.found), "  ")]
    else:
        count = run.counts.get(finding.kind, 1)
        lines = [f"FAILED {one_line(finding.kind)}, in {count} of {run.work.rounds} rounds"]
        lines += [f"  {GUARANTEES[finding.kind]}"] if finding.kind in GUARANTEES else []
        lines += [f"  found     {one_line(finding.found)}"]
    lines.append(f"  history   of round {finding.round}")
    return "\n".join([*lines, *(f"    {one_line(line)}" for line in history(finding.history))])


def history(calls: Sequence[Call]) -> Iterator[str]:
    """In the order of time. A call during which something else happened takes two lines."""
    moments: dict[int, tuple[str, str]] = {}
    for call in calls:
        if not call.name:
            moments[call.began] = "--", call.remark
            continue
        if call.name == "Pop":
            asked, answer = "Pop", f" gives {call.pod or 'nothing'}"
        else:
            asked, answer = f"{call.name} {call.pod}".strip(), ""
            asked += f" ({call.verdict})" if call.name == "return" else ""
        answer = f" fails: {call.remark}" if call.remark else answer
        if call.ended == call.began + 1:
            moments[call.began] = call.actor, asked + answer
        else:
            moments[call.began] = call.actor, f"{asked} ..."
            if call.ended:
                moments[call.ended] = call.actor, f"... {asked}{answer or ' ends'}"
    for _, (actor, text) in sorted(moments.items()):
        yield f"{actor:11} {text}"
