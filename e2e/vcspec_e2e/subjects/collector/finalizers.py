"""Our finalizer, with which a case holds an object."""

from vcspec_e2e import labels
from vcspec_e2e.kube.api import Api, ApiError
from vcspec_e2e.kube.resources import Object, Resource


def release(api: Api, kind: Resource, stored: Object) -> None:
    """Removes our finalizer, and leaves those of others."""
    while current := api.find(kind.path_of(stored)):
        metadata = current["metadata"]
        held = metadata.get("finalizers", [])
        if metadata["uid"] != stored["metadata"]["uid"] or labels.FINALIZER not in held:
            return
        change = {
            "resourceVersion": metadata["resourceVersion"],
            "finalizers": [name for name in held if name != labels.FINALIZER],
        }
        try:
            api.patch(kind.path_of(stored), {"metadata": change})
        except ApiError as error:
            if error.status != 409:
                raise
