name: refused-then-accepted
title: A pod whose bind is refused is marked, and is bound by a later attempt
covers: [SCHED-BIND-REFUSED]
steps:
  - add_node: node-1
  - refuse: {call: bind, of: web}
  - advance: 1s
  - submit_pod: web
  - advance: 500ms
  - expect: {unbound: [web], conditions: {web: SchedulerError}}
  - mend: {call: bind, of: web}
  - advance: 2s
  - expect: {bound: [web], conditions: {web: null}}
---
name: refused-backs-off
title: A refused bind is not sent again until the pod's backoff is over
covers: [SCHED-BIND-REFUSED]
steps:
  - add_node: node-1
  - refuse: {call: bind, of: web}
  - advance: 1s
  - submit_pod: web
  - advance: 900ms
  - expect: {unbound: [web], binds: {web: 1}}
  - mend: {call: bind, of: web}
  - advance: 1200ms
  - expect: {bound: [web], binds: {web: 2}}
---
name: refused-frees-room
title: The room of a pod whose bind was refused goes to another
covers: [SCHED-BIND-REFUSED, SCHED-NO-NOMINATION]
steps:
  - add_node: node-1
  - refuse: {call: bind, of: unlucky}
  - advance: 1s
  - submit_pod: unlucky
  - advance: 500ms
  - submit_pod: web
  - advance: 3s
  - expect: {bound: [web], unbound: [unlucky]}
---
name: refused-is-an-error
title: A pod whose binds are refused waits in backoffQ, with no rejector and no urgency
covers: [SCHED-BIND-REFUSED]
given: {start: 400ms}
steps:
  - add_node: node-1
  - refuse: {call: bind, of: web}
  - submit_pod: web
  - advance: 200ms
  - expect: {backoff: [web], pods: {web: {errors: 1, rejectors: [], urgency: null}}}
  - advance: 1600ms
  - expect: {backoff: [web], pods: {web: {errors: 2, rejectors: [], urgency: null}}}
---
name: done-first
title: While its bind is under way a pod is out of the queue, and its worker goes on
covers: [SCHED-DONE-BEFORE-BIND]
given: {workers: 1}
steps:
  - add_node: {node: node-1, cpu: 2}
  - stall: {call: bind, of: slow}
  - submit_pod: slow
  - advance: 100ms
  - expect: {absent: [slow], unbound: [slow], binds: {slow: 1}}
  - submit_pod: quick
  - advance: 100ms
  - expect: {bound: [quick], unbound: [slow]}
  - mend: {call: bind, of: slow}
  - advance: 100ms
  - expect: {bound: [slow, quick], binds: {slow: 1}}
---
name: room-is-held
title: A bind that is under way holds its room
covers: [SCHED-NO-OVERCOMMIT, SCHED-PRIORITY]
steps:
  - add_node: node-1
  - stall: {call: bind, of: slow}
  - submit_pod: slow
  - advance: 100ms
  - submit_pod: other
  - advance: 2500ms
  - expect: {unbound: [slow, other], binds: {other: 0}}
  - mend: {call: bind, of: slow}
  - advance: 100ms
  - expect: {bound: [slow], load: {node-1: 1}}
---
# kubernetes#141645
name: updated-during-bind
title: A pod that is updated during its bind is not queued again
covers: [SCHED-BIND-ONCE]
given: {workers: 1}
steps:
  - add_node: node-1
  - stall: {call: bind, of: web}
  - stall: {call: next, of: web}     # so that a second copy would stay in the queue to be seen
  - submit_pod: web
  - advance: 100ms
  - edit_pod: {pod: web, labels: {version: two}}
  - expect: {absent: [web]}
  - mend: {call: bind, of: web}      # first: whether a second copy finds room is a race in Volcano
  - mend: {call: next, of: web}
  - advance: 100ms
  - expect: {bound: [web], attempts: {web: 1}, binds: {web: 1}}
---
name: refused-with-room-to-spare
title: A refused bind is not sent again at once, even where the node has room for a second
covers: [SCHED-BIND-REFUSED]
steps:
  - add_node: {node: node-1, cpu: 100}
  - refuse: {call: bind, of: web}
  - advance: 1100ms
  - submit_pod: web
  - advance: 1s
  - expect: {unbound: [web], binds: {web: 1}}
