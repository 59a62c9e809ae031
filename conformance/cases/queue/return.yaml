name: rejection-parks
title: A rejected pod is parked, and the end of its backoff does not wake it
covers: [QUEUE-FAIL-PARKS]
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - expect: {parked: [web]}
  - advance: 15s
  - expect: {parked: [web]}
  - pop: {outcome: blocked}
---
name: pending-parks
title: A pod whose only rejector is pending is parked too, and counts as rejected
covers: [QUEUE-FAIL-PARKS]
steps:
  - add: web
  - pop: web
  - fail: {pod: web, pending: [Fit]}
  - expect: {parked: [web], pods: {web: {rejections: 1, errors: 0}}}
---
name: error-backs-off
title: A pod that met an error comes back with no event
covers: [QUEUE-FAIL-ERROR]
steps:
  - add: web
  - pop: web
  - fail: web
  - expect: {backoff: [web]}
  - advance: 2s
  - pop: web
---
name: error-after-rejection
title: An error after an earlier rejection does not park the pod
covers: [QUEUE-FAIL-ERROR]
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - event: Node/Add
  - pop: web
  - clear_rejectors: web
  - fail: web
  - expect: {backoff: [web]}
  - advance: 2s
  - expect: {active: [web]}
---
name: error-ignores-events
title: Events do not shorten the backoff after an error
covers: [QUEUE-FAIL-ERROR]
steps:
  - add: web
  - pop: web
  - event: Node/Add
  - fail: web
  - event: Node/Add
  - event: "*/*"
  - expect: {backoff: [web]}
---
name: refused-while-active
title: A return is refused while a pod of that name is active
covers: [QUEUE-FAIL-REFUSED]
steps:
  - add: web
  - pop: web
  - add: web#2
  - fail: {pod: web, rejectors: [Fit], outcome: refused}
  - expect: {active: [web#2], absent: [web]}
---
name: refused-while-backing-off
title: A return is refused while a pod of that name backs off
covers: [QUEUE-FAIL-REFUSED]
steps:
  - add: web
  - pop: web
  - add: web#2
  - pop: web#2
  - fail: web#2
  - fail: {pod: web, rejectors: [Fit], outcome: refused}
  - expect: {backoff: [web#2], absent: [web]}
---
name: refused-while-parked
title: A return is refused while a pod of that name is parked
covers: [QUEUE-FAIL-REFUSED]
steps:
  - add: web
  - pop: web
  - add: web#2
  - pop: web#2
  - fail: {pod: web#2, rejectors: [Fit]}
  - fail: {pod: web, outcome: refused}
  - expect: {parked: [web#2], absent: [web]}
---
name: after-done
title: A pod that is rejected after Done backs off instead of parking
covers: [QUEUE-FAIL-AFTER-DONE]
steps:
  - add: web
  - pop: web
  - done: web
  - fail: {pod: web, rejectors: [Fit]}
  - expect: {backoff: [web]}
  - advance: 2s
  - expect: {active: [web]}
---
name: error-after-done
title: A pod whose bind fails after Done backs off as after any error
covers: [QUEUE-FAIL-AFTER-DONE]
steps:
  - add: web
  - pop: web
  - done: web
  - fail: web
  - pop: {outcome: blocked}
  - advance: 2s
  - expect: {held: [web]}
---
name: refused-beside-error-backoff
title: A return is refused while a pod of its name backs off after an error
covers: [QUEUE-FAIL-REFUSED]
steps:
  - add: web
  - pop: web
  - add: web#2
  - pop: web#2
  - fail: web#2
  - fail: {pod: web, rejectors: [Fit], outcome: refused}
  - expect: {backoff: [web#2], absent: [web]}
---
name: refused-beside-rejection-backoff
title: A return is refused while a pod of its name backs off after a rejection
covers: [QUEUE-FAIL-REFUSED]
steps:
  - add: web
  - pop: web
  - add: web#2
  - pop: web#2
  - event: Node/Add
  - fail: {pod: web#2, rejectors: [Fit]}
  - fail: {pod: web, outcome: refused}
  - expect: {backoff: [web#2], absent: [web]}
