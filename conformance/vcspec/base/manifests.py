"""Job manifests that cases refer to."""

import copy
import os
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from vcspec import yamlfile
from vcspec.resources import FIXTURES

MINIMAL = "minimal-job.yaml"


def load_job(name: str, case_folder: Path | None) -> dict[str, Any]:
    """The Volcano Job in the file `name`, beside the case or else in fixtures/manifests."""
    folders = [*filter(None, [case_folder]), FIXTURES / "manifests"]
    path = next((folder / name for folder in folders if os.path.isfile(folder / name)), None)
    if path is None:
        raise ValueError(f"no manifest '{name}' beside the case or among vcspec's fixtures")
    return changed(_only_job(yamlfile.read_text(path, str(path)), str(path)), {})


@lru_cache(maxsize=8)
def _only_job(text: str, source: str) -> dict[str, Any]:
    jobs = list(_jobs(yamlfile.documents(text, source)))
    if len(jobs) != 1:
        raise ValueError(f"{source} holds {len(jobs)} Volcano Jobs; a case needs exactly one")
    job = yamlfile.typed(jobs[0])
    metadata = jobs[0]["metadata"] if isinstance(jobs[0].get("metadata"), dict) else {}
    # What a cluster added to a saved Job is left out: it would refuse to create it like that.
    name = metadata.get("name") or f"{metadata.get('generateName') or ''}job"
    kept = {key: job["metadata"][key] for key in ("labels", "annotations") if key in metadata}
    job.pop("status", None)
    return {**job, "metadata": {"name": str(name), **kept}}


def _jobs(documents: Iterable[Any]) -> Iterator[dict[str, Any]]:
    for document in documents:
        if not isinstance(document, dict):
            continue
        kind, group = str(document.get("kind")), str(document.get("apiVersion")).partition("/")[0]
        if kind.endswith("List") and isinstance(document.get("items"), list):
            yield from _jobs(document["items"])
        elif (group, kind) == ("batch.volcano.sh", "Job"):
            yield document


def changed(job: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A copy with each dotted path under `spec` set. The index after a list's last appends."""
    job = copy.deepcopy(job)
    for path, value in changes.items():
        node, (*parents, last) = job.get("spec"), path.split(".")
        try:
            if any(part.startswith("-") for part in (*parents, last)):
                raise IndexError
            for part in parents:
                node = node[int(part)] if isinstance(node, list) else node[part]  # type: ignore[index]
            if isinstance(node, list) and int(last) <= len(node):
                node[int(last) : int(last) + 1] = [value]
            else:
                node[last] = value  # type: ignore[index]
        except (KeyError, IndexError, TypeError, ValueError):
            raise ValueError(f"the Job has no place spec.{path}") from None
    tasks = job["spec"].get("tasks") if isinstance(job.get("spec"), dict) else None
    if not isinstance(tasks, list) or not all(map(_has_pod_spec, tasks)):
        raise ValueError("the Job needs spec.tasks, each with a template.spec")
    return job


def _has_pod_spec(task: Any) -> bool:
    template = task.get("template") if isinstance(task, dict) else None
    return isinstance(template, dict) and isinstance(template.get("spec"), dict)
