"""A proxy on loopback between one component and the API server."""

import json
import re
import socket
import ssl
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse, HTTPSConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from vcspec_e2e.clusters.local.bodies import read_body
from vcspec_e2e.clusters.local.credentials import HOST, Credentials
from vcspec_e2e.kube.calls import Call
from vcspec_e2e.kube.resources import Object
from vcspec_e2e.subjects.interceptor import LOST, UNANSWERED, Interceptor

_PATH = re.compile(
    r"/(?:api|apis/(?P<group>[^/]+))/[^/]+/(?P<watch>watch/)?(?:namespaces/(?P<namespace>[^/]+)/)?"
    r"(?P<resource>[^/]+)(?:/(?P<name>[^/]+))?(?:/(?P<subresource>[^/]+))?"
)
_OWN_HEADERS = {"host", "connection", "content-length", "transfer-encoding", "accept-encoding"}
_HEAD_START = 0.06  # seconds by which the answer to a status write precedes its watch event
_JSON = [("Content-Type", "application/json")]
_REASONS = {410: "Expired", 500: "InternalError", 504: "Timeout"}  # the others follow the phrase


def _failure(status: HTTPStatus, message: str) -> Object:
    reason = _REASONS.get(status, status.phrase.replace(" ", ""))
    failure = {"kind": "Status", "apiVersion": "v1", "metadata": {}, "status": "Failure"}
    return failure | {"code": status.value, "reason": reason, "message": message}


class Proxy(ThreadingHTTPServer):
    """It passes the component's own token on, so it gives nobody any rights."""

    request_queue_size = 128

    def __init__(self, credentials: Credentials, **selectors: str) -> None:
        """Of a resource that has a label selector here, the component sees only what matches."""
        super().__init__((HOST, 0), _Exchange)
        self.interceptor = Interceptor()
        self.selectors = selectors
        self.upstream_port = credentials.port
        self.pod_events_wait_until = 0.0
        self.last_binds: dict[tuple[str, str], Call] = {}  # until the pod's status is next written
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(credentials.certificate, credentials.key)
        self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.upstream_tls = ssl.create_default_context(cafile=credentials.certificate)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def await_turn_of_pod_event(self) -> None:
        while time.monotonic() < self.pod_events_wait_until:
            time.sleep(0.01)

    def close(self) -> None:
        self.interceptor.hang_up()
        with suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)  # so that it need not finish its sleep
        self.shutdown()
        self.server_close()


