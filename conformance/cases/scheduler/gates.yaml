# volcano#6008
name: no-bind-request
title: A gated pod gets no bind request and keeps its condition, although a node is free
covers: [SCHED-GATES]
steps:
  - add_node: node-1
  - advance: 500ms
  - submit_pod: {pod: web, gated: true}
  - advance: 1s
  - expect: {unbound: [web], binds: {web: 0}, conditions: {web: SchedulingGated}}
  - edit_pod: {pod: web, ungate: true}
  - advance: 1s
  - expect: {bound: [web], binds: {web: 1}}
---
name: not-called-unschedulable
title: A gated pod with no node is not marked Unschedulable
covers: [SCHED-GATES]
steps:
  - submit_pod: {pod: web, gated: true}
  - advance: 1s
  - expect: {unbound: [web], conditions: {web: SchedulingGated}}
---
name: ungated
title: A pod is bound once its gate is removed and there is a node
covers: [SCHED-GATES, SCHED-BIND, SCHED-WAKE]
steps:
  - submit_pod: {pod: web, gated: true}
  - advance: 1s
  - edit_pod: {pod: web, ungate: true}
  - add_node: node-1
  - advance: 2500ms      # clear of the instant at which a pod that missed the node is retried
  - expect: {bound: [web], conditions: {web: null}}
---
name: holds-no-room
title: A gated pod does not keep the room from a pod that comes later
covers: [SCHED-GATES, SCHED-NO-NOMINATION]
steps:
  - add_node: node-1
  - submit_pod: {pod: gated, gated: true}
  - advance: 500ms
  - submit_pod: web
  - advance: 3s
  - expect: {bound: [web], unbound: [gated]}
---
name: only-gated-pods-are-marked
title: A pod without a gate has no condition before it is tried
covers: [SCHED-GATES]
given: {running: false}
steps:
  - submit_pod: plain
  - submit_pod: {pod: held, gated: true}
  - expect: {conditions: {plain: null, held: SchedulingGated}}
---
name: ungated-with-no-room
title: A pod whose gate is removed, and that fits nowhere, is marked Unschedulable
covers: [SCHED-GATES]
steps:
  - submit_pod: {pod: web, gated: true}
  - advance: 100ms
  - edit_pod: {pod: web, ungate: true}
  - expect: {conditions: {web: Unschedulable}, within: 15s}
