# In each case `loser` takes its snapshot first, and reaches the binder second.

# volcano#5939
name: one-slot
title: Of two results from one snapshot for the last room, only the first is bound
covers: [SCHED-CONFLICT, SCHED-NO-OVERCOMMIT]
given: {workers: 2}
steps:
  - add_node: node-1
  - stall: {call: attempt, of: loser}
  - submit_pod: loser
  - submit_pod: winner
  - advance: 100ms
  - mend: {call: attempt, of: loser}
  - advance: 100ms
  - expect: {bound: [winner], unbound: [loser], binds: {loser: 0}}
---
name: room-left
title: A result from before the node's last bind is a conflict, and is retried with no backoff
covers: [SCHED-CONFLICT, SCHED-URGENT-RETRY]
given: {workers: 2}
steps:
  - add_node: {node: node-1, cpu: 2}
  - stall: {call: attempt, of: loser}
  - submit_pod: loser
  - submit_pod: winner
  - advance: 100ms
  - mend: {call: attempt, of: loser}
  - advance: 100ms
  - expect: {bound: [winner, loser], attempts: {loser: 2}, binds: {loser: 1}}
---
name: other-candidate
title: The binder passes over a node that was bound to, and takes the next candidate
covers: [SCHED-CONFLICT]
given: {workers: 2}
steps:
  - add_node: {node: big, cpu: 8}
  - add_node: {node: small, cpu: 1}
  - stall: {call: attempt, of: loser}
  - submit_pod: loser
  - submit_pod: {pod: winner, cpu: 2}
  - advance: 100ms
  - mend: {call: attempt, of: loser}
  - advance: 100ms
  - expect: {bound: [winner, loser], load: {big: 1, small: 1}, attempts: {loser: 1}}
---
name: bind-elsewhere
title: A bind to another node is no conflict
covers: [SCHED-CONFLICT]
given: {workers: 2}
steps:
  - add_node: {node: small, cpu: 1}
  - stall: {call: attempt, of: slow}
  - submit_pod: slow
  - add_node: {node: big, cpu: 2}
  - submit_pod: {pod: quick, cpu: 2}
  - advance: 100ms
  - mend: {call: attempt, of: slow}
  - advance: 100ms
  - expect: {bound: [slow, quick], attempts: {slow: 1}}
---
# volcano#5939
name: urgent-retry-goes-first
title: The loser of a conflict is retried ahead of a waiting pod of higher priority
covers: [SCHED-URGENT-RETRY]
given: {workers: 2}
steps:
  - add_node: {node: node-1, cpu: 2}
  - stall: {call: attempt, of: loser}
  - stall: {call: next, of: loser}
  - stall: {call: next, of: winner}
  - submit_pod: loser
  - submit_pod: winner
  - submit_pod: {pod: important, priority: 1000}
  - advance: 100ms
  - mend: {call: attempt, of: loser}
  - expect: {active: [loser, important], in_flight: [], pods: {loser: {urgency: "100"}}}
  - mend: {call: next, of: loser}
  - advance: 100ms
  - expect: {bound: [winner, loser], unbound: [important]}
---
name: node-gone
title: A pod whose node went before its bind could be queued is retried as urgent
covers: [SCHED-URGENT-RETRY]
given: {workers: 1}
steps:
  - add_node: old
  - stall: {call: attempt, of: web}
  - stall: {call: next, of: web}
  - submit_pod: web
  - remove_node: old
  - add_node: new
  - mend: {call: attempt, of: web}
  - expect: {active: [web], pods: {web: {urgency: "100"}}}
  - mend: {call: next, of: web}
  - advance: 100ms
  - expect: {load: {new: 1}, binds: {web: 1}}
---
name: urgency-survives-update
title: A pod that is updated while it awaits its urgent retry still goes first
covers: [SCHED-URGENCY-KEPT]
given: {workers: 2}
steps:
  - add_node: {node: node-1, cpu: 2}
  - stall: {call: attempt, of: loser}
  - stall: {call: next, of: loser}
  - stall: {call: next, of: winner}
  - submit_pod: loser
  - submit_pod: winner
  - submit_pod: {pod: important, priority: 1000}
  - advance: 100ms
  - mend: {call: attempt, of: loser}
  - edit_pod: {pod: loser, labels: {version: two}}
  - mend: {call: next, of: loser}
  - advance: 100ms
  - expect: {bound: [winner, loser], unbound: [important]}
---
name: retry-spares-successor
title: The urgent retry of a deleted pod leaves a newer pod of its name in the queue
covers: [SCHED-RETRY-IDENTITY]
given: {workers: 2}
steps:
  - add_node: {node: node-1, cpu: 2}
  - stall: {call: attempt, of: loser}
  - stall: {call: next, of: loser}
  - stall: {call: next, of: winner}
  - submit_pod: loser
  - submit_pod: winner
  - advance: 100ms
  - remove_pod: loser
  - submit_pod: loser#2
  - mend: {call: attempt, of: loser}
  - expect: {active: [loser#2]}
  - mend: {call: next, of: loser}
  - advance: 100ms
  - expect: {bound: [winner, loser#2]}
---
name: after-an-earlier-bind
title: A node that was bound to before the snapshot can still be lost after it
covers: [SCHED-CONFLICT, SCHED-NO-OVERCOMMIT]
given: {workers: 2}
steps:
  - add_node: {node: node-1, cpu: 2}
  - submit_pod: resident
  - advance: 100ms
  - stall: {call: attempt, of: loser}
  - submit_pod: loser
  - submit_pod: winner
  - advance: 100ms
  - mend: {call: attempt, of: loser}
  - advance: 100ms
  - expect: {bound: [resident, winner], unbound: [loser]}
---
name: urgent-for-one-retry
title: A loser that finds no room on its retry waits as an ordinary pod
covers: [SCHED-URGENT-RETRY]
given: {workers: 2}
steps:
  - add_node: node-1
  - stall: {call: attempt, of: loser}
  - submit_pod: loser
  - submit_pod: winner
  - advance: 100ms
  - mend: {call: attempt, of: loser}
  - advance: 100ms
  - expect: {attempts: {loser: {at_least: 2, at_most: 3}}, pods: {loser: {urgency: null}}}
