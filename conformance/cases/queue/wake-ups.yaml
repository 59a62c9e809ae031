# A pod is marked Done before it returns beside a blocked Pop, which would race it (kubernetes#139186).
name: active
title: Every way into activeQ wakes a blocked Pop
covers: [QUEUE-POP-BLOCKS]
given:
  plugins: {Fit: {Node/Add: queue, Pod/Update: queue, AssignedPod/Add: queue}}
steps:
  - pop: {outcome: blocked}
  - add: web
  - expect: {held: [web], waiting: 0}
  - done: web
  - pop: {outcome: blocked}
  - update: web
  - expect: {held: [web], waiting: 0}
  - fail: {pod: web, rejectors: [Fit]}
  - advance: 11s
  - pop: {outcome: blocked}
  - event: Node/Add
  - expect: {held: [web], waiting: 0}
  - fail: {pod: web, rejectors: [Fit]}
  - advance: 11s
  - pop: {outcome: blocked}
  - event: "*/*"
  - expect: {held: [web], waiting: 0}
  - fail: {pod: web, rejectors: [Fit]}
  - advance: 11s
  - pop: {outcome: blocked}
  - update: {pod: web, tolerations: 1}
  - expect: {held: [web], waiting: 0}
  - fail: {pod: web, rejectors: [Fit]}
  - advance: 11s
  - pop: {outcome: blocked}
  - activate: web
  - expect: {held: [web], waiting: 0}
  - clear_rejectors: web
  - fail: web
  - pop: {outcome: blocked}
  - activate: web
  - expect: {held: [web], waiting: 0}
  - fail: web
  - pop: {outcome: blocked}
  - advance: 11s
  - expect: {held: [web], waiting: 0}
  - fail: {pod: web, rejectors: [Fit]}
  - pop: {outcome: blocked}
  - advance: 330s
  - expect: {held: [web], waiting: 0}
---
name: backoff
title: Every way into backoffQ lets a blocked Pop have the pod in time
covers: [QUEUE-POP-BLOCKS]
given:
  plugins: {Fit: {Node/Add: queue, Pod/Update: queue, AssignedPod/Add: queue}}
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - pop: {outcome: blocked}
  - event: Node/Add
  - expect: {held: [web], waiting: 0}
  - fail: {pod: web, rejectors: [Fit]}
  - pop: {outcome: blocked}
  - event: "*/*"
  - expect: {held: [web], waiting: 0}
  - fail: {pod: web, rejectors: [Fit]}
  - pop: {outcome: blocked}
  - update: {pod: web, tolerations: 1}
  - expect: {held: [web], waiting: 0}
  - activate: web
  - done: web
  - pop: {outcome: blocked}
  - fail: {pod: web, rejectors: [Fit]}
  - expect: {held: [web], waiting: 0}
---
name: gated
title: Every way out of a gate wakes a blocked Pop
covers: [QUEUE-POP-BLOCKS]
given:
  plugins: {Fit: {Node/Add: queue, Pod/Update: queue, AssignedPod/Add: queue}}
steps:
  - gate: {pod: web, by: Fit}
  - add: web
  - pop: {outcome: blocked}
  - ungate: {pod: web, by: Fit}
  - event: Node/Add
  - expect: {held: [web], waiting: 0}
  - done: web
  - gate: {pod: web, by: Fit}
  - add: web
  - pop: {outcome: blocked}
  - ungate: {pod: web, by: Fit}
  - update: {pod: web, tolerations: 1}
  - expect: {held: [web], waiting: 0}
  - done: web
  - gate: {pod: web, by: Fit}
  - add: web
  - pop: {outcome: blocked}
  - ungate: {pod: web, by: Fit}
  - activate: web
  - expect: {held: [web], waiting: 0}
---
name: no-backoff
title: A return straight to activeQ wakes a blocked Pop
covers: [QUEUE-POP-BLOCKS]
given:
  max_backoff: 0s
steps:
  - add: web
  - pop: web
  - done: web
  - pop: {outcome: blocked}
  - fail: web
  - expect: {held: [web], waiting: 0}
---
name: assigned
title: An assigned pod wakes a blocked Pop
covers: [QUEUE-POP-BLOCKS]
given:
  plugins: {Fit: {Node/Add: queue, Pod/Update: queue, AssignedPod/Add: queue}}
steps:
  - add: {pod: web, affinity: {app: db}}
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - advance: 2s
  - pop: {outcome: blocked}
  - assigned_pod: {pod: db, labels: {app: db}}
  - expect: {held: [web], waiting: 0}
