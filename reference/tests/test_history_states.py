"""A snapshot is the whole state, however it was told and however long ago."""

import pickle
import random

import pytest

from vcspec_reference.rules.history import History
from vcspec_reference.rules.history_states import Snapshot


def plain_states(seed, most):
    """With the names that each step touched. It fills up, and then drains."""
    draw, listed, mapped = random.Random(seed), {}, {}
    for step in range(300):
        among = [f"p-{draw.randrange(most)}" for _ in range(draw.choice([0, 1, 1, 1, 2, 9]))]
        for name in among:
            listed[name] = draw.choice([1, 1, 1, 2, 0] if step < 200 else [0])
            mapped[name] = draw.choice([None, 0, {"attempts": step}])
            if draw.random() < 0.2:
                del mapped[name]
        active = sorted(name for name, times in listed.items() for _ in range(times))
        gauges = {"active": len(active)} if step % 3 else {}
        yield {"active": active, "pods": dict(mapped), "gauges": gauges, "cycle": step // 2}, among


def told(state, among):
    active = [name for name in reversed(state["active"]) if name in among]
    pods = {name: value for name, value in state["pods"].items() if name in among}
    return state | {"active": active, "pods": pods}


def folded(states, in_part):
    snapshot = Snapshot()
    for state, among in states:
        shown = (told(state, among), set(among), {"gauges"}) if in_part else (state,)
        yield (snapshot := snapshot.then(*shown))


@pytest.mark.parametrize("most", [5, 60, 200])
@pytest.mark.parametrize("in_part", [False, True])
def test_every_snapshot_stays_equal_to_the_plain_state(most, in_part):
    states = list(plain_states(0, most))
    plain, snapshots = [state for state, _ in states], list(folded(states, in_part))
    assert snapshots == plain
    assert list(map(dict, pickle.loads(pickle.dumps(snapshots)))) == plain
    assert snapshots == list(folded(states, not in_part))
    assert all(list(snapshot["pods"]) == sorted(snapshot["pods"]) for snapshot in snapshots)
    for index in range(1, len(plain)):
        assert (snapshots[index] == snapshots[index - 1]) == (plain[index] == plain[index - 1])


@pytest.mark.parametrize("every", [1, 3])
def test_a_history_tells_what_changed_also_across_snapshots_that_it_never_saw(every):
    states = list(plain_states(1, 200))
    history, before = History({}), {}
    for snapshot in list(folded(states, in_part=True))[::every]:
        history.record("add", {}, snapshot)
    for moment, (state, _) in zip(history, states[::every], strict=True):
        now, seen = state["pods"], moment.state["pods"]
        changed = [name for name in now | before if now.get(name, ...) != before.get(name, ...)]
        assert moment.changed("pods") == sorted(changed)
        assert (len(seen), dict(seen)) == (len(now), now)
        assert [name in seen for name in changed] == [name in now for name in changed]
        before = now


def test_two_successors_of_one_snapshot_leave_each_other_alone():
    names = [f"p-{number}" for number in range(100, 200)]
    first = Snapshot().then({"active": names})
    one = first.then({"active": []}, {"p-100"})
    other = first.then({"active": []}, {"p-199"})
    assert [s["active"] for s in (first, one, other)] == [names, names[1:], names[:-1]]


@pytest.mark.parametrize("odd", ["p-0", "p-50", "stray"])
def test_snapshots_that_were_alike_differ_from_the_step_at_which_they_part(odd):
    ours, theirs = (Snapshot().then({"pods": {f"p-{n}": 0 for n in range(99)}}) for _ in range(2))
    alike = []
    for step in range(1, 6):
        told = {f"p-{step}": step}
        other = told | ({odd: -1} if step == 3 else {})
        ours, theirs = ours.then({"pods": told}, {*told}), theirs.then({"pods": other}, {*other})
        alike.append(ours == theirs)
    assert alike == [True, True, False, False, False]
