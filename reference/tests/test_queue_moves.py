"""The queue makes every move in its table, and no other."""

import itertools
import random

import yaml

from vcspec.resources import SPEC
from vcspec_reference import PROFILES, Event, Pod, QueueConfig, SchedulingQueue, VirtualClock

POD, EDITED = Pod("web", "web"), Pod("web", "web", labels={"app": "web"})


def random_moves(seed, traits, early_pop, wait):
    chance, clock = random.Random(seed), VirtualClock(1_000_000)
    options = {"early_pop": early_pop, "initial_backoff": wait, "max_backoff": wait}
    options |= {"hints": {"Fit": {"*/*": "queue"}}, "admits": lambda *_: chance.random() < 0.7}
    queue = SchedulingQueue(QueueConfig(clock=clock, traits=traits, max_parked=1000, **options))
    calls = {"add": [POD], "update": [POD, EDITED], "delete": [POD], "activate": [POD], "pop": []}
    calls |= {"done": ["web"], "event": [Event("Node", "Add")], "tick": []}
    calls |= {"assigned_pod": [POD, "UpdatePodScaleDown"]}
    place = "outside"
    for _ in range(60):
        name = chance.choice(list(calls)) if chance.random() < 0.98 else "close"
        if name == "add" and place == "in_flight":
            continue
        clock.time += chance.choice([1000, 30_000]) if name == "tick" else 0
        result = getattr(queue, name)(*(calls.pop(name) if name == "fail" else calls.get(name, [])))
        if name == "pop" and result:
            result.rejectors = frozenset(chance.choice([[], ["Fit"]]))
            calls["fail"] = [result]
        (now,) = [where for where, uids in vars(queue.places()).items() if uids] or ["outside"]
        if now != place:
            yield place, now, name
        place = now


def test_random_calls_make_exactly_the_moves_of_the_table():
    versions = [profile.without_defects().traits for profile in PROFILES.values()]
    settings = itertools.product(range(200), versions, [True, False], [0, 1000, 40_000])
    made = {move for setting in settings for move in random_moves(*setting)}
    table = yaml.safe_load((SPEC / "queue-moves.yaml").read_text("utf-8"))
    arrows = [(start, end, ways) for start, ends in table.items() for end, ways in ends.items()]
    assert made == {(a, b, name) for a, b, ways in arrows for name in ", ".join(ways).split(", ")}
