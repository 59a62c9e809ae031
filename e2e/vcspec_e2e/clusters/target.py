"""The cluster target. The live targets differ only in the cluster that they give it."""

from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager

from vcspec.target_api import Case, Scenario, TargetError, duration
from vcspec.target_api import target_base as base
from vcspec_e2e.subjects.base import LiveSubject
from vcspec_e2e.subjects.collector.subject import Collector
from vcspec_e2e.subjects.play import play

Subjects = tuple[Collector, LiveSubject | None, LiveSubject | None]


class LiveTarget(base.Target):
    def __init__(
        self, name: str, about: Sequence[str], subjects: Subjects, stack: ExitStack
    ) -> None:
        """Takes over what is on `stack`."""
        self.run, profile = subjects[0].run, subjects[0].profile.name
        self._subjects = {subject.name: subject for subject in subjects if subject}
        version = ", ".join([f"Kubernetes {self.run.api.version['gitVersion']}", *about])
        offers = {name: subject.offers for name, subject in self._subjects.items()}
        self.info = base.TargetInfo(name, version, offers, profile, why_not=self._why_not)
        self._stack = stack.pop_all()

    @contextmanager
    def session(self, scenario: Scenario) -> Iterator[base.Session]:
        """Runs the whole case first, since only an attempt that kept up may be reported."""
        try:
            replies = play(self._subjects[scenario.subject], scenario)
            self._check()
        except TargetError:
            self.run.broke = True
            self._check()  # a dead component says more than the request that it failed
            raise
        if list(scenario.steps[len(replies) - 1].mismatches(replies[-1])):
            self.run.failed = True
        remaining = iter(replies)
        yield lambda step: next(remaining)

    def run_each(
        self, cases: Sequence[Case], run: Callable[[Case], base.Outcome]
    ) -> Generator[tuple[Case, base.Outcome], None, None]:
        widths = {name: subject.side_by_side for name, subject in self._subjects.items()}
        subjects = {case.scenario.subject for case in cases}
        pools = {subject: ThreadPoolExecutor(widths.get(subject, 1)) for subject in subjects}
        futures = {}
        try:
            for case in sorted(cases, key=lambda case: self._turn(case.scenario)):
                futures[pools[case.scenario.subject].submit(run, case)] = case
            for future in as_completed(futures):
                yield futures[future], future.result()
        finally:
            for pool in pools.values():
                pool.shutdown(wait=False, cancel_futures=True)
            if not all(future.done() for future in futures):
                self.run.clock.close()
            for pool in pools.values():
                pool.shutdown()

    def close(self) -> None:
        run = self.run
        unproven = bool(run.unresponsive) and not (run.failed or run.broke)
        run.broke |= unproven
        self._stack.close()
        if unproven:
            raise TargetError(
                f"{run.unresponsive} left a probe unanswered for longer than the tolerance, so the "
                "cases in which it must do nothing prove nothing; is it running?"
            )

    def _check(self) -> None:
        self.run.check()
        self.run.check_components()

    def _why_not(self, scenario: Scenario) -> str | None:
        return self._subjects[scenario.subject].why_not(scenario)

    def _turn(self, scenario: Scenario) -> tuple[bool, int]:
        """The longest first, and those that run alone after the rest."""
        subject = self._subjects.get(scenario.subject)
        return bool(subject and subject.runs_alone(scenario)), -duration(scenario)
