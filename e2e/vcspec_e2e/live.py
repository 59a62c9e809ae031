"""The cluster target. The live targets differ only in the cluster that they give it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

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
from vcspec_e2e.subjects.base import LiveSubject
from vcspec_e2e.turns import Turns

# Each attempt at a case: how far its actions run ahead (ms), and whether it runs alone.
ATTEMPTS = ((0, False), (1000, False), (2000, False), (3000, True), (6000, True), (12_000, True))
DOUBTS = 3  # a busy machine only delays, so a delay is a verdict once this many attempts show it
LONGEST_CASE = 35_000  # ms: time enough for a backoff to reach its bound


@dataclass
class Verdicts:
    """Whether anything went wrong, for those who keep logs only then."""

    failed: bool = False
    broke: bool = False


@dataclass(frozen=True, kw_only=True)
class Cluster:
    name: str
    version: str
    profile: str
    run: LiveRun
    subjects: Mapping[str, LiveSubject]
    check_components: Callable[[], None] = lambda: None
    """Raises if one has died. Asked before any verdict."""
    verdicts: Verdicts = field(default_factory=Verdicts)


class LiveTarget(Target):
    def __init__(self, cluster: Cluster, stack: ExitStack) -> None:
        """Takes over what is on `stack`."""
        offers: Any = {name: s.offers | {"long-waits"} for name, s in cluster.subjects.items()}
        self.info = TargetInfo(
            cluster.name, cluster.version, offers, cluster.profile, why_not=self._why_not
        )
        self._cluster = cluster
        self._turns = {subject: Turns() for subject in cluster.subjects}
        self._stack = stack.pop_all()

    @contextmanager
    def session(self, scenario: Scenario) -> Iterator[Session]:
        """Runs the whole case first, since only an attempt that kept up may be reported."""
        verdicts = self._cluster.verdicts
        try:
            replies = self._replies(scenario)
            self._cluster.run.check()
            self._cluster.check_components()
        except TargetError:
            verdicts.broke = True
            self._cluster.run.check()  # a dead component says more than the request that it failed
            self._cluster.check_components()
            raise
        verdicts.failed |= bool(list(scenario.steps[len(replies) - 1].mismatches(replies[-1])))
        remaining = iter(replies)
        yield lambda step: next(remaining)

    def run_each(
        self, cases: Sequence[Case], run: Callable[[Case], Outcome]
    ) -> Iterator[tuple[Case, Outcome]]:
        lanes = defaultdict(list)
        longest_first = sorted(cases, key=lambda case: -duration(case.scenario))
        for case in sorted(longest_first, key=lambda case: self._runs_alone(case.scenario)):
            lanes[case.scenario.subject].append(case)
        widths = {name: subject.side_by_side for name, subject in self._cluster.subjects.items()}
        pools = {subject: ThreadPoolExecutor(widths.get(subject, 1)) for subject in lanes}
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
        probes = [probe for subject in cluster.subjects.values() for probe in subject.probes]
        ignored = next((probe.what for probe in probes if probe.ever_ignored), None)
        unproven = ignored and not (cluster.verdicts.failed or cluster.verdicts.broke)
        cluster.verdicts.broke |= bool(unproven)
        self._stack.close()
        if unproven:
            raise TargetError(
                f"{ignored} left a probe unanswered for longer than the tolerance, so the cases in "
                "which it must do nothing prove nothing; is it running?"
            )

    def _why_not(self, scenario: Scenario) -> str | None:
        subject = self._cluster.subjects[scenario.subject]
        if duration(scenario) > LONGEST_CASE and needs(scenario) - {"long-waits"} <= subject.offers:
            return f"it would take over {LONGEST_CASE // 1000} s of real time"
        return subject.why_not(scenario)

    def _runs_alone(self, scenario: Scenario) -> bool:
        subject = self._cluster.subjects.get(scenario.subject)
        return bool(subject and subject.runs_alone(scenario))

    def _replies(self, scenario: Scenario) -> list[Reply]:
        subject, turns = self._cluster.subjects[scenario.subject], self._turns[scenario.subject]
        doubts, cause = 0, "a retry was late"
        for lead, alone in ATTEMPTS:
            with turns.alone() if alone or subject.runs_alone(scenario) else turns.together():
                self._cluster.run.check()
                try:
                    attempt = subject.attempt(scenario, lead)
                    try:
                        replies = attempt.take_steps()
                    finally:
                        with suppress(TargetError, Behind):  # the run's end removes it
                            attempt.close()
                except Behind as behind:
                    cause = str(behind)
                    continue
            doubts += attempt.doubtful
            if not attempt.doubtful or doubts == DOUBTS:
                return replies
        raise TargetError(f"could not keep up in {len(ATTEMPTS)} attempts: {cause}")
