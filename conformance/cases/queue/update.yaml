name: active
title: An updated active pod keeps its turn, and comes out in its new version
covers: [QUEUE-UPDATE-QUEUED]
steps:
  - add: web
  - advance: 1ms
  - add: db
  - advance: 1ms
  - update: {pod: web, labels: {version: two}}
  - expect: {active: [web, db]}
  - pop: {pod: web, labels: {version: two}}
---
name: backing-off
title: An update neither ends nor restarts a backoff
covers: [QUEUE-UPDATE-QUEUED]
given:
  plugins: {Fit: {Node/Add: queue, Pod/Update: queue}}
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - event: Node/Add
  - fail: job-1
  - fail: {pod: job-2, rejectors: [Fit]}
  - advance: 1500ms
  - update: {pod: job-1..2, labels: {version: two}}
  - advance: 499ms
  - expect: {backoff: [job-1..2]}
  - advance: 1ms
  - expect: {active: [job-1..2], pods: {job-1..2: {attempts: 1, labels: {version: two}}}}
---
name: successor-inherits
title: An update to a new UID takes over the history of the queued pod of that name
covers: [QUEUE-UPDATE-QUEUED]
when: {update-matches-uid: false}
steps:
  - add: web
  - pop: web
  - fail: web
  - advance: 2s
  - update: web#2
  - expect: {active: [web#2], absent: [web]}
  - pop: {pod: web#2, attempts: 2}
---
name: successor-starts-afresh
title: An update to a new UID replaces the queued pod of that name, and inherits nothing
covers: [QUEUE-UPDATE-QUEUED]
when: {update-matches-uid: true}
steps:
  - add: web
  - pop: web
  - fail: web
  - advance: 2s
  - update: web#2
  - expect: {active: [web#2], absent: [web]}
  - pop: {pod: web#2, attempts: 1}
---
name: reorders-active
title: An update of its urgency moves a pod within activeQ
covers: [QUEUE-UPDATE-QUEUED, QUEUE-ORDER-URGENCY]
when: {urgency-order: true}
steps:
  - add: {pod: demoted, urgency: "100"}
  - add: {pod: important, priority: 1}
  - add: promoted
  - update: {pod: promoted, urgency: "50"}
  - update: {pod: demoted, urgency: "0"}
  - pop: promoted
  - pop: important
  - pop: demoted
---
name: reorders-window
title: An update of its urgency moves a pod within its backoff window
covers: [QUEUE-UPDATE-QUEUED, QUEUE-WINDOW-ORDER]
when: {urgency-order: true}
steps:
  - add: {pod: important, priority: 1}
  - add: promoted
  - repeat: {times: 2, steps: [pop]}
  - event: Node/Add
  - fail: {pod: important, rejectors: [Fit]}
  - fail: {pod: promoted, rejectors: [Fit]}
  - update: {pod: promoted, urgency: "1"}
  - pop: promoted
---
name: parked-wanted
title: An update wakes that pod alone, and only by a change that its rejector asked for
covers: [QUEUE-UPDATE-PARKED]
given:
  plugins: {Taints: {Pod/UpdatePodToleration: queue}}
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - fail: {pod: job-1..2, rejectors: [Taints]}
  - update: {pod: job-1, labels: {version: two}}
  - expect: {parked: [job-1..2], pods: {job-1: {labels: {version: two}}}}
  - update: {pod: job-1, tolerations: 1}
  - expect: {backoff: [job-1], parked: [job-2]}
---
name: parked-after-backoff
title: A wanted update makes a pod active if its backoff is over, and the hint sees the pod
covers: [QUEUE-UPDATE-PARKED]
given:
  plugins: {Affinity: {Pod/UpdatePodLabel: match}}
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Affinity]}
  - advance: 2s
  - update: {pod: web, tolerations: 1}
  - expect: {parked: [web]}
  - update: {pod: web, labels: {version: two}}
  - expect: {active: [web]}
  - pop: {pod: web, attempts: 2, labels: {version: two}}
---
name: parked-two-changes
title: Either change in one update can wake the pod
covers: [QUEUE-UPDATE-PARKED]
given:
  plugins: {Affinity: {Pod/UpdatePodLabel: queue}, Taints: {Pod/UpdatePodToleration: queue}}
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - fail: {pod: job-1, rejectors: [Affinity]}
  - fail: {pod: job-2, rejectors: [Taints]}
  - update: {pod: job-1..2, labels: {version: two}, tolerations: 1}
  - expect: {backoff: [job-1..2], parked: []}
---
name: parked-two-changes-after-backoff
title: With early pop off, an update with two changes makes a pod active and nothing else
covers: [QUEUE-UPDATE-PARKED, QUEUE-ONE-PLACE]
given:
  features: {SchedulerPopFromBackoffQ: false}
  plugins: {Affinity: {Pod/UpdatePodLabel: queue}}
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Affinity]}
  - advance: 2s
  - update: {pod: web, labels: {version: two}, tolerations: 1}
  - expect: {active: [web], parked: []}
---
name: parked-other-change
title: A change of no named kind wakes only for a plugin that asked for every update
covers: [QUEUE-UPDATE-PARKED]
given:
  plugins: {Broad: {Pod/Update: queue}, Narrow: {Pod/UpdatePodLabel: queue}}
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - fail: {pod: job-1, rejectors: [Broad]}
  - fail: {pod: job-2, rejectors: [Narrow]}
  - update: job-1..2
  - expect: {backoff: [job-1], parked: [job-2]}
---
# kubernetes#118226
name: in-flight-no-copy
title: An update of a pod in flight does not queue a second copy
covers: [QUEUE-UPDATE-IN-FLIGHT]
steps:
  - add: web
  - pop: web
  - update: {pod: web, labels: {version: two}}
  - expect: {in_flight: [web]}
  - done: web
  - pop: {outcome: blocked}
---
# kubernetes#118226
name: in-flight-no-copy-hints-off
title: With hints off too, an update of a popped pod does not hand it out twice
covers: [QUEUE-UPDATE-IN-FLIGHT]
given: {features: {SchedulerQueueingHints: false}}
steps:
  - add: web
  - pop: web
  - update: {pod: web, labels: {version: two}}
  - pop: {outcome: blocked}
---
name: in-flight-is-an-event
title: An update during the flight keeps a pod from parking, if its rejector wants that change
covers: [QUEUE-UPDATE-IN-FLIGHT]
given:
  plugins: {Taints: {Pod/UpdatePodToleration: match}}
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - update: {pod: job-1, tolerations: 1}
  - update: {pod: job-1..2, labels: {version: two}}
  - fail: {pod: job-1..2, rejectors: [Taints]}
  - expect: {backoff: [job-1], parked: [job-2]}
---
name: in-flight-reaches-other-flights
title: An update of a pod in flight is put to the hints of other pods in flight, not of parked ones
covers: [QUEUE-UPDATE-IN-FLIGHT]
given:
  plugins: {Taints: {Pod/UpdatePodToleration: queue}}
steps:
  - add: job-1..3
  - repeat: {times: 3, steps: [pop]}
  - fail: {pod: job-3, rejectors: [Taints]}
  - update: {pod: job-1, tolerations: 1}
  - fail: {pod: job-2, rejectors: [Taints]}
  - expect: {backoff: [job-2], parked: [job-3]}
---
name: unknown
title: An update of a pod that the queue has never seen adds it
covers: [QUEUE-UPDATE-UNKNOWN]
steps:
  - update: {pod: web, labels: {app: shop}}
  - expect: {active: [web]}
  - pop: {pod: web, attempts: 1, labels: {app: shop}}
---
# The queue's part in kubernetes#141645: its caller has to hold such an update back.
name: after-done
title: An update after Done adds the pod as new
covers: [QUEUE-UPDATE-UNKNOWN]
steps:
  - add: web
  - pop: web
  - done: web
  - update: web
  - pop: {pod: web, attempts: 1}
---
name: unknown-and-gated
title: A pod that an update adds must pass the gates
covers: [QUEUE-UPDATE-UNKNOWN, QUEUE-GATE]
steps:
  - gate: web
  - update: web
  - expect: {parked: [web]}
---
name: unknown-takes-its-turn
title: A pod that an update adds goes behind earlier pods of its priority, and before later ones
covers: [QUEUE-UPDATE-UNKNOWN, QUEUE-ORDER]
steps:
  - add: before
  - advance: 1ms
  - update: web
  - advance: 1ms
  - add: after
  - pop: before
  - pop: web
  - pop: after
---
name: same-tolerations
title: An update that leaves the tolerations as they were is no change of them
covers: [QUEUE-UPDATE-PARKED]
given: {plugins: {Fit: {Pod/UpdatePodToleration: queue}}}
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - update: {pod: web, tolerations: 0}
  - expect: {parked: [web]}
  - update: {pod: web, tolerations: 1}
  - expect: {backoff: [web]}
---
name: woken-twice
title: An update that two hints answer leaves the pod in one place, the one that Pending asks for
covers: [QUEUE-HINT-PENDING, QUEUE-ONE-PLACE]
given:
  features: {SchedulerPopFromBackoffQ: false}
  plugins: {Quota: {'*/*': queue}, PodTopologySpread: {Pod/UpdatePodToleration: queue}}
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Quota], pending: [PodTopologySpread]}
  - update: {pod: web, labels: {app: db}, tolerations: 1}
  - expect: {active: [web], backoff: []}
