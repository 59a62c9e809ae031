name: longest-wait
title: A pod parked for exactly five minutes at a sweep waits for the next, 330 s in all
covers: [QUEUE-SWEEP]
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - advance: 329999ms
  - expect: {parked: [web]}
  - advance: 1ms
  - expect: {active: [web]}
---
name: shortest-wait
title: A pod parked a millisecond before a sweep waits 300.001 s
covers: [QUEUE-SWEEP]
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - advance: 29999ms
  - fail: {pod: job-1, rejectors: [Fit]}
  - advance: 1ms
  - fail: {pod: job-2, rejectors: [Fit]}
  - advance: 299999ms
  - expect: {parked: [job-1..2]}
  - advance: 1ms
  - expect: {active: [job-1], parked: [job-2]}
---
name: counts-from-start
title: A queue started at 0.4 s sweeps at 30.4 s and 60.4 s
covers: [QUEUE-SWEEP]
given: {start: 400ms, max_parked: 5s}
steps:
  - add: web
  - repeat:
      times: 2
      steps:
        - pop: web
        - fail: {pod: web, rejectors: [Fit]}
        - advance: 29999ms
        - expect: {parked: [web]}
        - advance: 1ms
        - expect: {active: [web]}
---
name: after-an-idle-time
title: Sweeps keep their beat while nothing is parked
covers: [QUEUE-SWEEP]
given: {max_parked: 1s}
steps:
  - advance: 70s
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - advance: 19999ms
  - expect: {parked: [web]}
  - advance: 1ms
  - expect: {active: [web]}
---
name: respects-backoff
title: A swept pod still waits out its backoff
covers: [QUEUE-SWEEP, QUEUE-WAKE-BACKOFF]
given: {max_parked: 1s, initial_backoff: 40s, max_backoff: 40s}
steps:
  - add: web
  - pop: web
  - fail: {pod: web, pending: [Fit]}
  - advance: 30s
  - expect: {backoff: [web]}
  - advance: 11s
  - expect: {active: [web]}
---
name: not-put-off
title: Skipped events and updates do not put off a pod's sweep
covers: [QUEUE-SWEEP]
given:
  max_parked: 20s
  plugins: {Fit: {Node/Add: skip}}
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - advance: 25s
  - event: Node/Add
  - update: {pod: web, labels: {app: shop}}
  - advance: 5s
  - expect: {active: [web]}
---
name: serves-a-blocked-pop
title: A blocked Pop gets the pod of the first sweep, not a better one of the next
covers: [QUEUE-SWEEP, QUEUE-POP-BLOCKS]
given: {max_parked: 40s}
steps:
  - add: early
  - pop: early
  - fail: {pod: early, rejectors: [Fit]}
  - advance: 25s
  - add: {pod: better, priority: 5}
  - pop: better
  - fail: {pod: better, rejectors: [Fit]}
  - pop: {outcome: blocked}
  - advance: 70s
  - expect: {held: [early], active: [better]}
---
name: mid-second-just-over
title: In a queue started mid-second, the sweep wakes a pod that is one millisecond over the limit
covers: [QUEUE-SWEEP]
given: {start: 400ms, max_parked: 29999ms}
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - advance: 29999ms
  - expect: {parked: [web]}
  - advance: 1ms
  - expect: {active: [web]}
---
name: takes-all
title: One sweep wakes every overdue pod, and one flush lets out every pod of a window
covers: [QUEUE-SWEEP, QUEUE-WINDOW-FLUSH]
steps:
  - add: job-1..130
  - repeat: {times: 130, steps: [pop]}
  - fail: {pod: job-1..130, rejectors: [Fit]}
  - advance: 330s
  - expect: {active: [job-1..130]}
  - repeat: {times: 130, steps: [pop]}
  - clear_rejectors: job-1..130
  - fail: job-1..130
  - advance: 2s
  - expect: {active: [job-1..130]}
