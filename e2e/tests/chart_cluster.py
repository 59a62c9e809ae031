"""Volcano's Helm chart on the local control plane, as a stand-in for kind and for a user's cluster.

Its Deployments, service accounts and rights are the chart's own. In place of a kubelet, each of
their pods is run as a plain process.
"""

import subprocess
import threading
import time
from base64 import b64encode
from contextlib import ExitStack, contextmanager
from unittest import mock

from live_support import eventually, write_kubeconfig

from vcspec.runner.plan import RunOptions
from vcspec.runner.runner import run_cases
from vcspec.targets.base import TargetSpec
from vcspec_e2e import targets
from vcspec_e2e.clusters.existing.installed import Volcano
from vcspec_e2e.clusters.flags import with_flags
from vcspec_e2e.clusters.kind import controls
from vcspec_e2e.clusters.kind.target import chart_arguments
from vcspec_e2e.clusters.local import volcano
from vcspec_e2e.clusters.local.credentials import CONTEXT, HOST
from vcspec_e2e.clusters.local.plane import ControlPlane, free_ports
from vcspec_e2e.clusters.local.proxy import Proxy
from vcspec_e2e.clusters.settings import KindSettings
from vcspec_e2e.kube import manifests
from vcspec_e2e.kube.resources import NAMESPACES, NODES, PODS, Resource

NAMESPACE = "volcano-system"
PROGRAMS = ("controller-manager", "webhook-manager", "agent-scheduler")
CONTROLLERS = ("deployment-controller", "replicaset-controller", "namespace-controller")
ACCOUNTS = Resource("v1", "serviceaccounts", "ServiceAccount")
HELD = {"metadata": {"finalizers": ["vcspec.test/process"]}}  # so that it outlasts its process


def rendered_chart(file):
    settings = KindSettings(chart=volcano.module_folder() / "installer/helm/chart/volcano")
    file.write_bytes(subprocess.check_output(["helm", "template", *chart_arguments(settings)]))
    return manifests.read([file])


class SlowProxy(Proxy):
    def __init__(self, cluster):
        self._cluster = cluster
        super().__init__(cluster.plane.credentials)

    def await_turn_of_pod_event(self):
        time.sleep(self._cluster.pod_news_delay)


