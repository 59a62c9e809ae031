"""etcd, the API server, and the controllers that are not under test."""

import socket
from contextlib import ExitStack, closing
from pathlib import Path

from vcspec.target_api import FIXTURES, TargetError
from vcspec_e2e.clusters.local.credentials import ADMIN, CONTEXT, HOST, Credentials
from vcspec_e2e.clusters.local.processes import Processes
from vcspec_e2e.clusters.programs import CONTROL_PLANE
from vcspec_e2e.kube.clock import poll
from vcspec_e2e.kube.kubeconfig import connect

UNTHROTTLED = ["--kube-api-qps=500", "--kube-api-burst=1000"]


class ControlPlane:
    def __init__(
        self, binaries: Path | None, logs: Path | None, timeout: float, stack: ExitStack
    ) -> None:
        """Returns once the API server is ready. `stack` ends it all."""
        self.programs = {name: CONTROL_PLANE.find(name, binaries) for name in CONTROL_PLANE.names}
        self.on_close = stack.enter_context(ExitStack()).callback  # after the processes end
        self.processes = stack.enter_context(closing(Processes(logs, stack)))
        self.audit_file = self.processes.folder / "audit.log"
        etcd, peer, port = free_ports(3)
        self.credentials = Credentials(self.processes.folder, port)
        self._start_etcd(f"https://{HOST}:{etcd}", f"https://{HOST}:{peer}")
        self.await_port("etcd", etcd, timeout)  # or the API server waits a second to try again
        self._start_api_server(f"https://{HOST}:{etcd}", port)
        self.kubeconfig = self.credentials.kubeconfig(ADMIN, ADMIN)
        self.api = stack.enter_context(connect(CONTEXT, self.kubeconfig))
        if not poll(lambda: not self._why_unready(), timeout, 0.1) and (why := self._why_unready()):
            raise TargetError(f"kube-apiserver not ready in {timeout:g} s (see --timeout): {why}")

    def start_controllers(self, *controllers: str) -> None:
        """After the CRDs are in, or the garbage collector takes 30 s to learn of them."""
        self._start(
            "kube-controller-manager",
            f"--kubeconfig={self.kubeconfig}",
            f"--controllers={','.join(('garbage-collector-controller', *controllers))}",
            "--leader-elect=false",
            "--secure-port=0",
            *UNTHROTTLED,
        )

    def _start(self, program: str, *flags: str) -> None:
        self.processes.start(program, [self.programs[program], *flags])

    def _start_etcd(self, url: str, peer_url: str) -> None:
        key, certificate = self.credentials.key, self.credentials.certificate
        tls = ["client-cert-auth", f"key-file={key}", f"cert-file={certificate}"]
        tls.append(f"trusted-ca-file={certificate}")
        self._start(
            "etcd",
            f"--data-dir={self.processes.folder / 'etcd-data'}",
            f"--listen-client-urls={url}",
            f"--advertise-client-urls={url}",
            f"--listen-peer-urls={peer_url}",
            f"--initial-advertise-peer-urls={peer_url}",
            f"--initial-cluster=default={peer_url}",
            *(f"--{side}{flag}" for side in ("", "peer-") for flag in tls),
            "--unsafe-no-fsync",
            "--log-level=warn",
        )

    def _start_api_server(self, etcd_url: str, port: int) -> None:
        key, certificate = self.credentials.key, self.credentials.certificate
        self.audit_file.touch()
        self._start(
            "kube-apiserver",
            f"--etcd-servers={etcd_url}",
            f"--etcd-cafile={certificate}",
            f"--etcd-certfile={certificate}",
            f"--etcd-keyfile={key}",
            f"--bind-address={HOST}",
            f"--advertise-address={HOST}",
            f"--secure-port={port}",
            f"--tls-cert-file={certificate}",
            f"--tls-private-key-file={key}",
            f"--token-auth-file={self.credentials.tokens}",
            "--authorization-mode=RBAC",
            f"--service-account-key-file={key}",
            f"--service-account-signing-key-file={key}",
            f"--service-account-issuer={CONTEXT}",
            "--service-cluster-ip-range=10.0.0.0/24",
            "--endpoint-reconciler-type=none",  # a loopback address cannot be an endpoint
            # Both would wait for a controller that does not run here.
            "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition",
            "--feature-gates=MutatingAdmissionPolicy=true",
            "--runtime-config=admissionregistration.k8s.io/v1beta1=true",
            f"--audit-policy-file={FIXTURES / 'policies' / 'audit.yaml'}",
            f"--audit-log-path={self.audit_file}",
            "--audit-log-maxsize=10000",
        )

    def await_port(self, name: str, port: int, timeout: float) -> None:
        def listens() -> bool:
            self.processes.check()
            with socket.socket() as probe:
                return probe.connect_ex((HOST, port)) == 0

        if not poll(listens, timeout):
            raise TargetError(f"{name} did not listen within {timeout:g} s; see --timeout")

    def _why_unready(self) -> TargetError | None:
        self.processes.check()
        try:
            self.api.text("/readyz")
        except TargetError as error:
            return error
        return None


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        listeners = [stack.enter_context(socket.create_server((HOST, 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in listeners]
