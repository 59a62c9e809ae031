name: edges
title: Failures at 0.000 s and 0.999 s share a window, and one at 1.000 s has the next
covers: [QUEUE-WINDOW-FLUSH]
steps:
  - add: job-1..3
  - repeat: {times: 3, steps: [pop]}
  - fail: job-1
  - advance: 999ms
  - fail: job-2
  - advance: 1ms
  - fail: job-3
  - advance: 999ms
  - expect: {backoff: [job-1..3]}
  - advance: 1ms
  - expect: {active: [job-1..2], backoff: [job-3]}
  - advance: 999ms
  - expect: {backoff: [job-3]}
  - advance: 1ms
  - expect: {active: [job-1..3]}
---
name: fractional-backoff
title: It is the end of the backoff that is cut to a second, not the time of the failure
covers: [QUEUE-WINDOW-FLUSH]
given: {initial_backoff: 1500ms}
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - advance: 499ms
  - fail: job-1            # ends at 1.999 s
  - advance: 1ms
  - fail: job-2            # ends at 2.000 s
  - advance: 1500ms
  - expect: {active: [job-1], backoff: [job-2]}
  - advance: 1s
  - expect: {active: [job-1..2]}
---
name: whole-window-at-once
title: One flush lets out every pod of a window, rejected or erring
covers: [QUEUE-WINDOW-FLUSH]
steps:
  - add: job-1..12
  - repeat: {times: 12, steps: [pop]}
  - event: Node/Add
  - fail: job-1..6
  - fail: {pod: job-7..12, rejectors: [Fit]}
  - advance: 1999ms
  - expect: {backoff: [job-1..12]}
  - advance: 1ms
  - expect: {active: [job-1..12]}
---
name: short-behind-long
title: A long backoff does not hold up a shorter one that began later
covers: [QUEUE-WINDOW-FLUSH]
steps:
  - add: {pod: long, priority: 1}
  - repeat: {times: 2, steps: [pop: long, fail: long, activate: long]}
  - pop: long
  - fail: long             # 4 s
  - advance: 1s
  - add: short
  - pop: short
  - fail: short
  - advance: 2s
  - expect: {active: [short], backoff: [long]}
---
name: started-mid-second
title: A queue started at 0.4 s flushes at 2.0 s, not at 2.4 s
covers: [QUEUE-WINDOW-ALIGNED]
given: {start: 400ms}
steps:
  - add: web
  - pop: web
  - fail: web
  - advance: 1599ms
  - expect: {backoff: [web]}
  - advance: 1ms
  - expect: {active: [web]}
---
name: started-just-after-a-second
title: A queue started at 0.001 s is still aligned ten flushes later
covers: [QUEUE-WINDOW-ALIGNED]
given: {start: 1ms}
steps:
  - advance: 10s
  - add: web
  - pop: web
  - fail: web
  - advance: 1998ms
  - expect: {backoff: [web]}
  - advance: 1ms
  - expect: {active: [web]}
---
name: started-just-before-a-second
title: A queue started at 0.999 s flushes for the first time a millisecond later
covers: [QUEUE-WINDOW-ALIGNED]
given: {start: 999ms, initial_backoff: 0s}
steps:
  - add: web
  - pop: web
  - fail: web
  - expect: {backoff: [web]}
  - advance: 1ms
  - expect: {active: [web]}
---
name: priority-inside-a-window
title: Inside a window, priority beats an earlier end of backoff, and then arrival decides
covers: [QUEUE-WINDOW-ORDER]
steps:
  - add: {pod: high, priority: 1}
  - add: low-1..2
  - repeat: {times: 3, steps: [pop]}
  - fail: {pod: low-2, rejectors: [Quota]}
  - advance: 1ms
  - fail: {pod: low-1, rejectors: [Fit]}
  - advance: 998ms
  - fail: {pod: high, rejectors: [Fit]}
  - event: Node/Add
  - event: PersistentVolumeClaim/Add
  - pop: high
  - pop: low-2
  - pop: low-1
---
name: earlier-window-first
title: An earlier window beats a higher priority
covers: [QUEUE-WINDOW-ORDER]
steps:
  - add: {pod: high, priority: 1}
  - add: low
  - pop: high
  - pop: low
  - advance: 999ms
  - fail: {pod: low, rejectors: [Fit]}
  - advance: 1ms
  - fail: {pod: high, rejectors: [Fit]}
  - event: Node/Add
  - pop: low
  - pop: high
---
name: urgency-inside-a-window
title: Inside a window, urgency outranks priority as it does in activeQ
covers: [QUEUE-WINDOW-ORDER, QUEUE-ORDER-URGENCY]
when: {urgency-order: true}
steps:
  - add: {pod: important, priority: 1}
  - add: {pod: urgent, urgency: "100"}
  - repeat: {times: 2, steps: [pop]}
  - fail: {pod: important, rejectors: [Fit]}
  - fail: {pod: urgent, rejectors: [Fit]}
  - event: Node/Add
  - pop: urgent
---
name: off-flush-from-start
title: With early pop off, a queue started at 0.4 s flushes at 1.4 s and 2.4 s
covers: [QUEUE-WINDOW-OFF]
given: {start: 400ms, initial_backoff: 500ms, features: {SchedulerPopFromBackoffQ: false}}
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - advance: 499ms
  - fail: job-1            # ends at 1.399 s
  - advance: 1ms
  - fail: job-2            # ends at 1.400 s, so at that flush it has not ended yet
  - advance: 499ms
  - expect: {backoff: [job-1..2]}
  - advance: 1ms
  - expect: {active: [job-1], backoff: [job-2]}
  - advance: 999ms
  - expect: {backoff: [job-2]}
  - advance: 1ms
  - expect: {active: [job-1..2]}
---
name: off-exact-deadline
title: With early pop off, a woken pod backs off up to its exact deadline and no longer
covers: [QUEUE-WINDOW-OFF, QUEUE-WAKE-BACKOFF]
given: {features: {SchedulerPopFromBackoffQ: false}}
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - advance: 300ms
  - fail: {pod: job-1, rejectors: [Fit]}
  - fail: {pod: job-2, rejectors: [Quota]}
  - advance: 1s
  - event: Node/Add
  - advance: 1ms
  - event: PersistentVolumeClaim/Add
  - expect: {backoff: [job-1], active: [job-2]}
---
name: off-ordered-by-time
title: With early pop off, a pod of high priority holds up none whose backoff ends before its own
covers: [QUEUE-WINDOW-OFF]
given: {features: {SchedulerPopFromBackoffQ: false}, initial_backoff: 1500ms}
steps:
  - add: {pod: high, priority: 100}
  - add: low
  - pop: high
  - pop: low
  - fail: {pod: low, rejectors: [Fit]}
  - advance: 600ms
  - fail: {pod: high, rejectors: [Fit]}
  - event: Node/Add
  - advance: 1400ms
  - expect: {active: [low], backoff: [high]}
---
name: errors-ordered-by-time
title: A pod that errs later, and owes less, leaves backoffQ first
covers: [QUEUE-WINDOW-FLUSH]
steps:
  - add: {pod: often, priority: 100}
  - repeat: {times: 2, steps: [pop, {fail: often}, {activate: often}]}
  - pop: often
  - fail: often
  - add: once
  - pop: once
  - fail: once
  - advance: 2s
  - expect: {active: [once], backoff: [often]}
