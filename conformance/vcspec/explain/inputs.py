"""Finds the Volcano Jobs in files and on stdin."""

import json
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from vcspec import yamlfile
from vcspec.errors import InputError
from vcspec.explain import indirect
from vcspec.explain.answer import API_VERSION, Answer, answer_for, refuse
from vcspec.explain.fields import Invalid, Manifest, group_and_kind
from vcspec.explain.owners import CRON_JOB, JOB_FLOW, Owner, Owners, rank, settings_of

MAX_BYTES = 512 * 2**20

_SPACE = re.compile(r"\s*")
_NO_KIND = "not a manifest, since it has no 'kind'; from kubectl, ask for -o yaml or -o json"


def _is_volcano_job(node: Any) -> bool:
    """A Job whose apiVersion is missing or nearly Volcano's counts, so that it is told so."""
    if not isinstance(node, dict) or node.get("kind") != "Job":
        return False
    return "volcano" in str(node.get("apiVersion") or "volcano")


def _check_depth(value: Any) -> None:
    level = [value]
    for _ in range(yamlfile.MAX_DEPTH + 1):
        level = [node for node in level if isinstance(node, dict | list)]
        if not level:
            return
        level = [x for node in level for x in (node.values() if isinstance(node, dict) else node)]
    raise ValueError("nested too deeply, on a line that the YAML reader will give")


@dataclass
class Reader:
    now: int
    on_job: Callable[[], None]
    source: str = ""  # what is being read
    answers: list[Answer] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)  # objects of other kinds
    errors: list[str] = field(default_factory=list)  # each with its file and place
    owners: Owners = field(default_factory=dict)

    def read(self, files: Iterable[str]) -> None:
        """`-` is stdin. What cannot be read is recorded, and the rest is still explained."""
        is_empty = True
        for name in files:
            self.source, file = ("<stdin>", sys.stdin.buffer) if name == "-" else (name, Path(name))
            try:
                for document in self._documents(yamlfile.read_text(file, self.source, MAX_BYTES)):
                    is_empty = False
                    self._take(document)
            except InputError as error:
                self.errors.append(str(error))
            except MemoryError:
                self.errors.append(f"{self.source}: too large for the memory that vcspec may use")
        if is_empty and not self.errors:
            self.errors.append("the input is empty")
        rank(answer for answer in self.answers if answer.owner)
        for answer in self.answers:
            answer.conclude(self.owners)

    def _documents(self, text: str) -> Iterable[Any]:
        try:
            # Far faster than the YAML reader, and it takes jq's stream of objects too.
            return list(self._json_values(text))
        except (ValueError, RecursionError):
            return yamlfile.documents(text, self.source, self._digest)

    def _json_values(self, text: str) -> Iterator[Any]:
        decoder = json.JSONDecoder(object_pairs_hook=self._json_object)
        end = 0
        while (gap := _SPACE.match(text, end)) and gap.end() < len(text):
            value, end = decoder.raw_decode(text, gap.end())
            _check_depth(value)
            yield value

    def _json_object(self, pairs: list[tuple[str, Any]]) -> Any:
        node = dict(pairs)
        if len(node) < len(pairs):
            raise ValueError("a duplicate key, whose line the YAML reader will give")
        if "spec" not in node or group_and_kind(node) != indirect.JOB:
            return node
        _check_depth(node)
        return self._digest(node)

    def _digest(self, node: Any) -> Any:
        """A Job gives way to its answer as soon as it is read, so a long List is never held."""
        if not _is_volcano_job(node):
            return node
        self.on_job()
        return answer_for(node, self.source, self.now)

    def _take(self, node: Any, line: int = 0) -> None:
        node = self._digest(node)
        line = yamlfile.line_of(node, (), line)
        kind = node.get("kind") if isinstance(node, dict) else None
        if isinstance(node, Answer):
            self._record(node)
        elif isinstance(node, list):
            for index, item in enumerate(node):
                self._take(item, yamlfile.line_of(node, [index], line))
        elif isinstance(node, dict) and isinstance(node.get("items", ()), list | None):
            self._take(node["items"], line)
        elif isinstance(kind, str) and (node.get("apiVersion") != API_VERSION or kind == "CronJob"):
            answers = list(self._answers_in(node, line, "default"))
            self._record(*answers)
            if not answers and group_and_kind(node) != JOB_FLOW:
                self.skipped[f"{node.get('apiVersion')} Job" if kind == "Job" else kind] += 1
        elif node is not None:
            place = f"{self.source}:{line}" if line else self.source
            cause = f"the kind of a Volcano Job is 'Job', not '{kind}'" if kind else _NO_KIND
            self.errors.append(f"{place}: {cause}")

    def _record(self, *answers: Answer) -> None:
        for answer in answers:
            answer.namespace = answer.namespace or "default"
            self.answers.append(answer)
            if answer.invalid_at:
                name = f"{answer.namespace}/{answer.name}"
                self.errors.append(f"{answer.invalid_at}: {name} is {answer.reason}")

    def _answers_in(self, node: Manifest, line: int, namespace: str) -> Iterator[Answer]:
        kind, metadata = group_and_kind(node), node.get("metadata")
        metadata = metadata if isinstance(metadata, dict) else {}
        namespace = str(metadata.get("namespace") or namespace)
        itself = Owner(kind, str(metadata.get("name") or metadata.get("generateName")))
        try:
            if kind in (CRON_JOB, JOB_FLOW):
                self.owners[kind, namespace, itself.name] = settings_of(node)
            specs = indirect.job_specs(node) if kind in indirect.TEMPLATES else []
        except Invalid as invalid:
            refuse(answer := Answer(namespace, itself.name), invalid, node, self.source)
            yield answer
            return
        for spec in specs:
            answer = answer_for(node, self.source, self.now, spec, specs)
            answer.namespace, answer.origin = namespace, f"for each Job made from this {kind[1]}"
            answer.owner = indirect.maker(itself)
            yield answer
        for found, at in () if specs else indirect.inside(node, line):
            for answer in self._answers_of(found, at, namespace):
                answer.namespace = answer.namespace or namespace
                answer.origin = f"{answer.origin}, inside {itself}".removeprefix(", ")
                yield answer

    def _answers_of(self, found: Any, line: int, namespace: str) -> Iterator[Answer]:
        if isinstance(found, dict) and not _is_volcano_job(found):
            yield from self._answers_in(found, line, namespace)
        elif not isinstance(found, str):
            yield self._digest(found)
        else:
            place = f"{self.source}:{line}" if line else self.source
            within = replace(self, source=f"{place}, in its text")
            try:
                documents = indirect.documents_in(found, within.source)
            except InputError:
                self.skipped[f"text at {place} that may make a Job, and is not YAML"] += 1
                return
            for each, at in indirect.inside(documents, 0):
                if not isinstance(each, str):
                    yield from within._answers_of(each, at, namespace)
