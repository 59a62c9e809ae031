name: any-event-since-pop
title: Any plugin's event during the flight makes a rejected pod back off
covers: [QUEUE-HINTS-OFF-CYCLE]
when: {hints-gate: true}
given: {features: {SchedulerQueueingHints: false}}
steps:
  - add: web
  - pop: web
  - event: PersistentVolumeClaim/Add
  - fail: {pod: web, rejectors: [Fit]}
  - expect: {backoff: [web]}
---
name: gate-removed
title: Where hints cannot be switched off, another plugin's event never makes a pod back off
covers: [QUEUE-HINTS-OFF-CYCLE]
when: {hints-gate: false}
steps:
  - add: web
  - pop: web
  - event: PersistentVolumeClaim/Add
  - fail: {pod: web, rejectors: [Fit]}
  - expect: {parked: [web]}
---
name: no-event
title: A rejected pod parks if no event came, or only one that no plugin registered for
covers: [QUEUE-HINTS-OFF-CYCLE]
given: {features: {SchedulerQueueingHints: false}}
steps:
  - add: web
  - pop: web
  - event: Node/Delete
  - fail: {pod: web, rejectors: [Fit]}
  - expect: {parked: [web]}
  - event: Node/Add
  - expect: {backoff: [web]}
---
name: cycle-boundary
title: An event counts for the pods popped before it, and not for the one popped next
covers: [QUEUE-HINTS-OFF-CYCLE]
given: {features: {SchedulerQueueingHints: false}}
steps:
  - add: {pod: first, priority: 2}
  - add: {pod: second, priority: 1}
  - add: third
  - pop: first
  - pop: second
  - event: Node/Add
  - pop: third
  - fail: {pod: third, rejectors: [Fit]}
  - fail: {pod: second, rejectors: [Fit]}
  - fail: {pod: first, rejectors: [Fit]}
  - expect: {backoff: [first, second], parked: [third]}
---
name: activate
title: Activate of a popped pod makes it back off, and a blocked Pop then takes it
covers: [QUEUE-HINTS-OFF-CYCLE]
given: {features: {SchedulerQueueingHints: false}}
steps:
  - add: web
  - pop: web
  - activate: web
  - pop: {outcome: blocked}
  - fail: {pod: web, rejectors: [Fit]}
  - expect: {held: [web], waiting: 0}
---
name: activate-of-another
title: Activating a parked pod is no event for a popped one
covers: [QUEUE-HINTS-OFF-CYCLE]
given: {features: {SchedulerQueueingHints: false}}
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - fail: {pod: job-1, rejectors: [Fit]}
  - activate: job-1
  - fail: {pod: job-2, rejectors: [Fit]}
  - expect: {active: [job-1], parked: [job-2]}
---
name: error
title: An error backs off with hints off too
covers: [QUEUE-FAIL-ERROR]
given: {features: {SchedulerQueueingHints: false}}
steps:
  - add: web
  - pop: web
  - fail: web
  - advance: 1999ms
  - expect: {backoff: [web]}
  - advance: 1ms
  - expect: {active: [web]}
---
name: update
title: Any change but one of status wakes a parked pod, after its backoff
covers: [QUEUE-HINTS-OFF-UPDATE]
given: {features: {SchedulerQueueingHints: false}}
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - fail: {pod: job-1..2, rejectors: [Fit]}
  - update: job-1
  - expect: {parked: [job-1..2]}
  - update: {pod: job-1, labels: {version: two}}
  - expect: {backoff: [job-1], parked: [job-2]}
  - advance: 2s
  - update: {pod: job-2, tolerations: 1}
  - expect: {active: [job-1..2]}
---
name: no-flights
title: No pod is listed as in flight, and Done changes nothing about a return
covers: [QUEUE-HINTS-OFF-FLIGHT]
given: {features: {SchedulerQueueingHints: false}}
steps:
  - add: web
  - pop: web
  - expect: {in_flight: [], held: [web]}
  - done: web
  - fail: {pod: web, rejectors: [Fit]}
  - expect: {parked: [web]}
---
name: added-again
title: Pop cannot tell that a pod that was added again is still being scheduled
covers: [QUEUE-HINTS-OFF-FLIGHT]
given: {features: {SchedulerQueueingHints: false}}
steps:
  - add: web
  - pop: web
  - add: web
  - pop: {pod: web, attempts: 1}
---
name: activate-that-moves-none
title: An Activate that moves no pod makes any rejected pod back off
covers: [QUEUE-HINTS-OFF-CYCLE]
given: {features: {SchedulerQueueingHints: false}}
steps:
  - add: web
  - pop: web
  - add: other
  - activate: other
  - fail: {pod: web, rejectors: [Fit]}
  - expect: {backoff: [web]}
---
name: no-backoff
title: With a maximum backoff of 0, a pod that erred goes straight to activeQ with hints off too
covers: [QUEUE-BACKOFF-OFF]
given: {max_backoff: 0s, features: {SchedulerQueueingHints: false}}
steps:
  - add: web
  - pop: web
  - fail: web
  - expect: {active: [web]}
---
name: generated-claim
title: With hints off, a generated claim is a change that wakes a parked pod
covers: [QUEUE-HINTS-OFF-UPDATE]
given: {features: {SchedulerQueueingHints: false}}
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - update: {pod: web, claimed: true}
  - expect: {backoff: [web]}
