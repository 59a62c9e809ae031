"""What the tests of the live targets share."""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from vcspec.cases.loader import builtin_cases
from vcspec.resources import FIXTURES
from vcspec.runner.applicability import why_not_applicable
from vcspec.targets.registry import open_target, profile_of

TOKEN = "s3cr3t-t0ken"


class Vcspec:
    """The command line as a process, with a temporary folder that can be checked for leavings."""

    def __init__(self, folder, *arguments, **environment):
        self.scratch = folder / "scratch"
        self.scratch.mkdir(exist_ok=True)
        self._report = folder / "report.json"
        report = ["--report", f"json:{self._report}"] if arguments[0] == "run" else []
        self.process = subprocess.Popen(
            [sys.executable, "-m", "vcspec", *map(str, arguments), *report],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            env=os.environ | {"TMPDIR": str(self.scratch)} | environment,
        )

    def finish(self):
        try:
            self.output = self.process.communicate(timeout=400)[0]
        finally:
            self.process.kill()
        self.status = self.process.returncode
        assert "Traceback" not in self.output
        return self

    @property
    def report(self):
        return self._report.read_text()

    @property
    def cases(self):
        return {case["id"]: case for case in json.loads(self.report)["cases"]}

    @property
    def outcomes(self):
        return {name: case["outcome"] for name, case in self.cases.items()}


def cases_that_apply(spec, listed):
    """Which must be all but those in the committed list of that name."""
    with open_target(spec) as target:
        profile, cases = profile_of(spec, target), builtin_cases()
        skipped = {case.id for case in cases if why_not_applicable(case, target.info, profile)}
    assert sorted(skipped) == (FIXTURES / "not-applicable" / f"{listed}.txt").read_text().split()
    return [case for case in cases if case.id not in skipped]


def eventually(check, seconds=90):
    give_up = time.monotonic() + seconds
    while not (found := check()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.05)
    return found


def write_kubeconfig(path, server, token=TOKEN, user=None, **cluster):
    kubeconfig = {
        "current-context": "test",
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        "clusters": [{"name": "test", "cluster": {"server": server, **cluster}}],
        "users": [{"name": "test", "user": user or {"token": token}}],
    }
    path.write_text(json.dumps(kubeconfig))
    return path


class Handler(BaseHTTPRequestHandler):
    def answer(self, status, body, **headers):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@contextmanager
def serving(handle, clock_offset=0.0, tls=None):
    """A server on loopback that gives each request to `handle`. Yields its address."""
    methods = dict.fromkeys(("do_GET", "do_POST", "do_PATCH", "do_PUT", "do_DELETE"), handle)
    methods["date_time_string"] = lambda self: Handler.date_time_string(
        self, time.time() + clock_offset
    )
    with ThreadingHTTPServer(("127.0.0.1", 0), type("Bound", (Handler,), methods)) as server:
        server.socket.listen(64)
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.handle_error = lambda *_: None  # a client that hangs up on a watch
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
