name: wanted-event
title: An event that its rejector wants, during the flight, keeps a pod from parking
covers: [QUEUE-IN-FLIGHT-EVENTS]
steps:
  - add: web
  - pop: web
  - event: Node/Add
  - fail: {pod: web, rejectors: [Fit]}
  - expect: {backoff: [web]}
---
name: unwanted-events
title: Events that its rejector skips or never asked for do not keep a pod from parking
covers: [QUEUE-IN-FLIGHT-EVENTS, QUEUE-FAIL-PARKS]
given:
  plugins: {Fit: {Node/Add: skip}, Quota: {PersistentVolumeClaim/Add: queue}}
steps:
  - add: web
  - pop: web
  - event: Node/Add
  - event: PersistentVolumeClaim/Add
  - fail: {pod: web, rejectors: [Fit]}
  - expect: {parked: [web]}
---
name: wanted-among-others
title: One wanted event is enough, wherever it falls among the others
covers: [QUEUE-IN-FLIGHT-EVENTS]
steps:
  - add: web
  - pop: web
  - event: PersistentVolumeClaim/Add
  - event: Node/Add
  - event: PersistentVolumeClaim/Add
  - fail: {pod: web, rejectors: [Fit]}
  - expect: {backoff: [web]}
---
name: only-since-own-pop
title: An event counts for the pod popped before it, and not for the one popped after
covers: [QUEUE-IN-FLIGHT-EVENTS]
steps:
  - add: {pod: early, priority: 1}
  - add: late
  - pop: early
  - event: Node/Add
  - pop: late
  - fail: {pod: late, rejectors: [Fit]}
  - fail: {pod: early, rejectors: [Fit]}
  - expect: {backoff: [early], parked: [late]}
---
name: outlives-other-flights
title: An event is kept for a pod while flights that began before and after it end
covers: [QUEUE-IN-FLIGHT-EVENTS]
steps:
  - add: {pod: first, priority: 2}
  - add: {pod: second, priority: 1}
  - add: third
  - pop: first
  - event: PersistentVolumeClaim/Add
  - pop: second
  - pop: third
  - event: Node/Add
  - done: first
  - done: third
  - fail: {pod: second, rejectors: [Fit]}
  - expect: {backoff: [second], in_flight: []}
---
name: not-carried-over
title: An event of one flight does not count for the pod's next
covers: [QUEUE-IN-FLIGHT-EVENTS]
steps:
  - add: slow              # stays in flight, so that the queue still holds the event
  - pop: slow
  - add: web
  - pop: web
  - event: Node/Add
  - fail: {pod: web, rejectors: [Fit]}
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - expect: {parked: [web]}
---
name: best-answer-wins
title: A pending rejector's event skips backoff, between events that would not
covers: [QUEUE-IN-FLIGHT-EVENTS, QUEUE-HINT-PENDING]
steps:
  - add: web
  - pop: web
  - event: Node/Add
  - event: PersistentVolumeClaim/Add
  - event: Node/Add
  - fail: {pod: web, rejectors: [Fit], pending: [Quota]}
  - expect: {active: [web]}
---
name: pending-not-answered
title: A pod with a pending rejector backs off if only its other rejector's event came
covers: [QUEUE-IN-FLIGHT-EVENTS, QUEUE-HINT-PENDING]
steps:
  - add: web
  - pop: web
  - event: Node/Add
  - fail: {pod: web, rejectors: [Fit], pending: [Quota]}
  - expect: {backoff: [web]}
---
name: event-object-kept
title: The hint sees the object of an event that came during the flight
covers: [QUEUE-IN-FLIGHT-EVENTS]
given:
  plugins: {Volumes: {PersistentVolumeClaim/Add: match}}
steps:
  - add: job-1..2
  - pop
  - pop
  - event: {event: PersistentVolumeClaim/Add, about: job-2}
  - fail: {pod: job-1..2, rejectors: [Volumes]}
  - expect: {parked: [job-1], backoff: [job-2]}
---
name: wildcard
title: A wildcard event counts for a pod in flight
covers: [QUEUE-IN-FLIGHT-EVENTS, QUEUE-WILDCARD]
steps:
  - add: web
  - pop: web
  - event: "*/*"
  - fail: {pod: web, rejectors: [Fit]}
  - expect: {backoff: [web]}
---
name: sweep
title: A sweep that wakes a pod is a wildcard event for the pods in flight
covers: [QUEUE-IN-FLIGHT-EVENTS, QUEUE-SWEEP]
given: {max_parked: 10s}
steps:
  - add: old
  - pop: old
  - fail: {pod: old, rejectors: [Fit]}
  - add: web
  - pop: web
  - advance: 30s
  - fail: {pod: web, rejectors: [Fit]}
  - expect: {active: [old], backoff: [web]}
---
name: idle-sweep
title: A sweep that finds no overdue pod is no event
covers: [QUEUE-IN-FLIGHT-EVENTS, QUEUE-SWEEP]
steps:
  - add: recent
  - pop: recent
  - fail: {pod: recent, rejectors: [Fit]}
  - add: web
  - pop: web
  - advance: 30s
  - fail: {pod: web, rejectors: [Fit]}
  - expect: {parked: [recent, web]}
