"""What a real implementation answered, recorded so that the model can be held to it without Go.

A trace is gzipped JSON lines: a header, then one scenario a line. Each step has its message, its
result, and the parts of the state that it changed, or else says how the target died.
"""

import gzip
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

from vcspec.base import Expect, Given, State
from vcspec.engine.transcript import Transcript
from vcspec.errors import Died, InputError
from vcspec.targets.base import TargetInfo
from vcspec.targets.protocol import read_step

FORMAT = 1


@dataclass(frozen=True)
class Trace:
    target: str
    version: str
    transcripts: list[tuple[str, Transcript]]  # each with its name


def write(target: TargetInfo, transcripts: Iterable[tuple[str, Transcript]], path: Path) -> None:
    lines = [{"format": FORMAT, "target": target.name, "version": target.version}]
    lines += [
        {
            "name": name,
            "subject": transcript.subject,
            "given": transcript.given.model_dump(exclude_defaults=True),
            "steps": list(_changes(transcript)),
        }
        for name, transcript in transcripts
    ]
    text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
    path.write_bytes(gzip.compress(text.encode(), mtime=0))


def _changes(transcript: Transcript) -> Iterator[dict[str, Any]]:
    before: State = {}
    for step, reply in zip_longest(transcript.steps, transcript.replies):
        message = {"verb": step.verb} if isinstance(step, Expect) else step.message()
        if reply:
            state = reply["state"]
            changed = {part: state[part] for part in state if before.get(part, ...) != state[part]}
            yield {"message": message, **reply, "state": changed}
            before = state
        elif transcript.death:
            yield {"message": message, "died": transcript.death.how, "state": {}}


def read(path: Path) -> Trace:
    header, *lines = map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
    if header["format"] != FORMAT:
        raise InputError(
            f"{path}:1: this vcspec reads trace format {FORMAT}, not {header['format']}"
        )
    transcripts = [(line["name"], _transcript(line)) for line in lines]
    return Trace(header["target"], header["version"], transcripts)


def _transcript(line: dict[str, Any]) -> Transcript:
    transcript, state = Transcript(line["subject"], Given(**line["given"])), dict[str, Any]()
    for entry in line["steps"]:
        message = entry.pop("message")
        looks = message["verb"] == Expect.verb
        transcript.steps.append(Expect.model_construct() if looks else read_step(message))
        if how := entry.get("died"):
            transcript.death = Died(f"a recorded {how}", how, "")
        else:
            state = state | entry["state"]
            transcript.replies.append(entry | {"state": state})
    return transcript
