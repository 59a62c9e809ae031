"""What a real implementation answered, recorded so that the model can be held to it without Go.

A trace is gzipped JSON lines: a header, then one scenario a line. Each step has its message, its
result, and the parts of the state that it changed, or else says how the target died.
"""

import gzip
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vcspec.base import Expect, Given, Reply, State
from vcspec.cases.case import Scenario
from vcspec.errors import Died, InputError
from vcspec.generate.lockstep import replies_of
from vcspec.targets.base import Target
from vcspec.targets.protocol import read_step

FORMAT = 1


@dataclass(frozen=True)
class Recording:
    name: str
    scenario: Scenario
    replies: list[Reply]


@dataclass(frozen=True)
class Trace:
    target: str
    version: str
    recordings: list[Recording]


def record(target: Target, scenarios: Iterable[tuple[str, Scenario]], path: Path) -> None:
    lines = [{"format": FORMAT, "target": target.info.name, "version": target.info.version}]
    lines += [
        {
            "name": name,
            "subject": scenario.subject,
            "given": scenario.given.model_dump(exclude_defaults=True),
            "steps": list(_changes(scenario, replies_of(target, scenario))),
        }
        for name, scenario in scenarios
    ]
    text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
    path.write_bytes(gzip.compress(text.encode(), mtime=0))


def _changes(scenario: Scenario, replies: list[Reply]) -> Iterator[dict[str, Any]]:
    before: State = {}
    for step, reply in zip(scenario.steps, replies, strict=True):
        changed = {
            part: value for part, value in reply["state"].items() if before.get(part, ...) != value
        }
        before = reply["state"]
        message = {"verb": step.verb} if isinstance(step, Expect) else step.message()
        if "died" in reply:
            yield {"message": message, "died": reply["died"].how, "state": {}}
        else:
            yield {"message": message, **reply, "state": changed}


def read(path: Path) -> Trace:
    header, *lines = map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
    if header["format"] != FORMAT:
        raise InputError(
            f"{path}:1: this vcspec reads trace format {FORMAT}, not {header['format']}"
        )
    return Trace(header["target"], header["version"], [_recording(line) for line in lines])


def _recording(line: dict[str, Any]) -> Recording:
    steps, replies, state = [], [], State()
    for entry in line["steps"]:
        message = entry.pop("message")
        steps.append(
            Expect.model_construct() if message["verb"] == Expect.verb else read_step(message)
        )
        if how := entry.get("died"):
            entry["died"] = Died(f"a recorded {how}", how, "")
        state = state | entry["state"]
        replies.append(entry | {"state": state})
    return Recording(
        line["name"], Scenario(line["subject"], Given(**line["given"]), tuple(steps)), replies
    )
