"""The cluster target. `local`, `cluster:CONTEXT` and `kind` differ in how they get the cluster."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field

from vcspec.target_api import (
    Case,
    Outcome,
    Reply,
    Scenario,
    Session,
    Target,
    TargetError,
    TargetInfo,
    duration,
    needs,
)
from vcspec_e2e.run import Behind, LiveRun
from vcspec_e2e.subjects.admission.attempt import AdmissionAttempt
from vcspec_e2e.subjects.attempt import Attempt
from vcspec_e2e.subjects.collector.attempt import CollectorAttempt
from vcspec_e2e.subjects.collector.subject import Collector
from vcspec_e2e.subjects.scheduler.attempt import SchedulerAttempt, order_matters
from vcspec_e2e.subjects.scheduler.subject import Schedulers
from vcspec_e2e.turns import Turns

# Each attempt at a case: how far its actions run ahead (ms), and whether it runs alone.
ATTEMPTS = ((0, False), (1000, False), (2000, False), (3000, True), (6000, True), (12_000, True))
_SIDE_BY_SIDE: dict[str, int] = {"collector": 12, "scheduler": 5, "admission": 2, "queue": 1}


@dataclass
class Verdicts:
    """Whether anything went wrong, for those who keep logs only then."""

    failed: bool = False
    broke: bool = False


@dataclass(frozen=True, kw_only=True)
class Cluster:
    info: TargetInfo
    run: LiveRun
    collector: Collector
    schedulers: Schedulers
    check_components: Callable[[], None] = lambda: None
    """Raises if one has died. Asked before any verdict."""
    verdicts: Verdicts = field(default_factory=Verdicts)


class LiveTarget(Target):
    def __init__(self, cluster: Cluster, stack: ExitStack) -> None:
        """Takes over what is on `stack`."""
        self.info = cluster.info
        self._cluster = cluster
        self._turns: dict[str, Turns] = {subject: Turns() for subject in _SIDE_BY_SIDE}
        self._arranging = threading.Lock()
        self._stack = stack.pop_all()

    @contextmanager
    def session(self, scenario: Scenario) -> Iterator[Session]:
        """Plays the whole case first, since only an attempt that kept up may be reported."""
        verdicts = self._cluster.verdicts
        try:
            replies = self._replies(scenario)
            self._cluster.run.check()
            self._cluster.check_components()
        except TargetError:
            verdicts.broke = True
            self._cluster.run.check()  # a dead process says more than the request that it failed
            raise
        verdicts.failed |= bool(list(scenario.steps[len(replies) - 1].mismatches(replies[-1])))
        remaining = iter(replies)
        yield lambda step: next(remaining)

    def run_each(
        self, cases: Sequence[Case], run: Callable[[Case], Outcome]
    ) -> Iterator[tuple[Case, Outcome]]:
        lanes = defaultdict(list)
        for case in sorted(cases, key=lambda c: (_runs_alone(c.scenario), -duration(c.scenario))):
            lanes[case.scenario.subject].append(case)
        pools = {subject: ThreadPoolExecutor(_SIDE_BY_SIDE[subject]) for subject in lanes}
        futures: dict[Future[Outcome], Case] = {}
        try:
            for subject, lane in lanes.items():
                futures |= {pools[subject].submit(run, case): case for case in lane}
            for future in as_completed(futures):
                yield futures[future], future.result()
        finally:
            for pool in pools.values():
                pool.shutdown(wait=False, cancel_futures=True)
            if not all(future.done() for future in futures):
                self._cluster.run.close()
            for pool in pools.values():
                pool.shutdown()

    def close(self) -> None:
        cluster = self._cluster
        probes = (cluster.collector.probe, *cluster.schedulers.probes)
        ignored = next((probe.what for probe in probes if probe.ever_ignored), None)
        unproven = ignored and not (cluster.verdicts.failed or cluster.verdicts.broke)
        cluster.verdicts.broke |= bool(unproven)
        self._stack.close()
        if unproven:
            raise TargetError(
                f"{ignored} left a probe unanswered for longer than the tolerance, so the cases in "
                "which it must do nothing prove nothing; is it running?"
            )

    def _replies(self, scenario: Scenario) -> list[Reply]:
        turns, cause = self._turns[scenario.subject], None
        for lead, alone in ATTEMPTS:
            with turns.alone() if alone or _runs_alone(scenario) else turns.together():
                try:
                    attempt = self._attempt(scenario, lead)
                    try:
                        return attempt.take_steps()
                    finally:
                        with suppress(TargetError):  # the run's end removes it, or says why not
                            attempt.close()
                except Behind as behind:
                    cause = behind
        raise TargetError(f"could not keep up in {len(ATTEMPTS)} attempts: {cause}")

    def _attempt(self, scenario: Scenario, lead: int) -> Attempt:
        cluster = self._cluster
        cluster.run.check()
        if scenario.subject == "collector":
            with self._arranging:
                cluster.collector.arrange(scenario.given.running, scenario.given.workers)
            return CollectorAttempt(cluster.run, scenario, cluster.collector, lead)
        if scenario.subject == "scheduler":
            return SchedulerAttempt(cluster.run, scenario, cluster.schedulers)
        return AdmissionAttempt(cluster.run, scenario)


def _runs_alone(scenario: Scenario) -> bool:
    if scenario.subject == "collector":
        return bool(needs(scenario) & {"start", "stop", "workers"})
    return scenario.subject == "scheduler" and order_matters(scenario)