---
name: updated-once-bound
title: An update of a bound pod does not queue it
covers: [SCHED-BIND-ONCE]
steps:
  - add_node: {node: node-1, cpu: 2}
  - submit_pod: web
  - advance: 100ms
  - edit_pod: {pod: web, labels: {version: two}}
  - advance: 100ms
  - expect: {absent: [web], attempts: {web: 1}, binds: {web: 1}}
---
name: deleted-during-bind
title: The room of a pod that was deleted during its bind is free once the bind is answered
covers: [SCHED-BIND-REFUSED]
steps:
  - add_node: node-1
  - stall: {call: bind, of: web}
  - submit_pod: web
  - advance: 100ms
  - remove_pod: web
  - mend: {call: bind, of: web}
  - advance: 100ms
  - submit_pod: next
  - advance: 100ms
  - expect: {bound: [next]}
---
name: refused-after-a-snapshot
title: The room of a refused bind is free again for a worker that saw it taken
covers: [SCHED-BIND-REFUSED]
given: {workers: 1}
steps:
  - add_node: node-1
  - stall: {call: bind, of: web}
  - submit_pod: web
  - advance: 100ms
  - remove_pod: web
  - submit_pod: next
  - advance: 100ms
  - expect: {unbound: [next]}
  - mend: {call: bind, of: web}
  - advance: 15s
  - expect: {bound: [next]}
---
name: slow-bind-holds-up-no-other
title: Of two pods that are placed at the same moment, one is bound while the other's bind is slow
covers: [SCHED-DONE-BEFORE-BIND]
steps:
  - add_node: {node: box, cpu: 2}
  - advance: 500ms
  - stall: {call: bind, of: slow}
  - submit_pod: slow
  - submit_pod: quick
  - advance: 1s
  - expect: {bound: [quick], unbound: [slow]}
---
name: many-at-once
title: The binds of many pods that are placed together do not queue behind each other
covers: [SCHED-DONE-BEFORE-BIND]
steps:
  - add_node: {node: box, cpu: 20}
  - submit_pod: pod-1..20
  - advance: 100ms
  - expect: {bound: [pod-1..20], in_flight: []}
---
# A real scheduler binds in rounds, so the node goes between its choice and the refusal.
name: refused-once-its-node-is-gone
title: A pod whose bind is refused as its node goes is bound elsewhere, with no news of it to help
covers: [SCHED-BIND-REFUSED]
steps:
  - add_node: first
  - refuse: {call: bind, of: web, times: 1}
  - refuse: {call: status, of: web}
  - submit_pod: web
  - remove_node: first
  - add_node: second
  - advance: 15s
  - expect: {load: {second: 1}}
---
name: batch-not-full
title: A bind does not wait for its batch to fill
covers: [SCHED-BIND]
given: {batch: 3}
steps:
  - add_node: {node: box, cpu: 4}
  - submit_pod: job-1..4
  - expect: {bound: [job-1..4], within: 2s}
---
name: batch-with-a-refusal
title: A refused bind fails no other of its batch, whatever its place there
covers: [SCHED-BIND-REFUSED, SCHED-TELLS]
given: {batch: 3}
steps:
  - add_node: {node: box, cpu: 3}
  - refuse: {call: bind, of: middle}
  - submit_pod: first
  - submit_pod: middle
  - submit_pod: last
  - advance: 500ms
  - expect:
      bound: [first, last]
      unbound: [middle]
      binds: {first: 1, last: 1}
      announced: {first: [Scheduled], middle: [FailedScheduling], last: [Scheduled]}
---
name: meant-for-its-predecessor
title: A bind that was under way for a deleted pod does not bind a new pod of its name
covers: [SCHED-NO-OVERCOMMIT]
steps:
  - add_node: box
  - stall: {call: bind, of: web}
  - submit_pod: web
  - advance: 500ms
  - remove_pod: web
  - submit_pod: {pod: web#2, cpu: 2}
  - advance: 500ms
  - mend: {call: bind, of: web}
  - advance: 1s
  - expect: {unbound: [web#2]}
