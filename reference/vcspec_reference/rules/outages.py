"""What a history has done to a collector or scheduler, and how often that may call the API."""

from collections.abc import Mapping
from typing import Any

from vcspec_reference.clock import SECOND
from vcspec_reference.rules.history import History, Moment
from vcspec_reference.rules.rule import KEPT, Breach, Checks

# Calls of one kind about one object. Each change in the cluster may bring a few more.
CALLS_A_SECOND = 20
CALLS_IN_A_BURST = 50
CALLS_A_CHANGE = 4

# A delay may grow without limit, so a long wait may be followed by one this many times as long.
GROWTH = 3


def name_of(uid: str) -> str:
    """`web#2` has the name of `web`, and another UID. Calls go by name."""
    return uid.partition("#")[0]


def calls_made(moment: Moment, part: str, name: str) -> int:
    return int(moment.state[part].get(name, 0) - moment.before[part].get(name, 0))


class Outages:
    """Follows a scenario. A refusal counts until it is mended, even one of a few calls only."""

    def __init__(self, running: bool) -> None:
        self.running = running
        self.frozen = False
        self.broken: set[tuple[str, str]] = set()  # each call, and the name that it is for
        self.refused: set[tuple[str, str]] = set()
        self.stalled: set[tuple[str, str]] = set()
        self.denied: set[tuple[str, str]] = set()  # answered NotFound, whatever there is
        self.lasting: set[tuple[str, str]] = set()  # answered with an error, however often

    def follow(self, verb: str, arguments: Mapping[str, Any]) -> None:
        if verb in ("start", "stop"):
            self.running = verb == "start"
        elif verb in ("freeze_cache", "thaw_cache", "break_watch"):
            self.frozen = verb == "freeze_cache"
        elif verb in ("refuse", "stall", "mend"):
            call = arguments["call"], name_of(arguments["of"])
            self.lasting.discard(call)
            if verb == "mend":
                for calls in (self.broken, self.refused, self.stalled, self.denied):
                    calls.discard(call)
            if verb == "mend" or arguments.get("answer") == "lost":  # which holds nothing up
                return
            self.broken.add(call)
            (self.stalled if verb == "stall" else self.refused).add(call)
            if arguments.get("answer") == "not_found":
                self.denied.add(call)
            elif verb == "refuse" and arguments["times"] is None:
                self.lasting.add(call)

    @property
    def held_up(self) -> bool:
        """Whether nothing can be asked of it. One stalled call may hold up its only worker."""
        return not self.running or self.frozen or bool(self.stalled)


def call_rates(history: History, **parts: str) -> Checks:
    """Holds each call, as counted in its part of the state, to a leaky bucket."""
    buckets: dict[tuple[str, str], tuple[float, int]] = {}  # how full each was, and when
    room, outages = CALLS_IN_A_BURST, Outages(history.given["running"])
    for moment in history:
        outages.follow(moment.verb, moment.arguments)
        room += CALLS_A_CHANGE * (moment.verb != "advance")
        for call, part in parts.items():
            for name in moment.changed(part):
                calls, span = calls_made(moment, part, name), moment.time - moment.began
                level, then = buckets.get((part, name), (0, 0))
                level = max(0, level - (moment.began - then) * CALLS_A_SECOND / SECOND)
                level = max(0, level + calls - span * CALLS_A_SECOND / SECOND)
                buckets[part, name] = level, moment.time
                if level > room:
                    why = f"{calls} more {part} of {name} in {span} ms"
                    yield Breach(moment, f"{why} are beyond {CALLS_A_SECOND} a second and a burst")
                elif span >= SECOND and (call, name_of(name)) in outages.lasting:
                    yield KEPT  # the call failed throughout, so there was time for a flood
