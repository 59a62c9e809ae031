"""Where a pod may go next. The model is tested against this table, and drawn from it.

It holds while the caller keeps the queue's contract: it adds no pod that is in flight, and returns
only one that it popped. A pod that takes over another's name counts as that pod.
"""

# (from, to) -> the methods of SchedulingQueue that can move a pod so. A place is a field of Places.
MOVES: dict[tuple[str, str], tuple[str, ...]] = {
    ("outside", "active"): ("add", "fail", "update"),
    ("outside", "backoff"): ("fail",),
    ("outside", "parked"): ("add", "fail", "update"),
    ("active", "in_flight"): ("pop",),
    ("active", "outside"): ("delete",),
    ("in_flight", "active"): ("fail",),
    ("in_flight", "backoff"): ("fail",),
    ("in_flight", "parked"): ("fail",),
    ("in_flight", "outside"): ("close", "done"),
    ("backoff", "active"): ("activate", "add", "tick"),
    ("backoff", "in_flight"): ("pop",),
    ("backoff", "parked"): ("activate", "tick"),
    ("backoff", "outside"): ("delete",),
    ("parked", "active"): ("activate", "add", "assigned_pod", "event", "tick", "update"),
    ("parked", "backoff"): ("assigned_pod", "event", "tick", "update"),
    ("parked", "outside"): ("delete",),
}
