"""The admission policies that we put on a cluster of our own."""

from dataclasses import replace

from vcspec.target_api import FIXTURES, TargetError
from vcspec_e2e.kube import labels, manifests
from vcspec_e2e.kube.api import ApiError
from vcspec_e2e.kube.resources import MUTATING_POLICIES, NAMESPACES, PODS
from vcspec_e2e.kube.run import LiveRun

_FOLDER = FIXTURES / "policies"


def install_default_ttl(run: LiveRun) -> bool:
    """False if the server has no mutating policies. They are in beta until Kubernetes 1.36."""
    stable = MUTATING_POLICIES.api_version
    for version in (stable, f"{stable}beta1"):
        if run.api.serves(replace(MUTATING_POLICIES, api_version=version)):
            for manifest in manifests.read([_FOLDER / "default-ttl.yaml"]):
                manifest.body["apiVersion"] = version
                manifests.apply(run.api, [manifest])
            return True
    return False


class PolicyFaults:
    """Refuses a pod's binds, and the deletes of a Job by Volcano's components."""

    def __init__(self, run: LiveRun) -> None:
        """Policies take effect in the order they came, so on return all earlier ones have too."""
        self._run = run
        manifests.apply(run.api, manifests.read([_FOLDER / "refusals.yaml"]))
        self.refuse("bind", run.new_namespace(), "any", 403, None)

    def refuse(self, call: str, namespace: str, name: str, status: int, times: int | None) -> None:
        self._switch(namespace, name, True)

    def mend(self, call: str, namespace: str, name: str) -> None:
        self._switch(namespace, name, False)

    def _switch(self, namespace: str, name: str, on: bool) -> None:
        run, mark = self._run, {labels.REFUSE + name: "true" if on else None}
        run.api.patch(NAMESPACES.path(None, namespace), {"metadata": {"labels": mark}})
        if not run.wait(lambda: self._refuses(namespace, name) == on, run.timeout):
            raise TargetError("admission policies do not take effect")

    def _refuses(self, namespace: str, name: str) -> bool:
        """By a bind, which is judged whether or not there is such a pod."""
        binding = {"metadata": {"name": name}, "target": {"name": "nowhere"}}
        try:
            path = PODS.path(namespace, name, "binding")
            self._run.api.request("POST", path, binding, dryRun="All")
        except ApiError as error:
            return "ValidatingAdmissionPolicy" in error.message
        return False
