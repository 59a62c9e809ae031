# These hold for every correct scheduler. What is owed only in the end, the rules judge after the
# last step, when faults are mended and time passes.

name: room-is-used
title: Pods fill a node and no more, and one that waits is bound in the end to room that is freed
covers: [SCHED-BIND, SCHED-NO-OVERCOMMIT]
steps:
  - add_node: {node: node-1, cpu: 2}
  - advance: 500ms
  - submit_pod: resident
  - expect: {bound: [resident], within: 1s}
  - submit_pod: pod-1..3
  - advance: 1s
  - expect: {load: {node-1: {at_most: 2}}}
  - remove_pod: resident
---
name: higher-first
title: Of a backlog, the pods of the highest priorities get the room
covers: [SCHED-HIGHER-FIRST]
given: {running: false}
steps:
  - add_node: {node: node-1, cpu: 2}
  - submit_pod: a-plain
  - submit_pod: {pod: b-high, priority: 1000}
  - submit_pod: {pod: c-low, priority: -10}
  - submit_pod: {pod: d-middle, priority: 10}
  - start
  - advance: 1s
  - expect: {bound: [b-high, d-middle], unbound: [a-plain, c-low]}
---
name: short-outage
title: A bind that is refused is not repeated in a hot loop, and succeeds in the end
covers: [SCHED-NO-HOT-LOOP, SCHED-KEEPS-TRYING]
steps:
  - add_node: node-1
  - refuse: {call: bind, of: web}
  - advance: 1500ms      # so that the look does not come at the instant of a retry
  - submit_pod: web
  - advance: 2s
  - expect: {unbound: [web], binds: {web: {at_least: 1, at_most: 102}}}
---
name: long-outage
title: A pod whose binds are refused for twenty minutes is still bound afterwards
covers: [SCHED-KEEPS-TRYING, SCHED-NO-HOT-LOOP]
steps:
  - add_node: {node: node-1, cpu: 100}
  - refuse: {call: bind, of: web}
  - submit_pod: web
  - advance: 10s
  - repeat: {times: 4, steps: [advance: 5m]}
  - expect: {unbound: [web]}
---
# koordinator#839
name: namesakes
title: Pods of one name in two namespaces each hold their own room
covers: [SCHED-NO-OVERCOMMIT]
by_rules: true
steps:
  - add_node: {node: node-1, cpu: 2}
  - advance: 500ms
  - submit_pod: red/web
  - expect: {bound: [red/web], within: 1s}
  - submit_pod: blue/web
  - expect: {bound: [blue/web], within: 1s}
  - submit_pod: extra
  - advance: 2s
  - expect: {bound: [red/web, blue/web], unbound: [extra]}
---
# kubernetes#106361
name: slow-bind
title: A bind that takes an hour keeps its room all the while
covers: [SCHED-NO-OVERCOMMIT]
steps:
  - add_node: node-1
  - stall: {call: bind, of: first}
  - submit_pod: first
  - advance: 1h
  - submit_pod: second
  - advance: 2s
  - mend: {call: bind, of: first}
  - advance: 2s
  - expect: {load: {node-1: {at_most: 1}}}
---
name: gate-stays
title: A pod whose gate stays is left alone for as long as a node has room for it
covers: [SCHED-GATES]
by_rules: true
steps:
  - add_node: node-1
  - advance: 500ms
  - submit_pod: {pod: web, gated: true}
  - advance: 2s
