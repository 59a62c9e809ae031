# Each counts attempts, which no live target can: these steps would stop a real cluster's scheduler.
name: pod-outlives-node
title: News of a pod whose node is gone does not keep the next pod from being bound
covers: [SCHED-SURVIVES]
steps:
  - add_node: first
  - submit_pod: web
  - advance: 100ms
  - remove_node: first
  - edit_pod: {pod: web, labels: {seen: again}}
  - add_node: second
  - submit_pod: next
  - advance: 100ms
  - expect: {bound: [next], attempts: {next: 1}}
---
name: name-is-being-bound
title: A pod that takes the name of one whose bind is under way is bound once that bind has ended
covers: [SCHED-SURVIVES]
steps:
  - add_node: {node: node-1, cpu: 2}
  - stall: {call: bind, of: web}
  - submit_pod: web
  - advance: 100ms
  - remove_pod: web
  - submit_pod: web#2
  - advance: 100ms
  - mend: {call: bind, of: web}
  - advance: 15s
  - expect: {bound: [web#2], attempts: {web#2: {at_most: 10}}}
---
name: starts-beside-orphan
title: A scheduler that starts while a pod's node is gone binds other pods
covers: [SCHED-SURVIVES]
steps:
  - add_node: first
  - submit_pod: web
  - advance: 100ms
  - stop
  - remove_node: first
  - add_node: second
  - start
  - advance: 500ms
  - submit_pod: next
  - advance: 100ms
  - expect: {bound: [next], attempts: {next: 1}}
---
name: chosen-from-predecessor
title: A node that came back during an attempt goes on taking pods
covers: [SCHED-SURVIVES]
steps:
  - add_node: {node: box, cpu: 3}
  - submit_pod: first
  - advance: 100ms
  - stall: {call: attempt, of: second}
  - submit_pod: second
  - remove_node: box
  - add_node: {node: box#2, cpu: 3}
  - mend: {call: attempt, of: second}
  - advance: 100ms
  - submit_pod: third
  - advance: 100ms
  - expect: {load: {box: 3}, attempts: {third: {at_most: 2}}}
---
name: node-smaller-than-its-pod
title: A pod waits quietly beside a node that has shrunk below the pod on it
covers: [SCHED-SURVIVES]
steps:
  - add_node: {node: box, cpu: 2}
  - submit_pod: {pod: large, cpu: 2}
  - advance: 100ms
  - edit_node: {node: box, cpu: 1}
  - submit_pod: small
  - advance: 100ms
  - expect: {unbound: [small], attempts: {small: {at_most: 2}}}
---
name: refused-after-its-node-went
title: The scheduler goes on when a bind is refused whose node has gone meanwhile
covers: [SCHED-SURVIVES]
steps:
  - add_node: first
  - stall: {call: bind, of: web}
  - submit_pod: web
  - advance: 100ms
  - remove_pod: web
  - remove_node: first
  - mend: {call: bind, of: web}
  - advance: 100ms
  - add_node: second
  - submit_pod: next
  - advance: 1s
  - expect: {bound: [next]}
