name: affinity
title: An assigned pod wakes only the pods of its namespace whose affinity it satisfies
covers: [QUEUE-ASSIGNED-POD]
when: {assigned-pod-calls: true}
given:
  plugins: {Affinity: {Pod/Add: queue}}
steps:
  - add: {pod: exact, affinity: {app: db, tier: gold}}
  - add: {pod: loose, affinity: {app: db}}
  - add: {pod: picky, affinity: {app: db, zone: east}}
  - add: {pod: other/far, affinity: {app: db}}
  - add: plain
  - repeat: {times: 5, steps: [pop]}
  - fail: {pod: exact, rejectors: [Affinity]}
  - fail: {pod: loose, rejectors: [Affinity]}
  - fail: {pod: picky, rejectors: [Affinity]}
  - fail: {pod: other/far, rejectors: [Affinity]}
  - fail: {pod: plain, rejectors: [Affinity]}
  - assigned_pod: {pod: db, labels: {app: db, tier: gold}}
  - expect: {backoff: [exact, loose], parked: [picky, other/far, plain]}
---
name: without-the-calls
title: With no calls of its own, an assigned pod is an ordinary event that only hints filter
covers: [QUEUE-ASSIGNED-POD]
when: {assigned-pod-calls: false}
given:
  plugins: {Affinity: {Pod/Add: queue}}
steps:
  - add: plain
  - pop: plain
  - fail: {pod: plain, rejectors: [Affinity]}
  - event: AssignedPod/Add
  - expect: {backoff: [plain]}
---
name: relabelled
title: A relabelled pod wakes the pods that its new labels suit, if their hints agree
covers: [QUEUE-ASSIGNED-POD]
given:
  plugins: {Affinity: {Pod/UpdatePodLabel: queue}, Fit: {Pod/Add: queue}}
steps:
  - add: {pod: job-1..2, affinity: {app: db}}
  - repeat: {times: 2, steps: [pop]}
  - fail: {pod: job-1, rejectors: [Affinity]}
  - fail: {pod: job-2, rejectors: [Fit]}
  - assigned_pod: {pod: db, action: UpdatePodLabel, labels: {app: cache}}
  - expect: {parked: [job-1..2]}
  - assigned_pod: {pod: db, action: UpdatePodLabel, labels: {app: db}}
  - expect: {backoff: [job-1], parked: [job-2]}
---
name: topology-spread
title: Any assigned pod of their namespace wakes the pods that PodTopologySpread rejected
covers: [QUEUE-ASSIGNED-POD]
given:
  plugins: {PodTopologySpread: {AssignedPod/Add: queue}}
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [PodTopologySpread]}
  - assigned_pod: other/db
  - expect: {parked: [web]}
  - assigned_pod: db
  - expect: {backoff: [web]}
---
name: in-flight
title: An assigned pod is an event for every pod in flight, if any plugin registered for it
covers: [QUEUE-ASSIGNED-POD, QUEUE-IN-FLIGHT-EVENTS]
given:
  plugins: {Affinity: {Pod/Add: queue}, Spread: {Pod/UpdatePodLabel: queue}}
steps:
  - add: job-1..3
  - repeat: {times: 3, steps: [pop]}
  - assigned_pod: {pod: db, action: UpdatePodLabel, labels: {app: db}}
  - fail: {pod: job-1, rejectors: [Affinity]}
  - fail: {pod: job-3, rejectors: [Spread]}
  - assigned_pod: db
  - fail: {pod: job-2, rejectors: [Affinity]}
  - expect: {parked: [job-1], backoff: [job-2, job-3]}
---
name: gated
title: An assigned pod does not have a gated pod asked about, if its gate did not register for it
covers: [QUEUE-ASSIGNED-POD, QUEUE-GATE-EVENT]
given:
  plugins: {Affinity: {Pod/Add: queue}, Quota: {PersistentVolumeClaim/Add: queue}}
steps:
  - add: {pod: web, affinity: {app: db}}
  - pop: web
  - fail: {pod: web, rejectors: [Affinity]}
  - gate: web
  - assigned_pod: {pod: db, labels: {app: db}}
  - ungate: web
  - assigned_pod: {pod: db-2, labels: {app: db}}
  - expect: {parked: [web], refusals: {web: 1}}
---
name: scale-down
title: A pod that scales down wakes parked pods of any namespace, if their hints agree
covers: [QUEUE-ASSIGNED-SCALE-DOWN]
given:
  plugins: {Fit: {Pod/UpdatePodScaleDown: queue}, Ports: {Pod/Delete: queue}}
steps:
  - add: other/big
  - add: web
  - repeat: {times: 2, steps: [pop]}
  - fail: {pod: other/big, rejectors: [Fit]}
  - fail: {pod: web, rejectors: [Ports]}
  - assigned_pod: {pod: db, action: UpdatePodScaleDown}
  - expect: {backoff: [other/big], parked: [web]}
---
name: woken-once
title: A pod is moved once, however many of its terms an assigned pod satisfies
covers: [QUEUE-ASSIGNED-POD, QUEUE-INCOMING]
when: {assigned-pod-calls: true}
given:
  plugins: {Affinity: {Pod/Add: queue}}
steps:
  - add: {pod: web, affinity: {app: db}}
  - pop: web
  - fail: {pod: web, rejectors: [Affinity]}
  - assigned_pod: {pod: db, labels: {app: db}}
  - expect: {backoff: [web], incoming: {active: 1, unschedulable: 1, backoff: 1}}
