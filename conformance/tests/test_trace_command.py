"""`vcspec trace`."""

import shlex
import sys

import pytest
from click.testing import CliRunner

from vcspec.cli import main

WINDOW = "steps: [{add: web}, pop, {advance: 900ms}, {fail: web}, {advance: 3s}]"
FLUSH = "2.000 web backoffQ → activeQ: its window ended (QUEUE-WINDOW-FLUSH)"
SERVE = f"exec:{shlex.quote(sys.executable)} -m vcspec serve"


@pytest.fixture
def vcspec(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, steps=WINDOW):
        (tmp_path / "steps.yaml").write_text(steps)
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    return invoke


@pytest.mark.parametrize(
    "target", ["reference", SERVE, pytest.param("volcano", marks=pytest.mark.go)]
)
def test_a_move_that_time_makes_shows_at_its_instant_with_its_reason(vcspec, target):
    done = vcspec("trace", "steps.yaml", "--target", target)
    assert (done.exit_code, done.stdout.splitlines()[-1]) == (0, FLUSH)


@pytest.mark.parametrize(
    ("steps", "line"),
    [
        (
            "given: {start: 400ms, features: {SchedulerPopFromBackoffQ: false}}\n" + WINDOW,
            "2.400 web backoffQ → activeQ: a flush came after its backoff (QUEUE-WINDOW-OFF)",
        ),
        (
            "steps: [{add: a}, pop, {fail: {pod: a, rejectors: [Fit]}}, {advance: 24h}]",
            "330.000 a parked → activeQ: the sweep came (QUEUE-SWEEP)",
        ),
        (
            "steps: [{create_job: {job: a, ttl: 5}}, {set_phase: {job: a, at: 1m}}, {advance: 1h}]",
            "65.000 a Completed → gone: its TTL has run out (TTL-DEADLINE)",
        ),
        (
            "steps: [{add_node: n}, {refuse: {call: bind, of: a}}, {submit_pod: a}, {advance: 6s}]",
            "5.000 binds of a: 3",
        ),
    ],
)
def test_each_change_within_one_long_wait_has_its_own_time(vcspec, steps, line):
    assert line in vcspec("trace", "steps.yaml", steps=steps).stdout.splitlines()


def test_a_false_expectation_is_not_judged(vcspec):
    done = vcspec("trace", "steps.yaml", steps="steps: [{add: a}, {expect: {parked: [a]}}, pop]")
    assert (done.exit_code, done.stdout.splitlines()[-1]) == (0, "0.000   a activeQ → in flight")


def test_two_targets_stand_side_by_side_and_their_differences_are_marked(vcspec, tmp_path):
    (tmp_path / "fork.yaml").write_text("like: volcano\ndefects: [sweep-skips-gated]")
    steps = "steps: [{gate: a}, {add: a}, {ungate: a}, {advance: 6m}]"
    targets = ["--target", "reference", "--target", f"{SERVE} --profile fork.yaml"]
    lines = vcspec("trace", "steps.yaml", *targets, steps=steps).stdout.splitlines()
    assert lines[-2].split() == ["0.000", "ungate", "a", "ungate", "a"]
    assert [line for line in lines if line.startswith("!")] == [
        "!  330.000 a gated → activeQ: the sweep asked its gates again (QUEUE-GATE-SWEEP)"
    ]


def test_a_crash_ends_the_trace(vcspec, tmp_path):
    (tmp_path / "fork.yaml").write_text("like: volcano")
    steps = "steps: [{add: a}, {advance: 1s}, {update_without_old: b}, pop]"
    done = vcspec("trace", "steps.yaml", "--profile", "fork.yaml", steps=steps)
    assert done.stdout.splitlines()[-1] == "1.000 a crash"


@pytest.mark.parametrize(
    "case",
    [
        "steps.yaml",
        "collector/delete/cascade",
        "scheduler/untidy/terminating",
        "scheduler/events/node-unchanged",
    ],
)
def test_what_it_saw_is_saved_as_a_case_that_passes(vcspec, case):
    assert vcspec("trace", case, "--save", "saved.yaml").exit_code == 0
    assert "1 passed, 0 failed" in vcspec("run", "saved.yaml").stdout


@pytest.mark.parametrize("backoff", ["50ms", "2s"])
def test_a_saved_case_fails_if_the_move_comes_sooner_or_later(vcspec, tmp_path, backoff):
    vcspec("trace", "steps.yaml", "--save", "saved.yaml")
    with (tmp_path / "saved.yaml").open("a") as saved:
        saved.write(f"given: {{initial_backoff: {backoff}}}\n")
    assert vcspec("run", "saved.yaml").exit_code == 1


def test_it_saves_over_no_other_file(vcspec, tmp_path):
    assert "steps-2.yaml" in vcspec("trace", "steps.yaml", "--save", "steps.yaml").stderr
    assert (tmp_path / "steps.yaml").read_text() == WINDOW


def test_the_report_draws_the_timeline(vcspec, tmp_path):
    vcspec("trace", "steps.yaml", "--report", "html:trace.html")
    page = (tmp_path / "trace.html").read_text()
    assert FLUSH in page
    assert 'class="span backoff"' in page


@pytest.mark.parametrize(
    ("arguments", "steps", "words"),
    [
        (["queue/backoff"], WINDOW, "cases; name one, as in queue/backoff/"),
        (["steps.yaml"], "steps: [{add: a}, {fail: b}]", "steps.yaml:1: fail: no earlier step"),
        (["steps.yaml"], "step: [pop]", "did you mean 'steps'?"),
        (["steps.yaml"], "steps: [{add: a-1..1001}]", "a trace may have 1000 steps at most"),
        (
            ["steps.yaml", "--profile", "kubernetes-1.37"],
            "steps: [{assigned_pod: a}]",
            "cannot be traced: reference does not offer assigned_pod",
        ),
    ],
)
def test_bad_input_is_refused_with_its_cause(vcspec, arguments, steps, words):
    done = vcspec("trace", *arguments, steps=steps)
    assert (done.exit_code, done.stdout) == (2, "")
    assert words in done.stderr
