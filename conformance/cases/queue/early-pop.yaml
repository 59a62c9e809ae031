name: rejected
title: With activeQ empty, Pop takes a rejected pod out of its backoff
covers: [QUEUE-EARLY-POP]
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - event: Node/Add
  - expect: {backoff: [web]}
  - pop: {pod: web, attempts: 2}
  - advance: 3s
  - expect: {in_flight: [web], cycle: 2}
---
name: pending
title: A pod whose only rejector is pending can be taken early too
covers: [QUEUE-EARLY-POP]
steps:
  - add: web
  - pop: web
  - fail: {pod: web, pending: [Fit]}
  - event: "*/*"
  - expect: {backoff: [web]}
  - pop: web
---
name: active-first
title: Any active pod goes before a pod that is backing off
covers: [QUEUE-EARLY-POP]
steps:
  - add: {pod: high, priority: 100}
  - pop: high
  - fail: {pod: high, rejectors: [Fit]}
  - event: Node/Add
  - add: low
  - pop: low
  - pop: high
---
name: switched-off
title: With early pop off, Pop waits for the flush
covers: [QUEUE-EARLY-POP]
given: {features: {SchedulerPopFromBackoffQ: false}}
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - event: Node/Add
  - pop: {outcome: blocked}
  - advance: 1999ms
  - expect: {backoff: [web], waiting: 1}
  - advance: 1ms
  - expect: {held: [web], waiting: 0}
---
name: never-after-error
title: Pop passes over an erring pod for a rejected one, and then blocks
covers: [QUEUE-EARLY-POP-ERRORS]
steps:
  - add: {pod: erred, priority: 1}
  - add: rejected
  - pop: erred
  - pop: rejected
  - fail: erred
  - fail: {pod: rejected, rejectors: [Fit]}
  - event: Node/Add
  - pop: rejected
  - pop: {outcome: blocked}
  - expect: {backoff: [erred]}
---
name: last-failure-decides
title: A pod that was rejected and then erred is not taken early, even after an update
covers: [QUEUE-EARLY-POP-ERRORS]
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - event: Node/Add
  - pop: web
  - clear_rejectors: web
  - fail: web
  - update: {pod: web, labels: {app: shop}}
  - pop: {outcome: blocked}
---
name: error-then-gate
title: A pod that a gate refused after its error counts as rejected, and can be taken early
covers: [QUEUE-EARLY-POP-ERRORS]
steps:
  - add: web
  - pop: web
  - gate: web
  - fail: web
  - ungate: web
  - event: PersistentVolumeClaim/Add
  - expect: {backoff: [web]}
  - pop: web
