"""What is to become of a component's calls, where they pass through our hands."""

import itertools
import math
import socket
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress

from vcspec_e2e.kube.calls import Call
from vcspec_e2e.kube.resources import Object

_Key = tuple[str, str, str]  # the verb, the namespace and the name
DROPPED = 503
LOST = 1  # the call is served, and then answered with a time-out
UNANSWERED = 599  # the connection is cut
# Each kind of error after which a call must be made again. Go's client would repeat an unanswered
# read by itself, and hold up its worker for a second meanwhile.
_ERRORS = {"get": (500, 429, 503, 504, 403), "delete": (500, 429, 503, 504, 403, UNANSWERED)}


class Interceptor:
    """It is the component's log of calls and its faults. The proxy asks it about each request."""

    def __init__(self) -> None:
        self.settles_races = True
        self.unmarked: set[str] = set()  # UIDs whose end the watch shows without their marking
        self.frozen: dict[str, int] = {}  # by namespace: events after this version await a thaw
        self.paced: set[str] = set()  # those where a retry waits, unseen, until it is let in
        self.watches: set[socket.socket] = set()  # those that are open, on the server's side
        self.oldest: float = 0  # the version from before which no watch can resume
        self._errors: dict[tuple[str, str], Iterator[int]] = {}  # by verb and namespace
        self._changed = threading.Condition()
        self._calls: dict[str, list[Call]] = defaultdict(list)
        self._refusals: dict[_Key, tuple[int, float]] = {}
        self._stalls: set[_Key] = set()
        self._waiting: set[Call] = set()
        self._withheld: list[Call] = []
        self._events: list[tuple[Object, Callable[[], None]]] = []

    # For the proxy.

    def arrive(self, call: Call) -> int | None:
        """Waits while the call is held. Gives the status of a refusal, or None to serve it."""
        key = (call.verb, call.namespace, call.name)
        with self._changed:
            retry = call.namespace in self.paced and self._is_retry(call)
            (self._withheld if retry else self._calls[call.namespace]).append(call)
            self._waiting.add(call)
            while call in self._waiting and (call in self._withheld or key in self._stalls):
                self._changed.wait()
            if call not in self._waiting:
                return DROPPED
            self._waiting.remove(call)
            status, left = self._refusals.get(key, (0, 0))
            if not left:
                return None
            self._refusals[key] = (status, left - 1)
            kinds = self._errors.get((call.verb, call.namespace))
            return next(kinds) if kinds and status >= 500 else status

    def has_expired(self, watch: Mapping[str, str]) -> bool:
        version = watch.get("resourceVersion", "")
        resumes = version.isdigit() and "sendInitialEvents" not in watch
        return resumes and 0 < int(version) < self.oldest

    def answer(self, call: Call, status: int) -> None:
        """Before the component hears it, so that no delay of its own is measured too short."""
        call.answered, call.status = time.time(), status

    def deliver(self, event: Object, send: Callable[[], None]) -> None:
        metadata = event["object"]["metadata"]
        marking = event["type"] == "MODIFIED" and "deletionTimestamp" in metadata
        with self._changed:
            heard_until = self.frozen.get(metadata.get("namespace"))
            if heard_until and int(metadata["resourceVersion"]) > heard_until:
                self._events.append((event, send))
            elif not (marking and metadata["uid"] in self.unmarked):
                send()

    def hang_up(self) -> None:
        """The component was stopped, and its calls and watches end with it."""
        with self._changed:
            self._waiting.clear()
            self._withheld.clear()
            self._changed.notify_all()
        self.close_watches()

    def _is_retry(self, call: Call) -> bool:
        """Any call after the first about a Job, except the delete that follows a read."""
        earlier = [other for other in self._calls[call.namespace] if other.name == call.name]
        if not earlier or earlier[-1].status is None:
            return False
        return not (call.verb == "delete" and earlier[-1].verb == "get" and earlier[-1].succeeded)

    # For cases.

    def calls(self, namespace: str) -> list[Call]:
        with self._changed:
            return list(self._calls[namespace])

    def refuse(self, call: str, namespace: str, name: str, status: int, times: int | None) -> None:
        with self._changed:
            self._refusals[call, namespace, name] = (status, times or math.inf)

    def vary_errors(self, namespace: str) -> None:
        """The calls that are refused there meet each kind of error in turn."""
        self._errors |= {(verb, namespace): itertools.cycle(of) for verb, of in _ERRORS.items()}

    def close_watches(self) -> None:
        for watch in list(self.watches):
            with suppress(OSError):
                socket.socket.shutdown(watch, socket.SHUT_RDWR)  # wakes the thread that reads it

    def expire_watches(self) -> None:
        """What was held back is lost. None can resume until `oldest` is set."""
        with self._changed:
            self.oldest = math.inf
            self.close_watches()
            self._events.clear()

    def stall(self, call: str, namespace: str, name: str) -> None:
        with self._changed:
            self._stalls.add((call, namespace, name))

    def mend(self, call: str, namespace: str, name: str) -> None:
        with self._changed:
            self._refusals.pop((call, namespace, name), None)
            self._stalls.discard((call, namespace, name))
            self._changed.notify_all()

    def thaw(self, namespaces: Iterable[str]) -> None:
        with self._changed:
            for namespace in namespaces:
                self.frozen.pop(namespace, None)
            events, self._events = self._events, []
            for event in events:
                self.deliver(*event)

    def withheld(self) -> list[Call]:
        with self._changed:
            return list(self._withheld)

    def let_in(self, call: Call) -> None:
        with self._changed:
            self._withheld.remove(call)
            self._calls[call.namespace].append(call)
            self._changed.notify_all()

    def stop_pacing(self) -> None:
        with self._changed:
            self.paced.clear()
            for call in self.withheld():
                self.let_in(call)

    def is_stalled(self, call: Call) -> bool:
        return call in self._waiting and (call.verb, call.namespace, call.name) in self._stalls

    def holds_a_call(self) -> bool:
        with self._changed:  # or a call that only passes through could be seen waiting
            return bool(self._waiting)
