name: priority
title: The only room goes to the pod of the highest priority, whenever it was submitted
covers: [SCHED-PRIORITY]
given: {running: false}
steps:
  - add_node: node-1
  - submit_pod: {pod: a-low, priority: -10}
  - submit_pod: b-plain
  - submit_pod: {pod: c-high, priority: 1000}
  - submit_pod: {pod: d-nearly, priority: 999}
  - start
  - advance: 1s
  - expect: {bound: [c-high], unbound: [a-low, b-plain, d-nearly]}
---
name: submitted-urgency
title: A pod that comes with the urgency annotation does not outrank a higher priority
covers: [SCHED-URGENCY-INTERNAL]
given: {running: false}
steps:
  - add_node: node-1
  - submit_pod: {pod: pushy, urgency: "100"}
  - submit_pod: {pod: important, priority: 1000000}
  - start
  - advance: 1s
  - expect: {bound: [important], unbound: [pushy]}
---
name: first-come
title: Among pods of one priority, the room goes to the one that was queued first
covers: [SCHED-PRIORITY]
given: {workers: 1}
steps:
  - add_node: {node: node-1, cpu: 2}
  - stall: {call: next, of: blocker}
  - submit_pod: blocker
  - submit_pod: z-early
  - advance: 100ms
  - submit_pod: a-late
  - mend: {call: next, of: blocker}
  - advance: 100ms
  - expect: {bound: [blocker, z-early], unbound: [a-late]}
---
name: priority-before-age
title: A later pod of higher priority overtakes one that is waiting for a worker
covers: [SCHED-PRIORITY]
given: {workers: 1}
steps:
  - add_node: {node: node-1, cpu: 2}
  - stall: {call: next, of: blocker}
  - submit_pod: blocker
  - submit_pod: early
  - advance: 100ms
  - submit_pod: {pod: important, priority: 1}
  - mend: {call: next, of: blocker}
  - advance: 100ms
  - expect: {bound: [blocker, important], unbound: [early]}
---
name: queued-before-created
title: An older pod that has failed goes behind a newer one that was queued before that failure
covers: [SCHED-PRIORITY]
given: {workers: 1}
steps:
  - stall: {call: attempt, of: a-old}
  - stall: {call: next, of: a-old}
  - submit_pod: a-old
  - advance: 1s
  - submit_pod: z-new
  - advance: 1s
  - mend: {call: attempt, of: a-old}  # it finds no node
  - add_node: node-1
  - advance: 3s
  - mend: {call: next, of: a-old}
  - advance: 100ms
  - expect: {bound: [z-new], unbound: [a-old]}
