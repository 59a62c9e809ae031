name: parked
title: An event wakes every pod whose rejector wants it, soon after the rejection or long after
covers: [QUEUE-EVENT-HEARD]
steps:
  - add: job-1..3
  - repeat: {times: 3, steps: [pop]}
  - advance: 5s
  - fail: {pod: job-1, rejectors: [Fit]}
  - advance: 20s
  - fail: {pod: job-2..3, rejectors: [Fit]}
  - event: Node/Add
  - repeat: {times: 3, steps: [pop]}
  - advance: 16s
  - expect: {held: [job-1..3]}
---
name: in-flight
title: A wanted event during the flight counts, among others and while other flights end
covers: [QUEUE-EVENT-HEARD]
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - advance: 5s
  - add: other
  - pop
  - advance: 5s
  - event: PersistentVolumeClaim/Add
  - event: Node/Add
  - event: Node/Delete
  - repeat: {times: 40, steps: [event: PersistentVolumeClaim/Add]}
  - done: other
  - fail: {pod: job-1, rejectors: [Fit]}
  - advance: 20s
  - fail: {pod: job-2, rejectors: [Fit]}
  - repeat: {times: 2, steps: [pop]}
  - advance: 16s
  - expect: {held: [job-1..2]}
---
name: around-done
title: A wanted event counts whether it comes before or after Done
covers: [QUEUE-EVENT-HEARD]
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - advance: 4s
  - done: job-1
  - event: Node/Add
  - done: job-2
  - fail: {pod: job-1..2, rejectors: [Fit]}
  - repeat: {times: 2, steps: [pop]}
  - advance: 16s
  - expect: {held: [job-1..2]}
---
name: every-time
title: A pod hears its event in time after each of ten rejections
covers: [QUEUE-EVENT-HEARD]
steps:
  - add: web
  - pop
  - advance: 5s
  - repeat:
      times: 10
      steps: [fail: {pod: web, rejectors: [Fit]}, event: Node/Add, pop, advance: 16s]
  - expect: {held: [web]}
