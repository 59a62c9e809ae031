name: whole-window
title: A pod that fails late in a second leaves backoff with its whole window
covers: [QUEUE-WINDOW-FLUSH]
steps:
  - add: web
  - pop: web
  - advance: 900ms
  - fail: web            # no rejecting plugin: an error, 1 s of backoff
  - advance: 1099ms
  - expect: {backoff: [web]}
  - advance: 1ms
  - expect: {active: [web]}
---
name: doubles-to-maximum
title: By default, errors in a row back off for 1, 2, 4, 8, 10 and 10 s
covers: [QUEUE-BACKOFF-DOUBLES, QUEUE-BACKOFF-BOUNDED]
steps:                   # each failure is on a whole second, so its window adds one more
  - add: web
  - pop: web
  - fail: web
  - advance: 1999ms
  - expect: {backoff: [web]}
  - advance: 1ms
  - expect: {active: [web]}
  - pop: web
  - fail: web
  - advance: 2999ms
  - expect: {backoff: [web]}
  - advance: 1ms
  - expect: {active: [web]}
  - pop: web
  - fail: web
  - advance: 4999ms
  - expect: {backoff: [web]}
  - advance: 1ms
  - expect: {active: [web]}
  - pop: web
  - fail: web
  - advance: 8999ms
  - expect: {backoff: [web]}
  - advance: 1ms
  - expect: {active: [web]}
  - pop: web
  - fail: web
  - advance: 10999ms
  - expect: {backoff: [web]}
  - advance: 1ms
  - expect: {active: [web]}
  - pop: web
  - fail: web
  - advance: 10999ms
  - expect: {backoff: [web]}
  - advance: 1ms
  - expect: {active: [web]}
---
name: configured
title: With 3 s doubling to 7 s, errors back off for 3, 6 and 7 s
covers: [QUEUE-BACKOFF-DOUBLES, QUEUE-BACKOFF-BOUNDED]
given: {initial_backoff: 3s, max_backoff: 7s}
steps:
  - add: web
  - pop: web
  - fail: web
  - advance: 3999ms
  - expect: {backoff: [web]}
  - advance: 1ms
  - expect: {active: [web]}
  - pop: web
  - fail: web
  - advance: 6999ms
  - expect: {backoff: [web]}
  - advance: 1ms
  - expect: {active: [web]}
  - pop: web
  - fail: web
  - advance: 7999ms
  - expect: {backoff: [web]}
  - advance: 1ms
  - expect: {active: [web]}
---
name: rejections-double
title: A third rejection backs off for 4 s
covers: [QUEUE-BACKOFF-DOUBLES]
steps:
  - add: web
  - repeat:
      times: 3
      steps:
        - pop: web
        - fail: {pod: web, rejectors: [Fit]}
        - event: Node/Add
  - advance: 4999ms
  - expect: {backoff: [web]}
  - advance: 1ms
  - expect: {active: [web]}
---
name: counts-from-return
title: A long flight does not use up the backoff
covers: [QUEUE-BACKOFF-DOUBLES]
steps:
  - add: web
  - pop: web
  - advance: 5s
  - fail: web
  - advance: 1999ms
  - expect: {backoff: [web]}
  - advance: 1ms
  - expect: {active: [web]}
---
name: initial-above-maximum
title: The maximum bounds the first backoff too
covers: [QUEUE-BACKOFF-BOUNDED]
given: {initial_backoff: 5s, max_backoff: 2s}
steps:
  - add: web
  - pop: web
  - fail: web
  - advance: 2999ms
  - expect: {backoff: [web]}
  - advance: 1ms
  - expect: {active: [web]}
---
# kubernetes#105094
name: no-overflow
title: Under a huge maximum, the backoff does not collapse at any of 66 failures
covers: [QUEUE-BACKOFF-BOUNDED]
given: {max_backoff: 2562047h}   # the most hours that Go's time.Duration holds
steps:
  - add: web
  - repeat:
      times: 66
      steps:
        - pop: web
        - fail: web
        - expect: {backoff: [web]}
        - activate: web
  - pop: web
  - fail: web
  - advance: 15s
  - expect: {backoff: [web]}
