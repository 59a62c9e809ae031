"""What a troubled API server leads to: recovery, or an error with the cause."""

import json
import socket
import threading
import time
from contextlib import closing, contextmanager

import pytest
from live_support import TOKEN, Vcspec, eventually, serving, write_kubeconfig

from vcspec.errors import TargetError
from vcspec_e2e.clusters.existing.installed import Installed
from vcspec_e2e.kube import api as api_module
from vcspec_e2e.kube.clock import Behind, Clock, Offset
from vcspec_e2e.kube.informer import Informer
from vcspec_e2e.kube.kubeconfig import connect
from vcspec_e2e.kube.resources import BATCH_JOBS, from_timestamp


@pytest.fixture
def api_of(tmp_path, monkeypatch):
    monkeypatch.setattr(api_module, "RETRY_SECONDS", 0.5)

    @contextmanager
    def api_of(handle, **options):
        with (
            serving(handle, **options) as server,
            connect("test", write_kubeconfig(tmp_path / "config", server)) as api,
        ):
            yield api

    return api_of


def in_turn(*answers):
    remaining = iter(answers)
    return lambda request: request.answer(*next(remaining))


def job(uid, **metadata):
    return {"metadata": {"uid": uid, "resourceVersion": "1", **metadata}}


def test_throttling_is_waited_out(api_of, monkeypatch):
    monkeypatch.setattr(api_module, "RETRY_SECONDS", 30)
    with api_of(in_turn((429, {}), (503, {}), (200, {"served": True}))) as api:
        assert api.get("/version") == {"served": True}


def test_endless_throttling_is_an_error_that_says_so(api_of):
    with (
        api_of(lambda request: request.answer(429, {}, Retry_After="1")) as api,
        pytest.raises(TargetError, match="throttled for too long"),
    ):
        api.get("/version")


def test_a_create_whose_answer_was_lost_is_not_a_conflict(api_of, monkeypatch):
    monkeypatch.setattr(api_module, "RETRY_SECONDS", 30)
    with api_of(in_turn((504, {}), (409, {}), (200, job("stored")))) as api:
        assert api.request("POST", "/jobs", {"metadata": {"name": "a"}}).body == job("stored")


def test_a_create_that_loses_the_race_for_a_quota_is_tried_again(api_of, monkeypatch):
    monkeypatch.setattr(api_module, "RETRY_SECONDS", 30)
    raced, taken = (409, {"reason": "Conflict"}), (409, {"reason": "AlreadyExists"})
    with api_of(in_turn(raced, raced, (201, job("new")), raced, taken)) as api:
        assert api.request("POST", "/jobs", {"metadata": {"name": "a"}}).body == job("new")
        with pytest.raises(TargetError, match="409"):
            api.request("POST", "/jobs", {"metadata": {"name": "a"}})


def test_a_component_that_restarted_is_reported_with_its_last_words(api_of):
    status = {"name": "main", "restartCount": 1, "state": {"running": {}}}
    pod = {"metadata": {"uid": "1", "name": "p"}, "status": {"containerStatuses": [status]}}
    log = "noise\n" * 50 + "panic: nil pointer\n" + "  a frame\n" * 50

    def handle(request):
        asks_log = "/log?" in request.path and "previous=true" in request.path
        request.answer(200, log.encode() if asks_log else {"items": [pod]})

    template = {"metadata": {"labels": {"app": "agent"}}}
    deployment = {"metadata": {"name": "agent", "namespace": "a"}, "spec": {"template": template}}
    with api_of(handle) as api, pytest.raises(TargetError) as raised:
        Installed(deployment, {"name": "main"}, restarts={"1": 0}).check(api)
    assert "agent died during the run; its log ends:\n    panic: nil pointer\n" in str(raised.value)


def test_an_unreachable_server_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(api_module, "RETRY_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        server = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        with (
            connect("test", write_kubeconfig(tmp_path / "config", server)) as api,
            pytest.raises(TargetError, match=f"cannot reach {server}: .*refused"),
        ):
            api.get("/version")


