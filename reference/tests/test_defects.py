"""Each defect is an override that stands apart from the models, and that its trait switches on."""

import re
from pathlib import Path

import pytest

import vcspec_reference
from vcspec_reference import Pod, QueueConfig, SchedulingQueue, Trait, VirtualClock
from vcspec_reference.overrides import OVERRIDES
from vcspec_reference.profiles import Kind

DEFECTS = [trait for trait in Trait if trait.kind == Kind.DEFECT]


class Mine(SchedulingQueue):
    def __init__(self, *, config):
        super().__init__(config)

    def _count_gated(self):
        return super()._count_gated() + 10


def test_no_model_names_a_defect():
    names = "|".join(defect.name.replace("_", "[-_]?") for defect in DEFECTS)
    for path in Path(vcspec_reference.__file__).parent.glob("*/*.py"):
        named = re.search(f"{names}|defect", path.read_text(), re.IGNORECASE)
        assert not named or path.parent.name == "defects", path


def test_each_defect_says_what_it_breaks_and_overrides_what_no_other_does():
    assert OVERRIDES.keys() == set(DEFECTS)
    taken = []
    for trait, override in OVERRIDES.items():
        assert override.__doc__.endswith(f"Breaks {trait.requirement}.")
        own = {name for name in vars(override) if not name.startswith("__")}
        taken += [(override.__bases__[-1], name) for name in own]
    assert len(taken) == len(set(taken))


@pytest.mark.parametrize(("queue_class", "own"), [(SchedulingQueue, 0), (Mine, 10)])
@pytest.mark.parametrize(("traits", "gated"), [({Trait.GAUGES_DRIFT}, 0), (set(), 1)])
def test_a_queue_or_its_subclass_has_the_defects_of_its_traits(queue_class, own, traits, gated):
    answers = iter([True, False])
    config = QueueConfig(traits=traits, hints={"Fit": {}}, admits=lambda *_: next(answers))
    queue = queue_class(config=config)
    queue.add(pod := Pod("web", "web"))
    queued = queue.pop()
    queued.rejectors = frozenset({"Fit"})
    queue.fail(queued)
    queue.activate(pod)
    assert queue.gauges()["gated"] == gated + own


@pytest.mark.parametrize("deleted", [False, True])
def test_the_entry_that_add_leaves_in_backoff_misses_an_update_or_a_delete(deleted):
    clock = VirtualClock(0)
    queue = SchedulingQueue(QueueConfig(clock=clock, traits={Trait.ADD_COPIES_BACKOFF_POD}))
    queue.add(old := Pod("web", "web", labels={"version": "one"}))
    queue.fail(queue.pop())
    queue.add(new := Pod("web", "web"))
    queue.update(new, new)
    if deleted:
        queue.delete(new)
    clock.time += 2000
    queue.tick()
    assert queue.pop().pod is old
