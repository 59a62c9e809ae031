"""A kubeconfig means to us what it means to kubectl."""

import json
import os
import socket
import socketserver
import ssl
import sys
import threading
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
import trustme
from cryptography import x509
from live_support import TOKEN, serving, write_kubeconfig

from vcspec.errors import InputError, TargetError
from vcspec_e2e.kube.kubeconfig import connect


def echo(request):
    request.answer(200, {"path": request.path, "headers": list(request.headers.items())})


def ask(config=None):
    with connect("test", config) as api:
        return api.get("/version")


def test_every_part_of_an_impersonation_is_sent(tmp_path):
    user = {"token": TOKEN, "as": "ann", "as-uid": "7", "as-groups": ["a", "b"]}
    user["as-user-extra"] = {"example.com/scope": ["view"]}
    with serving(echo) as server:
        headers = ask(write_kubeconfig(tmp_path / "config", server, user=user))["headers"]
    assert sorted(header for header in headers if header[0].startswith("Impersonate")) == [
        ["Impersonate-Extra-example.com%2Fscope", "view"],
        ["Impersonate-Group", "a"],
        ["Impersonate-Group", "b"],
        ["Impersonate-Uid", "7"],
        ["Impersonate-User", "ann"],
    ]


@pytest.mark.parametrize("wrong", [{"as-groups": "admins"}, {"as": "a\nb"}, {"as": 7}])
def test_an_impersonation_that_cannot_be_sent_is_refused_and_not_dropped(tmp_path, wrong):
    with serving(echo) as server, pytest.raises(InputError, match="as-groups and as-user-extra"):
        ask(write_kubeconfig(tmp_path / "config", server, user={"token": TOKEN} | wrong))


def test_empty_and_missing_files_in_the_list_add_nothing(tmp_path, monkeypatch):
    (tmp_path / "empty").touch()
    (tmp_path / "comment").write_text("# nothing yet\n")
    with serving(echo) as server:
        write_kubeconfig(tmp_path / "config", server)
        names = ("empty", "missing", "config", "comment")
        monkeypatch.setenv("KUBECONFIG", os.pathsep.join(str(tmp_path / name) for name in names))
        assert ask()["path"] == "/version"


def test_a_proxy_url_is_used_for_loopback_too_and_despite_no_proxy(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with serving(echo) as proxy, serving(echo) as server:
        config = write_kubeconfig(tmp_path / "config", server, **{"proxy-url": proxy})
        assert ask(config)["path"] == f"{server}/version"


@contextmanager
def socks_proxy(asked):
    """It takes one request, and answers it by itself."""

    class Socks(socketserver.StreamRequestHandler):
        def handle(self):
            self.rfile.read(self.rfile.read(2)[1])
            self.wfile.write(b"\5\0")
            by_name = self.rfile.read(4)[3] == 3
            asked.append(self.rfile.read(self.rfile.read(1)[0] if by_name else 4))
            self.rfile.read(2)
            self.wfile.write(b"\5\0\0\1" + socket.inet_aton("127.0.0.1") + b"\0\0")
            while self.rfile.readline().strip():
                pass
            self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}")

    with socketserver.TCPServer(("127.0.0.1", 0), Socks) as proxy:
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        yield f"socks5://127.0.0.1:{proxy.server_address[1]}"


def test_a_socks_proxy_is_left_to_resolve_the_servers_name(tmp_path):
    asked = []
    with serving(echo) as server, socks_proxy(asked) as proxy:
        named = server.replace("127.0.0.1", "localhost")
        assert ask(write_kubeconfig(tmp_path / "config", named, **{"proxy-url": proxy})) == {}
    assert asked == [b"localhost"]


def plugin(program, command=sys.executable):
    version = "client.authentication.k8s.io/v1"
    return {"exec": {"apiVersion": version, "command": command, "args": ["-c", program]}}


def test_a_credential_plugin_supplies_the_token(tmp_path):
    credential = {"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential"}
    user = plugin(f"print({json.dumps(credential | {'status': {'token': TOKEN}})!r})")
    with serving(echo) as server:
        headers = ask(write_kubeconfig(tmp_path / "config", server, user=user))["headers"]
    assert ["authorization", f"Bearer {TOKEN}"] in [[k.lower(), v] for k, v in headers]


@pytest.mark.parametrize(
    ("user", "cause"),
    [
        (plugin("raise SystemExit('log in first')"), "returned 1. log in first"),
        (plugin(f"print('{TOKEN}')"), "failed to decode"),
        (plugin("", command="no-such-plugin"), "No such file"),
    ],
)
def test_a_credential_plugin_that_fails_is_named_and_nothing_is_asked(tmp_path, user, cause):
    asked = []
    with serving(asked.append) as server, pytest.raises(TargetError, match=cause) as raised:
        ask(write_kubeconfig(tmp_path / "config", server, user=user))
    assert f"the credential plugin {user['exec']['command']} failed" in str(raised.value)
    assert TOKEN not in str(raised.value)
    assert not asked


def test_an_authority_with_no_key_identifier_is_trusted_and_no_other(tmp_path, monkeypatch):
    """Older EKS clusters have one, and urllib3 refuses it from Python 3.13 on."""
    monkeypatch.setattr("urllib3.util.ssl_.sys", SimpleNamespace(version_info=(3, 13)))
    add = x509.CertificateBuilder.add_extension

    def but_for_identifiers(builder, extension, critical):
        wanted = not isinstance(extension, x509.AuthorityKeyIdentifier)
        return add(builder, extension, critical) if wanted else builder

    monkeypatch.setattr(x509.CertificateBuilder, "add_extension", but_for_identifiers)
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.configure_trust(tls)
    tls.verify_mode = ssl.CERT_REQUIRED
    (client := tmp_path / "client").write_bytes(
        authority.issue_cert("ann").private_key_and_cert_chain_pem.bytes()
    )
    user = dict.fromkeys(("client-certificate", "client-key"), str(client))

    def trusting(pem, **cluster):
        (tmp_path / "authority").write_bytes(pem)
        cluster["certificate-authority"] = str(tmp_path / "authority")
        return ask(write_kubeconfig(tmp_path / "config", server, user=user, **cluster))

    with serving(echo, tls=tls) as server:
        assert trusting(authority.cert_pem.bytes())
        stranger = trustme.CA().cert_pem.bytes()
        assert trusting(stranger, **{"insecure-skip-tls-verify": True})
        with pytest.raises(TargetError, match="CERTIFICATE_VERIFY_FAILED"):
            trusting(stranger)
        with pytest.raises(TargetError, match="not valid for 'elsewhere'"):
            trusting(authority.cert_pem.bytes(), **{"tls-server-name": "elsewhere"})
        with pytest.raises(TargetError, match="certificates or key cannot be used"):
            trusting(b"no certificate")
