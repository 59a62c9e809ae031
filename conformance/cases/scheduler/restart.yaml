name: counts-bound-pods
title: After a restart, the pods that were bound before still hold their room
covers: [SCHED-RESTART, SCHED-NO-OVERCOMMIT]
steps:
  - add_node: {node: box, cpu: 2}
  - submit_pod: resident
  - advance: 1s
  - stop
  - submit_pod: {pod: first, priority: 1}
  - submit_pod: second
  - advance: 1s
  - expect: {unbound: [first, second]}
  - start
  - advance: 1s
  - expect: {bound: [resident, first], unbound: [second]}
---
name: changes-while-stopped
title: A scheduler that starts sees the nodes and pods as they are now
covers: [SCHED-RESTART]
steps:
  - add_node: box
  - add_node: spare
  - remove_node: spare
  - submit_pod: resident
  - advance: 1s
  - stop
  - remove_pod: resident
  - edit_node: {node: box, cpu: 2}
  - submit_pod: {pod: large, cpu: 2}
  - start
  - advance: 1s
  - expect: {load: {box: 1}, bound: [large]}
---
name: forgets-backoff
title: A pod that was backing off is tried at once after a restart
covers: [SCHED-RESTART]
steps:
  - add_node: box
  - refuse: {call: snapshot, of: web}
  - submit_pod: web
  - advance: 20s
  - stop
  - mend: {call: snapshot, of: web}
  - start
  - advance: 500ms
  - expect: {bound: [web]}
---
name: during-bind
title: A bind that was cut off holds no room, and is made again
covers: [SCHED-RESTART]
steps:
  - add_node: box
  - stall: {call: bind, of: web}
  - submit_pod: web
  - advance: 1s
  - stop
  - mend: {call: bind, of: web}
  - advance: 1s
  - expect: {unbound: [web], binds: {web: 1}}
  - start
  - advance: 1s
  - expect: {bound: [web], binds: {web: 2}}
---
name: finished-pods
title: Pods that end before or after a restart hold no room, and one that is only edited does
covers: [SCHED-FINISHED-POD, SCHED-RESTART]
steps:
  - add_node: {node: box, cpu: 3}
  - submit_pod: old-1..3
  - advance: 1s
  - stop
  - finish_pod: old-1
  - start
  - advance: 1s
  - finish_pod: {pod: old-2, phase: Failed}
  - edit_pod: {pod: old-3, labels: {seen: again}}
  - submit_pod: {pod: large, cpu: 2}
  - advance: 1s
  - submit_pod: small
  - advance: 1s
  - expect: {bound: [large], unbound: [small]}
