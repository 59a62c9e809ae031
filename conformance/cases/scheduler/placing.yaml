name: binds
title: A pod is bound to a node with room, by one request
covers: [SCHED-BIND]
steps:
  - add_node: node-1
  - advance: 500ms
  - submit_pod: web
  - advance: 1s
  - expect: {bound: [web], load: {node-1: 1}, conditions: {web: null}, binds: {web: 1}}
---
name: no-node
title: A pod with no node to go to is marked Unschedulable
covers: [SCHED-BIND, SCHED-PARK]
steps:
  - submit_pod: web
  - advance: 1s
  - expect: {unbound: [web], conditions: {web: Unschedulable}}
---
name: exact-fit
title: A pod that asks for all of a node is bound, and one that asks for more is not
covers: [SCHED-BIND, SCHED-NO-OVERCOMMIT]
steps:
  - add_node: {node: node-1, cpu: 4}
  - advance: 500ms
  - submit_pod: {pod: too-big, cpu: 5}
  - submit_pod: {pod: exact, cpu: 4}
  - advance: 1s
  - expect: {bound: [exact], unbound: [too-big]}
---
name: only-node-with-room
title: A pod goes to the one node that is big enough
covers: [SCHED-BIND]
steps:
  - add_node: {node: small-1..2, cpu: 1}
  - add_node: {node: big, cpu: 2}
  - advance: 500ms
  - submit_pod: {pod: web, cpu: 2}
  - advance: 1s
  - expect: {bound: [web], load: {big: 1, small-1..2: 0}}
---
name: room-is-not-pooled
title: A pod that would fit only across two nodes stays unbound
covers: [SCHED-BIND]
steps:
  - add_node: {node: node-1..2, cpu: 2}
  - submit_pod: {pod: web, cpu: 3}
  - advance: 1s
  - expect: {unbound: [web], binds: {web: 0}}
---
name: removed-node
title: A node that was removed is given no pod
covers: [SCHED-BIND]
steps:
  - add_node: node-1
  - remove_node: node-1
  - advance: 1s
  - submit_pod: web
  - advance: 1s
  - expect: {unbound: [web]}
---
name: bound-pods-count
title: The pods on a node use up its room
covers: [SCHED-NO-OVERCOMMIT]
steps:
  - add_node: {node: node-1, cpu: 3}
  - advance: 500ms
  - submit_pod: {pod: first, cpu: 2}
  - advance: 1s
  - submit_pod: {pod: second, cpu: 2}
  - submit_pod: {pod: third, cpu: 1}
  - advance: 1s
  - expect: {bound: [first, third], unbound: [second], load: {node-1: 2}}
---
name: burst
title: A burst of more pods than there is room for fills the node and no more
covers: [SCHED-NO-OVERCOMMIT]
steps:
  - add_node: {node: node-1, cpu: 5}
  - submit_pod: pod-1..12
  - advance: 3s
  - expect: {load: {node-1: 5}}
---
name: updated-pod-keeps-its-room
title: A bound pod that is updated is not bound again, and keeps its room
covers: [SCHED-NO-OVERCOMMIT, SCHED-BIND-ONCE]
steps:
  - add_node: node-1
  - advance: 500ms
  - submit_pod: web
  - advance: 1s
  - edit_pod: {pod: web, labels: {version: two}}
  - submit_pod: other
  - advance: 1s
  - expect: {bound: [web], unbound: [other], binds: {web: 1}}
---
name: no-nomination
title: A high-priority pod that waits for room does not keep a small pod from what is free
covers: [SCHED-NO-NOMINATION]
steps:
  - add_node: {node: node-1, cpu: 2}
  - advance: 500ms
  - submit_pod: resident
  - advance: 1s
  - submit_pod: {pod: important, cpu: 2, priority: 1000}
  - advance: 500ms
  - submit_pod: small
  - advance: 1s
  - expect: {bound: [resident, small], unbound: [important]}
---
name: finished-pod
title: A pod that has succeeded leaves its room to the next
covers: [SCHED-FINISHED-POD]
steps:
  - add_node: node-1
  - submit_pod: done
  - advance: 1s
  - finish_pod: done
  - submit_pod: next
  - advance: 1s
  - expect: {bound: [done, next]}
---
name: finished-and-deleted
title: A pod that has succeeded and is then deleted has left its room to the next
covers: [SCHED-FINISHED-POD]
steps:
  - add_node: node-1
  - submit_pod: done
  - advance: 1s
  - finish_pod: done
  - advance: 500ms
  - remove_pod: done
  - advance: 500ms
  - submit_pod: next
  - advance: 1s
  - expect: {bound: [next]}
---
# Too long for a live target, where so many binds would seldom all escape handler-outruns-binder.
name: busy-node
title: One node takes 300 pods, one after another
covers: [SCHED-BIND]
steps:
  - add_node: {node: large, cpu: 300}
  - submit_pod: pod-1..300
  - advance: 30s
  - expect: {load: {large: 300}}
  - advance: 30s
  - expect: {load: {large: 300}}
---
name: after-a-long-wait
title: A pod that has fitted nowhere for 45 minutes is still bound
covers: [SCHED-BIND]
steps:
  - submit_pod: web
  - advance: 45m
  - add_node: late
  - expect: {bound: [web], within: 60s}