---
name: active-early-pop-off
title: Every way into activeQ wakes a blocked Pop with early pop off
covers: [QUEUE-POP-BLOCKS]
given:
  features: {SchedulerPopFromBackoffQ: false}
  plugins: {Fit: {Node/Add: queue, Pod/Update: queue, AssignedPod/Add: queue}}
steps:
  - pop: {outcome: blocked}
  - add: web
  - expect: {held: [web], waiting: 0}
  - done: web
  - pop: {outcome: blocked}
  - update: web
  - expect: {held: [web], waiting: 0}
  - fail: {pod: web, rejectors: [Fit]}
  - advance: 11s
  - pop: {outcome: blocked}
  - event: Node/Add
  - expect: {held: [web], waiting: 0}
  - fail: {pod: web, rejectors: [Fit]}
  - advance: 11s
  - pop: {outcome: blocked}
  - event: "*/*"
  - expect: {held: [web], waiting: 0}
  - fail: {pod: web, rejectors: [Fit]}
  - advance: 11s
  - pop: {outcome: blocked}
  - update: {pod: web, tolerations: 1}
  - expect: {held: [web], waiting: 0}
  - fail: {pod: web, rejectors: [Fit]}
  - advance: 11s
  - pop: {outcome: blocked}
  - activate: web
  - expect: {held: [web], waiting: 0}
  - clear_rejectors: web
  - fail: web
  - pop: {outcome: blocked}
  - activate: web
  - expect: {held: [web], waiting: 0}
  - fail: web
  - pop: {outcome: blocked}
  - advance: 11s
  - expect: {held: [web], waiting: 0}
  - fail: {pod: web, rejectors: [Fit]}
  - pop: {outcome: blocked}
  - advance: 330s
  - expect: {held: [web], waiting: 0}
---
name: backoff-early-pop-off
title: Every way into backoffQ lets a blocked Pop have the pod in time with early pop off
covers: [QUEUE-POP-BLOCKS]
given:
  features: {SchedulerPopFromBackoffQ: false}
  plugins: {Fit: {Node/Add: queue, Pod/Update: queue, AssignedPod/Add: queue}}
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - pop: {outcome: blocked}
  - event: Node/Add
  - expect: {waiting: 1}
  - advance: 11s
  - expect: {held: [web], waiting: 0}
  - fail: {pod: web, rejectors: [Fit]}
  - pop: {outcome: blocked}
  - event: "*/*"
  - expect: {waiting: 1}
  - advance: 11s
  - expect: {held: [web], waiting: 0}
  - fail: {pod: web, rejectors: [Fit]}
  - pop: {outcome: blocked}
  - update: {pod: web, tolerations: 1}
  - expect: {waiting: 1}
  - advance: 11s
  - expect: {held: [web], waiting: 0}
  - activate: web
  - done: web
  - pop: {outcome: blocked}
  - fail: {pod: web, rejectors: [Fit]}
  - expect: {waiting: 1}
  - advance: 11s
  - expect: {held: [web], waiting: 0}
---
name: gated-early-pop-off
title: Every way out of a gate wakes a blocked Pop with early pop off
covers: [QUEUE-POP-BLOCKS]
given:
  features: {SchedulerPopFromBackoffQ: false}
  plugins: {Fit: {Node/Add: queue, Pod/Update: queue, AssignedPod/Add: queue}}
steps:
  - gate: {pod: web, by: Fit}
  - add: web
  - pop: {outcome: blocked}
  - ungate: {pod: web, by: Fit}
  - event: Node/Add
  - expect: {held: [web], waiting: 0}
  - done: web
  - gate: {pod: web, by: Fit}
  - add: web
  - pop: {outcome: blocked}
  - ungate: {pod: web, by: Fit}
  - update: {pod: web, tolerations: 1}
  - expect: {held: [web], waiting: 0}
  - done: web
  - gate: {pod: web, by: Fit}
  - add: web
  - pop: {outcome: blocked}
  - ungate: {pod: web, by: Fit}
  - activate: web
  - expect: {held: [web], waiting: 0}
---
name: no-backoff-early-pop-off
title: A return straight to activeQ wakes a blocked Pop with early pop off
covers: [QUEUE-POP-BLOCKS]
given:
  features: {SchedulerPopFromBackoffQ: false}
  max_backoff: 0s
steps:
  - add: web
  - pop: web
  - done: web
  - pop: {outcome: blocked}
  - fail: web
  - expect: {held: [web], waiting: 0}
---
name: assigned-early-pop-off
title: An assigned pod wakes a blocked Pop with early pop off
covers: [QUEUE-POP-BLOCKS]
given:
  features: {SchedulerPopFromBackoffQ: false}
  plugins: {Fit: {Node/Add: queue, Pod/Update: queue, AssignedPod/Add: queue}}
