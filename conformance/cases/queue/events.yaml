name: resource-and-action
title: Both the resource and the action must match
covers: [QUEUE-EVENT-MATCH]
given:
  plugins: {Fit: {Node/Add: queue}, Watcher: {"*/*": queue}}   # every event interests a plugin
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - event: Node/Delete
  - event: Node/UpdateNodeLabel
  - event: PersistentVolumeClaim/Add
  - event: AssignedPod/Add
  - expect: {parked: [web]}
  - event: Node/Add
  - expect: {backoff: [web]}
---
name: kinds-of-update
title: Update covers each kind of update, and one kind covers neither another nor all
covers: [QUEUE-EVENT-MATCH]
given:
  plugins: {Broad: {Node/Update: queue}, Narrow: {Node/UpdateNodeLabel: queue}}
steps:
  - add: broad
  - add: narrow
  - repeat: {times: 2, steps: [pop]}
  - fail: {pod: broad, rejectors: [Broad]}
  - fail: {pod: narrow, rejectors: [Narrow]}
  - event: Node/Add
  - event: Node/Delete
  - expect: {parked: [broad, narrow]}
  - event: Node/UpdateNodeTaint
  - expect: {backoff: [broad], parked: [narrow]}
  - event: Node/Update
  - expect: {parked: [narrow]}
  - event: Node/UpdateNodeLabel
  - expect: {backoff: [broad, narrow]}
---
name: any-action
title: A registration for every action covers its own resource, and one for everything covers all
covers: [QUEUE-EVENT-MATCH]
given:
  plugins: {Nodes: {Node/*: queue}, Everything: {"*/*": queue}}
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - fail: {pod: job-1, rejectors: [Nodes]}
  - fail: {pod: job-2, rejectors: [Everything]}
  - event: PersistentVolumeClaim/Delete
  - expect: {parked: [job-1], backoff: [job-2]}
  - event: Node/Delete
  - expect: {backoff: [job-1..2]}
---
name: pod-covers-assigned
title: A registration for Pod covers assigned pods, and no other resource
covers: [QUEUE-EVENT-MATCH]
given:
  plugins: {Ports: {Pod/Delete: queue}}
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Ports]}
  - event: Node/Delete
  - expect: {parked: [web]}
  - event: AssignedPod/Delete
  - expect: {backoff: [web]}
---
name: assigned-is-not-unscheduled
title: A registration for assigned pods does not cover an update of the parked pod
covers: [QUEUE-EVENT-MATCH]
given:
  plugins: {Affinity: {AssignedPod/UpdatePodLabel: queue}}
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Affinity]}
  - update: {pod: web, labels: {app: shop}}
  - expect: {parked: [web]}
  - event: AssignedPod/UpdatePodLabel
  - expect: {backoff: [web]}
---
name: wildcard
title: A wildcard event wakes every parked pod, after its backoff
covers: [QUEUE-WILDCARD]
given:
  plugins: {Fit: {Node/Add: skip}, Claim: {Node/Add: queue}}
steps:
  - add: job-1..3
  - repeat: {times: 3, steps: [pop]}
  - fail: {pod: job-1, rejectors: [Silent]}
  - advance: 2s
  - fail: {pod: job-2, rejectors: [Fit]}
  - fail: {pod: job-3, pending: [Claim]}
  - event: "*/*"
  - expect: {active: [job-1], backoff: [job-2..3]}
---
name: wildcard-names-a-pod
title: A wildcard event that names a pod wakes that pod alone
covers: [QUEUE-WILDCARD]
steps:
  - add: job-1..3
  - repeat: {times: 3, steps: [pop]}
  - fail: {pod: job-1..2, rejectors: [Fit]}
  - event: {event: "*/*", about: job-2}
  - fail: {pod: job-3, rejectors: [Fit]}
  - expect: {parked: [job-1, job-3], backoff: [job-2]}
---
name: wildcard-names-a-predecessor
title: A wildcard event names its pod by UID
covers: [QUEUE-WILDCARD]
steps:
  - add: web
  - add: web#2
  - pop: web#2
  - fail: {pod: web#2, rejectors: [Fit]}
  - event: {event: "*/*", about: web}
  - expect: {parked: [web#2]}
---
name: precheck
title: An event reaches only the parked pods that pass its preCheck, and still asks their hints
covers: [QUEUE-PRECHECK]
steps:
  - add: job-1..3
  - repeat: {times: 3, steps: [pop]}
  - fail: {pod: job-1..2, rejectors: [Fit]}
  - fail: {pod: job-3, rejectors: [Quota]}
  - event: {event: Node/Add, only: [job-2, job-3]}
  - expect: {parked: [job-1, job-3], backoff: [job-2]}
  - event: {event: "*/*", only: [job-3]}
  - expect: {parked: [job-1], backoff: [job-2..3]}
---
name: precheck-in-flight
title: A preCheck does not keep an event from a pod in flight
covers: [QUEUE-PRECHECK]
steps:
  - add: web
  - pop: web
  - event: {event: Node/Add, only: []}
  - fail: {pod: web, rejectors: [Fit]}
  - expect: {backoff: [web]}
