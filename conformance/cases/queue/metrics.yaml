name: rejectors-follow-a-pod
title: A pod counts for each of its rejectors from its return until its Pop
covers: [QUEUE-PLUGIN-GAUGE]
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit], pending: [Quota]}
  - expect: {rejected_by: {Fit: 1, Quota: 1}}
  - event: Node/Add
  - expect: {backoff: [web], rejected_by: {Fit: 1, Quota: 1}}
  - advance: 2s
  - expect: {active: [web], rejected_by: {Fit: 1, Quota: 1}}
  - pop: web
  - expect: {rejected_by: {}}
---
name: rejectors-hints-off
title: With hints off, too, a pod counts for its rejector until its Pop
covers: [QUEUE-PLUGIN-GAUGE]
given: {features: {SchedulerQueueingHints: false}}
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - expect: {rejected_by: {Fit: 1}}
  - activate: web
  - pop: web
  - expect: {rejected_by: {}}
---
name: gated-pods-count
title: A pod that a gate refuses counts for that plugin until its Pop
covers: [QUEUE-PLUGIN-GAUGE]
steps:
  - gate: job-1..2
  - add: job-1..2
  - expect: {rejected_by: {Quota: 2}}
  - ungate: job-1
  - activate: job-1
  - pop: job-1
  - expect: {rejected_by: {Quota: 1}}
---
name: gate-asked-again
title: A pod that a gate refuses again still counts once
covers: [QUEUE-PLUGIN-GAUGE]
steps:
  - gate: job
  - add: job
  - activate: job
  - event: PersistentVolumeClaim/Add
  - expect: {refusals: {job: 3}, rejected_by: {Quota: 1}}
---
name: gate-was-pending
title: A pod that a plugin left pending and then refuses counts once for it
covers: [QUEUE-PLUGIN-GAUGE]
steps:
  - add: job
  - pop: job
  - fail: {pod: job, pending: [Quota]}
  - gate: job
  - activate: job
  - expect: {refusals: {job: 1}, rejected_by: {Quota: 1}}
---
name: deleted-while-parked
title: A parked or gated pod that is deleted counts no more
covers: [QUEUE-PLUGIN-GAUGE]
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit], pending: [Quota]}
  - gate: job
  - add: job
  - delete: web
  - delete: job
  - expect: {rejected_by: {}}
---
name: deleted-once-woken
title: A pod that is deleted from activeQ or backoffQ counts no more
covers: [QUEUE-PLUGIN-GAUGE]
steps:
  - add: ready
  - pop: ready
  - fail: {pod: ready, rejectors: [Fit]}
  - add: waiting
  - pop: waiting
  - fail: {pod: waiting, rejectors: [Fit]}
  - event: Node/Add
  - activate: ready
  - expect: {active: [ready], backoff: [waiting], rejected_by: {Fit: 2}}
  - delete: ready
  - delete: waiting
  - expect: {rejected_by: {}}
