"""A divergence as an ordinary case, which expects what its `expected` side answered."""

import json
from typing import Any

import yaml

from vcspec.cases.state import Reply, State
from vcspec.cases.verbs import Mismatch, Step, admission, queue
from vcspec.cases.verbs.expect import PLACES, Expect
from vcspec.generate.lockstep import Divergence

# The requirement to read first, by what differed or else by the verb at which it did.
_BY_PART = {
    "gauges": "QUEUE-GAUGES",
    "refusals": "QUEUE-GATE",
    "patched": "QUEUE-PATCH-STATUS",
    "last_delete": "TTL-DELETE-OPTIONS",
    "objects": "TTL-DEADLINE",
    "reads": "TTL-FRESH-READ",
    "deletes": "TTL-FRESH-READ",
    "nodes": "SCHED-BIND",
}
_BY_VERB = {
    "add": "QUEUE-ADD",
    "update": "QUEUE-UPDATE-QUEUED",
    "delete": "QUEUE-DELETE",
    "activate": "QUEUE-ACTIVATE",
    "pop": "QUEUE-POP",
    "fail": "QUEUE-FAIL-PARKS",
    "done": "QUEUE-DONE",
    "event": "QUEUE-HINT-OWN",
    "assigned_pod": "QUEUE-ASSIGNED-POD",
    "close": "QUEUE-CLOSE",
    "admit_job": "ADMIT-TTL-INTEGER",
    "admit_edit": "ADMIT-FROZEN-SPEC",
}


def nearest_requirement(divergence: Divergence) -> str:
    scenario, parts = divergence.scenario, divergence.parts
    if scenario.subject == "scheduler":
        return _BY_PART.get(parts[0], "SCHED-WORKERS")
    by_time = "QUEUE-SWEEP" if "parked" in parts else "QUEUE-WINDOW-FLUSH"
    return _BY_PART.get(parts[0]) or _BY_VERB.get(scenario.steps[-1].verb, by_time)


def case_steps(divergence: Divergence) -> list[Step]:
    pairs = list(zip(divergence.scenario.steps, divergence.expected, strict=True))
    last = len(pairs) - 1
    steps = [
        _expecting(step, reply, in_full=index == last)
        for index, (step, reply) in enumerate(pairs)
        if not isinstance(step, Expect)
    ]
    known = {name for step in steps for name in step.introduces()}
    expected, found = divergence.expected[-1]["state"], divergence.found[-1]["state"]
    fields = _expectations(divergence.parts, expected, found, known)
    return [*steps, Expect(**fields)] if fields else steps


def mismatches(divergence: Divergence) -> list[Mismatch]:
    """In the words of a failing case, or as they are if a case has no words for them."""
    *earlier, final = case_steps(divergence)
    asked = earlier[-1:] if isinstance(final, Expect) and "result" in divergence.parts else []
    found = [m for step in (*asked, final) for m in step.mismatches(divergence.found[-1])]
    return found or [
        Mismatch(
            *(
                json.dumps(side[-1]["state"].get(part))
                for side in (divergence.expected, divergence.found)
            )
        )
        for part in divergence.parts
    ]


def case_text(divergence: Divergence, title: str, requirement: str) -> str:
    given = divergence.scenario.given.model_dump(context="file", exclude_defaults=True)
    lines = ["format: 1", f"title: {_flow(title)}", f"covers: {_flow([requirement])}"]
    if given:
        lines += ["given:", *(f"  {key}: {_flow(value)}" for key, value in given.items())]
    lines.append("steps:")
    for step in case_steps(divergence):
        written = _flow(step.written())
        lines.append(f"  - {written[1:-1] if written.startswith('{') else written}")
    return "\n".join(lines) + "\n"


def _flow(value: Any) -> str:
    plain = json.loads(json.dumps(value))
    return yaml.safe_dump([plain], default_flow_style=True, sort_keys=False, width=10**6).strip()[
        1:-1
    ]


def _expecting(step: Step, reply: Reply, in_full: bool) -> Step:
    result = dict(reply.get("result", {}))
    if isinstance(step, queue.Pop):
        if result["outcome"] == "pod":
            del result["outcome"]
            result = result if in_full else {"pod": result.get("pod")}
        return queue.Pop.model_construct(**result)
    if isinstance(step, admission.AdmitJob) and result["outcome"] == "refused":
        step = step.model_copy()
        step.model_fields_set.difference_update({"ttl", "warned"})
    if isinstance(step, queue.Fail) and result["outcome"] == step.outcome:
        return step
    return step.model_copy(update=result)


def _expectations(
    parts: list[str], expected: State, found: State, known: set[str]
) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    if "nodes" in parts:
        parts = ["nodes"]  # the rest follows from it
    elif set(parts) & set(PLACES):
        # The rest follows from the places, and would only bury them.
        placed = {pod for place in PLACES for pod in expected[place]}
        moved = {p for place in PLACES for p in {*expected[place]} ^ {*found[place]}}
        absent = sorted(moved & known - placed)
        wanted = {place: expected[place] for place in PLACES if expected[place] or place in parts}
        return wanted | ({"absent": absent} if absent else {})
    for part in set(parts) - {"result"}:
        ours, theirs = expected[part], found[part]
        if not isinstance(ours, dict) or part == "gauges":
            fields[part] = ours
            continue
        by_name = part in ("reads", "deletes", "last_delete")
        names = {name.partition("#")[0] for name in known} if by_name else known
        for name in sorted((ours.keys() | theirs.keys()) & names):
            if ours.get(name) != theirs.get(name):
                _expect_of(fields, part, name, ours, theirs)
    return dict(sorted(fields.items()))


def _expect_of(fields: dict[str, Any], part: str, name: str, ours: State, theirs: State) -> None:
    value = ours.get(name)
    if part == "objects":
        fields.setdefault(value or "gone", []).append(name)
    elif part == "nodes":
        fields.setdefault("bound" if value else "unbound", []).append(name)
    elif part == "pods" and value:
        other = theirs.get(name, {})
        changed = {
            key: item for key, item in value.items() if key not in other or item != other[key]
        }
        fields.setdefault(part, {})[name] = changed
    elif part == "conditions" or value is not None:
        fields.setdefault(part, {})[name] = value
    elif part not in ("pods", "last_delete"):
        fields.setdefault(part, {})[name] = 0
