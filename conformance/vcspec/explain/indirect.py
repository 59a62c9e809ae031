"""The Jobs that a manifest of another kind will make, or has inside it."""

import re
from collections.abc import Iterator
from typing import Any

from vcspec import yamlfile
from vcspec.explain.answer import Answer
from vcspec.explain.fields import FieldPath, Manifest, entries, group_and_kind
from vcspec.explain.owners import CRON_JOB, JOB_FLOW, Owner

JOB = ("batch.volcano.sh", "Job")
_JOB_TEMPLATE = ("flow.volcano.sh", "JobTemplate")
_HYPER_JOB = ("training.volcano.sh", "HyperJob")
TEMPLATES = (CRON_JOB, _JOB_TEMPLATE, _HYPER_JOB)

_COPIES = ("status", "managedFields", "kubectl.kubernetes.io/last-applied-configuration")
_AS_TEXT = re.compile(r"""apiVersion["']?\s*:\s*["']?batch\.volcano\.sh/""")
_PLACEHOLDER = re.compile(r"\{\{-?([^{}\n]*)\}\}|\$\(([^()\n]*)\)")  # Argo's and Tekton's


def job_specs(template: Manifest) -> list[FieldPath]:
    if group_and_kind(template) == _HYPER_JOB:
        return [(*path, "templateSpec") for path in entries(template, ("spec", "replicatedJobs"))]
    return [("spec", "jobTemplate", "spec") if group_and_kind(template) == CRON_JOB else ("spec",)]


def maker(template: Owner) -> Owner:
    """The owner of the Jobs that are made from a template."""
    by_flow = template.group_and_kind == _JOB_TEMPLATE
    return Owner(JOB_FLOW, "(whichever uses it)") if by_flow else template


def inside(node: Any, line: int) -> Iterator[tuple[Any, int]]:
    """Each Job or template, and each text that may hold some, with its line.

    A reference to a Job has its kind too, and no spec.
    """
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        at = yamlfile.line_of(node, [key], line)
        whole = isinstance(value, dict) and "spec" in value
        if key in _COPIES:
            continue
        if isinstance(value, Answer) or (whole and group_and_kind(value) in (JOB, *TEMPLATES)):
            yield value, at
        elif isinstance(value, dict | list):
            yield from inside(value, at)
        elif isinstance(value, str) and _AS_TEXT.search(value):
            yield value, at


def documents_in(text: str, source: str) -> list[Any]:
    """Placeholders become plain text, since YAML would take most for mappings."""
    plain = _PLACEHOLDER.sub(lambda found: re.sub(r"[^\w.<>]", "", f"<<{found[0]}>>"), text)
    return list(yamlfile.documents(plain, source))