---
name: replaced
title: A parked pod that a new pod of its name replaces counts no more
covers: [QUEUE-PLUGIN-GAUGE]
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - add: web#2
  - expect: {active: [web#2], rejected_by: {}}
---
name: incoming-follows-a-pod
title: A pod is counted each time that it comes into a place
covers: [QUEUE-INCOMING]
steps:
  - add: web
  - update: {pod: web, labels: {app: shop}}
  - expect: {incoming: {active: 1}}
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - update: {pod: web, labels: {app: web}}
  - expect: {incoming: {active: 1, unschedulable: 1}}
  - event: Node/Add
  - expect: {incoming: {active: 1, unschedulable: 1, backoff: 1}}
  - advance: 2s
  - pop: web
  - clear_rejectors: web
  - fail: web
  - expect: {incoming: {active: 2, unschedulable: 1, backoff: 2}}
---
name: incoming-early-pop
title: An early pop counts as coming into activeQ
covers: [QUEUE-INCOMING]
steps:
  - add: web
  - pop: web
  - event: Node/Add
  - fail: {pod: web, rejectors: [Fit]}
  - pop: web
  - expect: {incoming: {active: 2, backoff: 1}}
---
name: incoming-gated
title: A gated pod comes in again when an event has woken it, and not after an Activate
covers: [QUEUE-INCOMING]
steps:
  - gate: job
  - add: job
  - activate: job
  - expect: {incoming: {unschedulable: 1}}
  - event: PersistentVolumeClaim/Add
  - expect: {incoming: {unschedulable: 2}}
---
# kubernetes#120622
name: events-are-freed
title: An event is freed once no pod that was popped before it is in flight
covers: [QUEUE-HELD-EVENTS]
steps:
  - event: Node/Add
  - add: first
  - pop: first
  - event: Node/Add
  - add: second
  - pop: second
  - event: Node/Add
  - expect: {held_events: 2}
  - done: first
  - expect: {held_events: 1}
  - fail: second
  - expect: {held_events: 0}
---
name: events-wait-for-the-oldest
title: Events are held for the oldest pod in flight, whatever becomes of later ones
covers: [QUEUE-HELD-EVENTS]
steps:
  - add: first
  - pop: first
  - add: second
  - pop: second
  - update: {pod: second, labels: {app: shop}}
  - activate: second
  - done: second
  - expect: {held_events: 2}
  - close
  - expect: {held_events: 0}
---
name: no-events-hints-off
title: With hints off no event is held
covers: [QUEUE-HELD-EVENTS]
given: {features: {SchedulerQueueingHints: false}}
steps:
  - add: web
  - pop: web
  - event: Node/Add
  - expect: {held_events: 0}
---
name: pods-in-flight
title: The gauge of in-flight events counts each pod from its Pop until its flight ends
covers: [QUEUE-HELD-EVENTS]
steps:
  - add: job-1..3
  - repeat: {times: 3, steps: [pop]}
  - expect: {flight_gauge: 3}
  - done: job-1
  - fail: job-2
  - expect: {flight_gauge: 1}
  - close
  - expect: {flight_gauge: 0}
---
name: skipped-pod-stays
title: A parked pod that an event does not wake has not come in again
covers: [QUEUE-INCOMING]
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - event: PersistentVolumeClaim/Add
  - expect: {incoming: {active: 1, unschedulable: 1}}
---
name: concerned-twice
title: A pod that an assigned pod concerns for two reasons is woken once
covers: [QUEUE-INCOMING, QUEUE-ASSIGNED-POD]
given: {plugins: {PodTopologySpread: {AssignedPod/Add: queue}}}
steps:
  - add: {pod: web, affinity: {app: db}}
  - pop: web
  - fail: {pod: web, rejectors: [PodTopologySpread]}
  - assigned_pod: {pod: db, labels: {app: db}}
  - expect: {incoming: {active: 1, unschedulable: 1, backoff: 1}}
---
name: unwanted-assigned-pod
title: An assigned pod that no plugin registered for is not held
covers: [QUEUE-HELD-EVENTS]
steps:
  - add: web
  - pop: web
  - assigned_pod: db
  - expect: {held_events: 0}
---
name: incoming-by-each-cause
title: A pod is counted under the sweep, an Activate or an Update that brings it into activeQ
covers: [QUEUE-INCOMING]
given: {max_parked: 5s, plugins: {Fit: {Pod/UpdatePodLabel: queue}}}
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - advance: 30s
  - expect: {incoming: {active: 2, unschedulable: 1}}
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - activate: web
  - expect: {incoming: {active: 3, unschedulable: 2}}
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - advance: 10s
  - update: {pod: web, labels: {app: shop}}
  - expect: {incoming: {active: 4, unschedulable: 3}}
---
name: own-account
title: The queue's account of a few pods in every place agrees with what its caller saw
covers: [QUEUE-OWN-ACCOUNT]
given: {features: {SchedulerAsyncAPICalls: true}}
steps:
  - add: {pod: job-1..6, labels: {app: job}}
  - repeat: {times: 6, steps: [pop]}
  - fail: job-1..2
  - fail: {pod: job-3..5, rejectors: [Fit]}
  - gate: held
  - gate: {pod: broken, by: Fit, error: true}
  - add: held
  - add: broken
  - add: web
  - update: {pod: job-1..6, labels: {app: other}}
  - patch_status: job-3
  - activate: job-4
  - delete: job-5
  - advance: 2s
  - expect: {discrepancies: []}
