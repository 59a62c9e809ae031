"""What differs between versions, as named traits. The models never compare version numbers."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, StrEnum


class Kind(StrEnum):
    UPSTREAM = "upstream"  # a behaviour that Kubernetes changed between releases
    VOLCANO = "volcano"  # a behaviour in which Volcano departs from Kubernetes on purpose
    DEFECT = "defect"  # a bug in a real version: cases demand the opposite


class Trait(Enum):
    """A behaviour or a defect, with the requirement that it selects within or breaks."""

    def __init__(self, kind: Kind, requirement: str, summary: str) -> None:
        self.kind = kind
        self.requirement = requirement
        self.summary = summary
        self.id = self.name.lower().replace("_", "-")

    ACTIVATE_ASKS_GATES = (
        Kind.UPSTREAM,
        "QUEUE-ACTIVATE-BACKOFF",
        "Activate asks the PreEnqueue plugins again about a pod in backoffQ.",
    )
    POP_CLEARS_REJECTORS = (
        Kind.UPSTREAM,
        "QUEUE-POP-REJECTORS",
        "Pop clears a pod's rejectors, so the caller need not.",
    )
    WILDCARD_ASKS_GATES = (
        Kind.UPSTREAM,
        "QUEUE-GATE-WILDCARD",
        "A wildcard event has the PreEnqueue plugins asked again about gated pods.",
    )
    UPDATE_MATCHES_UID = (
        Kind.UPSTREAM,
        "QUEUE-UPDATE-QUEUED",
        "An Update that finds another UID under the pod's name is an Add, and inherits nothing.",
    )
    ASSIGNED_POD_CALLS = (
        Kind.UPSTREAM,
        "QUEUE-ASSIGNED-POD",
        "The queue has AssignedPodAdded and AssignedPodUpdated.",
    )
    HINTS_GATE = (
        Kind.UPSTREAM,
        "QUEUE-HINTS-OFF-CYCLE",
        "SchedulerQueueingHints can be switched off, by emulating Kubernetes 1.33.",
    )
    URGENCY_ORDER = (
        Kind.VOLCANO,
        "QUEUE-ORDER-URGENCY",
        "The annotation volcano.sh/scheduling-priority orders pods before their priority does.",
    )
    VOLCANO_PHASES = (
        Kind.VOLCANO,
        "TTL-FINISHED",
        "Jobs have Volcano's phases, Terminated and Aborted among them.",
    )
    DELETE_NOT_FOUND_SUCCEEDS = (
        Kind.VOLCANO,
        "TTL-DELETE-NOT-FOUND",
        "NotFound on the collector's delete is success, and is not retried.",
    )
    SWEEP_SKIPS_GATED = (
        Kind.DEFECT,
        "QUEUE-GATE-SWEEP",
        "The sweep passes over gated pods (kubernetes#139162).",
    )
    GAUGES_DRIFT = (
        Kind.DEFECT,
        "QUEUE-GAUGES",
        "A parked pod that becomes gated stays in the wrong gauge (kubernetes#133464).",
    )
    UPDATE_COPIES_POPPED_POD = (
        Kind.DEFECT,
        "QUEUE-UPDATE-IN-FLIGHT",
        "With hints off, an update of a popped pod queues a second copy (kubernetes#118226).",
    )
    UPDATE_COPIES_PARKED_POD = (
        Kind.DEFECT,
        "QUEUE-ONE-PLACE",
        "With early pop off, an update with two changes can leave a woken pod parked as well.",
    )
    ADD_COPIES_BACKOFF_POD = (
        Kind.DEFECT,
        "QUEUE-ONE-PLACE",
        "Add of a pod that is in backoffQ leaves it there as well as in activeQ.",
    )
    NEVER_PARKS = (
        Kind.DEFECT,
        "SCHED-PARK",
        "The scheduler names no rejector, so a pod that fits nowhere is retried as an error.",
    )
    HINT_HAS_NO_PLUGIN = (
        Kind.DEFECT,
        "SCHED-WAKE",
        "The wildcard hint belongs to no plugin, so a pod that did park waits for the sweep.",
    )
    SUBMITTED_URGENCY_COUNTS = (
        Kind.DEFECT,
        "SCHED-URGENCY-INTERNAL",
        "A pod submitted with the urgency annotation outranks every PriorityClass.",
    )
    UPDATE_DROPS_URGENCY = (
        Kind.DEFECT,
        "SCHED-URGENCY-KEPT",
        "An update of a pod that awaits its urgent retry makes it an ordinary pod.",
    )
    RETRY_OVERWRITES_SUCCESSOR = (
        Kind.DEFECT,
        "SCHED-RETRY-IDENTITY",
        "The urgent retry of a deleted pod takes the place of a newer pod of its name.",
    )
    BINDS_GATED_PODS = (
        Kind.DEFECT,
        "SCHED-GATES",
        "A bind is attempted for a pod with scheduling gates (volcano#6008).",
    )
    UPDATE_IN_BIND_REQUEUES = (
        Kind.DEFECT,
        "SCHED-BIND-ONCE",
        "A pod updated during its bind is queued as new (kubernetes#141645).",
    )
    UPDATE_IN_FLIGHT_LOST = (
        Kind.DEFECT,
        "SCHED-RETURN-LATEST",
        "A pod updated in flight returns to the queue as it was before (kubernetes#141645).",
    )
    BINDER_EDITS_CACHED_POD = (
        Kind.DEFECT,
        "SCHED-BIND-REFUSED",
        "The binder writes the node into the informer's pod, so a refused bind skips its backoff.",
    )
    REFUSED_BIND_HIDES_ROOM = (
        Kind.DEFECT,
        "SCHED-BIND-REFUSED",
        "A snapshot taken during a bind misses its refusal, so the node stays full to that worker.",
    )
    WORKER_STRANDS_POD = (
        Kind.DEFECT,
        "SCHED-NOT-STRANDED",
        "A worker that gives up early leaves its pod in flight for ever (volcano#5560).",
    )


TRAITS: Mapping[str, Trait] = {trait.id: trait for trait in Trait}


@dataclass(frozen=True)
class Profile:
    name: str
    traits: frozenset[Trait]

    def without_defects(self) -> "Profile":
        """The specification for this version: its behaviours, and none of its bugs."""
        return Profile(self.name, frozenset(t for t in self.traits if t.kind != Kind.DEFECT))


_COLUMNS = ("kubernetes-1.34", "kubernetes-1.35", "kubernetes-1.36", "kubernetes-1.37", "volcano")
# fmt: off
_TABLE = {  #                          34 35 36 37 V
    Trait.ACTIVATE_ASKS_GATES:        "x  .  .  .  .",
    Trait.POP_CLEARS_REJECTORS:       "x  x  .  .  x",
    Trait.WILDCARD_ASKS_GATES:        ".  .  .  x  .",
    Trait.UPDATE_MATCHES_UID:         ".  .  .  x  .",
    Trait.ASSIGNED_POD_CALLS:         "x  x  x  .  x",
    Trait.HINTS_GATE:                 "x  x  x  .  x",
    Trait.URGENCY_ORDER:              ".  .  .  .  x",
    Trait.VOLCANO_PHASES:             ".  .  .  .  x",
    Trait.DELETE_NOT_FOUND_SUCCEEDS:  ".  .  .  .  x",
    Trait.SWEEP_SKIPS_GATED:          "x  x  x  .  x",
    Trait.GAUGES_DRIFT:               "x  x  .  .  x",
    Trait.UPDATE_COPIES_POPPED_POD:   "x  x  x  .  x",
    Trait.UPDATE_COPIES_PARKED_POD:   "x  x  x  x  x",
    Trait.ADD_COPIES_BACKOFF_POD:     ".  .  .  x  .",
    Trait.NEVER_PARKS:                ".  .  .  .  x",
    Trait.HINT_HAS_NO_PLUGIN:         ".  .  .  .  x",
    Trait.SUBMITTED_URGENCY_COUNTS:   ".  .  .  .  x",
    Trait.UPDATE_DROPS_URGENCY:       ".  .  .  .  x",
    Trait.RETRY_OVERWRITES_SUCCESSOR: ".  .  .  .  x",
    Trait.BINDS_GATED_PODS:           ".  .  .  .  x",
    Trait.UPDATE_IN_BIND_REQUEUES:    ".  .  .  .  x",
    Trait.UPDATE_IN_FLIGHT_LOST:      ".  .  .  .  x",
    Trait.BINDER_EDITS_CACHED_POD:    ".  .  .  .  x",
    Trait.REFUSED_BIND_HIDES_ROOM:    ".  .  .  .  x",
    Trait.WORKER_STRANDS_POD:         ".  .  .  .  x",
}
# fmt: on

PROFILES: Mapping[str, Profile] = {
    name: Profile(name, frozenset(t for t, row in _TABLE.items() if row.split()[column] == "x"))
    for column, name in enumerate(_COLUMNS)
}
