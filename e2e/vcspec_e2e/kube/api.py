"""Requests to an API server. Whatever can recover is retried; the rest is a TargetError."""

import json
import re
import ssl
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import urlencode

import urllib3
from kubernetes.client import Configuration
from kubernetes.client.rest import RESTClientObject

from vcspec.target_api import TargetError
from vcspec_e2e.kube import labels
from vcspec_e2e.kube.resources import Object, Resource

RETRY_SECONDS = 10.0  # for which a request is tried again
MERGE, STRATEGIC = "application/merge-patch+json", "application/strategic-merge-patch+json"
APPLY = "application/apply-patch+yaml"
_PASSING = (429, 500, 502, 503, 504)
_WATCH_SECONDS = 300
Headers = Sequence[tuple[str, str]]
_ADVICE = {
    401: "the credentials were refused, and may have expired",
    403: "missing rights, or a policy forbids it",
    404: "not found (is its CRD installed?)",
    429: "throttled for too long",
}


class Unreachable(TargetError):
    """The server gave no answer."""


class ApiError(TargetError):
    """The server answered, and said no."""

    def __init__(self, request: str, status: int, message: str, reason: str = "", wait: str = ""):
        super().__init__(f"{request}: {_ADVICE.get(status, 'refused')}: {status} {message[:600]}")
        self.status, self.message, self.reason = status, message, reason
        self.retry_after = int(wait) if wait.isdigit() else 0


@contextmanager
def ignoring(*statuses: int) -> Iterator[None]:
    try:
        yield
    except ApiError as error:
        if error.status not in statuses:
            raise


def _tls(options: dict[str, Any]) -> ssl.SSLContext:
    """Takes the files out of a pool's options. Python 3.13's own context would refuse certificates
    with no key identifier, which kubectl accepts and older EKS clusters have."""
    authority, certificate, key = map(options.pop, ("ca_certs", "cert_file", "key_file"))
    try:
        context = ssl.create_default_context(cafile=authority)
        if certificate:
            context.load_cert_chain(certificate, key, password="")
    except OSError as error:
        raise TargetError(f"the kubeconfig's certificates or key cannot be used: {error}") from None
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    context.check_hostname = options["cert_reqs"] == ssl.CERT_REQUIRED
    return context


class Answer(NamedTuple):
    body: Object
    headers: urllib3.HTTPHeaderDict


