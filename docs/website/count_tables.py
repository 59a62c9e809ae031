"""How many cases there are, and how many apply where. CI holds each target to the same lists."""

from vcspec.cases.case import Case
from vcspec.cases.loader import builtin_cases
from vcspec.requirements import is_guarantee, requirements
from vcspec.resources import FIXTURES
from vcspec.runner.known import KnownFailures, shipped_list
from vcspec.targets.gobuild import go_targets

_TARGETS = {
    "reference": "A small Python model",
    "volcano": "Volcano v1.15.1's Go code, in virtual time",
    **{
        name: "That release's queue and TTL controller, in virtual time"
        for name in go_targets()
        if name != "volcano"
    },
    "local-volcano": "Volcano's programs on a real API server, with no containers",
    "local": "Kubernetes' own control plane, the same way",
    "kind": "Volcano on a kind cluster",
}


def _applying(target: str) -> list[Case]:
    left_out = set((FIXTURES / "not-applicable" / f"{target}.txt").read_text("utf-8").split())
    return [case for case in builtin_cases() if case.id not in left_out]


def _listed(target: str) -> int:
    listed = shipped_list(target)
    return len(KnownFailures.read(listed).entries) if listed else 0


def targets() -> str:
    core = sum(map(is_guarantee, requirements()))
    lines = [
        f"{len(builtin_cases())} built-in cases cover {len(requirements())} requirements, of which "
        f"{core} are guarantees. Each target runs the cases that apply to it.",
        "",
        "| Target | Is | Cases | Listed as known failures |",
        "|---|---|---|---|",
    ]
    lines += [f"| `{t}` | {_TARGETS[t]} | {len(_applying(t))} | {_listed(t)} |" for t in _TARGETS]
    return "\n".join(lines)


def queue_on_a_cluster() -> str:
    rows = ["| Requirement | Cases |", "|---|---|"]
    for name in (r.id for r in requirements().values() if r.page == "queue.md"):
        if cases := [f"`{case.id}`" for case in _applying("kind") if name in case.covers]:
            rows.append(f"| {name} | {', '.join(cases)} |")
    return "\n".join(rows)


SECTIONS = {"targets": targets, "queue_on_a_cluster": queue_on_a_cluster}
