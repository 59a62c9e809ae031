name: bound-pod
title: A bound pod whose deletion the watch missed gives up its room
covers: [SCHED-MISSED-DELETE]
steps:
  - add_node: box
  - submit_pod: resident
  - advance: 1s
  - remove_pod: {pod: resident, missed: true}
  - advance: 5s
  - submit_pod: next
  - advance: 1s
  - expect: {bound: [next]}
---
name: waiting-pod
title: A waiting pod whose deletion the watch missed leaves the queue
covers: [SCHED-MISSED-DELETE]
steps:
  - name_rejector: web
  - submit_pod: web
  - advance: 3s
  - remove_pod: {pod: web, missed: true}
  - advance: 5s
  - expect: {absent: [web]}
---
name: node
title: A node whose deletion the watch missed is given no pod, and the other nodes still are
covers: [SCHED-MISSED-DELETE]
steps:
  - add_node: {node: large, cpu: 2}
  - add_node: small
  - remove_node: {node: large, missed: true}
  - advance: 5s
  - submit_pod: {pod: too-big, cpu: 2}
  - submit_pod: web
  - advance: 1s
  - expect: {unbound: [too-big], load: {small: 1}}
---
name: other-pods-stay
title: A new list changes nothing for the pods that are still there
covers: [SCHED-MISSED-DELETE, SCHED-NO-OVERCOMMIT]
steps:
  - add_node: box
  - submit_pod: resident
  - advance: 1s
  - submit_pod: {pod: theirs, foreign: true}
  - remove_pod: {pod: theirs, missed: true}
  - advance: 5s
  - submit_pod: next
  - advance: 1s
  - expect: {bound: [resident], unbound: [next], binds: {resident: 1}}