class ChartCluster:
    def __init__(self, stack, logs=None):
        self.plane = plane = ControlPlane(None, logs, 120, stack)
        self.api, self.kubeconfig = plane.api, plane.kubeconfig
        self.pod_news_delay = 0  # seconds, on the way to the scheduler
        self._before_scheduler = SlowProxy(self)
        stack.callback(self._before_scheduler.close)
        (self._webhook_port,) = free_ports(1)
        self._restarts, self._stopped = {}, threading.Event()
        chart = rendered_chart(plane.processes.folder / "chart.yaml")
        hooks = [m for m in chart if m.body["kind"].endswith("WebhookConfiguration")]
        self.api.request("POST", NAMESPACES.path(), {"metadata": {"name": NAMESPACE}})
        manifests.apply(self.api, [m for m in chart if m not in hooks and m.body["kind"] != "Job"])
        volcano.create_queues(plane)
        for configuration in hooks:
            self._apply_webhooks(configuration.body)
        plane.start_controllers(*CONTROLLERS)
        kubelet = threading.Thread(target=self._keep_pods_running)
        kubelet.start()
        stack.callback(kubelet.join)
        stack.callback(self._stopped.set)
        self.await_components()

    def await_components(self):
        for component in Volcano(self.api).watched:
            eventually(lambda component=component: component.note_restarts(self.api))

    @property
    def restarts(self):
        return sum(self._restarts.values())

    def pretend_to_have_a_kubelet(self):
        status = {"conditions": [{"type": "Ready", "status": "True"}]}
        status["nodeInfo"] = {"kubeletVersion": "v1.34.3"}
        node = {"metadata": {"name": "control-plane"}, "status": status}
        return self.api.request("POST", NODES.path(), node).body

    @contextmanager
    def as_kind(self, follow=None):
        """`--target kind` then takes this cluster, in place of making one."""

        def kind(spec):
            with ExitStack() as stack:
                tail = follow or [*controls.FOLLOW, str(self.plane.audit_file)]
                ours = TargetSpec(f"cluster:{CONTEXT}", timeout=spec.timeout)
                return controls.own(ours, self.kubeconfig, tail, KindSettings().tolerance, stack)

        with mock.patch.object(targets, "kind", kind):
            yield TargetSpec("kind")

    def run_as_kind(self, *selectors):
        with self.as_kind() as spec:
            return run_cases(RunOptions(spec=spec, selectors=selectors))

    def run_as_cluster(self, *selectors, **settings):
        settings = {"kubeconfig": self.kubeconfig, "made-up-nodes": "true"} | settings
        spec = TargetSpec(f"cluster:{CONTEXT}", settings={k: [str(v)] for k, v in settings.items()})
        return run_cases(RunOptions(spec=spec, selectors=selectors))

    def _apply_webhooks(self, configuration):
        """Not through `manifests`, which would add the way out that the chart's values must."""
        authority = b64encode(self.plane.credentials.certificate.read_bytes()).decode()
        for hook in configuration["webhooks"]:
            url = f"https://{HOST}:{self._webhook_port}{hook['clientConfig']['service']['path']}"
            hook["clientConfig"] = {"url": url, "caBundle": authority}
        resource = Resource(configuration["apiVersion"], f"{configuration['kind'].lower()}s", "")
        self.api.request("POST", resource.path(), configuration)

    def _keep_pods_running(self):
        running = self.plane.processes.running
        while not self._stopped.wait(0.1):
            for pod in self.api.get(PODS.path(NAMESPACE))["items"]:
                name, image = pod["metadata"]["name"], pod["spec"]["containers"][0]["image"]
                program = next((p for p in PROGRAMS if f"/vc-{p}:" in image), None)
                if pod["metadata"].get("deletionTimestamp"):
                    self._end(name)
                    self.api.patch(PODS.path_of(pod), {"metadata": {"finalizers": None}})
                elif program and (name not in running or running[name].poll() is not None):
                    self._restarts[name] = self._restarts.get(name, -1) + 1
                    self._end(name)
                    self._start(pod, program)

    def _end(self, name):
        if process := self.plane.processes.running.pop(name, None):
            process.kill()
            process.wait()

    def _start(self, pod, program):
        plane, name = self.plane, pod["metadata"]["name"]
        self.api.patch(PODS.path_of(pod), HELD)
        if not self.api.find(PODS.path_of(pod)):
            return
        certificate = plane.credentials.certificate
        asked = self.api.request(
            "POST", ACCOUNTS.path(NAMESPACE, pod["spec"]["serviceAccountName"], "token"), {}
        )
        slow = f"https://{HOST}:{self._before_scheduler.server_port}"
        kubeconfig = write_kubeconfig(
            plane.processes.folder / f"{name}.kubeconfig",
            slow if name.startswith("volcano-agent-scheduler") else self.api.server,
            asked.body["status"]["token"],
            **{"certificate-authority": str(certificate)},
        )
        flags = {"--kubeconfig": kubeconfig, "--enable-healthz": "false", "-v": 0}
        if program == "webhook-manager":
            flags |= {"--listen-address": HOST, "--port": self._webhook_port}
            flags |= {"--tls-cert-file": certificate, "--ca-cert-file": certificate}
            flags |= {"--tls-private-key-file": plane.credentials.key, "--admission-conf": ""}
        else:
            flags["--enable-metrics"] = "false"
        if program == "agent-scheduler":
            flags["--scheduler-conf"] = self._scheduler_conf()
        (container,) = pod["spec"]["containers"]
        plane.processes.start(
            name, volcano.released(program) + with_flags(container["args"], flags)
        )
        if program == "webhook-manager":
            plane.await_port(name, self._webhook_port, 120)
        status = {"name": container["name"], "restartCount": self._restarts[name]}
        ready = {"conditions": [{"type": "Ready", "status": "True"}], "phase": "Running"}
        ready["containerStatuses"] = [status | {"ready": True, "image": "", "imageID": ""}]
        self.api.patch(PODS.path_of(pod, "status"), {"status": ready})

    def _scheduler_conf(self):
        file = self.plane.processes.folder / "conf" / "agent-scheduler.conf"
        if not file.exists():
            path = f"/api/v1/namespaces/{NAMESPACE}/configmaps/volcano-agent-scheduler-configmap"
            file.parent.mkdir()
            file.write_text(self.api.get(path)["data"][file.name])
        return file
