"""What differs between versions, as named traits. The models never compare version numbers."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, StrEnum

_COLUMNS = ("kubernetes-1.34", "kubernetes-1.35", "kubernetes-1.36", "kubernetes-1.37", "volcano")


class Kind(StrEnum):
    UPSTREAM = "upstream"  # a behaviour that Kubernetes changed between releases
    VOLCANO = "volcano"  # a behaviour in which Volcano departs from Kubernetes on purpose
    DEFECT = "defect"  # a bug in a real version: cases demand the opposite


class Trait(Enum):
    """A behaviour or a defect, with the requirement that it selects within or breaks."""

    def __init__(self, kind: Kind, requirement: str, row: str, summary: str) -> None:
        """`row` has an x for each version that has the trait."""
        self.kind, self.requirement, self.summary = kind, requirement, summary
        self.id = self.name.lower().replace("_", "-")
        self._versions = {v for v, mark in zip(_COLUMNS, row.split(), strict=True) if mark == "x"}

    # fmt: off
    #                                                                       34 35 36 37 V
    ACTIVATE_ASKS_GATES =        (Kind.UPSTREAM, "QUEUE-ACTIVATE-BACKOFF", "x  .  .  .  .",
        "Activate asks the PreEnqueue plugins again about a pod in backoffQ.")
    POP_CLEARS_REJECTORS =       (Kind.UPSTREAM, "QUEUE-POP-REJECTORS",    "x  x  .  .  x",
        "Pop clears a pod's rejectors, so the caller need not.")
    WILDCARD_ASKS_GATES =        (Kind.UPSTREAM, "QUEUE-GATE-WILDCARD",    ".  .  .  x  .",
        "A wildcard event has the PreEnqueue plugins asked again about gated pods.")
    UPDATE_MATCHES_UID =         (Kind.UPSTREAM, "QUEUE-UPDATE-QUEUED",    ".  .  .  x  .",
        "An Update that finds another UID under the pod's name is an Add, and inherits nothing.")
    ASSIGNED_POD_CALLS =         (Kind.UPSTREAM, "QUEUE-ASSIGNED-POD",     "x  x  x  .  x",
        "The queue has AssignedPodAdded and AssignedPodUpdated.")
    HINTS_GATE =                 (Kind.UPSTREAM, "QUEUE-HINTS-OFF-CYCLE",  "x  x  x  .  x",
        "SchedulerQueueingHints can be switched off, by emulating Kubernetes 1.33.")
    URGENCY_ORDER =              (Kind.VOLCANO,  "QUEUE-ORDER-URGENCY",    ".  .  .  .  x",
        "The annotation volcano.sh/scheduling-priority orders pods before their priority does.")
    VOLCANO_PHASES =             (Kind.VOLCANO,  "TTL-FINISHED",           ".  .  .  .  x",
        "Jobs have Volcano's phases, Terminated and Aborted among them.")
    DELETE_NOT_FOUND_SUCCEEDS =  (Kind.VOLCANO,  "TTL-DELETE-NOT-FOUND",   ".  .  .  .  x",
        "NotFound on the collector's delete is success, and is not retried.")
    SWEEP_SKIPS_GATED =          (Kind.DEFECT,   "QUEUE-GATE-SWEEP",       "x  x  x  .  x",
        "The sweep passes over gated pods (kubernetes#139162).")
    GAUGES_DRIFT =               (Kind.DEFECT,   "QUEUE-GAUGES",           "x  x  .  .  x",
        "A parked pod that becomes gated stays in the wrong gauge (kubernetes#133464).")
    ADMITTED_ADD_DRIFTS =        (Kind.DEFECT,   "QUEUE-GAUGES",           "x  x  x  x  x",
        "A gated pod that is added again, and admitted, stays in the gauge of gated pods.")
    REFUSED_ADD_DRIFTS =         (Kind.DEFECT,   "QUEUE-GAUGES",           ".  .  x  x  .",
        "A gated pod that is added again, and refused, is counted as gated twice.")
    GATE_COUNTS_AGAIN =          (Kind.DEFECT,   "QUEUE-PLUGIN-GAUGE",     "x  x  .  .  x",
        "A gate's gauge rises each time that it refuses the same pod (kubernetes#132333).")
    DELETED_PARKED_POD_COUNTS =  (Kind.DEFECT,   "QUEUE-PLUGIN-GAUGE",     "x  x  .  .  x",
        "A parked pod that is deleted stays in its rejectors' gauges.")
    DELETED_WOKEN_POD_COUNTS =   (Kind.DEFECT,   "QUEUE-PLUGIN-GAUGE",     "x  x  x  .  x",
        "A woken pod that is deleted stays in its rejectors' gauges (kubernetes#138444).")
    DROPPED_ENTRY_COUNTS =       (Kind.DEFECT,   "QUEUE-PLUGIN-GAUGE",     "x  x  x  x  x",
        "An entry that gives way to another of its name stays in its rejectors' gauges.")
    UPDATE_COPIES_POPPED_POD =   (Kind.DEFECT,   "QUEUE-UPDATE-IN-FLIGHT", "x  x  x  .  x",
        "With hints off, an update of a popped pod queues a second copy (kubernetes#118226).")
    UPDATE_COPIES_PARKED_POD =   (Kind.DEFECT,   "QUEUE-ONE-PLACE",        "x  x  x  x  x",
        "With early pop off, an update with two changes can leave a woken pod parked as well.")
    UPDATE_NEEDS_OLD_POD =       (Kind.DEFECT,   "QUEUE-UPDATE-NO-OLD",    "x  x  x  x  x",
        "An Update with no old pod ends in a nil pointer, with hints on or if the pod is parked.")
    BACKOFF_OFF_NEEDS_HINTS =    (Kind.DEFECT,   "QUEUE-BACKOFF-OFF",      "x  x  x  .  x",
        "With hints off and a maximum backoff of 0, a returned pod still waits for the next flush.")
    ADD_COPIES_BACKOFF_POD =     (Kind.DEFECT,   "QUEUE-ONE-PLACE",        ".  .  .  x  .",
        "Add of a pod that is in backoffQ leaves it there as well as in activeQ.")
    NEVER_PARKS =                (Kind.DEFECT,   "SCHED-PARK",             ".  .  .  .  x",
        "The scheduler names no rejector, so a pod that fits nowhere is retried as an error.")
    HINT_HAS_NO_PLUGIN =         (Kind.DEFECT,   "SCHED-WAKE",             ".  .  .  .  x",
        "The wildcard hint belongs to no plugin, so a pod that did park waits for the sweep.")
    SUBMITTED_URGENCY_COUNTS =   (Kind.DEFECT,   "SCHED-URGENCY-INTERNAL", ".  .  .  .  x",
        "A pod submitted with the urgency annotation outranks every PriorityClass.")
    UPDATE_DROPS_URGENCY =       (Kind.DEFECT,   "SCHED-URGENCY-KEPT",     ".  .  .  .  x",
        "An update of a pod that awaits its urgent retry makes it an ordinary pod.")
    RETRY_OVERWRITES_SUCCESSOR = (Kind.DEFECT,   "SCHED-RETRY-IDENTITY",   ".  .  .  .  x",
        "The urgent retry of a deleted pod takes the place of a newer pod of its name.")
    BINDS_GATED_PODS =           (Kind.DEFECT,   "SCHED-GATES",            ".  .  .  .  x",
        "A bind is attempted for a pod with scheduling gates (volcano#6008).")
    UPDATE_IN_BIND_REQUEUES =    (Kind.DEFECT,   "SCHED-BIND-ONCE",        ".  .  .  .  x",
        "A pod updated during its bind is queued as new (kubernetes#141645).")
    UPDATE_IN_FLIGHT_LOST =      (Kind.DEFECT,   "SCHED-RETURN-LATEST",    ".  .  .  .  x",
        "A pod updated in flight returns to the queue as it was before (kubernetes#141645).")
    BINDER_EDITS_CACHED_POD =    (Kind.DEFECT,   "SCHED-BIND-REFUSED",     ".  .  .  .  x",
        "The binder writes the node into the informer's pod, so a refused bind skips its backoff.")
    REFUSED_BIND_HIDES_ROOM =    (Kind.DEFECT,   "SCHED-BIND-REFUSED",     ".  .  .  .  x",
        "A snapshot taken during a bind misses its refusal, so the node stays full to that worker.")
    WORKER_STRANDS_POD =         (Kind.DEFECT,   "SCHED-NOT-STRANDED",     ".  .  .  .  x",
        "A worker that gives up early leaves its pod in flight for ever (volcano#5560).")
    ORPHAN_POD_CRASHES =         (Kind.DEFECT,   "SCHED-SURVIVES",         ".  .  .  .  x",
        "After news of a pod whose node is gone, the next snapshot ends in a nil pointer.")
    NAME_CLASH_SPINS =           (Kind.DEFECT,   "SCHED-SURVIVES",         ".  .  .  .  x",
        "A pod is retried without pause while a bind under its name holds its node.")
    FINISHED_POD_KEEPS_ROOM =    (Kind.DEFECT,   "SCHED-FINISHED-POD",     ".  .  .  .  x",
        "A pod that has succeeded or failed keeps its room until it is deleted, or a restart.")
    NODE_FORGETS_PODS =          (Kind.DEFECT,   "SCHED-NO-OVERCOMMIT",    ".  .  .  .  x",
        "A node that is deleted and comes back no longer counts its pods (volcano#4888).")
    RETURNED_NODE_LOOKS_OLD =    (Kind.DEFECT,   "SCHED-NODE-RETURNS",     ".  .  .  .  x",
        "A worker that took no snapshot while a node was away sees the old node in its place.")
    SHRUNK_NODE_SPINS =          (Kind.DEFECT,   "SCHED-SURVIVES",         ".  .  .  .  x",
        "If a node shrinks below one of its pods, workers keep choosing it and the binder refuses.")
    BIND_RECORD_SPINS =          (Kind.DEFECT,   "SCHED-SURVIVES",         ".  .  .  .  x",
        "After a bind chosen from a node's predecessor, every pod conflicts there without pause.")
    MISSED_DELETE_IGNORED =      (Kind.DEFECT,   "SCHED-MISSED-DELETE",    ".  .  .  .  x",
        "A pod whose deletion the watch missed keeps its room, or its place in the queue.")
    LOST_ANSWER_FREES_ROOM =     (Kind.DEFECT,   "SCHED-ANSWER-LOST",      ".  .  .  .  x",
        "A pod that is bound although its bind got an error loses its room, and is tried for ever.")
    # Races of Volcano's. Its driver settles them, so only a live target's list names them.
    WORKER_OUTRUNS_BINDER =      (Kind.DEFECT,   "SCHED-HIGHER-FIRST",     ".  .  .  .  .",
        "A pod conflicts with its own worker's last result, and a lower priority takes its room.")
    HANDLER_OUTRUNS_BINDER =     (Kind.DEFECT,   "SCHED-BIND",             ".  .  .  .  .",
        "A pod is counted on a node before the binder takes it, and that room is lost for good.")
    WATCH_OUTRUNS_BINDER =       (Kind.DEFECT,   "SCHED-PRIORITY",         ".  .  .  .  .",
        "A pod whose bind is refused becomes urgent, and takes the room of a higher priority.")
    # fmt: on


TRAITS: Mapping[str, Trait] = {trait.id: trait for trait in Trait}


@dataclass(frozen=True)
class Profile:
    name: str
    traits: frozenset[Trait]

    def without_defects(self) -> "Profile":
        """The specification for this version: its behaviours, and none of its bugs."""
        return Profile(self.name, frozenset(t for t in self.traits if t.kind != Kind.DEFECT))


PROFILES: Mapping[str, Profile] = {
    name: Profile(name, frozenset(t for t in Trait if name in t._versions)) for name in _COLUMNS
}
UPSTREAM = [profile for name, profile in PROFILES.items() if name.startswith("kubernetes-")]