---
name: stays-at-maximum
title: After 65 rejections the backoff is still exactly the maximum
covers: [QUEUE-BACKOFF-BOUNDED]
steps:
  - add: web
  - repeat:
      times: 65
      steps:
        - pop: web
        - event: Node/Add
        - fail: {pod: web, rejectors: [Fit]}
  - advance: 10999ms
  - expect: {backoff: [web]}
  - advance: 1ms
  - expect: {active: [web]}
---
name: error-after-rejections
title: The first error after three rejections backs off for 1 s
covers: [QUEUE-BACKOFF-COUNTS]
steps:
  - add: web
  - repeat:
      times: 3
      steps:
        - pop: web
        - fail: {pod: web, rejectors: [Fit]}
        - event: Node/Add
  - pop: web
  - clear_rejectors: web
  - fail: web
  - advance: 1999ms
  - expect: {backoff: [web], pods: {web: {rejections: 3, errors: 1}}}
  - advance: 1ms
  - expect: {active: [web]}
---
name: rejection-resets-errors
title: A rejection after three errors backs off for 1 s, and so does the next error
covers: [QUEUE-BACKOFF-COUNTS]
steps:
  - add: web
  - repeat: {times: 3, steps: [pop: web, fail: web, activate: web]}
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - event: Node/Add
  - advance: 1999ms
  - expect: {backoff: [web]}
  - advance: 1ms
  - expect: {active: [web]}
  - pop: web
  - clear_rejectors: web
  - fail: web
  - advance: 1999ms
  - expect: {backoff: [web]}
  - advance: 1ms
  - expect: {active: [web]}
---
name: error-keeps-rejections
title: An error between two rejections does not reset their count
covers: [QUEUE-BACKOFF-COUNTS]
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - activate: web
  - pop: web
  - clear_rejectors: web
  - fail: web
  - activate: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - event: Node/Add
  - advance: 2999ms
  - expect: {backoff: [web]}
  - advance: 1ms
  - expect: {active: [web]}
---
name: switched-off
title: With a maximum of 0, erring and woken pods are active at once
covers: [QUEUE-BACKOFF-OFF]
given: {max_backoff: 0s}
steps:
  - add: web
  - pop: web
  - fail: web
  - expect: {active: [web]}
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - expect: {parked: [web]}
  - event: Node/Add
  - expect: {active: [web]}
---
name: shortest
title: A maximum of 1 ms is not off, and the pod waits for its window
covers: [QUEUE-BACKOFF-OFF]
given: {max_backoff: 1ms}
steps:
  - add: web
  - pop: web
  - fail: web
  - advance: 999ms
  - expect: {backoff: [web]}
  - advance: 1ms
  - expect: {active: [web]}
---
name: long-waits-between
title: A long wait does not reset a pod's backoff
covers: [QUEUE-BACKOFF-DOUBLES]
steps:
  - add: web
  - repeat:
      times: 3
      steps: [pop, {fail: {pod: web, rejectors: [Fit]}}, {advance: 25s}, {event: Node/Add}]
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - event: Node/Add
  - advance: 8s
  - expect: {backoff: [web]}
  - advance: 1s
  - expect: {active: [web]}
---
name: hours-between
title: Hours in any place, and the sweep, reset neither the rejections nor the errors
covers: [QUEUE-BACKOFF-DOUBLES, QUEUE-BACKOFF-COUNTS]
steps:
  - add: web
  - repeat:
      times: 2
      steps: [pop, {advance: 1h}, {fail: {pod: web, rejectors: [Fit]}}, {advance: 1h}]
  - repeat: {times: 2, steps: [pop, {clear_rejectors: web}, {fail: web}, {advance: 1h}]}
  - pop: web
  - fail: web
  - advance: 4s
  - expect: {backoff: [web]}
  - advance: 1s
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - event: Node/Add
  - advance: 4s
  - expect: {backoff: [web]}
  - advance: 1s
  - expect: {active: [web]}
---
name: pending-is-a-rejection
title: A return whose only rejector is pending counts as a rejection, not as an error
covers: [QUEUE-BACKOFF-COUNTS]
steps:
  - add: web
  - pop: web
  - fail: {pod: web, pending: [Fit]}
  - expect: {pods: {web: {rejections: 1, errors: 0}}}
