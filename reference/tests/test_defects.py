"""Each defect stands apart from the models, and is built into one from outside."""

import pytest

from vcspec_reference import Places, Pod, QueueConfig, SchedulingQueue, Trait, VirtualClock
from vcspec_reference.defects import Halt, with_defects
from vcspec_reference.defects.defect import DEFECTS
from vcspec_reference.profiles import Kind
from vcspec_reference.scheduler.scheduler import Scheduler

ALL = frozenset(trait for trait in Trait if trait.kind == Kind.DEFECT)


class Mine(SchedulingQueue):
    def gauges(self):
        return {name: count + 10 for name, count in super().gauges().items()}


def test_every_defect_is_built_into_exactly_one_model():
    assert DEFECTS.keys() == ALL
    models = [with_defects(model, ALL) for model in (SchedulingQueue, Scheduler)]
    for defect in DEFECTS.values():
        assert sum(issubclass(model, defect) for model in models) == 1, defect


def test_a_model_by_itself_is_right_whatever_its_traits():
    queue = SchedulingQueue(QueueConfig(traits=ALL))
    queue.update_without_old(Pod("web", "web"))
    assert type(queue) is SchedulingQueue
    assert queue.places().active == ["web"]


def test_a_model_that_meets_a_nil_pointer_says_that_it_crashed():
    queue = with_defects(SchedulingQueue, {Trait.UPDATE_NEEDS_OLD_POD})(QueueConfig())
    with pytest.raises(Halt) as halt:
        queue.update_without_old(Pod("web", "web"))
    assert halt.value.how == "crash"


def test_a_model_in_a_busy_loop_says_that_it_hangs():
    scheduler = with_defects(Scheduler, {Trait.SHRUNK_NODE_SPINS})(VirtualClock(0), frozenset(), 1)
    scheduler.add_node("small", cpu=2)
    scheduler.submit(Pod("bound", "bound"), cpu=2, gated=False)
    scheduler.tick()
    scheduler.edit_node("small", cpu=1)
    scheduler.submit(Pod("web", "web"), cpu=1, gated=False)
    with pytest.raises(Halt) as halt:
        scheduler.tick()
    assert halt.value.how == "hang"


@pytest.mark.parametrize(("queue_class", "own"), [(SchedulingQueue, 0), (Mine, 10)])
@pytest.mark.parametrize(("traits", "gated"), [({Trait.GAUGES_DRIFT}, 0), (set(), 1)])
def test_a_queue_or_its_subclass_has_the_defects_of_its_traits(queue_class, own, traits, gated):
    answers = iter([True, False])
    config = QueueConfig(hints={"Fit": {}}, admits=lambda *_: next(answers))
    queue = with_defects(queue_class, traits)(config)
    queue.add(pod := Pod("web", "web"))
    queued = queue.pop()
    queued.rejectors = frozenset({"Fit"})
    queue.fail(queued)
    queue.activate(pod)
    assert queue.gauges()["gated"] == gated + own


@pytest.mark.parametrize("deleted", [False, True])
def test_the_entry_that_add_leaves_in_backoff_misses_an_update_or_a_delete(deleted):
    clock = VirtualClock(0)
    queue = with_defects(SchedulingQueue, {Trait.ADD_COPIES_BACKOFF_POD})(QueueConfig(clock=clock))
    queue.add(old := Pod("web", "web", labels={"version": "one"}))
    queue.fail(queue.pop())
    queue.add(new := Pod("web", "web"))
    queue.update(new, new)
    if deleted:
        queue.delete(new)
    clock.time += 2000
    queue.tick()
    assert queue.pop().pod is old


def test_activate_leaves_one_entry_of_a_pod_that_an_update_left_in_two_places():
    hints = {"Fit": {"Pod/UpdatePodLabel": "queue"}}
    config = QueueConfig(clock=VirtualClock(0), early_pop=False, hints=hints)
    queue = with_defects(SchedulingQueue, {Trait.UPDATE_COPIES_PARKED_POD})(config)
    queue.add(old := Pod("web", "web"))
    queued = queue.pop()
    queued.rejectors = frozenset({"Fit"})
    queue.fail(queued)
    queue.update(old, new := Pod("web", "web", labels={"app": "shop"}, tolerations=1))
    assert queue.places() == Places([], ["web"], ["web"], [])
    queue.activate(new)
    assert queue.places() == Places(["web"], [], [], [])
