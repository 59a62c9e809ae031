name: refused-on-add
title: A refused pod is parked as gated, and an open gate alone does not move it
covers: [QUEUE-GATE]
steps:
  - gate: web
  - add: web
  - expect: {parked: [web], pods: {web: {gated_by: Quota, rejectors: [Quota], attempts: 0}}}
  - pop: {outcome: blocked}
  - ungate: web
  - advance: 15s
  - expect: {parked: [web], waiting: 1, refusals: {web: 1}}
---
name: error-refuses
title: A plugin's Error gates the pod as a refusal does
covers: [QUEUE-GATE]
steps:
  - gate: {pod: web, by: Fit, error: true}
  - add: web
  - expect: {parked: [web], pods: {web: {gated_by: Fit}}}
---
name: all-must-admit
title: A pod that one gate lets go is held by the next, and is free when all admit it
covers: [QUEUE-GATE]
steps:
  - gate: {pod: web, by: Quota}
  - add: web
  - gate: {pod: web, by: Fit}
  - ungate: {pod: web, by: Quota}
  - event: PersistentVolumeClaim/Add
  - expect: {parked: [web], pods: {web: {gated_by: Fit, rejectors: [Fit, Quota]}}}
  - ungate: {pod: web, by: Fit}
  - event: Node/Add
  - expect: {active: [web], pods: {web: {gated_by: null}}}
---
name: gating-plugin-first
title: The plugin that gated a pod is asked first, and its refusal ends the asking
covers: [QUEUE-GATE]
steps:
  - gate: {pod: job-1, by: Fit}
  - gate: {pod: job-2, by: Quota}
  - add: job-1..2
  - gate: {pod: job-1, by: Quota}
  - gate: {pod: job-2, by: Fit}
  - activate: job-1..2
  - expect:
      pods: {job-1: {gated_by: Fit}, job-2: {gated_by: Quota}}
      refusals: {job-1..2: 2}
---
name: before-backoff
title: With early pop on, a returned or woken pod is refused before it reaches backoffQ
covers: [QUEUE-GATE-MOMENT]
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - gate: job-1..2
  - fail: job-1
  - fail: {pod: job-2, rejectors: [Fit]}
  - expect: {parked: [job-1..2], refusals: {job-1: 1, job-2: 0}}
  - event: Node/Add
  - expect: {parked: [job-1..2], refusals: {job-1..2: 1}}
---
name: not-again-at-flush
title: With early pop on, neither the flush nor Pop asks the gates again
covers: [QUEUE-GATE-MOMENT]
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - event: Node/Add
  - fail: job-1
  - fail: {pod: job-2, rejectors: [Fit]}
  - gate: job-1..2
  - pop: job-2
  - advance: 2s
  - pop: job-1
  - expect: {refusals: {job-1..2: 0}}
---
name: at-flush
title: With early pop off, a pod backs off unasked and is refused at the flush
covers: [QUEUE-GATE-MOMENT]
given: {features: {SchedulerPopFromBackoffQ: false}}
steps:
  - add: web
  - pop: web
  - gate: web
  - fail: web
  - expect: {backoff: [web], refusals: {web: 0}}
  - advance: 2s
  - expect: {parked: [web], refusals: {web: 1}}
---
name: own-event
title: The gating plugin's event has the pod asked about, and frees it without backoff
covers: [QUEUE-GATE-EVENT]
steps:
  - gate: web
  - add: web
  - event: PersistentVolumeClaim/Add
  - expect: {parked: [web], refusals: {web: 2}}
  - ungate: web
  - event: PersistentVolumeClaim/Add
  - expect: {active: [web]}
---
name: other-event
title: The event of an earlier rejector does not reach a gated pod
covers: [QUEUE-GATE-EVENT]
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - gate: web
  - event: Node/Add        # wakes it, and Quota refuses
  - ungate: web
  - event: Node/Add
  - expect: {parked: [web]}
  - event: PersistentVolumeClaim/Add
  - expect: {backoff: [web]}
