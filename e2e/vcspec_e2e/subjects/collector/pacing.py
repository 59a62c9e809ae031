"""Keeps a real collector's retries in step with a case's clock.

A case may look 4 ms after a failure, which no cluster can. So each retry waits in the proxy until
it is due, and is dated by how long the collector took to send it. One that came too soon shows at
once. One that is late has the tolerance. The model says only what to wait for; the case judges.
"""

from collections import Counter

from vcspec.target_api import Advance, Model, Step
from vcspec_e2e.kube.calls import Call
from vcspec_e2e.kube.clock import Behind
from vcspec_e2e.subjects.attempt import Attempt
from vcspec_reference import Trait

Place = tuple[str, str]  # a Job's real namespace and name
_LONG_GAP = 0.9  # seconds between two calls, beyond which a deadline may be the cause of the second


class Pacer:
    """Times are seconds: real ones on the server's clock, and the case's from its own zero."""

    def __init__(self, attempt: Attempt, traits: frozenset[Trait]) -> None:
        self._run, self._interceptor, self._place = attempt.run, attempt.interceptor, attempt.place
        scenario = attempt.scenario
        self._model = Model(scenario.subject, scenario.given, traits)
        self._before = self._now = scenario.given.start / 1000
        self._zero, self._acting = 0.0, False
        self._due: Counter[Place] = Counter()
        self._dated: Counter[Place] = Counter()
        self._last: dict[Place, tuple[float, float]] = {}  # its answer, and the case's time less it
        self.in_step = True

    def follow(self, step: Step, zero: float) -> None:
        """After a step, until the calls that it brings have been made, and their time has run."""
        state = self._model(step)["state"]
        calls: Counter[str] = Counter(state["reads"]) + Counter(state["deletes"])
        self._due = Counter({self._place(name): count for name, count in calls.items()})
        self._acting, self._before, self._zero = not isinstance(step, Advance), self._now, zero
        self._now += step.duration() / 1000
        ahead = zero + self._now - self._run.clock.earliest()  # a step may be taken before its time
        seconds = self._run.tolerance + max(self._now - self._before, ahead)
        if self.in_step and not self._run.wait(self._caught_up, seconds, interval=0.005):
            self.in_step = False  # so there is no telling what is due: let real time decide
            self._interceptor.stop_pacing()

    def require_undisturbed(self, place: Place, since: float) -> None:
        """A retry that waits has already looked at its cache, and would miss a change."""
        for call in self._interceptor.withheld():
            if (call.namespace, call.name) == place and call.received < since:
                raise Behind("a retry came before the step that should have preceded it")

    def _caught_up(self) -> bool:
        now, withheld = self._run.clock.earliest(), self._interceptor.withheld()
        waiting = {(call.namespace, call.name): call for call in withheld}
        made: dict[Place, list[Call]] = {place: [] for place in (*self._due, *waiting)}
        for namespace in {namespace for namespace, _ in made}:
            for call in self._interceptor.calls(namespace):
                made.setdefault((namespace, call.name), []).append(call)
        done = True
        for place, calls in made.items():
            self._date(place, calls)
            pending = self._dated[place] < len(calls)
            retry = waiting.get(place)
            owed = len(calls) < self._due[place]
            if retry and (owed or self._case_time(place, retry) <= self._now):
                self._interceptor.let_in(retry)
                done = False
            elif owed or (pending and not self._interceptor.is_stalled(calls[-1])):
                done = False
            elif not retry and not pending and place in self._last:
                done &= now + self._last[place][1] >= self._now
        return done

    def _date(self, place: Place, calls: list[Call]) -> None:
        """Never sooner than a call was due, so that no delay here makes the next look early."""
        for call in calls[self._dated[place] :]:
            if call.answered is None:
                return
            when = min(max(self._case_time(place, call), self._before), self._now)
            shift = when - call.answered
            if self._acting and place in self._last:  # the timer of the call before may still run
                shift = max(shift, self._last[place][1])
            self._last[place] = (call.answered, shift)
            self._dated[place] += 1

    def _case_time(self, place: Place, call: Call) -> float:
        by_the_clock = call.received - self._zero
        if place not in self._last:
            return by_the_clock
        answered, shift = self._last[place]
        by_the_delay = call.received + shift
        far = call.received - answered > _LONG_GAP
        return max(by_the_delay, by_the_clock) if far else by_the_delay
