"""A driver, which is any program that speaks the protocol, as a target."""

import json
import shlex
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from vcspec.base import Expect, Reply, Step
from vcspec.cases.case import Scenario
from vcspec.errors import Died, TargetError
from vcspec.subjects import SUBJECTS
from vcspec.targets import protocol
from vcspec.targets.base import Session, Target, TargetInfo
from vcspec.targets.process import Broken, LineProcess
from vcspec.text import end_of

Parsed = TypeVar("Parsed")
_SHOWN = 600


class DriverTarget(Target):
    def __init__(
        self, command: Sequence[str], timeout: float, env: Mapping[str, str] | None = None
    ) -> None:
        self._command = list(command)
        self._timeout = timeout
        self._env = env or {}
        self._process: LineProcess | None = None
        self._posted: deque[str] = deque()  # requests whose replies have yet to be asked for
        self._hangs = 0
        hello = self._launch()
        offers = {s: frozenset(hello.offers[s]) for s in SUBJECTS if s in hello.offers}
        self.info = TargetInfo(offers=offers, **hello.model_dump(exclude={"protocol", "offers"}))

    def _launch(self) -> protocol.Hello:
        try:
            self._process = LineProcess(self._command, self._timeout, self._env)
        except OSError as error:
            raise TargetError(
                f"the driver {shlex.join(self._command)} cannot be started: {error.strerror}"
            ) from None
        return self._answer(_read_hello)

    @contextmanager
    def session(self, scenario: Scenario) -> Iterator[Session]:
        subject, offers = scenario.subject, self.info.offers[scenario.subject]
        fold = protocol.Folding(subject, offers)

        @lru_cache(maxsize=1)  # many a step gets the very reply of the step before
        def read(result: TypeAdapter[Any] | None, line: bytes) -> Reply:
            return fold(protocol.read_reply(_read_object(line), subject, offers, result))

        if self._process is None:
            self._launch()
        assert self._process
        self._process.timeout = self._timeout
        last: Reply | None = None
        self._post(protocol.begin(scenario))  # it sets the case up while the caller makes steps

        def latest() -> Reply:
            nonlocal last
            if last is None:
                last = self._answer(partial(read, None))
                if self._process and self._hangs > 1:  # one may be a listed defect; more would cost
                    self._process.timeout = max(self._timeout / 15, min(self._timeout, 1))
            return last

        def send(step: Step) -> Reply:
            nonlocal last
            last = latest()
            if isinstance(step, Expect):
                return {"state": last["state"]}
            if not self._posted:
                self._post(step.message())
            last = self._answer(partial(read, step.result))
            return last

        try:
            yield send
            if self._process:
                latest()
        except BaseException:
            self._stop(patient=False)
            raise
        if self._posted or not self._process:  # it went past a wrong answer, or has died
            self._stop(patient=False)
        else:
            self._post(protocol.END)
            if self._answer(_asks_restart):
                self._stop(patient=True)

    def announce(self, steps: Sequence[Step]) -> None:
        """Waking a process for each step would cost more than the step."""
        self._post(*(step.message() for step in steps if not isinstance(step, Expect)))

    def _post(self, *messages: dict[str, Any]) -> None:
        requests = [json.dumps(message) for message in messages]
        self._posted += requests
        if self._process:
            self._process.tell("".join(f"{request}\n" for request in requests).encode())

    def _answer(self, parse: Callable[[bytes], Parsed]) -> Parsed:
        """Reads the reply to the oldest request that is posted. With none, that is the hello."""
        assert self._process
        request = self._posted.popleft() if self._posted else ""
        line, how = b"", None
        try:
            line = self._process.reply()
            return parse(line)
        except Broken as broken:
            cause, line, how = str(broken), broken.received, broken.how
        except ValidationError as invalid:
            error = invalid.errors()[0]
            told = error["msg"].removeprefix("Value error, ")
            cause = f"broke the protocol: {'.'.join(map(str, error['loc']))}: {told}"
        except ValueError as invalid:
            cause = f"broke the protocol: {invalid}"
        except BaseException:
            self._stop(patient=False)
            raise
        stderr = self._stop(patient=False)
        message = (
            f"the driver {shlex.join(self._command)} {cause}\n"
            f"  request   {request[:_SHOWN] or '(none: a driver says hello first)'}\n"
            f"  reply     {line[:_SHOWN].decode(errors='replace').strip() or '(none)'}\n"
            f"  stderr    {end_of(stderr, '', 12).lstrip() or '(empty)'}\n"
            "  see       docs/protocol.md"
        )
        self._hangs += how == "hang"
        if how and request:
            raise Died(message, how, f"it {cause}" + end_of(stderr, "", 0))
        raise TargetError(message)

    def _stop(self, patient: bool) -> str:
        process, self._process = self._process, None
        self._posted.clear()
        return process.end(patient) if process else ""

    def close(self) -> None:
        self._stop(patient=True)


def _read_object(line: bytes) -> dict[str, Any]:
    try:
        raw = from_json(line)
    except ValueError:
        raw = None
    if not isinstance(raw, dict):
        raise Broken("wrote something other than a JSON object; logs belong on stderr", line)
    if "error" in raw:
        raise Broken("reported an error", line)
    return raw


def _asks_restart(line: bytes) -> bool:
    """Replies carry no ids, so this is where one line too many, anywhere in the case, shows."""
    raw = _read_object(line)
    if "state" in raw:
        raise ValueError("the reply to 'end' has no state; was an earlier request answered twice?")
    return raw.get("restart") is True


def _read_hello(line: bytes) -> protocol.Hello:
    raw = _read_object(line)
    if raw.get("protocol") != protocol.PROTOCOL:
        raise ValueError(f'its hello must have "protocol": {protocol.PROTOCOL}')
    return protocol.Hello.model_validate(raw)
