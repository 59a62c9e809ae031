name: own-rejector
title: An event wakes the pods of the plugin that registered for it, and no others
covers: [QUEUE-HINT-OWN]
steps:
  - add: job-1..3
  - repeat: {times: 3, steps: [pop]}
  - fail: {pod: job-1..2, rejectors: [Fit]}
  - fail: {pod: job-3, rejectors: [Quota]}
  - event: Node/Delete     # no plugin registered for it
  - expect: {parked: [job-1..3]}
  - event: Node/Add
  - expect: {backoff: [job-1..2], parked: [job-3]}
---
name: skip
title: A rejector's Skip leaves the pod parked, whatever other plugins answer
covers: [QUEUE-HINT-OWN]
given:
  plugins: {Fit: {Node/Add: skip}, Ports: {Node/Add: queue}}
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - event: Node/Add
  - expect: {parked: [web]}
---
name: one-rejector-is-enough
title: One rejector's Queue outweighs the others' Skip
covers: [QUEUE-HINT-OWN]
given:
  plugins: {Affinity: {Node/Add: skip}, Fit: {Node/Add: queue}, Ports: {Node/Add: skip}}
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Affinity, Fit, Ports]}
  - event: Node/Add
  - expect: {backoff: [web]}
---
name: asked-per-pod
title: The hint is asked about each pod, with the event's object
covers: [QUEUE-HINT-OWN]
given:
  plugins: {Volumes: {PersistentVolumeClaim/Add: match}}
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - fail: {pod: job-1..2, rejectors: [Volumes]}
  - event: PersistentVolumeClaim/Add
  - expect: {parked: [job-1..2]}
  - event: {event: PersistentVolumeClaim/Add, about: job-2}
  - expect: {parked: [job-1], backoff: [job-2]}
---
name: rejector-without-hints
title: No ordinary event wakes a pod whose rejector registered for none
covers: [QUEUE-HINT-OWN]
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Silent]}
  - event: Node/Add
  - event: PersistentVolumeClaim/Add
  - expect: {parked: [web]}
---
name: error
title: A hint that fails wakes its own pods, and no others
covers: [QUEUE-HINT-ERROR]
given:
  plugins: {Fit: {Node/Add: error}, Ports: {Node/Add: skip}}
steps:
  - add: job-1..3
  - repeat: {times: 3, steps: [pop]}
  - fail: {pod: job-1, rejectors: [Fit]}
  - fail: {pod: job-2, pending: [Fit]}
  - fail: {pod: job-3, rejectors: [Ports]}
  - event: Node/Add
  - expect: {backoff: [job-1], active: [job-2], parked: [job-3]}
---
name: error-in-flight
title: A hint that fails on an event of the flight keeps the pod from parking
covers: [QUEUE-HINT-ERROR]
given:
  plugins: {Affinity: {Pod/Update: error}}
steps:
  - add: web
  - pop: web
  - update: {pod: web, labels: {app: shop}}
  - fail: {pod: web, rejectors: [Affinity]}
  - expect: {backoff: [web]}
---
name: pending-skips-backoff
title: A pending rejector's Queue skips backoff, even beside an ordinary rejector's
covers: [QUEUE-HINT-PENDING]
given:
  plugins: {Affinity: {Node/Add: queue}, Claim: {Node/Add: queue}, Fit: {Node/Add: queue}}
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - fail: {pod: job-1, pending: [Claim]}
  - fail: {pod: job-2, rejectors: [Affinity, Fit], pending: [Claim]}
  - event: Node/Add
  - expect: {active: [job-1..2]}
---
name: pending-says-skip
title: A pod backs off if its pending rejector answers Skip and another answers Queue
covers: [QUEUE-HINT-PENDING]
given:
  plugins: {Claim: {Node/Add: skip}, Fit: {Node/Add: queue}}
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit], pending: [Claim]}
  - event: Node/Add
  - expect: {backoff: [web]}
---
name: backoff-runs-while-parked
title: A pod woken in the last millisecond of its window backs off, and one woken next is active
covers: [QUEUE-WAKE-BACKOFF]
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - advance: 300ms
  - fail: {pod: job-1, rejectors: [Fit]}
  - fail: {pod: job-2, rejectors: [Quota]}
  - advance: 1699ms
  - event: Node/Add
  - expect: {backoff: [job-1], parked: [job-2]}
  - advance: 1ms
  - event: PersistentVolumeClaim/Add
  - expect: {active: [job-1..2]}
---
name: queue-outlasts-a-pending-skip
title: A rejector's Queue stands, whether a pending plugin says Skip before it or after it
covers: [QUEUE-HINT-PENDING]
given:
  plugins: {Affinity: {Node/Add: queue}, Claim: {Node/Add: skip}, Fit: {Node/Add: queue}}
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - fail: {pod: job-1, rejectors: [Affinity], pending: [Claim]}
  - fail: {pod: job-2, rejectors: [Fit], pending: [Claim]}
  - event: Node/Add
  - expect: {backoff: [job-1..2]}
---
# Real code takes the registrations in map order, anew for each pod.
name: in-any-order
title: Queue for one registration outweighs Skip for another, for every pod
covers: [QUEUE-HINT-PENDING]
given:
  plugins: {Claim: {Node/*: skip}, Fit: {Node/Add: queue}}
steps:
  - add: job-1..64
  - repeat: {times: 64, steps: [pop]}
  - fail: {pod: job-1..64, rejectors: [Fit], pending: [Claim]}
  - event: Node/Add
  - expect: {backoff: [job-1..64]}
---
name: both-objects
title: A hint gets the old and the new object of an update, for a parked pod and for one in flight
covers: [QUEUE-HINT-OWN, QUEUE-IN-FLIGHT-EVENTS]
given:
  plugins: {Fit: {Node/Update: queue}}
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - fail: {pod: job-1, rejectors: [Fit]}
  - event: {event: Node/UpdateNodeLabel, about_node: true}
  - fail: {pod: job-2, rejectors: [Fit]}
  - expect: {backoff: [job-1..2]}
