name: holds
title: No event, update, Activate or wait gets a pod past a gate, which holds up no other pod
covers: [QUEUE-GATE-HOLDS]
steps:
  - gate: job-1
  - gate: {pod: job-2, by: Fit, error: true}
  - add: {pod: job-1..2, priority: 1}
  - add: web
  - repeat: {times: 2, steps: [pop]}
  - advance: 5s
  - event: PersistentVolumeClaim/Add
  - event: Node/Add
  - event: "*/*"
  - update: {pod: job-1..2, labels: {version: two}}
  - activate: job-1..2
  - advance: 11m
  - expect: {held: [web], waiting: 1}
---
name: all-must-admit
title: A pod that one gate lets go is still held by another
covers: [QUEUE-GATE-HOLDS]
steps:
  - gate: {pod: job-1, by: Quota}
  - gate: {pod: job-2, by: Fit}
  - add: job-1..2
  - gate: {pod: job-1, by: Fit}
  - gate: {pod: job-2, by: Quota}
  - ungate: {pod: job-1, by: Quota}
  - ungate: {pod: job-2, by: Fit}
  - event: PersistentVolumeClaim/Add
  - event: Node/Add
  - pop
  - advance: 20s
  - expect: {held: [], waiting: 1}
---
name: holds-on-return
title: A gate that closes during the flight holds the pod after an error or a rejection
covers: [QUEUE-GATE-HOLDS]
steps:
  - add: job-1..3
  - repeat: {times: 3, steps: [pop]}
  - advance: 5s
  - gate: job-1..3
  - fail: job-1
  - fail: {pod: job-2..3, rejectors: [Fit]}
  - event: Node/Add
  - activate: job-3
  - pop
  - advance: 20s
  - expect: {held: [], waiting: 1}
---
name: holds-without-early-pop
title: It does so with early pop off too
covers: [QUEUE-GATE-HOLDS]
given:
  features: {SchedulerPopFromBackoffQ: false}
steps:
  - add: job-1..3
  - repeat: {times: 3, steps: [pop]}
  - advance: 5s
  - gate: job-1..3
  - fail: job-1
  - fail: {pod: job-2..3, rejectors: [Fit]}
  - event: Node/Add
  - activate: job-3
  - pop
  - advance: 20s
  - expect: {held: [], waiting: 1}
---
name: holds-on-update
title: A pod that the queue first hears of by an update must pass the gates too
covers: [QUEUE-GATE-HOLDS]
steps:
  - gate: web
  - update: web
  - pop
  - advance: 20s
  - expect: {held: [], waiting: 1}
---
name: freed-by-event
title: The gate's own event frees a new pod and an erring one, even after events that came too soon
covers: [QUEUE-GATE-FREED]
steps:
  - add: job-1
  - pop
  - advance: 5s
  - gate: job-1..2
  - fail: job-1
  - add: job-2
  - advance: 20s
  - event: PersistentVolumeClaim/Add
  - advance: 5s
  - ungate: job-1..2
  - event: PersistentVolumeClaim/Add
  - repeat: {times: 2, steps: [pop]}
  - advance: 16s
  - expect: {held: [job-1..2]}
---
name: freed-by-update
title: An update that the gate wants frees the pod
covers: [QUEUE-GATE-FREED]
given:
  plugins: {Quota: {Pod/UpdatePodLabel: queue}}
steps:
  - gate: web
  - add: web
  - advance: 4s
  - ungate: web
  - update: {pod: web, labels: {approved: "yes"}}
  - pop
  - advance: 16s
  - expect: {held: [web]}
---
name: freed-by-both
title: A pod behind two gates is free once each has opened and had its event
covers: [QUEUE-GATE-FREED]
steps:
  - gate: {pod: web, by: Quota}
  - gate: {pod: web, by: Fit}
  - add: web
  - ungate: {pod: web, by: Quota}
  - event: PersistentVolumeClaim/Add
  - advance: 4s
  - ungate: {pod: web, by: Fit}
  - event: Node/Add
  - pop
  - advance: 16s
  - expect: {held: [web]}
---
# kubernetes#139162
name: freed-in-silence
title: A pod whose gate opens with no event comes out in the end, even after a long time behind it
covers: [QUEUE-GATE-FREED, QUEUE-GATE-SWEEP]
steps:
  - gate: web
  - add: web
  - advance: 11m
  - ungate: web
  - pop
  - advance: 11m
  - expect: {held: [web]}
---
name: freed-by-any-of-its-events
title: A gate that registers for two events is asked again on either
covers: [QUEUE-GATE-FREED]
given:
  plugins: {Quota: {Node/Add: queue, PersistentVolumeClaim/Add: queue}}
steps:
  - gate: job-1..2
  - add: job-1..2
  - pop
  - ungate: job-1
  - event: Node/Add
  - advance: 17s
  - expect: {held: [job-1]}
  - pop
  - ungate: job-2
  - event: PersistentVolumeClaim/Add
  - advance: 17s
  - expect: {held: [job-1..2]}
