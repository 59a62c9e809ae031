name: by-priority
title: Ready pods come out by priority, whatever the order of their arrival
covers: [QUEUE-PRIORITY]
steps:
  - add: {pod: low, priority: -1}
  - add: {pod: highest, priority: 1000000000}
  - add: {pod: lowest, priority: -1000000000}
  - advance: 5s
  - add: plain
  - add: {pod: high, priority: 999999999}
  - advance: 5s
  - pop
  - advance: 5s
  - expect: {held: [highest]}
  - repeat: {times: 2, steps: [pop]}
  - advance: 5s
  - expect: {held: [highest, high, plain]}
---
name: priority-survives
title: A pod keeps its priority through an error, a rejection, a gate and an update
covers: [QUEUE-PRIORITY]
steps:
  - add: {pod: job-1..3, priority: 5}
  - repeat: {times: 3, steps: [pop]}
  - advance: 5s
  - add: plain
  - fail: job-1
  - fail: {pod: job-2..3, rejectors: [Quota]}
  - activate: job-3
  - gate: job-4
  - add: {pod: job-4..5, priority: 5}
  - update: {pod: job-5, labels: {version: two}}
  - ungate: job-4
  - event: PersistentVolumeClaim/Add
  - advance: 20s
  - repeat: {times: 5, steps: [pop]}
  - advance: 5s
  - expect: {held: [job-1..5]}
---
name: retry-does-not-overtake
title: A pod that is woken or activated does not overtake a ready pod of higher priority
covers: [QUEUE-PRIORITY]
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - advance: 5s
  - add: {pod: high, priority: 1}
  - advance: 5s
  - fail: {pod: job-1..2, rejectors: [Fit]}
  - event: Node/Add
  - activate: job-2
  - pop
  - advance: 5s
  - expect: {held: [high]}
---
name: priority-after-deletes
title: The order survives deletions from the middle of the queue
covers: [QUEUE-PRIORITY]
steps:
  - add: {pod: job-9, priority: 9}
  - add: {pod: job-3, priority: 3}
  - add: {pod: job-8, priority: 8}
  - add: {pod: job-2, priority: 2}
  - add: {pod: job-1, priority: 1}
  - add: {pod: job-7, priority: 7}
  - add: {pod: job-6, priority: 6}
  - delete: job-2
  - delete: job-9
  - advance: 5s
  - repeat: {times: 3, steps: [pop]}
  - advance: 5s
  - expect: {held: [job-6..8]}
---
name: not-starved
title: A pod gets its turn while newer pods of its priority keep coming
covers: [QUEUE-NO-STARVATION]
steps:
  - add: old
  - advance: 1s
  - add: web
  - advance: 2s
  - repeat: {times: 40, steps: [pop, advance: 2s, done: web, add: web]}
  - pop
  - advance: 5s
  - expect: {held: [old, web]}
---
name: retries-starve-nobody
title: A pod gets its turn while a newer one keeps failing and being activated
covers: [QUEUE-NO-STARVATION]
steps:
  - add: web
  - pop
  - advance: 5s
  - add: old
  - repeat:
      times: 30
      steps: [advance: 2s, fail: {pod: web, outcome: any}, activate: web, advance: 20s, pop]
  - advance: 5s
  - expect: {held: [old, web]}
---
name: woken-by-add
title: Each new pod releases one blocked Pop
covers: [QUEUE-POP-WAKES]
steps:
  - repeat: {times: 3, steps: [pop]}
  - advance: 5s
  - expect: {waiting: 3}
  - add: job-1..2
  - advance: 5s
  - expect: {held: [job-1..2], waiting: 1}
---
name: woken-together
title: Pods whose backoffs end together release as many blocked Pops
covers: [QUEUE-POP-WAKES]
steps:
  - add: job-1..6
  - repeat: {times: 6, steps: [pop]}
  - advance: 5s
  - fail: job-1..6
  - repeat: {times: 6, steps: [pop]}
  - advance: 20s
  - expect: {held: [job-1..6], waiting: 0}
---
name: woken-by-event
title: A Pop that has long been blocked gets a pod that an event wakes, and one that is activated
covers: [QUEUE-POP-WAKES]
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - advance: 5s
  - fail: {pod: job-1, rejectors: [Fit]}
  - fail: {pod: job-2, rejectors: [Quota]}
  - repeat: {times: 2, steps: [pop]}
  - advance: 20s
  - event: Node/Add
  - advance: 20s
  - activate: job-2
  - advance: 20s
  - expect: {held: [job-1..2], waiting: 0}
---
name: past-pods-in-flight
title: Pods that are added during their flights do not keep Pop from the pod behind them
covers: [QUEUE-POP-WAKES]
steps:
  - add: {pod: job-1..6, priority: 1}
  - repeat: {times: 6, steps: [pop]}
  - advance: 5s
  - add: {pod: job-1..6, priority: 1}
  - add: web
  - pop
  - advance: 5s
  - expect: {held: [job-1..6, web]}
---
name: close
title: Close releases every blocked Pop, and every later one
covers: [QUEUE-CLOSE-RELEASES]
steps:
  - repeat: {times: 3, steps: [pop]}
  - close
  - advance: 5s
  - expect: {waiting: 0}
  - pop
  - advance: 5s
  - expect: {waiting: 0, held: []}
---
name: close-with-pods
title: Pods that are in flight or returned keep no Pop blocked after Close
covers: [QUEUE-CLOSE-RELEASES]
steps:
  - add: job-1..3
  - repeat: {times: 3, steps: [pop]}
  - advance: 5s
  - fail: job-1
  - fail: {pod: job-2, rejectors: [Fit]}
  - repeat: {times: 3, steps: [pop]}
  - close
  - advance: 5s
  - expect: {waiting: 0}
---
# spark#58933
name: ends-of-the-range
title: Priorities at the two ends of their range keep their order
covers: [QUEUE-PRIORITY]
steps:
  - add: {pod: filler, priority: -2147483648}
  - add: {pod: node-critical, priority: 2000001000}
  - advance: 5s
  - pop  # with a third pod between them, an overflow could go unseen
  - advance: 2s
  - expect: {held: [node-critical]}
  - add: plain
  - add: {pod: cluster-critical, priority: 2000000000}
  - advance: 5s
  - repeat: {times: 2, steps: [pop]}
  - advance: 2s
  - expect: {held: [node-critical, cluster-critical, plain]}
