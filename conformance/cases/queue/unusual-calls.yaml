name: patch-refused
title: A patch that the dispatcher refuses is an error, and one that it finds needless is none
covers: [QUEUE-PATCH-REFUSED]
given: {features: {SchedulerAsyncAPICalls: true}}
steps:
  - add: web
  - refuse_patch: {pod: web, outcome: error}
  - refuse_patch: {pod: web, answer: skipped, outcome: no_error}
  - refuse_patch: {pod: web, answer: overwritten, outcome: no_error}
  - expect: {active: [web], patched: []}
---
name: no-old-pod
title: An update with no old pod adds the pod
covers: [QUEUE-UPDATE-NO-OLD, QUEUE-SURVIVES]
steps:
  - update_without_old: web
  - expect: {active: [web]}
---
name: no-old-pod-hints-off
title: With no old pod, an update adds an unknown pod and ends the backoff of a known one
covers: [QUEUE-UPDATE-NO-OLD, QUEUE-SURVIVES]
given: {features: {SchedulerQueueingHints: false}}
steps:
  - update_without_old: web
  - pop: web
  - fail: web
  - update_without_old: web
  - expect: {active: [web], pods: {web: {attempts: 0, errors: 0}}}
---
name: wildcard-about-a-node
title: A wildcard whose object is no pod wakes no pod, parked or in flight
covers: [QUEUE-WILDCARD]
steps:
  - add: {pod: parked, priority: 1}
  - add: flying
  - pop: parked
  - pop: flying
  - fail: {pod: parked, rejectors: [Fit]}
  - event: {event: "*/*", about_node: true}
  - fail: {pod: flying, rejectors: [Fit]}
  - expect: {parked: [parked, flying]}
  - event: {event: Node/Add, about_node: true}
  - expect: {backoff: [parked, flying]}
---
name: no-hint-map
title: Another plugin's event wakes a pod whose scheduler name has no hints
covers: [QUEUE-NO-HINT-MAP]
steps:
  - add: {pod: web, has_hints: false}
  - pop: web
  - fail: {pod: web, pending: [Fit]}
  - event: Node/Delete
  - expect: {parked: [web]}
  - event: PersistentVolumeClaim/Add
  - expect: {backoff: [web]}
---
name: no-old-pod-then-updated
title: A pod that came by an update with no old pod is handed out in its latest version
covers: [QUEUE-UPDATE-NO-OLD, QUEUE-SURVIVES]
given: {features: {SchedulerQueueingHints: false}}
steps:
  - update_without_old: web
  - update: {pod: web, labels: {version: two}}
  - pop: {pod: web, labels: {version: two}}
