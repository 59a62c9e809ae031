name: runs-first
title: The plugins have prepared for a bind by the time that it is sent
covers: [SCHED-PRE-BIND]
steps:
  - add_node: box
  - stall: {call: bind, of: web}
  - submit_pod: web
  - advance: 100ms
  - expect: {prepared: [web], binds: {web: 1}}
---
name: refused
title: A pod whose pre-bind step fails gets no bind request and keeps nothing, and is bound later
covers: [SCHED-PRE-BIND]
steps:
  - add_node: box
  - refuse: {call: prebind, of: web}
  - submit_pod: web
  - advance: 500ms
  - expect: {prepared: [], binds: {web: 0}, conditions: {web: SchedulerError}}
  - repeat:
      times: 8
      steps: [{advance: 11s}, {expect: {prepared: [], binds: {web: 0}}}]
  - mend: {call: prebind, of: web}
  - advance: 12s
  - expect: {bound: [web], prepared: [web]}
---
name: bind-refused
title: What the plugins prepared is rolled back when the bind is refused
covers: [SCHED-PRE-BIND]
steps:
  - add_node: box
  - refuse: {call: bind, of: web}
  - submit_pod: web
  - advance: 500ms
  - expect: {prepared: [], binds: {web: {at_least: 1}}}
---
name: refused-in-a-batch
title: A pre-bind step that fails holds up no other pod of its batch
covers: [SCHED-PRE-BIND]
given: {batch: 3}
steps:
  - add_node: {node: box, cpu: 3}
  - refuse: {call: prebind, of: middle}
  - submit_pod: first
  - submit_pod: middle
  - submit_pod: last
  - advance: 500ms
  - expect: {bound: [first, last], prepared: [first, last], binds: {middle: 0}}
