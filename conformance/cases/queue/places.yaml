name: add
title: An added pod is active, with no history
covers: [QUEUE-ADD]
steps:
  - add: {pod: web, labels: {app: shop}}
  - expect:
      active: [web]
      pods:
        web: {attempts: 0, rejections: 0, errors: 0, rejectors: [], pending: [], gated_by: null,
              labels: {app: shop}}
---
name: add-replaces-active
title: Adding an active pod again replaces it, and it comes out once
covers: [QUEUE-ADD, QUEUE-ONE-PLACE]
steps:
  - add: {pod: web, labels: {version: one}}
  - add: {pod: web, labels: {version: two}}
  - expect: {active: [web]}
  - pop: {pod: web, labels: {version: two}}
  - done: web
  - pop: {outcome: blocked}
---
name: add-replaces-parked
title: Adding a parked pod again makes it active, and forgets its failures
covers: [QUEUE-ADD, QUEUE-ONE-PLACE]
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - add: web
  - expect: {active: [web], parked: [], pods: {web: {attempts: 0, rejections: 0, rejectors: []}}}
---
name: add-replaces-backoff
title: Adding a pod that backs off after an error leaves no copy in backoffQ
covers: [QUEUE-ONE-PLACE, QUEUE-ADD]
steps:
  - add: web
  - pop: web
  - fail: web
  - add: web
  - expect: {active: [web], backoff: []}
  - pop: {pod: web, attempts: 1}
  - done: web
  - advance: 2s
  - expect: {absent: [web]}
---
name: add-replaces-woken
title: Adding a pod that backs off after a rejection leaves no copy for Pop to take early
covers: [QUEUE-ONE-PLACE, QUEUE-ADD]
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - event: Node/Add
  - add: web
  - expect: {active: [web], backoff: []}
  - pop: web
  - done: web
  - pop: {outcome: blocked}
---
name: refused-add-makes-no-copy
title: Adding an active or backing-off pod again, which a gate now refuses, parks no copy
covers: [QUEUE-ONE-PLACE, QUEUE-ADD]
steps:
  - add: erred
  - pop: erred
  - fail: erred
  - add: ready
  - gate: ready
  - gate: erred
  - add: ready
  - add: erred
  - expect: {active: [ready], backoff: [erred], parked: []}
---
name: update-wakes-once
title: An update with two changes, of which the first wakes the pod, leaves it in one place
covers: [QUEUE-ONE-PLACE, QUEUE-UPDATE-PARKED]
given:
  features: {SchedulerPopFromBackoffQ: false}
  plugins: {Affinity: {Pod/UpdatePodLabel: queue}}
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Affinity]}
  - update: {pod: web, labels: {app: shop}, tolerations: 1}
  - expect: {backoff: [web], parked: []}
---
name: namespaces
title: Pods of one name in two namespaces are two pods
covers: [QUEUE-IDENTITY]
steps:
  - add: {pod: web, priority: 1}
  - add: other/web
  - expect: {active: [web, other/web]}
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - delete: other/web
  - expect: {parked: [web], absent: [other/web]}
---
name: successor-replaces
title: A new pod under a queued pod's name takes its place
covers: [QUEUE-IDENTITY]
steps:
  - add: web
  - add: web#2
  - expect: {active: [web#2], absent: [web]}
---
name: successor-in-flight
title: A pod and its successor under the same name can both be in flight
covers: [QUEUE-IDENTITY]
steps:
  - add: web
  - pop: web
  - delete: web
  - add: web#2
  - pop: web#2
  - expect: {in_flight: [web, web#2]}
  - done: web
  - expect: {in_flight: [web#2]}
---
name: successor-updated
title: An update of a queued pod is not mistaken for one of its predecessor in flight
covers: [QUEUE-IDENTITY]
steps:
  - add: web
  - pop: web
  - add: web#2
  - update: {pod: web#2, labels: {version: two}}
  - pop: {pod: web#2, labels: {version: two}}
---
name: delete-by-name
title: Delete goes by name, whatever the UID of the queued pod
covers: [QUEUE-DELETE, QUEUE-IDENTITY]
steps:
  - add: web
  - add: web#2
  - delete: web
  - expect: {absent: [web, web#2]}
---
name: delete-from-each-place
title: Delete removes one pod from any place, and it never comes back
covers: [QUEUE-DELETE]
steps:
  - add: parked
  - pop: parked
  - fail: {pod: parked, rejectors: [Quota]}
  - add: erred
  - pop: erred
  - fail: erred
  - add: woken
  - pop: woken
  - fail: {pod: woken, rejectors: [Fit]}
  - event: Node/Add
  - gate: gated
  - add: gated
  - add: ready
  - delete: ready
  - expect: {active: [], backoff: [erred, woken], parked: [parked, gated]}
  - delete: woken
  - expect: {backoff: [erred], parked: [parked, gated]}
  - delete: erred
  - delete: parked
  - expect: {backoff: [], parked: [gated]}
  - delete: gated
  - pop: {outcome: blocked}
  - event: "*/*"
  - advance: 3s
  - expect: {absent: [ready, erred, woken, parked, gated], waiting: 1}
---
name: delete-twice
title: Deleting a pod that is not queued changes nothing
covers: [QUEUE-DELETE]
steps:
  - add: web
  - add: db
  - delete: web
  - delete: web
  - expect: {active: [db]}
---
name: delete-in-flight
title: Delete leaves a pod in flight for its worker to finish
covers: [QUEUE-DELETE]
steps:
  - add: web
  - pop: web
  - delete: web
  - expect: {in_flight: [web]}
  - done: web
  - expect: {absent: [web]}
---
name: get-pod
title: GetPod and PendingPods show the three places, and not the pods in flight
covers: [QUEUE-GET-POD]
steps:
  - add: parked
  - pop: parked
  - fail: {pod: parked, rejectors: [Quota], pending: [Claim]}
  - add: erred
  - pop: erred
  - fail: erred
  - add: flying
  - pop: flying
  - add: other/ready
  - expect:
      queued: [parked, erred, other/ready]
      pods:
        parked: {attempts: 1, rejections: 1, errors: 0, rejectors: [Quota], pending: [Claim]}
        erred: {attempts: 1, rejections: 0, errors: 1, rejectors: [], pending: []}
        other/ready: {attempts: 0}
---
name: delete-overtaken
title: Deleting a pod that another has overtaken removes that pod and no other
covers: [QUEUE-DELETE]
steps:
  - add: low
  - add: {pod: high, priority: 5}
  - delete: low
  - expect: {active: [high]}
  - pop: high
---
name: successor-moves
title: A successor takes the place in activeQ that its own priority gives it, higher or lower
covers: [QUEUE-ADD, QUEUE-ORDER]
steps:
  - add: {pod: db, priority: 5}
  - add: web
  - add: {pod: cache, priority: 7}
  - add: {pod: web#2, priority: 10}
  - add: {pod: cache#2, priority: -1}
  - pop: web#2
  - pop: db
  - pop: cache#2
---
name: parked-namesake
title: A pod that is added leaves a parked pod of its name in another namespace alone
covers: [QUEUE-IDENTITY]
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - add: team-a/web
  - expect: {parked: [web], active: [team-a/web]}
