# The queue, seen from outside a cluster: in when, and in what order, pods are bound. A refused bind
# is the one failure that every scheduler answers with backoff alone. Nodes have room to spare, and
# a pod that must keep its count of failures is alone, since a bind conflict would start it afresh.

name: window
title: Pods whose binds are refused early and late in a second are retried together, at its end
covers: [QUEUE-WINDOW-FLUSH, QUEUE-FAIL-ERROR]
steps:
  - add_node: {node: node-1, cpu: 100}
  - refuse: {call: bind, of: early}
  - refuse: {call: bind, of: late}
  - advance: 1100ms
  - submit_pod: early
  - advance: 700ms
  - submit_pod: late
  - advance: 400ms
  - mend: {call: bind, of: early}
  - mend: {call: bind, of: late}
  - advance: 700ms                   # 2.9 s: both backoffs are over, but their window is not
  - expect: {unbound: [early, late]}
  - advance: 200ms
  - expect: {bound: [early, late]}
---
name: next-window
title: A pod that is refused a second after another is retried a second after it
covers: [QUEUE-WINDOW-FLUSH]
steps:
  - add_node: {node: node-1, cpu: 100}
  - refuse: {call: bind, of: first}
  - refuse: {call: bind, of: second}
  - advance: 1500ms
  - submit_pod: first
  - advance: 600ms
  - mend: {call: bind, of: first}
  - submit_pod: second
  - advance: 1s
  - expect: {bound: [first], unbound: [second]}
  - mend: {call: bind, of: second}
  - advance: 800ms
  - expect: {unbound: [second]}
  - advance: 200ms
  - expect: {bound: [second]}
---
name: aligned
title: A scheduler that was started in mid-second retries on a whole second of the clock
covers: [QUEUE-WINDOW-ALIGNED]
given: {start: 600ms}
steps:
  - add_node: {node: node-1, cpu: 100}
  - refuse: {call: bind, of: web}
  - advance: 500ms
  - submit_pod: web
  - advance: 1s
  - mend: {call: bind, of: web}
  - advance: 800ms
  - expect: {unbound: [web]}
  - advance: 200ms                   # 3.1 s: a flush that counted from the start would come at 3.6 s
  - expect: {bound: [web]}
---
name: errors-are-waited-out
title: An idle scheduler does not cut short the backoff after a refused bind, even for a new node
covers: [QUEUE-EARLY-POP-ERRORS, QUEUE-FAIL-ERROR]
steps:
  - add_node: {node: node-1, cpu: 100}
  - refuse: {call: bind, of: web}
  - advance: 1100ms
  - submit_pod: web
  - advance: 900ms
  - mend: {call: bind, of: web}
  - add_node: node-2
  - advance: 900ms
  - expect: {unbound: [web]}
  - advance: 200ms
  - expect: {bound: [web]}
---
name: second-failure
title: After a second refusal, a pod backs off for two seconds
covers: [QUEUE-BACKOFF-DOUBLES]
steps:
  - add_node: {node: node-1, cpu: 100}
  - refuse: {call: bind, of: web}
  - advance: 1100ms
  - submit_pod: web                  # refused now and at 3 s
  - advance: 3s
  - mend: {call: bind, of: web}
  - advance: 1800ms
  - expect: {unbound: [web]}
  - advance: 200ms
  - expect: {bound: [web]}
---
name: third-failure
title: After a third refusal, a pod backs off for four seconds
covers: [QUEUE-BACKOFF-DOUBLES]
steps:
  - add_node: {node: node-1, cpu: 100}
  - refuse: {call: bind, of: web}
  - advance: 1100ms
  - submit_pod: web                  # refused now, and at 3 and 6 s
  - advance: 6s
  - mend: {call: bind, of: web}
  - advance: 3800ms
  - expect: {unbound: [web]}
  - advance: 200ms
  - expect: {bound: [web]}
---
name: longest-backoff
title: After a fifth refusal, a pod backs off for ten seconds and not for sixteen
covers: [QUEUE-BACKOFF-BOUNDED]
steps:
  - add_node: {node: node-1, cpu: 100}
  - refuse: {call: bind, of: web}
  - advance: 1100ms
  - submit_pod: web                  # refused now, and at 3, 6, 11 and 20 s
  - advance: 21s
  - mend: {call: bind, of: web}
  - advance: 8800ms
  - expect: {unbound: [web]}
  - advance: 200ms
  - expect: {bound: [web]}
---
name: order-in-a-window
title: Of two pods in one window, the last room goes to the higher priority, which failed later
covers: [QUEUE-ORDER, SCHED-PRIORITY]
given: {workers: 1}
steps:
  - add_node: {node: node-1, cpu: 100}
  - refuse: {call: bind, of: plain}
  - refuse: {call: bind, of: important}
  - advance: 1100ms
  - submit_pod: {pod: plain, cpu: 10}
  - advance: 400ms
  - submit_pod: {pod: important, cpu: 10, priority: 1000}
  - advance: 600ms
  - submit_pod: {pod: filler, cpu: 85}
  - mend: {call: bind, of: plain}
  - mend: {call: bind, of: important}
  - advance: 1s
  - expect: {bound: [filler, important], unbound: [plain]}
---
name: deleted-in-backoff
title: A pod that is deleted while it backs off is not tried again, and takes no room
covers: [QUEUE-DELETE]
steps:
  - add_node: {node: node-1, cpu: 100}
  - refuse: {call: bind, of: web}
  - advance: 1100ms
  - submit_pod: {pod: web, cpu: 10}
  - advance: 1s
  - remove_pod: web
  - mend: {call: bind, of: web}
  - advance: 2s
  - submit_pod: {pod: whole, cpu: 100}
  - advance: 100ms
  - expect: {bound: [whole]}
---
name: replaced-in-backoff
title: A pod that takes the name of one in backoff is bound at once, and by one request
covers: [QUEUE-IDENTITY, QUEUE-ADD]
steps:
  - add_node: {node: node-1, cpu: 100}
  - refuse: {call: bind, of: web}
  - advance: 1100ms
  - submit_pod: web                  # refused now and at 3 s, and then waits until 6 s
  - advance: 3s
  - remove_pod: web
  - mend: {call: bind, of: web}
  - submit_pod: web#2
  - advance: 100ms
  - expect: {bound: [web#2]}
  - advance: 2s
  - expect: {binds: {web#2: 1}}
