"""An expectation of a queue that contradicts itself is refused, and one that can hold is not."""

import pytest
from click.testing import CliRunner

from vcspec.cli import main
from vcspec.subjects.queue.expect import QueueExpect


def outcome(folder, step):
    case = folder / "case.yaml"
    case.write_text(f"title: T\ncovers: [MINE-1]\nsteps:\n  - add: web\n  - add: db\n  - {step}\n")
    return CliRunner().invoke(main, ["run", str(case)])


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("active: [web], absent: [web]", "both in 'active' and in 'absent'"),
        ("backoff: [web], absent: [db, web]", "both in 'backoff' and in 'absent'"),
        ("parked: [web], absent: [web]", "both in 'parked' and in 'absent'"),
        ("in_flight: [web], absent: [web]", "both in 'in_flight' and in 'absent'"),
        ("pods: {web: {attempts: 0}}, absent: [web]", "both in 'pods' and in 'absent'"),
        ("pods: {web: {attempts: 0}}, in_flight: [web]", "'web' is in 'pods', so it is queued"),
        ("queued: [web], absent: [web]", "'web' is in 'queued', so it is queued"),
        ("queued: [web], active: [], backoff: [], parked: []", "'web' is in 'queued', so"),
        ("queued: [db], active: [web, db]", "'web' is in 'active', so 'queued' must have it"),
        ("queued: [db], pods: {web: {attempts: 0}}", "'web' is in 'pods', so 'queued' must"),
        ("held: [web, web]", "names a pod twice"),
    ],
)
def test_a_contradiction_is_refused(tmp_path, keys, message):
    result = outcome(tmp_path, f"expect: {{{keys}}}")
    assert result.exit_code == 2
    assert "case.yaml:6" in result.stderr
    assert message in result.stderr


def test_a_pop_of_any_of_no_pods_is_refused(tmp_path):
    result = outcome(tmp_path, "pop: {any_of: []}")
    assert (result.exit_code, "outcome: blocked" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    "keys",
    [
        "active: [web, db], backoff: [web]",  # by a defect
        "active: [web, db], in_flight: [web], pods: {web: {attempts: 0}}",  # added in flight
        "held: [web], absent: [web]",  # with hints off
    ],
)
def test_what_some_queue_can_show_is_judged(tmp_path, keys):
    assert outcome(tmp_path, f"expect: {{{keys}}}").exit_code == 1


def test_gauges_are_told_in_one_order_however_the_state_has_them():
    state = {"gauges": {"active": 0, "backoff": 1, "gated": 2, "unschedulable": 3}}
    (unmet,) = QueueExpect(gauges={"active": 1}).mismatches({"state": state})
    assert unmet.found == "gauges: active=0, backoff=1, unschedulable=3, gated=2"
