name: node-arrives
title: A pod that did not fit is bound after a node is added
covers: [SCHED-BIND, SCHED-WAKE]
steps:
  - submit_pod: web
  - advance: 1s
  - expect: {unbound: [web]}
  - add_node: node-1
  - advance: 2s
  - expect: {bound: [web], conditions: {web: null}}
---
name: room-is-freed
title: A pod that did not fit is bound after the pod in its way is deleted
covers: [SCHED-BIND, SCHED-WAKE]
steps:
  - add_node: node-1
  - advance: 1s
  - submit_pod: resident
  - advance: 1s
  - submit_pod: web
  - advance: 1s
  - expect: {bound: [resident], unbound: [web]}
  - remove_pod: resident
  - advance: 2s
  - expect: {bound: [web]}
---
name: useless-node
title: A pod that a new node does not help goes on waiting for one that does
covers: [SCHED-BIND, SCHED-WAKE]
steps:
  - submit_pod: {pod: web, cpu: 2}
  - advance: 500ms
  - add_node: {node: small, cpu: 1}
  - advance: 2s
  - expect: {unbound: [web]}
  - add_node: {node: big, cpu: 2}
  - advance: 3s
  - expect: {bound: [web], load: {big: 1}}
---
name: deleted-while-waiting
title: A waiting pod that is deleted takes no room, and a new pod of its name is bound
covers: [SCHED-BIND]
steps:
  - submit_pod: web
  - advance: 1s
  - remove_pod: web
  - add_node: node-1
  - advance: 2s
  - submit_pod: web#2
  - advance: 1s
  - expect: {bound: [web#2], binds: {web: 0, web#2: 1}}
---
name: parks
title: A pod that fits nowhere is parked, and not tried again while nothing changes
covers: [SCHED-PARK]
steps:
  - submit_pod: web
  - advance: 500ms       # its own new condition may wake it once
  - expect: {attempts: {web: {at_least: 1, at_most: 2}}}
  - stall: {call: attempt, of: web}      # so that any further attempt stays to be seen
  - advance: 30s
  - expect: {parked: [web]}
---
name: woken-at-once
title: A pod that has waited for some time is bound as soon as a node is added
covers: [SCHED-WAKE, SCHED-PARK]
steps:
  - submit_pod: web
  - advance: 5500ms      # a scheduler that only retries has just done so, and next will at 10 s
  - add_node: node-1
  - advance: 500ms
  - expect: {bound: [web]}
---
name: bind-follows-the-node
title: The request to bind a pod that has waited for some time follows a new node at once
covers: [SCHED-WAKE, SCHED-PARK]
steps:
  - submit_pod: web
  - advance: 5100ms
  - add_node: node-1
  - advance: 800ms
  - expect: {binds: {web: 1}}
---
name: parked-pod-hears-of-a-node
title: A pod that was parked with a rejector is woken by a new node
covers: [SCHED-WAKE]
steps:
  - name_rejector: web
  - submit_pod: web
  - advance: 3s
  - expect: {parked: [web]}
  - add_node: node-1
  - advance: 100ms
  - expect: {bound: [web]}
---
name: parked-pod-hears-of-freed-room
title: A pod that was parked with a rejector is woken when a bound pod is deleted
covers: [SCHED-WAKE]
steps:
  - add_node: node-1
  - submit_pod: resident
  - advance: 100ms
  - name_rejector: web
  - submit_pod: web
  - advance: 3s
  - expect: {parked: [web]}
  - remove_pod: resident
  - advance: 100ms
  - expect: {bound: [web]}
---
name: sweep
title: A parked pod that nothing wakes is tried again at the sweep
covers: [SCHED-PARK]
steps:
  - name_rejector: web
  - submit_pod: web
  - advance: 500ms
  - stall: {call: attempt, of: web}
  - advance: 328500ms
  - expect: {parked: [web]}
  - advance: 2s
  - expect: {in_flight: [web]}
  - mend: {call: attempt, of: web}
  - expect: {parked: [web]}
