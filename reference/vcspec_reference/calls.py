"""Calls that may be refused or may stall, and the workers that wait for them without threads."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from typing import Any, Literal

Status = Literal["ok", "not_found", "conflict", "error", "lost"]


@dataclass(slots=True)
class Reply:
    status: Status | None = None  # None while the call is stalled
    job: Any = None  # the Job that a read found, if any


# A worker's task. It yields wherever a real worker would block.
Task = Generator[None, None, None]


def wait_for(reply: Reply) -> Generator[None, None, Reply]:
    """The task goes on only once the call is answered."""
    while reply.status is None:
        yield
    return reply


def resume(tasks: list[Task]) -> list[Task]:
    """Runs each task as far as it can go, and returns those that are still blocked."""
    return [task for task in tasks if next(task, "ended") is None]


@dataclass
class Faults:
    """What has been arranged to go wrong, by the kind of call and the object that it is for."""

    watcher: Callable[[str], None] = lambda key: None  # it is told the object of every call
    _refusals: dict[tuple[str, str], tuple[Status, int | None]] = field(default_factory=dict)
    _stalls: dict[tuple[str, str], list[Callable[[], None]]] = field(default_factory=dict)

    def refuse(self, call: str, key: str, status: Status, times: int | None) -> None:
        """The next `times` such calls get this status, or all of them if it is None."""
        self._refusals[call, key] = (status, times)

    def stall(self, call: str, key: str) -> None:
        """Such calls wait until `mend`."""
        self._stalls.setdefault((call, key), [])

    def mend(self, call: str, key: str) -> None:
        """Such calls succeed again, and the stalled ones are served in order."""
        self._refusals.pop((call, key), None)
        for answer in self._stalls.pop((call, key), []):
            answer()

    def drop_stalled_calls(self) -> None:
        """The calls that are stalled now are never served, as when their caller has stopped."""
        for waiting in self._stalls.values():
            waiting.clear()

    def call(self, call: str, key: str, serve: Callable[[], Reply] = lambda: Reply("ok")) -> Reply:
        """A call is refused or served at once, or after its stall."""
        self.watcher(key)
        reply = Reply()

        def answer() -> None:
            """The reply is filled in from the state at this moment."""
            served = self._refusal(call, key) or serve()
            if served.status == "lost":  # the caller cannot tell it from any other error
                serve()
                served = Reply("error")
            reply.status, reply.job = served.status, served.job

        if (call, key) in self._stalls:
            self._stalls[call, key].append(answer)
        else:
            answer()
        return reply

    def _refusal(self, call: str, key: str) -> Reply | None:
        """Each refused call uses up one of the refusals that were arranged."""
        if (call, key) not in self._refusals:
            return None
        status, times = self._refusals.pop((call, key))
        if times != 1:
            self._refusals[call, key] = (status, times and times - 1)
        return Reply(status)
