# Where a pod may go next, by which methods of SchedulingQueue, and when. The model is tested against
# this table, and the diagram is drawn from it.
#
# It holds while the caller keeps the queue's contract: it adds no pod that is in flight, and returns
# only one that it popped. A pod that takes over another's name counts as that pod.
outside:
  active: {"add, fail, update": ""}
  backoff: {fail: ""}
  parked: {"add, fail, update": ""}
active:
  in_flight: {pop: it is the first}
  outside: {delete: ""}
in_flight:
  active: {fail: "it would back off, but owes no backoff"}
  backoff: {fail: "after an error, or if\na wanted event came meanwhile"}
  parked: {fail: "it was rejected, and no\nwanted event came; or it is gated"}
  outside: {"close, done": ""}
backoff:
  active: {tick: its window is over, "activate, add": at once}
  in_flight: {pop: "it was rejected,\nand activeQ is empty"}
  parked: {"activate, tick": "\na gate refuses it"}
  outside: {delete: ""}
parked:
  active: {"event, update, assigned_pod, tick": "\nwoken after its backoff", "activate, add": at once}
  backoff: {"event, update, assigned_pod, tick": "\nwoken during its backoff"}
  outside: {delete: ""}
