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
from vcspec.explain.owners import CRON_JOB, JOB_FLOW, Owner, Owners, settings_of

MAX_BYTES = 512 * 2**20

_SPACE = re.compile(r"\s*")
_NO_KIND = "not a manifest, since it has no 'kind'; from kubectl, ask for -o yaml or -o json"


@dataclass
class Findings:
    answers: list[Answer] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)  # objects of other kinds
    errors: list[str] = field(default_factory=list)  # each with its file and place
    owners: Owners = field(default_factory=Owners)


def explain_files(files: Iterable[str], now: int, on_job: Callable[[], None]) -> Findings:
    """`-` is stdin. What cannot be read is recorded, and the rest is still explained."""
    findings = Findings()
    documents = 0
    for file in files:
        reader = _Reader("<stdin>" if file == "-" else file, now, on_job, findings)
        try:
            opened = sys.stdin.buffer if file == "-" else Path(file)
            for document in reader.documents(yamlfile.read_text(opened, reader.source, MAX_BYTES)):
                documents += 1
                reader.take(document)
        except InputError as error:
            findings.errors.append(str(error))
        except MemoryError:
            findings.errors.append(f"{reader.source}: too large for the memory that vcspec may use")
    if not documents and not findings.errors:
        findings.errors.append("the input is empty")
    findings.owners.rank(filter(None, (answer.owned for answer in findings.answers)))
    for answer in findings.answers:
        answer.conclude(findings.owners)
    return findings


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
class _Reader:
    source: str
    now: int
    on_job: Callable[[], None]
    findings: Findings

    def documents(self, text: str) -> Iterable[Any]:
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

    def take(self, node: Any, line: int = 0) -> None:
        node = self._digest(node)
        line = yamlfile.line_of(node, (), line)
        kind = node.get("kind") if isinstance(node, dict) else None
        if isinstance(node, Answer):
            self._record(node)
        elif isinstance(node, list):
            for index, item in enumerate(node):
                self.take(item, yamlfile.line_of(node, [index], line))
        elif isinstance(node, dict) and isinstance(node.get("items", ()), list | None):
            self.take(node["items"], line)
        elif isinstance(kind, str) and (node.get("apiVersion") != API_VERSION or kind == "CronJob"):
            if not self._take_other(node, line):
                self.findings.skipped[
                    f"{node.get('apiVersion')} Job" if kind == "Job" else kind
                ] += 1
        elif node is not None:
            place = f"{self.source}:{line}" if line else self.source
            cause = f"the kind of a Volcano Job is 'Job', not '{kind}'" if kind else _NO_KIND
            self.findings.errors.append(f"{place}: {cause}")

    def _record(self, answer: Answer) -> None:
        answer.namespace = answer.namespace or "default"
        self.findings.answers.append(answer)
        if answer.invalid_at:
            name = f"{answer.namespace}/{answer.name}"
            self.findings.errors.append(f"{answer.invalid_at}: {name} is {answer.reason}")

    def _take_other(self, node: Manifest, line: int) -> bool:
        """Whether it has any bearing on Jobs."""
        answers = list(self._answers_in(node, line, "default"))
        for answer in answers:
            self._record(answer)
        return bool(answers) or group_and_kind(node) == JOB_FLOW

    def _answers_in(self, node: Manifest, line: int, namespace: str) -> Iterator[Answer]:
        kind, metadata = group_and_kind(node), node.get("metadata")
        metadata = metadata if isinstance(metadata, dict) else {}
        namespace = str(metadata.get("namespace") or namespace)
        itself = Owner(kind, str(metadata.get("name") or metadata.get("generateName")))
        try:
            if kind in (CRON_JOB, JOB_FLOW):
                self.findings.owners.add(kind, namespace, itself.name, settings_of(node))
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
                self.findings.skipped[f"text at {place} that may make a Job, and is not YAML"] += 1
                return
            for each, at in indirect.inside(documents, 0):
                if not isinstance(each, str):
                    yield from within._answers_of(each, at, namespace)
