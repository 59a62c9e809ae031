name: bound
title: A bind is announced, and nothing else
covers: [SCHED-TELLS]
steps:
  - add_node: box
  - submit_pod: web
  - advance: 1s
  - expect: {announced: {web: [Scheduled]}}
---
name: no-room
title: A pod that fits nowhere is told what the nodes lack, once there are any
covers: [SCHED-TELLS]
steps:
  - submit_pod: {pod: large, cpu: 2}
  - advance: 1s
  - expect: {announced: {large: [FailedScheduling]}}
  - add_node: box
  - advance: 3s
  - expect: {messages: {large: Insufficient cpu}}
---
name: refused
title: A bind that is refused is announced as a failure, and not as a bind
covers: [SCHED-TELLS]
steps:
  - add_node: box
  - refuse: {call: bind, of: web}
  - submit_pod: web
  - advance: 500ms
  - expect: {announced: {web: [FailedScheduling]}}
  - mend: {call: bind, of: web}
  - advance: 5s
  - expect: {announced: {web: [FailedScheduling, Scheduled]}}
---
name: write-fails
title: A condition that could not be written is written by a later attempt
covers: [SCHED-TELLS]
steps:
  - refuse: {call: status, of: web}
  - submit_pod: web
  - advance: 500ms
  - expect: {conditions: {web: null}}
  - mend: {call: status, of: web}
  - advance: 340s        # a pod that is parked is next tried at the sweep
  - expect: {conditions: {web: Unschedulable}}
