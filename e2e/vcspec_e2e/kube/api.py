"""Requests to an API server. Whatever can recover is retried; the rest is a TargetError."""

import json
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

import urllib3
from kubernetes.client import Configuration
from kubernetes.client.rest import RESTClientObject

from vcspec.target_api import TargetError
from vcspec_e2e.kube.resources import Object, Resource

PATIENCE = 10.0  # seconds for which a request is tried again
_PASSING = (429, 500, 502, 503, 504)
_WATCH_SECONDS = 300
Headers = Sequence[tuple[str, str]]
_ADVICE = {
    401: "the credentials were refused, and may have expired",
    403: "missing rights, or a policy forbids it",
    404: "not found (is its CRD installed?)",
    429: "throttled for too long",
}


class ApiError(TargetError):
    """The server answered, and said no."""

    def __init__(self, request: str, status: int, message: str, reason: str = "") -> None:
        advice = _ADVICE.get(status, "refused")
        super().__init__(f"{request}: {advice}: {status} {message[:600]}")
        self.status = status
        self.message = message
        self.reason = reason


@dataclass(frozen=True)
class Answer:
    body: Object
    headers: urllib3.HTTPHeaderDict


class Api:
    """The client library supplies TLS and credentials. Objects stay plain JSON, so that a value of
    the wrong type reaches the server as a case wrote it."""

    def __init__(self, configuration: Configuration, headers: Headers = ()) -> None:
        self._headers = headers
        configuration.connection_pool_maxsize = 64
        self._configuration = configuration
        self._pool: urllib3.PoolManager = RESTClientObject(configuration).pool_manager
        self.server = re.sub(r"//[^/]*@", "//", configuration.host).rstrip("/")

    def request(
        self,
        method: str,
        path: str,
        body: Object | None = None,
        *,
        content_type: str = "application/json",
        query: dict[str, str] | None = None,
    ) -> Answer:
        give_up, pause = time.monotonic() + PATIENCE, 0.1
        may_have_landed = False
        while True:
            problem: TargetError
            try:
                response = self._send(method, path, query or {}, body, content_type)
                if response.status < 300:
                    return Answer(self._parse(response.data), response.headers)
                problem = self._refusal(f"{method} {path}", response)
                taken = response.status == 409 and method == "POST"
                # Creations in one namespace race to count themselves in its quota.
                contended = taken and problem.reason == "Conflict"
                if taken and may_have_landed and not contended and body:
                    return self.request("GET", f"{path}/{body['metadata']['name']}")
                if response.status not in _PASSING and not contended:
                    raise problem
                asked = response.headers.get("Retry-After", "")
                pause = max(pause, int(asked) if asked.isdigit() else 0)
                may_have_landed |= response.status >= 500
            except urllib3.exceptions.HTTPError as error:
                problem, may_have_landed = self._unreachable(error), True
                if isinstance(error, urllib3.exceptions.SSLError) and "CERT" in str(error):
                    raise problem from None
            if time.monotonic() + pause > give_up:
                raise problem
            time.sleep(pause)
            pause = min(2 * pause, 2)

    def get(self, path: str, **query: str) -> Object:
        return self.request("GET", path, query=query).body

    def text(self, path: str, **query: str) -> str:
        try:
            response = self._send("GET", path, query)
        except urllib3.exceptions.HTTPError as error:
            raise self._unreachable(error) from None
        if response.status != 200:
            raise self._refusal(f"GET {path}", response)
        return response.data.decode(errors="replace")

    def find(self, path: str) -> Object | None:
        return self._unless_absent("GET", path, None)

    def items(self, resource: Resource, selector: str = "") -> list[Object]:
        """Empty if the server has no such resource."""
        listing = self.find(f"{resource.path()}?{urlencode({'labelSelector': selector})}")
        return (listing or {}).get("items") or []

    def serves(self, resource: Resource) -> bool:
        served = (self.find(resource.root) or {}).get("resources", [])
        return any(found["name"] == resource.plural for found in served)

    def patch(self, path: str, changes: Object) -> Object | None:
        """None if the object is gone."""
        return self._unless_absent("PATCH", path, changes, "application/merge-patch+json")

    def delete(self, resource: Resource, stored: Object) -> None:
        """At once, and never a successor of the same name."""
        options = {
            "gracePeriodSeconds": 0,
            "propagationPolicy": "Background",
            "preconditions": {"uid": stored["metadata"]["uid"]},
        }
        try:
            self.request("DELETE", resource.path_of(stored), options)
        except ApiError as error:
            if error.status not in (404, 409):
                raise

    def watch(self, resource: Resource, selector: str, version: str) -> Iterator[Object]:
        """Events after `version`, until the server ends the watch."""
        query = {
            "watch": "true",
            "allowWatchBookmarks": "true",
            "labelSelector": selector,
            "resourceVersion": version,
            "timeoutSeconds": str(_WATCH_SECONDS),
        }
        request = f"WATCH {resource.path()}"
        try:
            with self._send("GET", resource.path(), query, stream=True) as response:
                if response.status >= 300:
                    raise self._refusal(request, response)
                for line in response:
                    event = self._parse(line)
                    if event["type"] == "ERROR":
                        status = event["object"]
                        raise ApiError(request, status["code"], status.get("message", ""))
                    yield event
        except urllib3.exceptions.HTTPError as error:
            raise self._unreachable(error) from None

    def close(self) -> None:
        self._pool.clear()

    def _unless_absent(
        self, method: str, path: str, body: Object | None, content_type: str = "application/json"
    ) -> Object | None:
        try:
            return self.request(method, path, body, content_type=content_type).body
        except ApiError as error:
            if error.status != 404:
                raise
            return None

    def _send(
        self,
        method: str,
        path: str,
        query: dict[str, str],
        body: Object | None = None,
        content_type: str = "application/json",
        stream: bool = False,
    ) -> urllib3.BaseHTTPResponse:
        headers = urllib3.HTTPHeaderDict(self._headers)
        headers.update({"Content-Type": content_type, "User-Agent": "vcspec"})
        headers.update(self._credentials())
        return self._pool.urlopen(
            method,
            self.server + path + (f"?{urlencode(query)}" if query else ""),
            body=None if body is None else json.dumps(body).encode(),
            headers=headers,
            redirect=False,
            retries=False,
            preload_content=not stream,
            timeout=urllib3.Timeout(connect=5, read=_WATCH_SECONDS + 30 if stream else 30),
        )

    def _credentials(self) -> dict[str, str]:
        settings: Iterable[Any] = self._configuration.auth_settings().values()
        headers = {auth["key"]: auth["value"].strip() for auth in settings if auth["value"]}
        if not all(value.isascii() and value.isprintable() for value in headers.values()):
            # The HTTP library's own complaint would quote it.
            raise TargetError("the token holds a line break, or another character that none may")
        return headers

    def _parse(self, data: bytes) -> Object:
        try:
            parsed = json.loads(data)
        except ValueError:
            parsed = None
        if not isinstance(parsed, dict):
            raise TargetError(f"{self.server} does not answer as a Kubernetes API server does")
        return parsed

    def _refusal(self, request: str, response: urllib3.BaseHTTPResponse) -> ApiError:
        try:
            status = self._parse(response.data)
        except TargetError:
            status = {"message": response.data.decode(errors="replace").strip()}
        message = str(status.get("message", ""))
        for credential in self._credentials().values():  # a proxy may echo the request
            message = message.replace(credential.split()[-1], "[token]")
        return ApiError(request, response.status, message, str(status.get("reason", "")))

    def _unreachable(self, error: Exception) -> TargetError:
        return TargetError(f"cannot reach {self.server}: {error.__cause__ or error}")
