"""When the steps of a collector case are really performed."""

import math

import pytest

from vcspec.base import Given
from vcspec.base.verbs import Advance, Stop
from vcspec.cases.case import Scenario
from vcspec.cases.loader import builtin_cases
from vcspec.cases.needs import needs
from vcspec.subjects.collector.expect import CollectorExpect
from vcspec.subjects.collector.verbs import CreateJob, SetPhase, SetTtl
from vcspec_e2e.subjects.collector.timetable import HEADROOM, timetable
from vcspec_e2e.subjects.play import ATTEMPTS

FINISH = (CreateJob(job="a", ttl=2), SetPhase(job="a"))


def slots(*steps, lead=0):
    return timetable(Scenario("collector", Given(), steps), lead)


def test_an_edit_in_the_last_millisecond_is_made_in_good_time():
    *_, edit = slots(*FINISH, Advance(by=1999), SetTtl(job="a", ttl=9))
    assert (edit.begin, edit.limit, edit.deadlines) == (2000 - HEADROOM, 2000, {"a": 9000})


def test_a_look_in_the_last_millisecond_is_not_brought_forward():
    *_, look = slots(*FINISH, Advance(by=1999), CollectorExpect(kept=["a"]), lead=5000)
    assert look.begin == 1999


def test_no_lead_takes_an_action_back_across_a_deadline():
    *_, edit = slots(*FINISH, Advance(by=3000), SetTtl(job="a", ttl=9), lead=5000)
    assert edit.begin == 2000


def test_only_the_deadlines_that_an_action_bears_on_limit_it():
    *_, other, stop = slots(*FINISH, CreateJob(job="b"), Stop())
    assert (other.limit, stop.limit) == (math.inf, 2000)


def test_a_successor_must_be_there_before_the_deadline_of_the_job_it_replaces():
    *_, successor = slots(*FINISH, CreateJob(job="a#2", ttl=0))
    assert (successor.job, successor.limit, successor.deadlines) == ("a", 2000, {})


@pytest.mark.parametrize("lead", [lead for lead, _ in ATTEMPTS])
def test_every_built_in_case_keeps_its_order_and_has_time_to_act(lead):
    cases = [case for case in builtin_cases() if case.scenario.subject == "collector"]
    assert cases
    for case in cases:
        if "step_clock" not in needs(case.scenario):
            planned = timetable(case.scenario, lead)
            assert [slot.begin for slot in planned] == sorted(slot.begin for slot in planned)
            assert all(slot.begin <= min(slot.now, slot.limit - HEADROOM) for slot in planned)
