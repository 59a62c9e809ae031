name: counts
title: Each Pop raises the cycle, and the attempts of the pod that it takes
covers: [QUEUE-POP]
steps:
  - add: {pod: web, priority: 1}
  - add: db
  - expect: {cycle: 0}
  - pop: {pod: web, attempts: 1}
  - expect: {cycle: 1, in_flight: [web], active: [db]}
  - pop: {pod: db, attempts: 1}
  - fail: web
  - advance: 2s
  - expect: {cycle: 2}
  - pop: {pod: web, attempts: 2}
  - pop: {outcome: blocked}
  - expect: {cycle: 3, in_flight: [web, db]}
---
name: blocks-until-add
title: A Pop on an empty queue waits for the next pod
covers: [QUEUE-POP-BLOCKS]
steps:
  - pop: {outcome: blocked}
  - advance: 5s
  - expect: {waiting: 1}
  - add: web
  - expect: {waiting: 0, held: [web], in_flight: [web]}
---
name: one-pod-per-waiter
title: One pod releases one of several blocked Pops
covers: [QUEUE-POP-BLOCKS]
steps:
  - pop: {outcome: blocked}
  - pop: {outcome: blocked}
  - add: web
  - expect: {waiting: 1, held: [web]}
  - add: db
  - expect: {waiting: 0, held: [web, db]}
---
name: woken-by-flush
title: A flush releases as many blocked Pops as it has pods
covers: [QUEUE-POP-BLOCKS]
steps:
  - add: job-1..2
  - pop
  - pop
  - fail: job-1..2
  - repeat: {times: 3, steps: [pop: {outcome: blocked}]}
  - advance: 1999ms
  - expect: {waiting: 3, held: []}
  - advance: 1ms
  - expect: {waiting: 1, held: [job-1..2]}
---
# kubernetes#130976, without the race
name: woken-by-event-into-backoff
title: A blocked Pop takes at once a pod that an event moves to backoffQ
covers: [QUEUE-POP-BLOCKS, QUEUE-EARLY-POP]
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - pop: {outcome: blocked}
  - event: Node/Add
  - expect: {waiting: 0, held: [web]}
---
name: woken-by-event-into-active
title: A blocked Pop takes a pod that an event moves to activeQ
covers: [QUEUE-POP-BLOCKS]
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - pop: {outcome: blocked}
  - advance: 5s
  - event: Node/Add
  - expect: {waiting: 0, held: [web]}
---
# kubernetes#139186, without the race
name: woken-by-return
title: A blocked Pop takes a pod that is returned after a wanted event
covers: [QUEUE-POP-BLOCKS, QUEUE-IN-FLIGHT-EVENTS]
steps:
  - add: web
  - pop: web
  - pop: {outcome: blocked}
  - event: Node/Add
  - fail: {pod: web, rejectors: [Fit]}
  - expect: {waiting: 0, held: [web], in_flight: [web]}
---
name: woken-by-activate
title: A blocked Pop takes a pod that is activated
covers: [QUEUE-POP-BLOCKS]
steps:
  - add: web
  - pop: web
  - fail: web
  - pop: {outcome: blocked}
  - activate: web
  - expect: {waiting: 0, held: [web]}
---
name: woken-by-update
title: A blocked Pop takes a pod that an update wakes, or adds
covers: [QUEUE-POP-BLOCKS]
given:
  plugins: {Taints: {Pod/UpdatePodToleration: queue}}
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Taints]}
  - pop: {outcome: blocked}
  - update: {pod: web, tolerations: 1}
  - expect: {waiting: 0, held: [web]}
  - pop: {outcome: blocked}
  - update: db
  - expect: {waiting: 0, held: [web, db]}
---
name: woken-by-sweep
title: A blocked Pop takes a pod that the sweep wakes
covers: [QUEUE-POP-BLOCKS]
given: {max_parked: 10s}
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - pop: {outcome: blocked}
  - advance: 30s
  - expect: {waiting: 0, held: [web]}
---
name: duplicate-skipped
title: A pod added again during its flight is not handed to a second worker
covers: [QUEUE-POP-ONCE]
steps:
  - add: {pod: web, priority: 1}
  - add: db
  - pop: web
  - add: {pod: web, priority: 1}
  - pop: db
  - expect: {active: [], in_flight: [web, db], cycle: 2}
---
name: duplicate-alone
title: Pop blocks if the only queued pod is already in flight
covers: [QUEUE-POP-ONCE]
steps:
  - add: web
  - pop: web
  - add: web
  - pop: {outcome: blocked}
  - expect: {active: [], in_flight: [web]}
---
name: again-after-done
title: A pod added again after Done is handed out again
covers: [QUEUE-POP-ONCE, QUEUE-DONE]
steps:
  - add: web
  - pop: web
  - done: web
  - add: web
  - pop: {pod: web, attempts: 1}
---
# kubernetes#120334
name: clears-rejectors
title: Pop clears old rejectors, so that a later error does not park the pod
covers: [QUEUE-POP-REJECTORS]
when: {pop-clears-rejectors: true}
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit], pending: [Claim]}
  - event: Node/Add
  - pop: {pod: web, rejectors: []}
  - fail: web
  - expect: {backoff: [web]}
  - advance: 2s
  - expect: {active: [web]}
---
name: keeps-rejectors
title: Pop leaves old rejectors, so a caller that does not clear them parks the pod on an error
covers: [QUEUE-POP-REJECTORS]
when: {pop-clears-rejectors: false}
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit], pending: [Claim]}
  - event: Node/Add
  - pop: {pod: web, rejectors: [Fit, Claim]}
  - fail: web
  - expect: {parked: [web]}
---
name: cleared-rejectors-are-forgotten
title: Once cleared, an earlier rejector's hint no longer wakes the pod
covers: [QUEUE-POP-REJECTORS]
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - event: Node/Add
  - pop: web
  - clear_rejectors: web
  - fail: {pod: web, rejectors: [Quota]}
  - event: Node/Add
  - expect: {parked: [web]}
---
name: done
title: Done ends one flight, and may be called again
covers: [QUEUE-DONE]
steps:
  - add: job-1..2
  - pop
  - pop
  - done: job-1
  - expect: {in_flight: [job-2], absent: [job-1]}
  - done: job-1
  - advance: 3s
  - expect: {in_flight: [job-2], absent: [job-1]}
---
name: done-while-queued
title: Done does nothing to a queued pod
covers: [QUEUE-DONE]
steps:
  - add: web
  - done: web
  - expect: {active: [web]}
---
name: served-by-the-first-flush
title: A blocked Pop gets the pod that leaves backoff first, not a better one that leaves later
covers: [QUEUE-POP-BLOCKS, QUEUE-WINDOW-FLUSH]
steps:
  - add: early
  - pop: early
  - fail: early
  - advance: 1s
  - add: {pod: better, priority: 5}
  - pop: better
  - fail: better
  - pop: {outcome: blocked}
  - advance: 5s
  - expect: {held: [early], active: [better]}
---
name: first-attempt
title: The time of a pod's first attempt is that of its first entry into activeQ
covers: [QUEUE-FIRST-ATTEMPT]
steps:
  - gate: web
  - add: web
  - advance: 3s
  - expect: {first_attempt: {web: null}}
  - ungate: web
  - activate: web
  - advance: 1s
  - pop: web
  - clear_rejectors: web
  - fail: web
  - advance: 2s
  - expect: {active: [web], first_attempt: {web: 3s}}
