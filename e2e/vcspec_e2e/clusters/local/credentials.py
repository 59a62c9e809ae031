"""Throwaway credentials for one control plane."""

import json
import secrets
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from vcspec_e2e.kube.audit import COLLECTOR, SCHEDULER

HOST = "127.0.0.1"
CONTEXT = "vcspec-local"
ADMIN = "admin"


class Credentials:
    """In a folder that only its owner can read. One key serves TLS, etcd and service accounts;
    each component has a token of its own, so that the audit log can tell them apart."""

    def __init__(self, folder: Path, port: int) -> None:
        self._folder = folder
        self.key = folder / "key.pem"
        self.certificate = folder / "certificate.pem"
        self.tokens = folder / "tokens.csv"
        self._write_certificate()
        tokens = {user: secrets.token_hex(24) for user in (ADMIN, COLLECTOR, SCHEDULER)}
        self.tokens.write_text("".join(f"{t},{u},{u},system:masters\n" for u, t in tokens.items()))
        server = {
            "server": f"https://{HOST}:{port}",
            "certificate-authority": str(self.certificate),
        }
        for user, token in tokens.items():
            kubeconfig = {
                "apiVersion": "v1",
                "kind": "Config",
                "current-context": CONTEXT,
                "contexts": [{"name": CONTEXT, "context": {"cluster": CONTEXT, "user": user}}],
                "clusters": [{"name": CONTEXT, "cluster": server}],
                "users": [{"name": user, "user": {"token": token}}],
            }
            self.kubeconfig(user).write_text(json.dumps(kubeconfig))

    def kubeconfig(self, user: str) -> Path:
        return self._folder / f"{user}.kubeconfig"

    def _write_certificate(self) -> None:
        key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
        name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, CONTEXT)])
        certificate = (
            x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
            .not_valid_before(now - timedelta(hours=1))
            .not_valid_after(now + timedelta(days=1))
            .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address(HOST))]), False)
            .sign(key, hashes.SHA256())
        )
        pem = serialization.Encoding.PEM
        self.certificate.write_bytes(certificate.public_bytes(pem))
        self.key.write_bytes(
            key.private_bytes(
                pem, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
            )
        )
