# Volcano's hint belongs to no plugin, which would hide whether its handlers send any event.
name: node-added
title: A node that is added sends the event that wakes a parked pod
covers: [SCHED-WAKE]
steps:
  - name_rejector: {pod: web, hinted: true}
  - submit_pod: web
  - advance: 15s
  - expect: {parked: [web]}
  - add_node: box
  - advance: 100ms
  - expect: {bound: [web]}
---
name: node-grows
title: A node that grows sends the event that wakes a parked pod
covers: [SCHED-WAKE]
steps:
  - name_rejector: {pod: large, hinted: true}
  - add_node: box
  - submit_pod: {pod: large, cpu: 2}
  - advance: 15s
  - expect: {parked: [large]}
  - edit_node: {node: box, cpu: 2}
  - advance: 100ms
  - expect: {bound: [large]}
---
name: node-unchanged
title: A node that is written with no change wakes no pod
covers: [SCHED-PARK]
steps:
  - name_rejector: {pod: large, hinted: true}
  - add_node: box
  - submit_pod: {pod: large, cpu: 2}
  - advance: 15s
  - stall: {call: attempt, of: large}
  - edit_node: {node: box, cpu: 1}
  - advance: 1s
  - expect: {parked: [large]}
---
name: pod-deleted
title: A bound pod that is deleted sends the event that wakes a parked pod
covers: [SCHED-WAKE]
steps:
  - name_rejector: {pod: web, hinted: true}
  - add_node: box
  - submit_pod: resident
  - advance: 100ms
  - submit_pod: web
  - advance: 15s
  - expect: {parked: [web]}
  - remove_pod: resident
  - advance: 100ms
  - expect: {bound: [web]}
---
name: bind-refused
title: A bind that is refused sends the event that wakes a parked pod
covers: [SCHED-BIND-REFUSED]
steps:
  - name_rejector: {pod: web, hinted: true}
  - add_node: box
  - stall: {call: bind, of: first}
  - submit_pod: first
  - advance: 100ms
  - submit_pod: web
  - advance: 15s
  - remove_pod: first
  - advance: 15s
  - expect: {parked: [web]}
  - stall: {call: attempt, of: web}
  - mend: {call: bind, of: first}
  - advance: 100ms
  - expect: {in_flight: [web]}
