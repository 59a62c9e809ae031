"""Throwaway credentials for one control plane."""

import json
import secrets
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

HOST = "127.0.0.1"
CONTEXT = "vcspec-local"
ADMIN = "admin"
COMPONENT = "component"  # the user that whatever is under test connects as


class Credentials:
    """In a folder that only its owner can read. One key serves TLS, etcd and service accounts."""

    def __init__(self, folder: Path, port: int) -> None:
        self._folder = folder
        self.key = folder / "key.pem"
        self.certificate = folder / "certificate.pem"
        self.tokens = folder / "tokens.csv"
        self._write_certificate()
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
