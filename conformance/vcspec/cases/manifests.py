"""Job manifests that cases refer to."""

import copy
from pathlib import Path
from typing import Any

from vcspec import yamlfile
from vcspec.resources import FIXTURES

MINIMAL = "minimal-job.yaml"


def load_job(name: str, case_folder: Path | None) -> dict[str, Any]:
    """The Volcano Job in the file `name`, beside the case or else in fixtures/manifests."""
    folders = [*filter(None, [case_folder]), FIXTURES / "manifests"]
    path = next((folder / name for folder in folders if (folder / name).is_file()), None)
    if path is None:
        raise ValueError(f"no manifest '{name}' beside the case or among vcspec's fixtures")
    jobs = [d for d in yamlfile.read(path) if isinstance(d, dict) and d.get("kind") == "Job"]
    if len(jobs) != 1:
        raise ValueError(f"{path} holds {len(jobs)} Jobs; a case needs exactly one")
    job: dict[str, Any] = yamlfile.typed(jobs[0])
    return changed(job, {})


def changed(job: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A copy with each dotted path under `spec` set. The index after a list's last appends."""
    job = copy.deepcopy(job)
    for path, value in changes.items():
        node, (*parents, last) = job.get("spec"), path.split(".")
        try:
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