steps:
  - add: {pod: web, affinity: {app: db}}
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - advance: 2s
  - pop: {outcome: blocked}
  - assigned_pod: {pod: db, labels: {app: db}}
  - expect: {held: [web], waiting: 0}
---
name: active-hints-off
title: Every way into activeQ wakes a blocked Pop with hints off
covers: [QUEUE-POP-BLOCKS]
given:
  features: {SchedulerQueueingHints: false}
  plugins: {Fit: {Node/Add: queue, Pod/Update: queue, AssignedPod/Add: queue}}
steps:
  - pop: {outcome: blocked}
  - add: web
  - expect: {held: [web], waiting: 0}
  - done: web
  - pop: {outcome: blocked}
  - update: web
  - expect: {held: [web], waiting: 0}
  - fail: {pod: web, rejectors: [Fit]}
  - advance: 11s
  - pop: {outcome: blocked}
  - event: Node/Add
  - expect: {held: [web], waiting: 0}
  - fail: {pod: web, rejectors: [Fit]}
  - advance: 11s
  - pop: {outcome: blocked}
  - event: "*/*"
  - expect: {held: [web], waiting: 0}
  - fail: {pod: web, rejectors: [Fit]}
  - advance: 11s
  - pop: {outcome: blocked}
  - update: {pod: web, tolerations: 1}
  - expect: {held: [web], waiting: 0}
  - fail: {pod: web, rejectors: [Fit]}
  - advance: 11s
  - pop: {outcome: blocked}
  - activate: web
  - expect: {held: [web], waiting: 0}
  - clear_rejectors: web
  - fail: web
  - pop: {outcome: blocked}
  - activate: web
  - expect: {held: [web], waiting: 0}
  - fail: web
  - pop: {outcome: blocked}
  - advance: 11s
  - expect: {held: [web], waiting: 0}
  - fail: {pod: web, rejectors: [Fit]}
  - pop: {outcome: blocked}
  - advance: 330s
  - expect: {held: [web], waiting: 0}
---
name: backoff-hints-off
title: Every way into backoffQ lets a blocked Pop have the pod in time with hints off
covers: [QUEUE-POP-BLOCKS]
given:
  features: {SchedulerQueueingHints: false}
  plugins: {Fit: {Node/Add: queue, Pod/Update: queue, AssignedPod/Add: queue}}
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - pop: {outcome: blocked}
  - event: Node/Add
  - expect: {held: [web], waiting: 0}
  - fail: {pod: web, rejectors: [Fit]}
  - pop: {outcome: blocked}
  - event: "*/*"
  - expect: {held: [web], waiting: 0}
  - fail: {pod: web, rejectors: [Fit]}
  - pop: {outcome: blocked}
  - update: {pod: web, tolerations: 1}
  - expect: {held: [web], waiting: 0}
  - activate: web
  - done: web
  - pop: {outcome: blocked}
  - fail: {pod: web, rejectors: [Fit]}
  - expect: {held: [web], waiting: 0}
---
name: gated-hints-off
title: Every way out of a gate wakes a blocked Pop with hints off
covers: [QUEUE-POP-BLOCKS]
given:
  features: {SchedulerQueueingHints: false}
  plugins: {Fit: {Node/Add: queue, Pod/Update: queue, AssignedPod/Add: queue}}
steps:
  - gate: {pod: web, by: Fit}
  - add: web
  - pop: {outcome: blocked}
  - ungate: {pod: web, by: Fit}
  - event: Node/Add
  - expect: {held: [web], waiting: 0}
  - done: web
  - gate: {pod: web, by: Fit}
  - add: web
  - pop: {outcome: blocked}
  - ungate: {pod: web, by: Fit}
  - update: {pod: web, tolerations: 1}
  - expect: {held: [web], waiting: 0}
  - done: web
  - gate: {pod: web, by: Fit}
  - add: web
  - pop: {outcome: blocked}
  - ungate: {pod: web, by: Fit}
  - activate: web
  - expect: {held: [web], waiting: 0}
---
name: assigned-hints-off
title: An assigned pod wakes a blocked Pop with hints off
covers: [QUEUE-POP-BLOCKS]
given:
  features: {SchedulerQueueingHints: false}
  plugins: {Fit: {Node/Add: queue, Pod/Update: queue, AssignedPod/Add: queue}}
steps:
  - add: {pod: web, affinity: {app: db}}
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - advance: 2s
  - pop: {outcome: blocked}
  - assigned_pod: {pod: db, labels: {app: db}}
  - expect: {held: [web], waiting: 0}
