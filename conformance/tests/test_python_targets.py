"""A user's own class as a target, and `vcspec serve`."""

import json
import textwrap

import pytest
from click.testing import CliRunner
from commandline import PASSES, SERVE, run, write_cases

from vcspec.cases.loader import builtin_cases
from vcspec.cases.needs import MODEL_ONLY, needs
from vcspec.cli import main
from vcspec.subjects import SUBJECTS


def run_class(folder, body, *arguments, base="SchedulingQueue", module="mine"):
    source = f"import time\nfrom vcspec_reference import *\nclass Mine({base}):\n"
    (folder / f"{module}.py").write_text(source + textwrap.indent(textwrap.dedent(body), "    "))
    write_cases(folder, good=PASSES)
    return run(folder, f"--target=python:{module}:Mine", *arguments)


@pytest.mark.parametrize(
    ("name", "subject"), [("SchedulingQueue", "queue"), ("Collector", "collector")]
)
def test_the_models_pass_as_a_users_class_would(tmp_path, name, subject):
    ran = run(tmp_path, f"--target=python:vcspec_reference:{name}")
    driver_only = SUBJECTS[subject].driver_only
    due = {
        case.id
        for case in builtin_cases()
        if case.scenario.subject == subject
        and not (case.when or needs(case.scenario) & {"run_job", *MODEL_ONLY, *driver_only})
    }
    passed = {case for case, outcome in ran.outcomes.items() if outcome == "passed"}
    assert ran.status == 0
    assert due <= passed
    assert all(case.startswith(subject) for case in passed)


def test_a_class_may_import_the_kubernetes_client(tmp_path):
    assert run_class(tmp_path, "import kubernetes.client", "cases").status == 0


def test_a_collector_that_ignores_terminated_fails_that_requirement(tmp_path):
    body = """
        def job_changed(self, key, job):
            if not job or job.phase != "Terminated":
                super().job_changed(key, job)
    """
    ran = run_class(tmp_path, body, "collector/phases", base="Collector")
    assert (ran.status, ran.outcomes["collector/phases/terminated"]) == (1, "failed")
    assert ran.outcomes["collector/phases/completed"] == "passed"
    assert "  TTL-FINISHED (" in ran.output


def test_time_is_frozen_whatever_the_module_is_called(tmp_path):
    body = """
        def tick(self):
            assert time.gmtime(time.time()).tm_year == 2000
    """
    assert run_class(tmp_path, body, "cases", module="queue_impl").outcomes == {"good": "passed"}


def test_a_class_may_keep_time_by_the_time_module(tmp_path):
    body = """
        def __init__(self, config):
            super().__init__(__import__("dataclasses").replace(config, clock=WallClock()))
    """
    ran = run_class(tmp_path, body, "queue/backoff")
    assert (ran.status, ran.outcomes["queue/backoff/no-overflow"]) == (0, "passed")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("def add(self, pod): 1 / 0", "in add: ZeroDivisionError: division by zero ("),
        ("def add(self, pod): raise SystemExit(0)", "in add: SystemExit"),
        ("def add(self, pod): __import__('pytest').skip()", "in add: Skipped"),
        ("def __init__(self): pass", "in its constructor: TypeError"),
        ("def places(self): return None", "TypeError"),
        ("def places(self): return type('Nowhere', (), {})()", "KeyError"),
        (
            "def add(self, pod):\n while True:\n  try: time.sleep(1)\n  except Exception: pass",
            "in add: no answer within 2 s",
        ),
        ("import absent", "cannot be loaded: ModuleNotFoundError"),
        ("time.sleep(60)", "cannot be loaded: no answer within 2 s"),
    ],
    ids=["raises", "exits", "skips", "constructor", "none", "no-places", "hangs", "import", "slow"],
)
def test_a_class_that_breaks_is_red_with_the_cause(tmp_path, body, cause):
    """One that cannot even be made gives no evidence about a queue."""
    ran = run_class(tmp_path, body, "cases", "--timeout=2")
    assert ran.status == (3 if "loaded" in cause or "constructor" in cause else 1)
    assert cause in ran.output


def test_a_class_without_the_required_methods_is_bad_input(tmp_path):
    ran = run_class(tmp_path, "def add(self, pod): pass", "cases", base="object")
    assert ran.status == 2
    assert "as a queue it lacks pop, places, tick, next_tick" in ran.output


@pytest.mark.parametrize(
    ("value", "cause"),
    [("['long_waits']", "did you mean 'long-waits'?"), ("('gauges')", "should be a list")],
)
def test_a_slip_in_unsupported_is_bad_input(tmp_path, value, cause):
    ran = run_class(tmp_path, f"unsupported = {value}", "cases")
    assert ran.status == 2
    assert cause in ran.output


def test_what_a_served_class_prints_does_not_break_the_protocol(tmp_path):
    assert run_class(tmp_path, "def tick(self): print('tick')", "cases").status == 0
    assert run(tmp_path, "cases", f"--target={SERVE} --target python:mine:Mine").status == 0


BEGIN = '{"verb": "begin", "subject": "queue"}\n'


@pytest.mark.parametrize(
    "requests",
    [
        "junk",
        "[]",
        "[" * 100_000,
        '{"verb": "add", "pod": "web"}',
        '{"verb": "begin", "subject": "kubelet"}',
        BEGIN + '{"verb": "fly"}',
        BEGIN + '{"verb": "add"}',
        BEGIN + '{"verb": "create_job", "job": "report"}',
    ],
    ids=lambda requests: requests[-30:],
)
def test_serve_answers_a_bad_request_with_an_error_and_ends(requests):
    result = CliRunner().invoke(main, ["serve"], input=requests + "\n")
    assert result.exit_code == 2
    assert list(json.loads(result.stdout.splitlines()[-1])) == ["error"]
