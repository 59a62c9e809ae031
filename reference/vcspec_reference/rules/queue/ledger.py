"""What a caller's own calls entitle it to. It never looks at where a queue keeps its pods."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from vcspec_reference.rules.history import Moment
from vcspec_reference.rules.queue.claims import Agenda, Attempt, Cause, Claim
from vcspec_reference.rules.queue.limits import rescue_limit, retry_limit
from vcspec_reference.rules.queue.wants import (
    EVERYONE,
    Version,
    has_affinity,
    name_of,
    wanting,
    wanting_update,
)

_PROMPTS = ("update", "update_without_old", "activate")


class Ledger:
    """`_on_VERB` follows each verb. Where the caller leaves the contract, a pod is not owed."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        """Nothing is owed yet."""
        self.claims: dict[str, Claim] = {}
        self.agenda = Agenda(excused=lambda claim: bool(self._held[name_of(claim.pod)]))
        self.closed_gates: dict[str, set[str]] = defaultdict(set)
        self.deleted: set[str] = set()
        self.closed_at = -1  # this and the others named "at" are indexes of moments
        self._given = given
        self._hints_on = given["features"]["SchedulerQueueingHints"]
        self._retry, self._rescue = retry_limit(given), rescue_limit(given)
        self._index = self._now = 0
        self._versions: dict[str, Version] = defaultdict(Version)
        self._attempts: dict[str, Attempt] = {}
        self._called_at: dict[str, int] = {}  # the last Add, Update or Activate of each pod
        self._news_at = -1  # the last step that some queue takes for a reason to retry any pod
        # By plugin:
        self._heard_at: dict[str, int] = {}  # the last event that it wants for every pod
        self._listeners: dict[str, set[str]] = defaultdict(set)
        # By name:
        self._queued: dict[str, set[str]] = defaultdict(set)
        self._held: dict[str, set[str]] = defaultdict(set)
        self._bearer: dict[str, str] = {}  # the only pod of that name that can be owed
        self._disowned_at: dict[str, int] = {}
        self._marked: set[str] = set()  # has had a rejector or a gate

    def follow(self, moment: Moment) -> None:
        """Takes in a step, but not the pods that it handed out."""
        self._index, self._now = moment.index, moment.time
        if moment.verb in ("event", "assigned_pod", "done", *_PROMPTS):
            self._news_at = moment.index
        if moment.verb in ("add", *_PROMPTS):
            self._called_at[moment.arguments["pod"]] = moment.index
        if moment.verb == "fail":
            self._return(moment.result["outcome"], **moment.arguments)
        elif follow := getattr(self, f"_on_{moment.verb}", None):
            follow(**moment.arguments)

    # Pods are handed out, and come back.

    def guards(self, pod: str) -> bool:
        """Whether a worker has the pod, and the queue must know that."""
        return pod in self._held[name_of(pod)] and not self._is_loose(pod)

    def _is_loose(self, pod: str) -> bool:
        """A Delete, a successor or Close frees a queue from its duties to a pod in flight."""
        attempt = self._attempts[pod]
        freed_at = max(self._disowned_at.get(name_of(pod), -1), self.closed_at)
        return attempt.loose or freed_at > attempt.index

    def is_unprompted_retry(self, claim: Claim) -> bool:
        """Events prompt the retry of a rejected pod, but an error's backoff holds against them."""
        if not (attempt := claim.retry_of):
            return False
        prompted_at = self._called_at.get(claim.pod, -1)
        return max(prompted_at, -1 if attempt.erred else self._news_at) <= attempt.index

    def hand_out(self, pod: str, shows_rejectors: bool) -> None:
        """The pod's claim is used up, and an attempt begins."""
        name, claim = name_of(pod), self.claims.get(pod)
        self._attempts[pod] = Attempt(
            self._index,
            claim.version if claim else None,
            stale=shows_rejectors and name in self._marked,
            loose=pod in self._held[name] or self._bearer.get(name) != pod,
        )
        self._held[name].add(pod)
        self._drop(pod)

    def _on_done(self, pod: str) -> None:
        """A queue may have held a successor back until now."""
        name = name_of(pod)
        if pod in self._held[name]:
            self._held[name].remove(pod)
            if (claim := self.claims.get(self._bearer.get(name, ""))) and claim.due is not None:
                claim.due = max(claim.due, self._now)
                self.agenda.enter(claim)

    def _on_clear_rejectors(self, pod: str) -> None:
        """The next return means just what it says."""
        if pod in self._attempts:
            self._attempts[pod].stale = False

    def _return(self, outcome: str, pod: str, rejectors: list[str], pending: list[str]) -> None:
        """A queue may refuse a pod only in favour of one of its name, or if it has let it go."""
        if outcome == "not_popped" or pod not in self._attempts:
            return
        loose, copy = self._is_loose(pod), self.claims.get(pod)
        self._on_done(pod)
        attempt, named = self._attempts.pop(pod), frozenset([*rejectors, *pending])
        copy_owed = bool(copy and copy.owed)
        if outcome == "refused" and (loose or copy_owed or self._has_namesakes(pod)):
            return
        claim = self._claim(pod, copy_owed or not loose, None if copy else attempt.version)
        claim.retry_of, claim.rejectors = attempt, named
        attempt.erred, attempt.returned = not named and not attempt.stale, self._now
        if attempt.erred:
            self._wake(claim, Cause.ERROR, self._retry)
            return
        self._marked.add(name_of(pod))
        claim.spreads = "PodTopologySpread" in rejectors
        if cause := self._news_of_flight(attempt, claim):
            self._wake(claim, cause, self._retry)
            return
        self._owe(claim, Cause.REJECTED, self._rescue)
        for plugin in (EVERYONE, *named):
            self._listeners[plugin].add(pod)

    def _news_of_flight(self, attempt: Attempt, claim: Claim) -> Cause | None:
        """What came since the Pop that the pod's rejectors want."""
        for plugin in (EVERYONE, *sorted(claim.rejectors)):
            if plugin in attempt.heard:
                return attempt.heard[plugin]
            if self._heard_at.get(plugin, -1) > attempt.index:
                return Cause.EVENT
        return Cause.EVENT if claim.spreads and attempt.spread & claim.rejectors else None

    # Pods arrive, change and leave.

    def _on_add(self, pod: str, has_hints: bool = True, **fields: Any) -> None:
        """A second Add need not end a wait, and a gate may leave the older entry in its place."""
        self._versions[pod] = version = Version(**fields)
        gated, older = bool(self.closed_gates[pod]), self.claims.get(pod)
        self._take_name(pod)
        if attempt := self._attempts.get(pod):
            attempt.version = None
            attempt.loose |= not self._hints_on and pod in self._held[name_of(pod)]
        owed = pod not in self._held[name_of(pod)] and not (gated and self._has_namesakes(pod))
        if older:
            older.owed, older.version = owed, version if owed and not gated else None
            older.due = None if older.due is None else max(older.due, self._now)
            self.agenda.enter(older)
        else:
            self._wake(self._claim(pod, owed, version), Cause.ADDED, 0)

    def _on_update_without_old(self, pod: str) -> None:
        """It may be taken for an Add, but only a pod that was owed already has a right to it."""
        owed = pod in self.claims and self.claims[pod].owed
        self._on_add(pod, **vars(self._versions[pod]))
        if not owed:
            self.claims[pod].owed, self.claims[pod].version = False, None
        self.agenda.enter(self.claims[pod])

    def _on_update(self, pod: str, **fields: Any) -> None:
        """A queue may add a pod that it does not know, or put it in a namesake's place."""
        old = self._versions[pod]
        new = replace(old, **{key: value for key, value in fields.items() if value is not None})
        self._versions[pod], plugins = new, wanting_update(self._given, old, new)
        if attempt := self._attempts.get(pod):
            attempt.version = None
            if self._hints_on:
                attempt.heard |= dict.fromkeys(plugins, Cause.EVENT)
        if self.guards(pod):
            return
        claim = self.claims.get(pod)
        if claim and claim.owed:
            claim.version = new
            self.agenda.enter(claim)
            self._hear(claim, plugins)
            return
        self._take_name(pod)
        if claim is None:
            self._wake(claim := self._claim(pod, False, None), Cause.ADDED, 0)
        claim.admitted |= self._has_namesakes(pod)

    def _on_delete(self, pod: str) -> None:
        """A queue may go by name or by UID, so a namesake may stay or go."""
        self._disown(name_of(pod))
        self._drop(pod)
        self.deleted.add(pod)

    def _on_close(self) -> None:
        """From now on nothing is owed."""
        self.closed_at = self._index

    def _take_name(self, pod: str) -> None:
        """The pod that had the name before is no longer owed."""
        if self._bearer.get(name := name_of(pod), pod) != pod:
            self._disown(name)
        self._bearer[name] = pod

    def _disown(self, name: str) -> None:
        """No pod of this name is owed, whether it is queued or in flight."""
        self._disowned_at[name] = self._index
        if claim := self.claims.get(self._bearer.get(name, "")):
            claim.owed, claim.version = False, None

    def _has_namesakes(self, pod: str) -> bool:
        """Whether another pod of its name may be queued."""
        queued = self._queued[name_of(pod)]
        return len(queued) > (pod in queued)

    def _claim(self, pod: str, owed: bool, version: Version | None) -> Claim:
        """A new one. The gates may have been asked about a copy that it replaces."""
        gates, copy = self.closed_gates[pod], self.claims.get(pod)
        claim = Claim(pod, owed, version if owed else None, not gates, set(gates))
        if copy:
            claim.admitted |= copy.admitted
            claim.gates |= copy.gates
        self._drop(pod)
        self.claims[pod] = claim
        self._queued[name_of(pod)].add(pod)
        self.deleted.discard(pod)
        return claim

    def _drop(self, pod: str) -> None:
        """The pod may not be handed out any more."""
        if claim := self.claims.pop(pod, None):
            claim.owed = False
            self._queued[name_of(pod)].remove(pod)

    # Reasons to try a pod again.

    def _owe(self, claim: Claim, cause: Cause, within: int) -> None:
        """The earliest deadline stands, and a pod that a gate refuses has none."""
        due = self._now + within
        if not self.closed_gates[claim.pod] and (claim.due is None or due < claim.due):
            claim.cause, claim.since, claim.due = cause, self._now, due
            self.agenda.enter(claim)

    def _wake(self, claim: Claim, cause: Cause, within: int) -> None:
        """A pod that may be gated waits for that gate's own event, or for its rescue."""
        claim.woken = True
        self._owe(claim, *((Cause.UNGATED, self._rescue) if claim.gates else (cause, within)))

    def _hear(self, claim: Claim, plugins: set[str]) -> None:
        """An event that these plugins want has come for a queued pod."""
        opened = (claim.gates & plugins) - self.closed_gates[claim.pod]
        claim.gates -= opened
        if EVERYONE in plugins or plugins & claim.rejectors:
            self._wake(claim, Cause.EVENT, self._retry)
        elif opened and claim.woken:
            self._wake(claim, Cause.GATE_EVENT, self._retry)

    def _tell(self, pods: Iterable[str], plugins: set[str]) -> None:
        """An event that these plugins want has come for these pods, queued or in flight."""
        for pod in pods:
            if pod in self._attempts:
                self._attempts[pod].heard |= dict.fromkeys(plugins, Cause.EVENT)
            if pod in self.claims:
                self._hear(self.claims[pod], plugins)

    def _on_event(
        self, event: str, about: str | None, only: list[str] | None, about_node: bool = False
    ) -> None:
        """No pod has a right to an event whose preCheck it fails, or to a wildcard for a node."""
        if about_node and event == "*/*":
            return
        if about and (only is None or about in only):
            self._tell([about], wanting(self._given, event, own=True))
        plugins = set() if about and event == "*/*" else wanting(self._given, event, own=False)
        if only is not None:
            self._tell(only, plugins)
            return
        for plugin in sorted(plugins):
            self._heard_at[plugin] = self._index
            for pod in sorted(filter(self.claims.__contains__, self._listeners.pop(plugin, ()))):
                self._hear(self.claims[pod], plugins)

    def _on_assigned_pod(self, pod: str, labels: dict[str, str], action: str) -> None:
        """Unless it frees room, it concerns the pods that must run near it or spread from it."""
        if action == "UpdatePodScaleDown":
            self._on_event(f"AssignedPod/{action}", None, None)
            return
        plugins = wanting(self._given, f"AssignedPod/{action}", own=False)
        waiting = {other for plugin in plugins for other in self._listeners[plugin]}
        for other in sorted(waiting.union(self._attempts) if plugins else ()):
            if other.rpartition("/")[0] != pod.rpartition("/")[0]:
                continue
            if attempt := self._attempts.get(other):
                attempt.spread |= plugins
                if has_affinity(attempt.version, labels):
                    attempt.heard |= dict.fromkeys(plugins, Cause.EVENT)
            claim = self.claims.get(other)
            if claim and (claim.spreads or has_affinity(claim.version, labels)):
                self._hear(claim, plugins)

    def _on_activate(self, pod: str) -> None:
        """It goes by name, so a queued namesake may get it in place of a pod in flight."""
        if claim := self.claims.get(pod):
            if not self.closed_gates[pod]:
                claim.gates.clear()
            self._wake(claim, Cause.ACTIVATED, self._retry)
        elif pod in self._attempts and not self._has_namesakes(pod):
            self._attempts[pod].heard[EVERYONE] = Cause.ACTIVATED

    def _on_gate(self, pod: str, by: str, error: bool) -> None:
        """A queue may ask the gates at any time, even in Pop."""
        self.closed_gates[pod].add(by)
        self._marked.add(name_of(pod))
        if claim := self.claims.get(pod):
            claim.gates.add(by)
            claim.due = None
            self.agenda.enter(claim)

    def _on_ungate(self, pod: str, by: str) -> None:
        """The queue is not told, so only its rescue of forgotten pods is sure to find out."""
        self.closed_gates[pod].discard(by)
        if claim := self.claims.get(pod):
            claim.admitted |= not self.closed_gates[pod]
            self._listeners[by].add(pod)
            self._owe(claim, Cause.UNGATED, self._rescue)
