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
        self._announced: deque[str] = deque()  # requests whose replies have yet to be asked for
        self._unsent = ""
        self._hangs = 0
        hello = self._launch()
        self.info = TargetInfo(
            name=hello.name,
            version=hello.version,
            offers={s: frozenset(hello.offers[s]) for s in SUBJECTS if s in hello.offers},
            profile=hello.profile,
            commit=hello.commit,
            feature_gates=hello.feature_gates,
        )

    def _launch(self) -> protocol.Hello:
        try:
            self._process = LineProcess(self._command, self._timeout, self._env)
        except OSError as error:
            raise TargetError(
                f"the driver {shlex.join(self._command)} cannot be started: {error.strerror}"
            ) from None
        return self._exchange("", _read_hello)

    @contextmanager
    def session(self, scenario: Scenario) -> Iterator[Session]:
        subject, offers = scenario.subject, self.info.offers[scenario.subject]
        fold = protocol.Folding(subject)

        @lru_cache(maxsize=1)  # many a step gets the very reply of the step before
        def read(result: TypeAdapter[Any] | None, line: bytes) -> Reply:
            return fold(protocol.read_reply(_read_object(line), subject, offers, result))

        if self._process is None:
            self._launch()
        assert self._process
        self._process.timeout = self._timeout
        last: Reply | None = None
        begin = self._post(protocol.begin(scenario))
        self._tell()  # it sets the case up while the caller makes the first steps

        def latest() -> Reply:
            nonlocal last
            if last is None:
                last = self._exchange(begin, partial(read, None))
                if self._process and self._hangs > 1:  # one may be a listed defect; more would cost
                    self._process.timeout = max(self._timeout / 15, min(self._timeout, 1))
            return last

        def send(step: Step) -> Reply:
            nonlocal last
            last = latest()
            if isinstance(step, Expect):
                return {"state": last["state"]}
            request = self._announced.popleft() if self._announced else self._post(step.message())
            last = self._exchange(request, partial(read, step.result))
            return last

        try:
            yield send
            if self._process:
                latest()
        except BaseException:
            self._stop(patient=False)
            raise
        if self._announced or not self._process:  # it went past a wrong answer, or has died
            self._stop(patient=False)
        elif self._exchange(self._post(protocol.END), _asks_restart):
            self._stop(patient=True)

    def announce(self, steps: Sequence[Step]) -> None:
        """Waking a process for each step would cost more than the step."""
        self._announced += (self._post(s.message()) for s in steps if not isinstance(s, Expect))
        self._tell()

    def _tell(self) -> None:
        if self._process:
            self._process.tell(self._unsent.encode())
            self._unsent = ""

    def _post(self, message: dict[str, Any]) -> str:
        request = json.dumps(message)
        self._unsent += request + "\n"
        return request

    def _exchange(self, request: str, parse: Callable[[bytes], Parsed]) -> Parsed:
        """Sends all that is posted, and reads the reply to `request`."""
        assert self._process
        line, unsent, self._unsent = b"", self._unsent, ""
        how = None
        try:
            line = self._process.ask(unsent.encode())
            return parse(line)
        except Broken as broken:
            cause, line, how = str(broken), broken.received, broken.how
        except ValidationError as invalid:
            error = invalid.errors()[0]
            cause = f"broke the protocol: {'.'.join(map(str, error['loc']))}: {error['msg']}"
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
        process, self._process, self._unsent = self._process, None, ""
        self._announced.clear()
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