class _Exchange(BaseHTTPRequestHandler):
    """One connection of the component, with one of our own to the API server."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Proxy

    def handle(self) -> None:
        """Either side may be stopped at any moment, and the other then finds its connection cut."""
        proxy = self.server
        self._upstream = HTTPSConnection(HOST, proxy.upstream_port, context=proxy.upstream_tls)
        with suppress(OSError, HTTPException), closing(self._upstream):
            super().handle()

    def do_GET(self) -> None:
        url, interceptor = urlsplit(self.path), self.server.interceptor
        found = _PATH.fullmatch(url.path)
        about, query = found.groupdict("") if found else {}, dict(parse_qsl(url.query))
        resource, body = about.get("resource"), self._read_body()
        headers = {k.lower(): v for k, v in self.headers.items() if k.lower() not in _OWN_HEADERS}
        watching = bool(about.get("watch")) or query.get("watch", "").lower() in ("true", "1")
        jobs = resource == "jobs" and about["group"] in ("batch", "batch.volcano.sh")
        by_event = jobs or resource == "pods"
        if by_event and watching:
            headers["accept"] = "application/json"  # so that we can tell its events apart
            query.pop("timeoutSeconds", None)  # or events that we hold would end with the watch
        if jobs and query.get("limit", "0") != "0" and not query.get("continue") and not watching:
            query["limit"] = "1"  # a server may give fewer than asked, so every list has pages
        if resource in self.server.selectors and self.command == "GET":
            selectors = filter(None, [query.get("labelSelector"), self.server.selectors[resource]])
            query["labelSelector"] = ",".join(selectors)
        call = None if watching else self._call(about, query, body, jobs)
        if call and call.verb == "bind":
            self.server.last_binds[call.namespace, call.name] = call
        status = interceptor.arrive(call) if call else None
        if call and status and status != LOST:
            interceptor.answer(call, status)
            self._refuse(status, call)
            return
        if jobs and watching and interceptor.has_expired(query):
            gone = _failure(HTTPStatus.GONE, "too old resource version")
            expired = {"type": "ERROR", "object": gone}
            self._reply(HTTPStatus.OK, _JSON, json.dumps(expired).encode() + b"\n")
            return
        with self._answer_first(self._reports_a_refused_bind(about)):
            self._upstream.request(self.command, f"{url.path}?{urlencode(query)}", body, headers)
            response = self._upstream.getresponse()
            if call:
                interceptor.answer(call, response.status)
            if call and status == LOST:
                response.read()
                time.sleep(3 * _HEAD_START if call.verb == "bind" else 0)  # for the watch
                self._refuse(HTTPStatus.GATEWAY_TIMEOUT, call)
                return
            passed_on = [(k, v) for k, v in response.getheaders() if k.lower() not in _OWN_HEADERS]
            if not watching or response.status != HTTPStatus.OK:
                self._reply(response.status, passed_on, response.read())
                return
        self._reply(response.status, passed_on, None)
        self._stream(response, by_event, resource == "pods")

    do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

    def _read_body(self) -> bytes:
        if self.headers.get("Transfer-Encoding", "").lower() != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = b""
        while size := int(self.rfile.readline().partition(b";")[0], 16):
            body += self.rfile.read(size + 2)[:size]
        self.rfile.readline()
        return body

    def _call(
        self, about: dict[str, str], query: dict[str, str], body: bytes, jobs: bool
    ) -> Call | None:
        """None for a request that no case can see or break."""
        selected = re.search(r"metadata\.name==?([^,]+)", query.get("fieldSelector", ""))
        name = about.get("name") or (selected[1] if selected else "")
        if about.get("subresource") == "binding":
            verb = "bind"
        elif jobs and self.command in ("GET", "DELETE"):
            verb = "delete" if self.command == "DELETE" else "get" if name else "list"
        else:
            return None
        return Call(verb, about["namespace"], name, time.time(), query | read_body(verb, body))

    def _reports_a_refused_bind(self, about: dict[str, str]) -> bool:
        if (about.get("resource"), about.get("subresource")) != ("pods", "status"):
            return False
        bind = self.server.last_binds.pop((about["namespace"], about["name"]), None)
        return bool(bind and not bind.succeeded and self.server.interceptor.settles_races)

    @contextmanager
    def _answer_first(self, matters: bool) -> Iterator[None]:
        """Of the answer and the watch event, either may come first. Always taking one order makes
        runs agree: in Volcano the other shows `refused-bind-hides-room`, which has its own case."""
        if matters:
            self.server.pod_events_wait_until = time.monotonic() + 10 * _HEAD_START
        yield
        if matters:
            self.server.pod_events_wait_until = time.monotonic() + _HEAD_START

    def _refuse(self, status: int, call: Call) -> None:
        if status == UNANSWERED:
            self.close_connection = True
            return
        failure = _failure(HTTPStatus(status), f"the case refuses this {call.verb}")
        self._reply(status, _JSON, json.dumps(failure).encode())

    def _reply(self, status: int, headers: list[tuple[str, str]], body: bytes | None) -> None:
        """With no body, a stream follows."""
        self.send_response_only(status)
        length = ("Transfer-Encoding", "chunked") if body is None else ("Content-Length", len(body))
        for name, value in (*headers, length):
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body or b"")

    def _stream(self, response: HTTPResponse, by_event: bool, pods: bool) -> None:
        proxy, watch = self.server, self._upstream.sock
        proxy.interceptor.watches.add(watch)
        read = response.readline if by_event else response.read1
        closes, self.close_connection = self.close_connection, False
        try:
            with suppress(OSError, HTTPException):  # one that we cut still ends in good order
                while not self.close_connection and (data := read()):
                    if pods:
                        proxy.await_turn_of_pod_event()
                    if not by_event:
                        self._send_chunk(data)
                    elif data.endswith(b"\n"):
                        proxy.interceptor.deliver(json.loads(data), partial(self._send_chunk, data))
            self._send_chunk(b"")
            self.close_connection |= closes
        finally:
            proxy.interceptor.watches.discard(watch)
            self._upstream.close()  # it may have been cut, and the next request opens another

    def _send_chunk(self, data: bytes) -> None:
        try:
            self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
        except (OSError, ValueError):  # it may be a case that thaws a watch which has ended
            self.close_connection = True

    def log_message(self, format: str, *args: object) -> None:
        """The component's own log tells of its failed requests."""
