name: left-alone
title: A pod that names another scheduler is neither bound nor marked, and takes no room
covers: [SCHED-OTHERS-PODS]
steps:
  - add_node: box
  - submit_pod: {pod: theirs, foreign: true}
  - submit_pod: {pod: too-big, cpu: 2, foreign: true}
  - edit_pod: {pod: theirs, labels: {version: two}}
  - advance: 1s
  - submit_pod: ours
  - advance: 1s
  - expect: {bound: [ours], unbound: [theirs], conditions: {theirs: null, too-big: null}}
---
name: hold-room
title: Pods that others placed hold room, and give it up when they end or go
covers: [SCHED-OTHERS-PODS]
steps:
  - add_node: {node: box, cpu: 3}
  - submit_pod: first
  - advance: 1s
  - submit_pod: {pod: theirs, foreign: true, node: box}
  - submit_pod: {pod: pinned, node: box}
  - advance: 500ms
  - submit_pod: left-out
  - advance: 1s
  - expect: {unbound: [left-out], binds: {pinned: 0}}
  - remove_pod: left-out
  - finish_pod: theirs
  - remove_pod: pinned
  - advance: 500ms
  - submit_pod: {pod: large, cpu: 2}
  - advance: 1s
  - expect: {bound: [large]}
---
name: finished-frees-once
title: A pod that has ended frees no more room when it is deleted
covers: [SCHED-FINISHED-POD, SCHED-OTHERS-PODS]
steps:
  - add_node: box
  - submit_pod: {pod: theirs, foreign: true, node: box}
  - finish_pod: {pod: theirs, phase: Failed}
  - advance: 500ms
  - submit_pod: first
  - advance: 1s
  - remove_pod: theirs
  - submit_pod: second
  - advance: 1s
  - expect: {bound: [first], unbound: [second]}
---
name: on-a-quiet-node
title: A pod that another placed shows in the next snapshot, although another node changed last
covers: [SCHED-OTHERS-PODS]
steps:
  - add_node: {node: large, cpu: 2}
  - add_node: small
  - submit_pod: {pod: too-big, cpu: 3}
  - advance: 100ms
  - submit_pod: {pod: theirs, foreign: true, node: large}
  - submit_pod: {pod: ours, cpu: 2}
  - advance: 100ms
  - expect: {unbound: [ours], attempts: {ours: {at_most: 2}}}
