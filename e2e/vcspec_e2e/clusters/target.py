"""The cluster target. The live targets differ only in the cluster that they give it."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from vcspec.target_api import Brief, Case, Recording, Scenario, TargetError, duration, text
from vcspec.target_api import target_base as base
from vcspec_e2e.subjects.attempt import Attempt
from vcspec_e2e.subjects.base import LiveSubject
from vcspec_e2e.subjects.collector.subject import Collector
from vcspec_e2e.subjects.play import play

Subjects = tuple[Collector, LiveSubject | None, LiveSubject | None]
_MOST_BROKEN = 3  # cases that could not be run, after which no more are waited for
_REMINDER = 60  # seconds with no result, after which the cases that are awaited are named


class LiveTarget(base.Target):
    def __init__(
        self, name: str, about: Sequence[str], subjects: Subjects, stack: ExitStack
    ) -> None:
        """Takes over what is on `stack`."""
        self.run, profile = subjects[0].run, subjects[0].profile.name
        self._subjects = {subject.name: subject for subject in subjects if subject}
        version = ", ".join([f"Kubernetes {self.run.api.version['gitVersion']}", *about])
        offers = {name: subject.offers for name, subject in self._subjects.items()}
        info = base.TargetInfo(name, version, offers, profile, why_not=self._why_not)
        late = round(self.run.tolerance * 1000)
        self.info = replace(info, real_time=True, records={"collector", "scheduler"}, late=late)
        self._broken: list[Brief] = []
        self._stack = stack.pop_all()

    @contextmanager
    def session(self, scenario: Scenario) -> Iterator[base.Session]:
        """Runs the whole case first, since only an attempt that kept up may be reported."""
        replies = iter(self._play(Brief(**vars(scenario))).replies)
        yield lambda step: next(replies)

    def record(self, brief: Brief) -> Recording:
        attempt = self._play(brief)
        return attempt.journal.recording(attempt.replies)

    def _play(self, brief: Brief) -> Attempt:
        try:
            attempt = play(self._subjects[brief.subject], brief)
            self._check()
        except TargetError:
            self.run.broke = True
            self._broken.append(brief)
            self._check()  # a dead component says more than the request that it failed
            raise
        self.run.failed |= attempt.failed
        return attempt

    def run_each(
        self, cases: Sequence[Case], run: Callable[[Case], base.Outcome]
    ) -> Generator[tuple[Case, base.Outcome], None, None]:
        widths = {name: subject.side_by_side for name, subject in self._subjects.items()}
        subjects = {case.scenario.subject for case in cases}
        pools = {subject: ThreadPoolExecutor(widths.get(subject, 1)) for subject in subjects}
        futures, last = {}, []  # a case that could not be run ends the run, and others may yet fail
        try:
            for case in sorted(cases, key=self._turn):
                futures[pools[case.scenario.subject].submit(run, case)] = case
            for future in _as_they_end(futures):
                case = futures[future]
                if not any(brief.steps is case.scenario.steps for brief in self._broken):
                    yield case, future.result()
                    continue
                text.say(f"{case.id} could not be run; the others go on")
                last.append((case, future.result()))
                if len(last) == _MOST_BROKEN:
                    break
            yield from last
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
                f"{run.unresponsive} left a probe unanswered for longer than --late allows, so the "
                "cases in which it must do nothing prove nothing; is it running?"
            )

    def _check(self) -> None:
        self.run.check()
        self.run.check_components()

    def _why_not(self, scenario: Scenario) -> str | None:
        return self._subjects[scenario.subject].why_not(scenario)

    def _turn(self, case: Case) -> tuple[list[bool], int]:
        """The longest first, and those that run alone after the rest."""
        subject = self._subjects.get(case.scenario.subject)
        at_each_level = (Brief.of(case, expects) for expects in (False, True))
        alone = list(map(subject.runs_alone, at_each_level)) if subject else []
        return alone, -duration(case.scenario)


def _as_they_end(futures: Mapping[Future[base.Outcome], Case]) -> Iterator[Future[base.Outcome]]:
    pending = set(futures)
    while pending:
        ended, pending = wait(pending, _REMINDER, FIRST_COMPLETED)
        if not ended:
            running = sorted(futures[future].id for future in pending if future.running())
            text.say(f"waiting for {', '.join(running)}")
        yield from ended
