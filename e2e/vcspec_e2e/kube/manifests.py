"""Reads CRDs and policies from files, and puts them on an API server of our own."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from vcspec.target_api import InputError, yamlfile
from vcspec_e2e.kube import labels
from vcspec_e2e.kube.api import APPLY, Api, ApiError
from vcspec_e2e.kube.clock import poll
from vcspec_e2e.kube.resources import POLICY_BINDINGS, Object, Resource, condition

_SUFFIXES = (".yaml", ".yml", ".json")
_FIRST = ("Namespace", "CustomResourceDefinition")
_SERVED_WITHIN = 10.0
_AS_OWNER = {"fieldManager": "vcspec", "force": "true"}


@dataclass(frozen=True)
class Manifest:
    source: str  # file and line
    body: Object


def read(paths: Iterable[Path]) -> list[Manifest]:
    """Of each file, and of the YAML and JSON files in each folder, in an order that can apply."""
    manifests: list[Manifest] = []
    for path in paths:
        files = [path]
        if path.is_dir():
            files = sorted(file for file in path.iterdir() if file.suffix.lower() in _SUFFIXES)
        found = [m for file in files for doc in yamlfile.read(file) for m in _objects(doc, file)]
        if not found:
            raise InputError(f"{path}: holds no manifest")
        manifests += found
    return sorted(manifests, key=lambda manifest: manifest.body["kind"] not in _FIRST)


def _objects(document: Any, file: Path) -> Iterator[Manifest]:
    source = f"{file}:{yamlfile.line_of(document, [])}"
    if not isinstance(document, dict):
        raise InputError(f"{source}: not a Kubernetes object")
    if document.get("kind") == "List" and isinstance(document.get("items"), list):
        for item in document["items"]:
            yield from _objects(item, file)
        return
    body = yamlfile.typed(document)
    metadata = body.get("metadata")
    name = metadata.get("name") if isinstance(metadata, dict) else None
    needed = {"apiVersion": body.get("apiVersion"), "kind": body.get("kind"), "metadata.name": name}
    for field, value in needed.items():
        if not value or not isinstance(value, str):
            raise InputError(f"{source}: not a Kubernetes object: {field} is missing, or not text")
    for stale in ("resourceVersion", "uid", "managedFields"):  # as kubectl get leaves them
        metadata.pop(stale, None)
    yield Manifest(source, body)


def apply(api: Api, manifests: Iterable[Manifest]) -> None:
    """Server-side: Volcano's CRDs are too large for the annotation that the other way uses."""
    for manifest in manifests:
        body = manifest.body
        resource, namespaced = _resource(api, manifest)
        namespace = body["metadata"].get("namespace", "default") if namespaced else None
        path = resource.path(namespace, quote(body["metadata"]["name"], safe=""))
        try:
            stored = api.request("PATCH", path, body, patch=APPLY, **_AS_OWNER).body
        except ApiError as error:
            raise InputError(f"{manifest.source}: refused: {error.message[:600]}") from None
        if resource.kind == "CustomResourceDefinition":
            if not poll(partial(_is_served, api, path), _SERVED_WITHIN):
                cause = condition(api.get(path), "NamesAccepted").get("message", "")
                raise InputError(f"{manifest.source}: the CRD is not established: {cause}")
        elif resource == POLICY_BINDINGS:
            matched = _with_opt_out(stored["spec"].get("matchResources", {}), labels.NO_POLICY)
            api.patch(path, {"spec": {"matchResources": matched}})
        elif resource.kind.endswith("WebhookConfiguration"):
            hooks = [_with_opt_out(hook, labels.NO_WEBHOOK) for hook in stored.get("webhooks", [])]
            api.patch(path, {"webhooks": hooks})


def _resource(api: Api, manifest: Manifest) -> tuple[Resource, bool]:
    version, kind = manifest.body["apiVersion"], manifest.body["kind"]
    for found in api.find(Resource(quote(version), "", kind).root).get("resources", []):
        if found["kind"] == kind and "/" not in found["name"]:
            return Resource(version, found["name"], kind), found["namespaced"]
    raise InputError(f"{manifest.source}: the API server has no {kind} in {version}; add its CRD")


def _is_served(api: Api, crd_path: str) -> bool:
    crd = api.get(crd_path)
    spec = crd["spec"]
    versions = [f"{spec['group']}/{v['name']}" for v in spec["versions"] if v["served"]]
    return condition(crd, "Established").get("status") == "True" and all(
        api.serves(Resource(version, spec["names"]["plural"], "")) for version in versions
    )


def _with_opt_out(matching: Object, label: str) -> Object:
    """So that one API server can serve the cases with a layer and those without it."""
    selector = matching.get("namespaceSelector", {})
    opt_out = {"key": label, "operator": "DoesNotExist"}
    expressions = [*selector.get("matchExpressions", []), opt_out]
    return matching | {"namespaceSelector": selector | {"matchExpressions": expressions}}
