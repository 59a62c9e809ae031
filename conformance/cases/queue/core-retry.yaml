name: after-an-error
title: A pod that met an error comes back with no event
covers: [QUEUE-RETRY]
steps:
  - add: web
  - pop
  - advance: 4s
  - fail: web
  - pop
  - advance: 16s
  - expect: {held: [web]}
---
name: never-gives-up
title: A pod still comes back in time after 70 errors, and still not in a hot loop
covers: [QUEUE-RETRY, QUEUE-NO-HOT-LOOP]
steps:
  - add: web
  - pop
  - advance: 5s
  - repeat: {times: 70, steps: [fail: web, pop, advance: 16s]}
  - repeat: {times: 25, steps: [fail: {pod: web, outcome: any}, pop, advance: 20ms]}
  - advance: 20s
  - expect: {held: [web]}
---
name: after-done
title: A pod whose bind fails after Done comes back
covers: [QUEUE-RETRY, QUEUE-NOT-LOST]
steps:
  - add: web
  - pop
  - advance: 4s
  - done: web
  - fail: web
  - pop
  - advance: 16s
  - expect: {held: [web]}
---
# kubernetes#120334
name: after-a-rejection
title: An error after an earlier rejection needs no event
covers: [QUEUE-RETRY]
steps:
  - add: web
  - pop
  - advance: 5s
  - fail: {pod: web, rejectors: [Fit]}
  - event: Node/Add
  - pop
  - advance: 20s
  - clear_rejectors: web
  - fail: web
  - pop
  - advance: 16s
  - expect: {held: [web]}
---
name: not-put-off
title: Updates, events and other pods' failures do not put off a retry
covers: [QUEUE-RETRY]
given: {initial_backoff: 10s}
steps:
  - add: job-1..3
  - repeat: {times: 3, steps: [pop]}
  - advance: 5s
  - fail: job-1
  - advance: 4s
  - fail: job-2
  - advance: 4s
  - fail: job-3
  - repeat: {times: 3, steps: [pop]}
  - repeat: {times: 4, steps: [update: job-2..3, event: Node/Add, advance: 4500ms]}
  - expect: {held: [job-1..3]}
---
name: errors-back-off
title: A pod that fails as soon as it is handed out is not retried in a hot loop
covers: [QUEUE-NO-HOT-LOOP]
steps:
  - add: web
  - pop
  - advance: 5s
  - repeat: {times: 100, steps: [fail: {pod: web, outcome: any}, pop, advance: 10ms]}
  - advance: 16s
  - expect: {held: [web]}
---
name: short-backoff-is-still-one
title: Nor is one whose backoff is shorter than a second
covers: [QUEUE-NO-HOT-LOOP]
given: {initial_backoff: 300ms, max_backoff: 300ms}
steps:
  - add: web
  - pop
  - advance: 5s
  - repeat: {times: 25, steps: [fail: {pod: web, outcome: any}, pop, advance: 20ms]}
  - advance: 16s
  - expect: {held: [web]}
---
name: binds-back-off
title: Nor is one whose binds fail after Done
covers: [QUEUE-NO-HOT-LOOP]
steps:
  - add: web
  - pop
  - advance: 5s
  - repeat: {times: 25, steps: [done: web, fail: {pod: web, outcome: any}, pop, advance: 20ms]}
  - advance: 16s
  - expect: {held: [web]}
---
name: errors-in-a-busy-cluster
title: A stream of events does not make a hot loop of a pod's errors
covers: [QUEUE-NO-HOT-LOOP]
steps:
  - add: web
  - pop
  - advance: 5s
  - repeat:
      times: 25
      steps: [event: Node/Add, fail: {pod: web, outcome: any}, event: Node/Add, pop, advance: 20ms]
  - advance: 16s
  - expect: {held: [web]}
---
name: rejections-back-off
title: A pod that is always rejected is not retried in a hot loop, on the strength of one old event
covers: [QUEUE-NO-HOT-LOOP]
steps:
  - add: slow              # stays in flight, so that a queue may still hold the event
  - pop
  - advance: 5s
  - event: Node/Add
  - add: web
  - pop
  - advance: 5s
  - repeat:
      times: 25
      steps: [fail: {pod: web, rejectors: [Fit], outcome: any}, pop, advance: 20ms]
  - event: Node/Add
  - advance: 16s
  - expect: {held: [slow, web]}
---
name: rescued
title: A rejected pod comes back with no event, each time, even if its rejector registered for none
covers: [QUEUE-NOT-STRANDED]
steps:
  - add: job-1..3
  - repeat: {times: 3, steps: [pop]}
  - advance: 5s
  - repeat:
      times: 2
      steps:
        - fail: {pod: job-1, rejectors: [Fit]}
        - fail: {pod: job-2, rejectors: [Silent]}
        - fail: {pod: job-3, pending: [Quota]}
        - repeat: {times: 3, steps: [pop]}
        - advance: 11m
        - expect: {held: [job-1..3]}
---
name: rescue-not-put-off
title: Skipped events and updates do not put off a pod's rescue
covers: [QUEUE-NOT-STRANDED]
given: {plugins: {Fit: {Node/Add: skip}}}
steps:
  - add: web
  - pop
  - advance: 5s
  - fail: {pod: web, rejectors: [Fit]}
  - repeat: {times: 11, steps: [advance: 1m, event: Node/Add, update: web]}
  - pop
  - advance: 5s
  - expect: {held: [web]}