class Api:
    """The client library supplies TLS and credentials. Objects stay plain JSON, so that a value of
    the wrong type reaches the server as a case wrote it."""

    def __init__(self, configuration: Configuration, headers: Headers = ()) -> None:
        configuration.connection_pool_maxsize = 64
        self._configuration, self._headers = configuration, headers
        self._pool: urllib3.PoolManager = RESTClientObject(configuration).pool_manager
        self._pool.connection_pool_kw["ssl_context"] = _tls(self._pool.connection_pool_kw)
        self.server = re.sub(r"//[^/]*@", "//", configuration.host).rstrip("/")

    def request(
        self, method: str, path: str, body: Object | None = None, patch: str = MERGE, **query: str
    ) -> Answer:
        give_up, pause = time.monotonic() + RETRY_SECONDS, 0.1
        may_have_landed = False
        while True:
            problem: TargetError
            try:
                with self._send(method, path, body, patch, **query) as response:
                    return Answer(self._parse(response.data), response.headers)
            except ApiError as error:
                taken = error.status == 409 and method == "POST"
                # Creations in one namespace race to count themselves in its quota.
                contended = taken and error.reason == "Conflict"
                if taken and may_have_landed and not contended and body:
                    return self.request("GET", f"{path}/{body['metadata']['name']}")
                if error.status not in _PASSING and not contended:
                    raise
                problem, pause = error, max(pause, error.retry_after)
                may_have_landed |= error.status >= 500
            except Unreachable as error:
                problem, may_have_landed = error, True
            if time.monotonic() + pause > give_up:
                raise problem
            time.sleep(pause)
            pause = min(2 * pause, 2)

    @cached_property
    def version(self) -> Object:
        return self.get("/version")

    def get(self, path: str, **query: str) -> Object:
        return self.request("GET", path, None, **query).body

    def text(self, path: str, **query: str) -> str:
        with self._send("GET", path, None, **query) as response:
            return response.data.decode(errors="replace")

    def find(self, path: str, **query: str) -> Object:
        """Empty if there is no such object."""
        with ignoring(404):
            return self.get(path, **query)
        return {}

    def items(self, resource: Resource, selector: str = "") -> list[Object]:
        """Empty if the server has no such resource."""
        return self.find(resource.path(), labelSelector=selector).get("items") or []

    def serves(self, resource: Resource) -> bool:
        served = self.find(resource.root).get("resources", [])
        return any(found["name"] == resource.plural for found in served)

    def patch(self, path: str, changes: Object) -> None:
        """Does nothing if the object is gone."""
        with ignoring(404):
            self.request("PATCH", path, changes)

    def delete(self, resource: Resource, stored: Object) -> None:
        """At once, and never a successor of the same name."""
        options = {
            "gracePeriodSeconds": 0,
            "propagationPolicy": "Background",
            "preconditions": {"uid": stored["metadata"]["uid"]},
        }
        with ignoring(404, 409):
            self.request("DELETE", resource.path_of(stored), options)

    def release(self, resource: Resource, stored: Object) -> None:
        """Removes our finalizer, and leaves those of others."""
        while metadata := self.find(resource.path_of(stored)).get("metadata"):
            held = metadata.get("finalizers", [])
            if metadata["uid"] != stored["metadata"]["uid"] or labels.FINALIZER not in held:
                return
            others = [name for name in held if name != labels.FINALIZER]
            change = {"resourceVersion": metadata["resourceVersion"], "finalizers": others}
            with ignoring(409):
                self.patch(resource.path_of(stored), {"metadata": change})

    def watch(self, resource: Resource, selector: str, version: str) -> Iterator[Object]:
        """Events after `version`, until the server ends the watch."""
        query = {
            "watch": "true",
            "allowWatchBookmarks": "true",
            "labelSelector": selector,
            "resourceVersion": version,
            "timeoutSeconds": str(_WATCH_SECONDS),
        }
        with self._send("GET", resource.path(), None, **query) as response:
            for event in map(self._parse, response):
                if event["type"] == "ERROR":
                    code, message = event["object"]["code"], event["object"].get("message", "")
                    raise ApiError(f"WATCH {resource.path()}", code, message)
                yield event

    def close(self) -> None:
        self._pool.clear()

    @contextmanager
    def _send(
        self, method: str, path: str, body: Object | None = None, patch: str = MERGE, **query: str
    ) -> Iterator[urllib3.BaseHTTPResponse]:
        """One try. Yields only an answer that says yes."""
        headers, stream = urllib3.HTTPHeaderDict(self._headers), "watch" in query
        headers["Content-Type"] = patch if method == "PATCH" else "application/json"
        headers.update({"User-Agent": "vcspec"} | self._credentials())
        try:
            response = self._pool.urlopen(
                method,
                self.server + path + (f"?{urlencode(query)}" if query else ""),
                body=None if body is None else json.dumps(body).encode(),
                headers=headers,
                redirect=False,
                retries=False,
                preload_content=not stream,
                timeout=urllib3.Timeout(connect=5, read=_WATCH_SECONDS + 30 if stream else 30),
            )
            with closing(response):
                if response.status >= 300:
                    raise self._refusal(f"{'WATCH' if stream else method} {path}", response)
                yield response
        except urllib3.exceptions.HTTPError as error:
            untrusted = isinstance(error, urllib3.exceptions.SSLError) and "CERT" in str(error)
            kind = TargetError if untrusted else Unreachable  # no retry mends a certificate
            raise kind(f"cannot reach {self.server}: {error.__cause__ or error}") from None

    def _credentials(self) -> dict[str, str]:
        settings: Any = self._configuration.auth_settings().values()
        headers = {auth["key"]: auth["value"].strip() for auth in settings if auth["value"]}
        if not all(value.isascii() and value.isprintable() for value in headers.values()):
            # The HTTP library's own complaint would quote it.
            raise TargetError("the token holds a line break, or another character that none may")
        return headers

    def _parse(self, data: bytes) -> Object:
        with suppress(ValueError):
            if isinstance(parsed := json.loads(data), dict):
                return parsed
        raise TargetError(f"{self.server} does not answer as a Kubernetes API server does")

    def _refusal(self, request: str, response: urllib3.BaseHTTPResponse) -> ApiError:
        try:
            status = self._parse(response.data)
        except TargetError:
            status = {"message": response.data.decode(errors="replace").strip()}
        message = str(status.get("message", ""))
        for credential in self._credentials().values():  # a proxy may echo the request
            message = message.replace(credential.split()[-1], "[token]")
        reason, wait = str(status.get("reason", "")), response.headers.get("Retry-After", "")
        return ApiError(request, response.status, message, reason, wait)
