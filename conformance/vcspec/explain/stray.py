"""Finds a TTL that was meant, but misspelt or put where the collector does not look."""

import difflib
import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import Any

from vcspec.explain.fields import FieldPath, Manifest, dotted
from vcspec_reference.admission.admission import TTL

_SHORT_FORMS = ("ttl", "ttlseconds", "ttlafterfinished")
_FREE_FORM = ("labels", "annotations", "nodeSelector")


def stray_ttls(manifest: Manifest, spec: FieldPath, specs: Collection[FieldPath]) -> Iterator[str]:
    """For the Job's `spec`, which in a template is one of several `specs`."""
    for path in _look_alikes(manifest, ()):
        inside = next((other for other in specs if path[: len(other)] == other), spec)
        if inside == spec and path != (*spec, TTL):
            fault = "misspelt" if path[:-1] == spec else "misplaced"
            yield f"{dotted(path)} is {fault} and has no effect; the TTL is {dotted(spec)}.{TTL}"


def _look_alikes(node: Any, path: FieldPath) -> Iterator[FieldPath]:
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        if key == "managedFields":  # the server's own list of field names
            continue
        # A label called `ttl` is somebody's own, not a slip.
        if isinstance(key, str) and _resembles_ttl(key, not path or path[-1] not in _FREE_FORM):
            yield (*path, key)
        elif isinstance(value, dict | list):
            yield from _look_alikes(value, (*path, key))


@lru_cache(maxsize=4096)
def _resembles_ttl(key: str, short_forms: bool) -> bool:
    letters = re.sub("[^a-z]", "", key.rpartition("/")[2].lower())
    if letters in _SHORT_FORMS:
        return short_forms
    return bool(difflib.get_close_matches(letters, [TTL.lower()], cutoff=0.8))
