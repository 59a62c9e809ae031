"""What is to become of a component's calls, where they pass through our hands."""

import math
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable

from vcspec_e2e.kube.calls import Call
from vcspec_e2e.kube.resources import Object

_Key = tuple[str, str, str]  # the verb, the namespace and the name
DROPPED = 503


class Interceptor:
    """It is the component's log of calls and its faults. The proxy asks it about each request."""

    def __init__(self) -> None:
        self.unmarked: set[str] = set()  # UIDs whose end the watch shows without their marking
        self.frozen: set[str] = set()  # namespaces whose events are held back until a thaw
        self.paced: set[str] = set()  # those where a retry waits, unseen, until it is let in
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
            if left:
                self._refusals[key] = (status, left - 1)
            return status if left else None

    def answer(self, call: Call, status: int) -> None:
        """Before the component hears it, so that no delay of its own is measured too short."""
        call.answered, call.status = time.time(), status

    def deliver(self, event: Object, send: Callable[[], None]) -> None:
        metadata = event["object"]["metadata"]
        marking = event["type"] == "MODIFIED" and "deletionTimestamp" in metadata
        with self._changed:
            if metadata.get("namespace") in self.frozen:
                self._events.append((event, send))
            elif not (marking and metadata["uid"] in self.unmarked):
                send()

    def drop_waiting(self) -> None:
        """The component was stopped, and its calls end with it."""
        with self._changed:
            self._waiting.clear()
            self._withheld.clear()
            self._changed.notify_all()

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
            self.frozen.difference_update(namespaces)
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