---
name: active-both-off
title: Every way into activeQ wakes a blocked Pop with early pop and hints off
covers: [QUEUE-POP-BLOCKS]
given:
  features: {SchedulerPopFromBackoffQ: false, SchedulerQueueingHints: false}
  plugins: {Fit: {Node/Add: queue, Pod/Update: queue, AssignedPod/Add: queue}}
steps:
  - pop: {outcome: blocked}
  - add: web
  - expect: {held: [web], waiting: 0}
  - done: web
  - pop: {outcome: blocked}
  - update: web
  - expect: {held: [web], waiting: 0}
  - fail: {pod: web, rejectors: [Fit]}
  - advance: 11s
  - pop: {outcome: blocked}
  - event: Node/Add
  - expect: {held: [web], waiting: 0}
  - fail: {pod: web, rejectors: [Fit]}
  - advance: 11s
  - pop: {outcome: blocked}
  - event: "*/*"
  - expect: {held: [web], waiting: 0}
  - fail: {pod: web, rejectors: [Fit]}
  - advance: 11s
  - pop: {outcome: blocked}
  - update: {pod: web, tolerations: 1}
  - expect: {held: [web], waiting: 0}
  - fail: {pod: web, rejectors: [Fit]}
  - advance: 11s
  - pop: {outcome: blocked}
  - activate: web
  - expect: {held: [web], waiting: 0}
  - clear_rejectors: web
  - fail: web
  - pop: {outcome: blocked}
  - activate: web
  - expect: {held: [web], waiting: 0}
  - fail: web
  - pop: {outcome: blocked}
  - advance: 11s
  - expect: {held: [web], waiting: 0}
  - fail: {pod: web, rejectors: [Fit]}
  - pop: {outcome: blocked}
  - advance: 330s
  - expect: {held: [web], waiting: 0}
---
name: backoff-both-off
title: Every way into backoffQ lets a blocked Pop have the pod in time with early pop and hints off
covers: [QUEUE-POP-BLOCKS]
given:
  features: {SchedulerPopFromBackoffQ: false, SchedulerQueueingHints: false}
  plugins: {Fit: {Node/Add: queue, Pod/Update: queue, AssignedPod/Add: queue}}
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - pop: {outcome: blocked}
  - event: Node/Add
  - expect: {waiting: 1}
  - advance: 11s
  - expect: {held: [web], waiting: 0}
  - fail: {pod: web, rejectors: [Fit]}
  - pop: {outcome: blocked}
  - event: "*/*"
  - expect: {waiting: 1}
  - advance: 11s
  - expect: {held: [web], waiting: 0}
  - fail: {pod: web, rejectors: [Fit]}
  - pop: {outcome: blocked}
  - update: {pod: web, tolerations: 1}
  - expect: {waiting: 1}
  - advance: 11s
  - expect: {held: [web], waiting: 0}
  - activate: web
  - done: web
  - pop: {outcome: blocked}
  - fail: {pod: web, rejectors: [Fit]}
  - expect: {waiting: 1}
  - advance: 11s
  - expect: {held: [web], waiting: 0}
---
name: gated-both-off
title: Every way out of a gate wakes a blocked Pop with early pop and hints off
covers: [QUEUE-POP-BLOCKS]
given:
  features: {SchedulerPopFromBackoffQ: false, SchedulerQueueingHints: false}
  plugins: {Fit: {Node/Add: queue, Pod/Update: queue, AssignedPod/Add: queue}}
steps:
  - gate: {pod: web, by: Fit}
  - add: web
  - pop: {outcome: blocked}
  - ungate: {pod: web, by: Fit}
  - event: Node/Add
  - expect: {held: [web], waiting: 0}
  - done: web
  - gate: {pod: web, by: Fit}
  - add: web
  - pop: {outcome: blocked}
  - ungate: {pod: web, by: Fit}
  - update: {pod: web, tolerations: 1}
  - expect: {held: [web], waiting: 0}
  - done: web
  - gate: {pod: web, by: Fit}
  - add: web
  - pop: {outcome: blocked}
  - ungate: {pod: web, by: Fit}
  - activate: web
  - expect: {held: [web], waiting: 0}
---
name: assigned-both-off
title: An assigned pod wakes a blocked Pop with early pop and hints off
covers: [QUEUE-POP-BLOCKS]
given:
  features: {SchedulerPopFromBackoffQ: false, SchedulerQueueingHints: false}
  plugins: {Fit: {Node/Add: queue, Pod/Update: queue, AssignedPod/Add: queue}}
steps:
  - add: {pod: web, affinity: {app: db}}
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - advance: 2s
  - pop: {outcome: blocked}
  - assigned_pod: {pod: db, labels: {app: db}}
  - expect: {held: [web], waiting: 0}
