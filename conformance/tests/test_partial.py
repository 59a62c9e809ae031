"""A target conforms only if it could be tested, and every report says at which level."""

import json
import sys
from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from pydantic import ValidationError

from vcspec.reports import terminal
from vcspec.reports.formats import RUN_FORMATS
from vcspec.runner import runner
from vcspec.runner.plan import RunOptions
from vcspec.runner.runner import run_cases
from vcspec.targets.base import TargetSpec
from vcspec.targets.protocol import Hello
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference import PROFILES, SchedulingQueue


def run_only_add(real_time=False, **options):
    target = ReferenceTarget(PROFILES["volcano"].without_defects())
    target.info = replace(target.info, offers={"queue": frozenset({"add"})}, real_time=real_time)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(runner, "open_target", contextmanager(lambda _: (yield target)))
        return run_cases(RunOptions(spec=TargetSpec("reference"), **options))


@pytest.fixture(scope="module")
def partial():
    return run_only_add()


def test_a_driver_that_can_only_add_is_partial_and_is_told_what_to_offer(partial):
    assert (partial.verdict, partial.exit_code, partial.counts["failed"]) == ("partial", 1, 0)
    (queue,) = partial.subjects
    assert (queue.core, queue.exact) == ("partial", "partial")
    assert "delete" in queue.missing["QUEUE-STAYS-DELETED"]
    assert "QUEUE-STAYS-DELETED" in queue.not_covered


@pytest.mark.parametrize("render", [terminal.render, *RUN_FORMATS.values()])
def test_every_report_says_what_is_missing_and_how_to_supply_it(partial, render):
    text = render(partial)
    assert "partial" in text
    assert "QUEUE-STAYS-DELETED" in text
    assert "offer it in the hello" in text


def test_every_report_file_gives_the_level_of_each_requirement(partial):
    html, as_json, junit, markdown = (render(partial) for render in RUN_FORMATS.values())
    properties = ElementTree.fromstring(junit).iter("property")
    in_junit = {found.get("name"): found.get("value") for found in properties}
    for name, level in [("QUEUE-STAYS-DELETED", "core"), ("QUEUE-WINDOW-FLUSH", "exact")]:
        assert json.loads(as_json)["requirements"][name] == in_junit[name] == level
        assert f"| {name} | {level} |" in markdown
        assert f'{name}</code></td><td class="tight">{level}<' in html


def test_partial_fails_in_junit_unless_it_is_allowed(partial):
    allowed = run_only_add(allow_partial=True)
    assert (allowed.verdict, allowed.exit_code) == ("partial", 0)
    suites = [ElementTree.fromstring(RUN_FORMATS["junit"](run))[0] for run in (partial, allowed)]
    assert [suite.get("failures") for suite in suites] == ["1", "0"]


@pytest.mark.parametrize("how", [{"selectors": ["queue"]}, {"keyword": "not scheduler/"}], ids=str)
def test_it_is_partial_whenever_all_cases_of_its_subject_were_chosen(how):
    assert run_only_add(**how).verdict == "partial"


@pytest.mark.parametrize("live", [False, True])
def test_a_selection_or_a_live_target_names_what_it_left_unchecked(live):
    one = RunOptions(spec=TargetSpec("reference"), selectors=["queue/places/add"])
    run = run_only_add(real_time=True) if live else run_cases(one)
    assert (run.verdict, run.exit_code) == ("no new failures", 0)
    assert "QUEUE-STAYS-DELETED" in terminal.render(run).partition("UNCHECKED queue")[2]


class NoDelete:
    def __new__(cls, config):
        return SchedulingQueue(config)

    add = pop = places = tick = next_tick = None


def test_a_class_is_told_which_method_to_add(monkeypatch):
    monkeypatch.setitem(sys.modules, "lacking", SimpleNamespace(NoDelete=NoDelete))
    run = run_cases(RunOptions(spec=TargetSpec("python:lacking:NoDelete")))
    assert run.verdict == "partial"
    assert "the method delete" in run.subjects[0].how_to_supply["delete"]


def hello(**offers):
    return Hello(protocol=1, name="n", version="v", offers=offers)


@pytest.mark.parametrize(
    ("offers", "meant"),
    [
        ({"queue": ["long_waits"]}, "long-waits"),
        ({"queue": ["POP"]}, "pop"),
        ({"queue": ["ppo"]}, "pop"),
        ({"queue": ["guages"]}, "gauges"),
        ({"collector": ["refuse-get"]}, "refuse:get"),
        ({"colector": []}, "collector"),
        ({"Queue": []}, "queue"),
    ],
)
def test_a_slip_in_a_hello_is_refused(offers, meant):
    with pytest.raises(ValidationError, match=f"did you mean '{meant}'"):
        hello(**offers)


def test_an_implied_verb_and_what_a_later_release_may_know_are_let_be():
    offers = {
        "queue": ["ungate", "advance", "nominate"],
        "collector": ["stall:list"],
        "kubelet": [],
    }
    assert hello(**offers).offers == offers
