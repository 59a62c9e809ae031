name: follow-a-pod
title: The gauges follow a pod through every place, and end at zero
covers: [QUEUE-GAUGES]
steps:
  - add: web
  - expect: {gauges: {active: 1}}
  - pop: web
  - expect: {gauges: {active: 0}}
  - fail: {pod: web, rejectors: [Fit]}
  - expect: {gauges: {unschedulable: 1}}
  - event: Node/Add
  - expect: {gauges: {backoff: 1}}
  - advance: 2s
  - expect: {gauges: {active: 1}}
  - pop: web
  - clear_rejectors: web
  - fail: web
  - expect: {gauges: {backoff: 1}}
  - delete: web
  - expect: {gauges: {backoff: 0}}
---
name: gated-apart
title: Gated pods are counted apart from other parked pods
covers: [QUEUE-GAUGES]
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - gate: job-1..3
  - add: job-1..3
  - expect: {gauges: {unschedulable: 1, gated: 3}}
  - activate: job-1          # refused again
  - update: {pod: job-1, labels: {app: batch}}
  - update: {pod: web, labels: {app: shop}}
  - expect: {gauges: {unschedulable: 1, gated: 3}}
  - ungate: job-1..2
  - activate: job-1
  - event: PersistentVolumeClaim/Add
  - expect: {gauges: {active: 2, unschedulable: 1, gated: 1}}
  - delete: job-3
  - delete: web
  - expect: {gauges: {active: 2}}
---
name: gated-on-event
title: A parked pod that an event wakes and a plugin then refuses moves to the gated gauge
covers: [QUEUE-GAUGES]
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - gate: web
  - event: Node/Add
  - expect: {gauges: {gated: 1}}
  - delete: web
  - expect: {gauges: {gated: 0}}
---
# kubernetes#133464
name: gated-on-activate
title: A parked pod that is activated and refused moves to the gated gauge
covers: [QUEUE-GAUGES]
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - gate: web
  - activate: web
  - expect: {gauges: {gated: 1}}
  - delete: web
  - expect: {gauges: {gated: 0}}
---
name: gated-on-update
title: A parked pod that is updated and refused moves to the gated gauge
covers: [QUEUE-GAUGES]
given:
  plugins: {Affinity: {Pod/UpdatePodLabel: queue}, Quota: {PersistentVolumeClaim/Add: queue}}
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Affinity]}
  - gate: web
  - update: {pod: web, labels: {app: shop}}
  - expect: {gauges: {gated: 1}}
  - delete: web
  - expect: {gauges: {gated: 0}}
---
name: gated-added-again
title: A gated pod that is added again counts once, and not at all once it is deleted
covers: [QUEUE-GAUGES]
steps:
  - gate: web
  - add: web
  - add: web
  - expect: {gauges: {gated: 1}}
  - delete: web
  - expect: {gauges: {}}
---
name: gated-let-through
title: A gated pod that an Activate or an update lets through leaves the gauge of gated pods
covers: [QUEUE-GAUGES]
given: {plugins: {Quota: {Pod/Update: queue}}}
steps:
  - gate: job-1..2
  - add: job-1..2
  - ungate: job-1..2
  - activate: job-1
  - expect: {gauges: {active: 1, gated: 1}}
  - update: {pod: job-2, tolerations: 1}
  - expect: {gauges: {active: 2}}
---
name: gated-added-and-admitted
title: A gated pod that is added again once its gate is open counts as active alone
covers: [QUEUE-GAUGES]
steps:
  - gate: web
  - add: web
  - ungate: web
  - add: web
  - expect: {gauges: {active: 1}}