def test_a_web_page_is_not_taken_for_an_api_server(api_of):
    with (
        api_of(in_turn((200, b"<html>Sign in</html>"))) as api,
        pytest.raises(TargetError, match="does not answer as a Kubernetes API server"),
    ):
        api.get("/version")


def test_expired_credentials_are_exit_3_and_the_token_is_in_no_report(tmp_path):
    def echo(request):
        request.answer(401, {"message": f"expired: {request.headers['Authorization']}"})

    with serving(echo) as server:
        config = write_kubeconfig(tmp_path / "config", server)
        run = Vcspec(tmp_path, "run", "--target", "cluster:test", KUBECONFIG=str(config)).finish()
    assert run.status == 3
    assert "may have expired: 401 expired: Bearer [token]" in run.output
    assert TOKEN not in run.output + run.report


def test_a_token_that_no_header_can_hold_is_not_quoted(tmp_path):
    with serving(in_turn()) as server:
        config = write_kubeconfig(tmp_path / "config", server, f"{TOKEN}\nmore")
        with connect("test", config) as api, pytest.raises(TargetError) as raised:
            api.get("/version")
    assert TOKEN not in str(raised.value)


@pytest.mark.parametrize("offset", [-3600.3, 42.7])
def test_the_servers_clock_is_measured_to_less_than_its_headers_show(api_of, offset):
    with (
        api_of(lambda request: request.answer(200, {}), clock_offset=offset) as api,
        closing(Clock(api, same_clock=False)) as clock,
    ):
        eventually(lambda: clock.offset.high - clock.offset.low < 0.5)
        assert clock.offset.low <= offset <= clock.offset.high


def test_a_stepped_clock_is_noticed_and_measured_anew():
    offset = Offset()
    assert offset.narrow(date=100, sent=50.0, answered=50.25)
    assert offset.narrow(date=101, sent=50.5, answered=50.75)
    assert (offset.low, offset.high) == (50.25, 51)
    assert not offset.narrow(date=200, sent=51.0, answered=51.25)
    assert (offset.low, offset.high) == (148.75, 150)


@contextmanager
def informer_of(api_of, lists, watches):
    lists, watches, over = iter(lists), iter(watches), threading.Event()

    def handle(request):
        if request.path == "/version":
            request.answer(200, {})
        elif "watch=true" not in request.path:
            request.answer(200, {"metadata": {"resourceVersion": "1"}, "items": next(lists)})
        elif event := next(watches, None):
            request.answer(200, json.dumps(event).encode() + b"\n")
        else:
            over.wait()

    with (
        api_of(handle) as api,
        closing(Clock(api, same_clock=True)) as clock,
    ):
        yield Informer(api, BATCH_JOBS, "", clock), clock
    over.set()


def upset(clock, since):
    try:
        clock.require_calm(since)
    except Behind as behind:
        return str(behind)
    return ""


def test_a_watch_that_is_gone_is_listed_anew_and_voids_what_ran_meanwhile(api_of):
    started = time.monotonic()
    gone = {"type": "ERROR", "object": {"code": 410, "message": "too old"}}
    with informer_of(api_of, [[job("a")], [job("b")]], [gone]) as (informer, clock):
        eventually(lambda: "b" in informer.by_uid)
        assert informer.by_uid["a"].gone
        eventually(lambda: "410 too old" in upset(clock, started))


def test_a_deletion_is_dated_by_the_server_however_late_we_hear_of_it(api_of):
    stamp = "2020-01-01T00:00:01Z"
    event = {"type": "MODIFIED", "object": job("a", deletionTimestamp=stamp)}
    with informer_of(api_of, [[]], [event]) as (informer, _):
        seen = eventually(lambda: informer.by_uid.get("a"))
    assert from_timestamp(stamp) < seen.deleted_by < from_timestamp(stamp) + 1


def test_a_watch_that_is_forbidden_is_a_failure(api_of):
    forbidden = {"type": "ERROR", "object": {"code": 403, "message": "no"}}
    with informer_of(api_of, [[]], [forbidden]) as (_, clock):
        assert "missing rights" in str(eventually(lambda: clock.failure))
