name: parked
title: Activate makes one parked pod active, in spite of its backoff, and keeps its history
covers: [QUEUE-ACTIVATE]
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - fail: {pod: job-1..2, rejectors: [Fit]}
  - activate: job-1
  - expect: {active: [job-1], parked: [job-2]}
  - pop: {pod: job-1, attempts: 2}
---
name: active-or-unknown
title: Activate neither copies an active pod nor adds a deleted one
covers: [QUEUE-ACTIVATE]
steps:
  - add: web
  - add: gone
  - delete: gone
  - gate: web              # not asked: it is active already
  - activate: web
  - activate: gone
  - expect: {active: [web], absent: [gone]}
---
name: gated
title: Activate asks about a gated pod again, and cannot force it past the gate
covers: [QUEUE-ACTIVATE, QUEUE-GATE]
steps:
  - gate: web
  - add: web
  - activate: web
  - expect: {parked: [web], refusals: {web: 2}}
  - ungate: web
  - activate: web
  - expect: {active: [web]}
---
name: backing-off
title: Activate ends the backoff of a rejected or an erring pod, and leaves nothing to flush
covers: [QUEUE-ACTIVATE-BACKOFF]
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - event: Node/Add
  - fail: job-1
  - fail: {pod: job-2, rejectors: [Fit]}
  - activate: job-1..2
  - expect: {active: [job-1..2], backoff: []}
  - repeat: {times: 2, steps: [pop]}
  - done: job-1..2
  - advance: 2s
  - pop: {outcome: blocked}
---
name: backing-off-asks-gates
title: Activate of a pod in backoffQ asks the gates again, and parks it if they refuse
covers: [QUEUE-ACTIVATE-BACKOFF]
when: {activate-asks-gates: true}
steps:
  - add: web
  - pop: web
  - fail: web
  - gate: web
  - activate: web
  - expect: {parked: [web], refusals: {web: 1}}
---
name: backing-off-trusts-gates
title: Activate of a pod in backoffQ does not ask the gates again
covers: [QUEUE-ACTIVATE-BACKOFF]
when: {activate-asks-gates: false}
steps:
  - add: web
  - pop: web
  - fail: web
  - gate: web
  - activate: web
  - expect: {active: [web], refusals: {web: 0}}
---
name: backing-off-early-pop-off
title: With early pop off, Activate of a pod in backoffQ asks the gates in every version
covers: [QUEUE-ACTIVATE-BACKOFF]
given: {features: {SchedulerPopFromBackoffQ: false}}
steps:
  - add: web
  - pop: web
  - fail: web
  - gate: web
  - activate: web
  - expect: {parked: [web], refusals: {web: 1}}
---
name: in-flight
title: Activate of a pod in flight keeps that pod, and no other, from parking
covers: [QUEUE-ACTIVATE-IN-FLIGHT]
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - activate: job-1
  - expect: {in_flight: [job-1..2], active: []}
  - fail: {pod: job-1..2, rejectors: [Fit]}
  - expect: {backoff: [job-1], parked: [job-2]}
---
name: several
title: One Activate reaches each of its pods, wherever they wait, and no other pod
covers: [QUEUE-ACTIVATE, QUEUE-ACTIVATE-BACKOFF, QUEUE-ACTIVATE-IN-FLIGHT]
steps:
  - add: job-1..6
  - repeat: {times: 6, steps: [pop]}
  - fail: {pod: job-1..3, rejectors: [Fit]}
  - fail: job-4
  - activate: {pod: job-1, also: [job-2, job-4..6]}
  - expect: {active: [job-1..2, job-4], parked: [job-3]}
  - fail: {pod: job-5..6, rejectors: [Fit]}
  - expect: {backoff: [job-5..6], parked: [job-3]}
---
name: several-heard
title: Each pod of one Activate comes back
covers: [QUEUE-ACTIVATE-HEARD]
by_rules: true
steps:
  - add: job-1..40
  - advance: 2s
  - repeat: {times: 40, steps: [pop]}
  - fail: {pod: job-1..40, rejectors: [Fit], outcome: any}
  - activate: {pod: job-1, also: [job-2..40]}
