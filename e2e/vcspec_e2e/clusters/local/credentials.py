"""Throwaway credentials for one control plane."""

import json
import secrets
from pathlib import Path

import trustme

HOST = "127.0.0.1"
CONTEXT = "vcspec-local"
ADMIN = "admin"
COMPONENT = "component"  # the user that whatever is under test connects as


class Credentials:
    """In a folder that only its owner can read. One key serves TLS, etcd and service accounts."""

    def __init__(self, folder: Path, port: int) -> None:
        self._folder = folder
        self.key = folder / "key.pem"
        self.certificate = folder / "certificate.pem"  # with its authority, so it is the trust too
        self.tokens = folder / "tokens.csv"
        authority = trustme.CA()
        issued = authority.issue_cert(HOST)
        self.key.write_bytes(issued.private_key_pem.bytes())
        self.certificate.write_bytes(issued.cert_chain_pems[0].bytes() + authority.cert_pem.bytes())
        self.port = port
        self._tokens = {user: secrets.token_hex(24) for user in (ADMIN, COMPONENT)}
        lines = (f"{token},{user},{user},system:masters\n" for user, token in self._tokens.items())
        self.tokens.write_text("".join(lines))

    def kubeconfig(self, name: str, user: str = COMPONENT, port: int | None = None) -> Path:
        """Writes one, for the API server or for a proxy on `port`."""
        server = {
            "server": f"https://{HOST}:{port or self.port}",
            "certificate-authority": str(self.certificate),
        }
        kubeconfig = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": CONTEXT,
            "contexts": [{"name": CONTEXT, "context": {"cluster": CONTEXT, "user": user}}],
            "clusters": [{"name": CONTEXT, "cluster": server}],
            "users": [{"name": user, "user": {"token": self._tokens[user]}}],
        }
        (file := self._folder / f"{name}.kubeconfig").write_text(json.dumps(kubeconfig))
        return file
