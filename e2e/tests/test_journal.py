"""The rules judge what really happened, and allow for what a watch shows late."""

from types import SimpleNamespace

import pytest

from vcspec.base import Given
from vcspec.base.verbs import Mend, Refuse, Stall
from vcspec.cases.case import Scenario
from vcspec.subjects import SUBJECTS
from vcspec.subjects.collector.verbs import CreateJob, SetPhase, SetTtl
from vcspec_e2e.subjects.collector.journal import Change, CollectorJournal

ZERO = 1_800_000_000


class Story:
    """A Job `a` that finished at second 0 with a TTL of 2 s. It may go 5 s late."""

    def __init__(self, *faults, skew=0):
        self.now, self.changes = 0, []
        clock = SimpleNamespace(latest=lambda: ZERO + self.now)
        run = SimpleNamespace(clock=clock, tolerance=5, skew=skew)
        case, offers = Scenario("collector", Given(), ()), SUBJECTS["collector"].offers
        self.journal = CollectorJournal(run, case, offers, lambda: self.changes)
        for step in (CreateJob(job="a", ttl=2), *faults, SetPhase(job="a")):
            self.take(0.5, step)

    def take(self, at, step):
        self.now = at
        self.journal.catch_up()
        self.journal.note(step, {"stored": ZERO * 1000})
        return self

    def deleted(self, at):
        self.changes.append(Change(ZERO + at, "objects", "a", None, 2))
        return self

    def called(self, part, *times):
        self.changes += [Change(ZERO + at, part, "a", n, n) for n, at in enumerate(times, 1)]
        return self

    def broken(self, at):
        self.now = at
        return {rule.requirement for rule in self.journal.broken()}


@pytest.mark.parametrize(
    ("deleted", "broken"),
    [(1.99, {"TTL-NEVER-EARLY"}), (2, set()), (6.99, set()), (7.01, {"TTL-IN-TIME"})],
)
def test_a_deletion_is_judged_by_when_it_happened_however_late_we_look(deleted, broken):
    assert Story().deleted(deleted).broken(at=60) == broken


def test_a_collectors_clock_may_be_ahead_by_the_skew():
    assert not Story(skew=0.25).deleted(1.8).broken(at=3)
    assert Story(skew=0.25).deleted(1.7).broken(at=3)


@pytest.mark.parametrize(
    ("edited", "deleted", "broken"),
    [(2.01, 2.1, set()), (1.9, 2.1, {"TTL-UNSET"}), (2.01, 7.1, {"TTL-UNSET"})],
)
def test_only_an_edit_of_an_expired_job_may_have_raced_its_delete(edited, deleted, broken):
    assert Story().take(edited, SetTtl(job="a", ttl=None)).deleted(deleted).broken(at=9) == broken


def test_a_stalled_delete_may_show_a_little_after_it_is_served():
    story = Story(Stall(call="delete", of="a")).called("deletes", 2)
    story.take(3, SetTtl(job="a", ttl=None)).take(20, Mend(call="delete", of="a"))
    assert not story.deleted(20.1).broken(at=21)


def test_a_delete_that_has_yet_to_show_has_not_failed():
    assert Story().called("deletes", 6.9).deleted(8).broken(at=9) == {"TTL-IN-TIME"}


@pytest.mark.parametrize(("tries", "due"), [((2,), 25), ((2, 4, 8), 31)])
def test_a_retry_is_owed_only_once_the_fault_is_mended_and_its_delay_may_have_grown(tries, due):
    story = Story(Refuse(call="get", of="a")).called("reads", *tries)
    story.take(20, Mend(call="get", of="a"))
    assert not story.broken(at=due - 0.1)
    assert story.broken(at=due + 0.1) == {"TTL-KEEPS-TRYING"}


@pytest.mark.parametrize(("a_second", "broken"), [(15, set()), (40, {"TTL-NO-HOT-LOOP"})])
def test_calls_keep_their_times_while_a_step_takes_long(a_second, broken):
    story = Story(Refuse(call="get", of="a"))
    story.called("reads", *(2 + call / a_second for call in range(10 * a_second))).now = 12
    story.journal.note(CreateJob(job="b"), {})
    assert story.broken(at=12) == broken
