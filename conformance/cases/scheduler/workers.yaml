name: no-overcommit
title: Four workers that start on a backlog fill the node and no more
covers: [SCHED-NO-OVERCOMMIT, SCHED-WORKERS]
given: {workers: 4, running: false}
steps:
  - add_node: {node: node-1, cpu: 6}
  - submit_pod: early-1..6
  - advance: 100ms
  - submit_pod: late-1..10
  - start
  - advance: 3s
  - expect: {load: {node-1: 6}}
---
name: slow-attempt
title: A slow attempt holds up only its own worker, and no other worker takes its pod
covers: [SCHED-WORKERS]
given: {workers: 2}
steps:
  - add_node: {node: node-1, cpu: 2}
  - stall: {call: attempt, of: slow}
  - submit_pod: slow
  - submit_pod: quick
  - advance: 1s
  - expect: {in_flight: [slow], bound: [quick], attempts: {slow: 1, quick: 1}}
---
name: all-busy
title: A pod waits in activeQ while every worker is busy
covers: [SCHED-WORKERS]
given: {workers: 2}
steps:
  - add_node: node-1
  - stall: {call: attempt, of: huge-1..2}
  - submit_pod: {pod: huge-1..2, cpu: 8}
  - submit_pod: web
  - advance: 500ms
  - expect: {in_flight: [huge-1..2], active: [web]}
  - mend: {call: attempt, of: huge-2}
  - advance: 100ms
  - expect: {in_flight: [huge-1], bound: [web]}
---
# volcano#5560
name: missing-from-cache
title: A pod that the worker cannot find in its cache is not left in flight
covers: [SCHED-NOT-STRANDED]
steps:
  - add_node: node-1
  - refuse: {call: lookup, of: web, times: 1}
  - submit_pod: web
  - advance: 100ms
  - expect: {absent: [web], unbound: [web]}
---
# volcano#5560
name: snapshot-fails
title: A pod whose snapshot fails is tried again after its backoff
covers: [SCHED-NOT-STRANDED]
steps:
  - add_node: node-1
  - refuse: {call: snapshot, of: web, times: 1}
  - submit_pod: web
  - advance: 1900ms
  - expect: {backoff: [web], in_flight: []}
  - advance: 200ms
  - expect: {bound: [web]}
---
name: marked-and-gone
title: A waiting pod that is popped between its deletion timestamp and its end is not left in flight
covers: [SCHED-NOT-STRANDED]
steps:
  - add_node: node-1
  - submit_pod: {pod: too-big, cpu: 2}
  - refuse: {call: bind, of: refused}
  - submit_pod: refused
  - advance: 500ms
  - remove_pod: {pod: too-big, marked: true}
  - remove_pod: {pod: refused, marked: true}
  - advance: 100ms
  - expect: {absent: [too-big, refused]}
---
name: worker-carries-on
title: A worker that gave up on one pod goes on to the next
covers: [SCHED-WORKERS, SCHED-NOT-STRANDED]
given: {workers: 1}
steps:
  - add_node: node-1
  - refuse: {call: lookup, of: missing}
  - refuse: {call: snapshot, of: unlucky}
  - submit_pod: missing
  - submit_pod: unlucky
  - submit_pod: web
  - advance: 100ms
  - expect: {bound: [web], unbound: [missing, unlucky]}
---
# kubernetes#141645
name: updated-in-flight
title: A pod that is updated in flight returns to the queue in its new version
covers: [SCHED-RETURN-LATEST]
given: {workers: 1}
steps:
  - stall: {call: attempt, of: web}
  - stall: {call: next, of: web}
  - submit_pod: web
  - edit_pod: {pod: web, labels: {version: two}}
  - mend: {call: attempt, of: web}
  - expect: {pods: {web: {labels: {version: two}}}}
---
name: deleted-in-flight
title: A pod that is deleted in flight does not return to the queue
covers: [SCHED-RETURN-LATEST]
steps:
  - stall: {call: attempt, of: web}
  - submit_pod: web
  - remove_pod: web
  - mend: {call: attempt, of: web}
  - expect: {absent: [web]}
---
name: error-after-rejection
title: An error after a rejection is retried after backoff alone
covers: [SCHED-NOT-STRANDED]
steps:
  - submit_pod: web
  - advance: 3s
  - refuse: {call: snapshot, of: web, times: 1}
  - add_node: first
  - advance: 60s
  - expect: {bound: [web]}
---
# From 1.36 Pop leaves the rejectors on the pod. The sweep wakes it even where no hint does.
name: error-after-sweep
title: A pod's old rejector does not park it again after an error
covers: [SCHED-NOT-STRANDED]
steps:
  - name_rejector: web
  - submit_pod: web
  - advance: 329s
  - refuse: {call: snapshot, of: web, times: 1}
  - advance: 1500ms
  - expect: {backoff: [web], pods: {web: {rejectors: [], errors: 1}}}
