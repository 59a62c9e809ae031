# Each is larger than a batch, a buffer or a counter that an implementation might have.
name: one-event
title: One event wakes 130 pods
covers: [QUEUE-EVENT-HEARD]
steps:
  - add: job-1..130
  - repeat: {times: 130, steps: [pop]}
  - advance: 4s
  - fail: {pod: job-1..130, rejectors: [Fit]}
  - event: Node/Add
  - advance: 17s
  - repeat: {times: 130, steps: [pop]}
  - advance: 2s
  - expect: {held: [job-1..130]}
---
name: busy-flight
title: A wanted event counts as the first of 300 in a flight, and as the last
covers: [QUEUE-EVENT-HEARD]
steps:
  - add: early
  - pop
  - advance: 2s
  - event: Node/Add
  - add: late
  - pop
  - advance: 2s
  - repeat: {times: 300, steps: [event: PersistentVolumeClaim/Add]}
  - fail: {pod: early, rejectors: [Fit]}
  - pop
  - advance: 16s
  - expect: {held: [early, late]}
  - event: Node/Add
  - fail: {pod: late, rejectors: [Fit]}
  - pop
  - advance: 16s
  - expect: {held: [early, late]}
---
name: backlog
title: A backlog of 1,030 pods loses none
covers: [QUEUE-NOT-LOST]
by_rules: true
steps:
  - add: job-1..1030
---
name: one-of-many-by-event
title: A blocked Pop gets the one pod that the gates admit, of 40 that an event wakes
covers: [QUEUE-POP-WAKES]
steps:
  - add: job-1..40
  - repeat: {times: 40, steps: [pop]}
  - advance: 4s
  - gate: job-1..39
  - fail: {pod: job-1..40, rejectors: [Fit]}
  - advance: 17s
  - pop
  - event: Node/Add
  - expect: {held: [job-40], within: 17s}
---
name: one-of-many-by-activate
title: A blocked Pop gets the one pod that the gates admit, of 40 in an Activate
covers: [QUEUE-POP-WAKES]
steps:
  - gate: job-1..40
  - add: job-1..40
  - pop
  - ungate: job-20
  - activate: {pod: job-1, also: [job-2..40]}
  - expect: {held: [job-20], within: 17s}
---
name: one-of-many-by-its-gate
title: A blocked Pop gets the one pod that the gates admit, of 40 whose gate's event comes
covers: [QUEUE-POP-WAKES]
steps:
  - gate: job-1..40
  - add: job-1..40
  - pop
  - ungate: job-20
  - event: PersistentVolumeClaim/Add
  - expect: {held: [job-20], within: 17s}
