"""Volcano's components in a cluster: finding them, and knowing when one has died."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath

from vcspec.target_api import TargetError, text
from vcspec_e2e.clusters.flags import flag_value
from vcspec_e2e.kube.api import Api, ApiError
from vcspec_e2e.kube.resources import DEPLOYMENTS, PODS, Object, condition

# A mirror or a fork may rename the images, so each is also known by its label and by its own flag.
_CONTROLLER = ("vc-controller-manager", "volcano-controller", "--worker-threads-for-gc")
_AGENT_SCHEDULER = ("vc-agent-scheduler", "agent-scheduler", "--scheduler-worker-count")
_WEBHOOK = ("vc-webhook-manager", "volcano-admission", "--enabled-admission")


@dataclass
class Installed:
    deployment: Object
    container: Object
    restarts: dict[str, int] = field(default_factory=dict)
    """How often each of its pods had restarted when we last knew it to be well."""

    @classmethod
    def among(cls, deployments: list[Object], signs: tuple[str, str, str]) -> "Installed | None":
        program, app, flag = signs
        by_label = None
        for deployment in deployments:
            template = deployment["spec"]["template"]
            for container in template["spec"]["containers"]:
                found = cls(deployment, container)
                image = container["image"].rpartition("/")[2].partition("@")[0].partition(":")[0]
                words = [PurePosixPath(word.partition("=")[0]).name for word in found.arguments]
                if image == program or program in words or flag in words:
                    return found
                if template["metadata"].get("labels", {}).get("app") == app:
                    by_label = by_label or found
        return by_label

    @property
    def name(self) -> str:
        return str(self.deployment["metadata"]["name"])

    @property
    def version(self) -> str:
        image: str = self.container["image"]
        return image.rpartition("/")[2].partition("@")[0].partition(":")[2] or "latest"

    @property
    def arguments(self) -> list[str]:
        return [*self.container.get("command", []), *self.container.get("args", [])]

    def pods(self, api: Api) -> dict[str, Object]:
        marks = self.deployment["spec"]["template"]["metadata"]["labels"]
        wanted = ",".join(f"{key}={value}" for key, value in marks.items())
        path = PODS.path(self.deployment["metadata"]["namespace"])
        return {pod["metadata"]["uid"]: pod for pod in api.get(path, labelSelector=wanted)["items"]}

    def note_restarts(self, api: Api) -> bool:
        """Whether it has a ready pod."""
        self.restarts = {uid: _restarts(p) for uid, p in self.pods(api).items() if _is_ready(p)}
        return bool(self.restarts)

    def check(self, api: Api) -> None:
        known = self.restarts
        pods = self.pods(api) if known else {}
        for uid, count in known.items() if known is self.restarts else ():  # else we restarted it
            pod = pods.get(uid)
            if pod is None:
                raise TargetError(f"{self.name} lost its pod during the run")
            if _restarts(pod) != count or not _is_ready(pod):
                raise TargetError(f"{self.name} died during the run{self.log_tail(api, pod)}")

    def log_tail(self, api: Api, pod: Object) -> str:
        statuses = pod["status"].get("containerStatuses", [])
        ours = [status for status in statuses if status["name"] == self.container["name"]]
        again = any("running" in s.get("state", {}) and s["restartCount"] for s in ours)
        query = {"container": self.container["name"], "previous": str(again).lower()}
        try:
            return text.end_of(api.text(PODS.path_of(pod, "log"), tailLines="2000", **query))
        except ApiError as error:
            return f"; its log cannot be read: {error.message[:300]}"


class Volcano:
    """What a cluster runs of it."""

    def __init__(self, api: Api) -> None:
        self._api, deployments = api, api.items(DEPLOYMENTS)
        self.controller = Installed.among(deployments, _CONTROLLER)
        self.agent = agent = Installed.among(deployments, _AGENT_SCHEDULER)
        webhook = Installed.among(deployments, _WEBHOOK)
        self.watched = list(filter(None, [self.controller, agent, webhook]))
        named = flag_value(agent.arguments, "--scheduler-name") if agent else None
        self.scheduler_name = (named or "agent-scheduler") if agent else None

    def check(self) -> None:
        for component in list(self.watched):
            component.check(self._api)


def _is_ready(pod: Object) -> bool:
    going = pod["metadata"].get("deletionTimestamp")
    return condition(pod, "Ready").get("status") == "True" and not going


def _restarts(pod: Object) -> int:
    return sum(status["restartCount"] for status in pod["status"].get("containerStatuses", []))
