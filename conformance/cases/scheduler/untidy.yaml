name: lost-answer-keeps-room
title: A pod whose bind was stored keeps its room, although the answer was an error
covers: [SCHED-ANSWER-LOST, SCHED-NO-OVERCOMMIT]
steps:
  - add_node: box
  - refuse: {call: bind, of: stored, answer: lost, times: 1}
  - submit_pod: stored
  - advance: 500ms
  - submit_pod: rival
  - advance: 500ms
  - expect: {bound: [stored], unbound: [rival]}
---
name: lost-answer-ends-the-work
title: A pod that is bound gets no further bind, although the answer to its first was an error
covers: [SCHED-ANSWER-LOST]
steps:
  - add_node: {node: box, cpu: 2}
  - refuse: {call: bind, of: web, answer: lost, times: 1}
  - submit_pod: web
  - advance: 4s
  - expect: {bound: [web], binds: {web: 1}}
---
name: terminating
title: A terminating pod holds its room to the end of its grace period, and no longer
covers: [SCHED-TERMINATING]
steps:
  - add_node: box
  - submit_pod: old
  - advance: 1s
  - remove_pod: {pod: old, grace: 3s}
  - advance: 500ms
  - submit_pod: new
  - advance: 2s
  - expect: {bound: [old], unbound: [new]}
  - advance: 1s
  - expect: {bound: [new], within: 5s}
---
name: others-terminating
title: A terminating pod holds its room, also if another scheduler placed it
covers: [SCHED-NO-OVERCOMMIT]
steps:
  - add_node: box
  - submit_pod: {pod: theirs, foreign: true, node: box}
  - remove_pod: {pod: theirs, grace: 10s}
  - advance: 500ms
  - submit_pod: ours
  - advance: 2s
  - expect: {bound: [theirs], unbound: [ours]}
---
name: no-grace-without-a-node
title: A waiting pod goes at once, whatever its grace period
covers: [SCHED-TERMINATING]
steps:
  - submit_pod: waiting
  - advance: 500ms
  - remove_pod: {pod: waiting, grace: 30s}
  - add_node: box
  - submit_pod: next
  - advance: 1s
  - expect: {bound: [next], binds: {waiting: 0}}
---
name: pod-before-node
title: A pod that is heard of before its node holds room there
covers: [SCHED-NO-OVERCOMMIT, SCHED-OTHERS-PODS]
steps:
  - submit_pod: {pod: resident, node: box}
  - advance: 500ms
  - add_node: {node: box, cpu: 2}
  - submit_pod: fits
  - advance: 500ms
  - submit_pod: extra
  - advance: 500ms
  - expect: {bound: [fits], unbound: [extra], attempts: {resident: 0}}
---
name: node-not-yet-there
title: A pod that names a node which is not there does not keep other pods from being placed
covers: [SCHED-SURVIVES]
steps:
  - add_node: box
  - submit_pod: {pod: stray, foreign: true, node: later}
  - submit_pod: web
  - advance: 1s
  - expect: {bound: [web], attempts: {web: 1}}
  - add_node: later
---
name: stalled-for-an-hour
title: A bind that stalls for an hour keeps its room from a rival
covers: [SCHED-NO-OVERCOMMIT]
steps:
  - add_node: box
  - stall: {call: bind, of: slow}
  - submit_pod: slow
  - advance: 1h
  - submit_pod: rival
  - advance: 2s
  - mend: {call: bind, of: slow}
  - advance: 2s
  - expect: {bound: [slow], unbound: [rival]}