---
name: queued-is-no-event
title: An update of a queued pod is no event for another that is in flight
covers: [QUEUE-UPDATE-QUEUED]
given: {plugins: {Fit: {Pod/Update: queue}}}
steps:
  - add: web
  - pop: web
  - add: other
  - update: {pod: other, tolerations: 1}
  - activate: other
  - fail: {pod: web, rejectors: [Fit]}
  - expect: {parked: [web]}
---
name: in-flight-beside-successor
title: An update of a pod in flight leaves a queued pod of its name alone
covers: [QUEUE-UPDATE-IN-FLIGHT, QUEUE-IDENTITY]
steps:
  - add: web
  - pop: web
  - add: web#2
  - update: {pod: web, labels: {version: two}}
  - expect: {active: [web#2], in_flight: [web]}
---
name: scale-down
title: A scale-down wakes a parked pod whose rejector asks for that, and no other
covers: [QUEUE-UPDATE-PARKED]
given:
  plugins: {Fit: {Pod/UpdatePodScaleDown: match}, Quota: {Pod/UpdatePodLabel: match}}
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - fail: {pod: job-1, rejectors: [Fit]}
  - fail: {pod: job-2, rejectors: [Quota]}
  - update: {pod: job-1..2, scaled_down: true}
  - expect: {backoff: [job-1], parked: [job-2]}
---
name: generated-claim
title: A generated claim wakes a parked pod whose rejector asks for that, although only its status changes
covers: [QUEUE-UPDATE-PARKED]
given:
  plugins: {Fit: {Pod/UpdatePodGeneratedResourceClaim: match}}
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - update: web
  - expect: {parked: [web]}
  - update: {pod: web, claimed: true}
  - expect: {backoff: [web]}
---
name: scale-down-in-flight
title: A scale-down during a flight keeps the pod from being parked
covers: [QUEUE-UPDATE-IN-FLIGHT]
given:
  plugins: {Fit: {Pod/UpdatePodScaleDown: match}}
steps:
  - add: web
  - pop: web
  - update: {pod: web, scaled_down: true}
  - fail: {pod: web, rejectors: [Fit]}
  - expect: {backoff: [web]}