---
name: kinds-parked
title: Broad registrations, failing hints, pending rejectors and hints for one pod all wake
covers: [QUEUE-EVENT-HEARD]
given:
  plugins:
    Broad: {Node/Update: queue}
    Nodes: {Node/*: queue}
    Everything: {"*/*": queue}
    Erring: {Node/UpdateNodeLabel: error}
    Skipping: {Node/UpdateNodeLabel: skip}
    Ports: {Pod/Delete: queue}
    Volumes: {PersistentVolumeClaim/Add: match}
steps:
  - add: job-1..8
  - repeat: {times: 8, steps: [pop]}
  - advance: 4s
  - fail: {pod: job-1, rejectors: [Broad]}
  - fail: {pod: job-2, rejectors: [Skipping], pending: [Nodes]}
  - fail: {pod: job-3, rejectors: [Everything]}
  - fail: {pod: job-4, rejectors: [Erring]}
  - fail: {pod: job-5, rejectors: [Broad, Skipping]}
  - fail: {pod: job-6, pending: [Nodes]}
  - fail: {pod: job-7, rejectors: [Ports], pending: [Skipping]}
  - fail: {pod: job-8, rejectors: [Skipping, Volumes]}
  - event: Node/UpdateNodeLabel
  - event: AssignedPod/Delete
  - event: {event: PersistentVolumeClaim/Add, about: job-8}
  - repeat: {times: 8, steps: [pop]}
  - advance: 16s
  - expect: {held: [job-1..8]}
---
name: kinds-in-flight
title: All of those count during the flight too
covers: [QUEUE-EVENT-HEARD]
given:
  plugins:
    Broad: {Node/Update: queue}
    Nodes: {Node/*: queue}
    Everything: {"*/*": queue}
    Erring: {Node/UpdateNodeLabel: error}
    Skipping: {Node/UpdateNodeLabel: skip}
    Ports: {Pod/Delete: queue}
    Volumes: {PersistentVolumeClaim/Add: match}
steps:
  - add: job-1..8
  - repeat: {times: 8, steps: [pop]}
  - advance: 4s
  - event: Node/UpdateNodeLabel
  - event: AssignedPod/Delete
  - event: {event: PersistentVolumeClaim/Add, about: job-8}
  - fail: {pod: job-1, rejectors: [Broad]}
  - fail: {pod: job-2, rejectors: [Skipping], pending: [Nodes]}
  - fail: {pod: job-3, rejectors: [Everything]}
  - fail: {pod: job-4, rejectors: [Erring]}
  - fail: {pod: job-5, rejectors: [Broad, Skipping]}
  - fail: {pod: job-6, pending: [Nodes]}
  - fail: {pod: job-7, rejectors: [Ports], pending: [Skipping]}
  - fail: {pod: job-8, rejectors: [Skipping, Volumes]}
  - repeat: {times: 8, steps: [pop]}
  - advance: 16s
  - expect: {held: [job-1..8]}
---
name: wildcard
title: A wildcard counts whatever the hints say, for parked pods and for pods in flight
covers: [QUEUE-EVENT-HEARD]
given:
  plugins: {Fit: {Node/Add: skip}}
steps:
  - add: job-1..3
  - repeat: {times: 3, steps: [pop]}
  - advance: 4s
  - fail: {pod: job-1, rejectors: [Silent]}
  - fail: {pod: job-2, rejectors: [Fit]}
  - event: "*/*"
  - fail: {pod: job-3, rejectors: [Silent]}
  - repeat: {times: 3, steps: [pop]}
  - advance: 16s
  - expect: {held: [job-1..3]}
---
name: singled-out
title: A pod hears a wildcard that names it, and an event whose preCheck it passes
covers: [QUEUE-EVENT-HEARD]
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - advance: 4s
  - fail: {pod: job-1..2, rejectors: [Fit]}
  - event: {event: "*/*", about: job-1}
  - event: {event: Node/Add, only: [job-2]}
  - repeat: {times: 2, steps: [pop]}
  - advance: 16s
  - expect: {held: [job-1..2]}
---
name: update-parked
title: Each change in an update of a rejected pod is an event for it
covers: [QUEUE-EVENT-HEARD]
given:
  plugins:
    Affinity: {Pod/UpdatePodLabel: match}
    Taints: {Pod/UpdatePodToleration: queue}
    Broad: {Pod/Update: queue}
steps:
  - add: job-1..3
  - repeat: {times: 3, steps: [pop]}
  - advance: 4s
  - fail: {pod: job-1, rejectors: [Affinity]}
  - fail: {pod: job-2, rejectors: [Taints]}
  - fail: {pod: job-3, rejectors: [Broad]}
  - update: {pod: job-1..3, labels: {version: two}, tolerations: 1}
  - repeat: {times: 3, steps: [pop]}
  - advance: 16s
  - expect: {held: [job-1..3]}
---
name: update-in-flight
title: Each change in an update during the flight is an event for the pod
covers: [QUEUE-EVENT-HEARD]
given:
  plugins:
    Affinity: {Pod/UpdatePodLabel: match}
    Taints: {Pod/UpdatePodToleration: queue}
    Broad: {Pod/Update: queue}
steps:
  - add: job-1..3
  - repeat: {times: 3, steps: [pop]}
  - advance: 4s
  - update: {pod: job-1..3, labels: {version: two}, tolerations: 1}
  - fail: {pod: job-1, rejectors: [Affinity]}
  - fail: {pod: job-2, rejectors: [Taints]}
  - fail: {pod: job-3, rejectors: [Broad]}
  - repeat: {times: 3, steps: [pop]}
  - advance: 16s
  - expect: {held: [job-1..3]}
---
name: assigned-pod
title: An assigned pod wakes the pods that must run near it or spread from it
covers: [QUEUE-EVENT-HEARD]
given:
  plugins: {Affinity: {Pod/Add: queue}, PodTopologySpread: {AssignedPod/Add: queue}}
steps:
  - add: {pod: job-1..2, affinity: {app: db}}
  - add: job-3
  - repeat: {times: 3, steps: [pop]}
  - advance: 4s
  - fail: {pod: job-1, rejectors: [Affinity]}
  - fail: {pod: job-3, rejectors: [PodTopologySpread]}
  - assigned_pod: {pod: db, labels: {app: db, tier: gold}}
  - fail: {pod: job-2, rejectors: [Affinity]}
  - repeat: {times: 3, steps: [pop]}
  - advance: 16s
  - expect: {held: [job-1..3]}
---
name: scale-down
title: A pod of any namespace that scales down wakes the pods that want room
covers: [QUEUE-EVENT-HEARD]
given:
  plugins: {Fit: {Pod/UpdatePodScaleDown: queue}}
steps:
  - add: web
  - pop
  - advance: 4s
  - fail: {pod: web, rejectors: [Fit]}
  - assigned_pod: {pod: other/db, action: UpdatePodScaleDown}
  - pop
  - advance: 16s
  - expect: {held: [web]}
---
name: hints-off
title: With hints off too, an event counts for parked pods and for pods in flight
covers: [QUEUE-EVENT-HEARD]
given:
  features: {SchedulerQueueingHints: false}
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - advance: 4s
  - fail: {pod: job-1, rejectors: [Fit]}
  - event: Node/Add
  - fail: {pod: job-2, rejectors: [Fit]}
  - repeat: {times: 2, steps: [pop]}
  - advance: 16s
  - expect: {held: [job-1..2]}
---
name: activate-parked
title: An activated pod comes back with no event
covers: [QUEUE-ACTIVATE-HEARD]
steps:
  - add: web
  - pop
  - advance: 4s
  - fail: {pod: web, rejectors: [Fit]}
  - activate: web
  - pop
  - advance: 16s
  - expect: {held: [web]}
---
name: activate-in-flight
title: A pod that is activated during its flight comes back after its rejection
covers: [QUEUE-ACTIVATE-HEARD]
steps:
  - add: web
  - pop
  - advance: 4s
  - activate: web
  - fail: {pod: web, rejectors: [Fit]}
  - pop
  - advance: 16s
  - expect: {held: [web]}
---
name: activate-gated
title: Activate frees a pod whose gate has opened
covers: [QUEUE-ACTIVATE-HEARD]
steps:
  - gate: web
  - add: web
  - advance: 4s
  - ungate: web
  - activate: web
  - pop
  - advance: 16s
  - expect: {held: [web]}