---
name: own-event-skipped
title: A gated pod is not asked about if the hint answers Skip
covers: [QUEUE-GATE-EVENT]
given:
  plugins: {Quota: {PersistentVolumeClaim/Add: skip}}
steps:
  - gate: web
  - add: web
  - ungate: web
  - event: PersistentVolumeClaim/Add
  - expect: {parked: [web]}
---
name: own-update
title: An update that the gating plugin asked for frees a gated pod
covers: [QUEUE-GATE-EVENT, QUEUE-UPDATE-PARKED]
given:
  plugins: {Quota: {Pod/UpdatePodLabel: queue}}
steps:
  - gate: web
  - add: web
  - ungate: web
  - update: {pod: web, tolerations: 1}
  - expect: {parked: [web]}
  - update: {pod: web, labels: {approved: "yes"}}
  - expect: {active: [web]}
---
name: wildcard-passes-over
title: A wildcard event passes over a gated pod
covers: [QUEUE-GATE-WILDCARD]
when: {wildcard-asks-gates: false}
steps:
  - gate: web
  - add: web
  - ungate: web
  - event: "*/*"
  - expect: {parked: [web]}
---
name: wildcard-asks
title: A wildcard event has a gated pod asked about again, and an ordinary event still does not
covers: [QUEUE-GATE-WILDCARD]
when: {wildcard-asks-gates: true}
steps:
  - gate: web
  - add: web
  - event: "*/*"
  - expect: {parked: [web], refusals: {web: 2}}
  - ungate: web
  - event: Node/Add
  - expect: {parked: [web]}
  - event: "*/*"
  - expect: {active: [web]}
---
name: wildcard-registered
title: A wildcard event reaches a pod whose gating plugin registered for everything
covers: [QUEUE-GATE-WILDCARD]
given:
  plugins: {Quota: {"*/*": queue}}
steps:
  - gate: web
  - add: web
  - ungate: web
  - event: "*/*"
  - expect: {active: [web]}
---
# kubernetes#139162
name: sweep-frees
title: The sweep frees a pod whose gate opened with no event
covers: [QUEUE-GATE-SWEEP]
steps:
  - gate: web
  - add: web
  - ungate: web
  - advance: 329999ms
  - expect: {parked: [web]}
  - advance: 1ms
  - expect: {active: [web]}
---
# kubernetes#139162
name: sweep-once-per-period
title: The sweep asks about a gated pod once in each parking limit, not at every sweep
covers: [QUEUE-GATE-SWEEP]
given: {max_parked: 60s}
steps:
  - gate: web
  - add: web
  - advance: 90s
  - expect: {parked: [web], refusals: {web: 2}}
  - advance: 89999ms
  - expect: {refusals: {web: 2}}
  - advance: 1ms
  - expect: {parked: [web], refusals: {web: 3}}
---
name: asked-for-each-change
title: Each change of an update has a gate that still refuses asked again
covers: [QUEUE-UPDATE-PARKED, QUEUE-GATE]
given: {plugins: {Quota: {Pod/Update: queue}}}
steps:
  - add: tried
  - pop: tried
  - fail: {pod: tried, rejectors: [Quota]}
  - gate: tried
  - update: {pod: tried, labels: {app: shop}, tolerations: 1}
  - gate: new
  - add: new
  - update: {pod: new, labels: {app: shop}, tolerations: 1}
  - expect: {refusals: {tried: 2, new: 3}}
---
name: shared-event
title: An event that two gates have registered for reaches the pods of both
covers: [QUEUE-GATE-EVENT]
given:
  plugins: {Claim: {Node/Add: queue}, Quota: {Node/Add: queue}}
steps:
  - gate: {pod: job-1, by: Claim}
  - gate: {pod: job-2, by: Quota}
  - add: job-1..2
  - ungate: {pod: job-1, by: Claim}
  - ungate: {pod: job-2, by: Quota}
  - event: Node/Add
  - expect: {active: [job-1..2]}
