# The core-* cases hold for every correct queue. They look only at what Pops have taken, and leave
# time after each Pop for a queue that is late. The rules judge the deadlines, and all in between.

name: each-comes-out
title: Every pod that is added comes out, whatever it has in common with another
covers: [QUEUE-NOT-LOST]
steps:
  - add: job-1..40
  - add: other/job-1
  - repeat: {times: 42, steps: [pop]}
  - advance: 5s
  - expect: {held: [job-1..40, other/job-1], waiting: 1}
---
name: kept-for-long
title: A pod that no worker asks for is still there after an hour
covers: [QUEUE-NOT-LOST]
steps:
  - add: web
  - advance: 1h
  - pop
  - advance: 5s
  - expect: {held: [web]}
---
name: others-calls
title: Neither Done of a queued pod nor Delete of another loses it
covers: [QUEUE-NOT-LOST]
steps:
  - add: web
  - add: other/web
  - add: db
  - done: web
  - delete: other/web
  - delete: db
  - pop
  - advance: 5s
  - expect: {held: [web]}
---
name: added-after-done
title: A pod that is added again after Done comes out again
covers: [QUEUE-NOT-LOST]
steps:
  - add: web
  - pop
  - advance: 5s
  - done: web
  - add: web
  - pop
  - advance: 5s
  - expect: {held: [web]}
---
name: successor-of-queued
title: A pod that takes the name of a queued pod comes out
covers: [QUEUE-NOT-LOST]
steps:
  - add: web
  - add: web#2
  - repeat: {times: 2, steps: [pop]}
  - advance: 5s
  - done: web              # a queue that goes by UID has handed out both
  - advance: 5s
  - expect: {held: [web#2]}
---
name: successor-of-held
title: A pod that takes the name of a pod in flight comes out, at the latest after that flight
covers: [QUEUE-NOT-LOST]
steps:
  - add: web
  - pop
  - advance: 5s
  - delete: web
  - add: web#2
  - pop
  - advance: 5s
  - done: web
  - advance: 5s
  - expect: {held: [web#2]}
---
name: successor-survives-return
title: The return of a deleted pod does not cost its successor its place
covers: [QUEUE-NOT-LOST]
steps:
  - add: web
  - pop
  - advance: 5s
  - delete: web
  - add: web#2
  - fail: {pod: web, outcome: any}
  - repeat: {times: 2, steps: [pop]}
  - advance: 20s
  - done: web
  - advance: 5s
  - expect: {held: [web#2]}
---
name: added-in-flight-and-returned
title: A pod that is added during its flight and then returned comes out again
covers: [QUEUE-NOT-LOST]
steps:
  - add: web
  - pop
  - advance: 5s
  - add: web
  - fail: {pod: web, outcome: any}
  - pop
  - advance: 20s
  - expect: {held: [web]}
---
name: added-twice
title: A pod that is added twice comes out once
covers: [QUEUE-HANDED-ONCE, QUEUE-ONE-PLACE]
steps:
  - add: web
  - add: web
  - update: {pod: web, labels: {version: two}}
  - activate: web
  - pop
  - advance: 5s
  - done: web
  - pop
  - advance: 20s
  - expect: {held: [], waiting: 1}
---
name: woken-in-every-way
title: A returned pod that is woken, updated and activated comes out once
covers: [QUEUE-HANDED-ONCE, QUEUE-ONE-PLACE]
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - advance: 5s
  - fail: job-1
  - fail: {pod: job-2, rejectors: [Fit]}
  - event: Node/Add
  - event: "*/*"
  - update: {pod: job-1..2, labels: {version: two}}
  - activate: job-1..2
  - advance: 20s
  - repeat: {times: 2, steps: [pop]}
  - advance: 5s
  - done: job-1..2
  - pop
  - advance: 20s
  - expect: {held: [], waiting: 1}
---
name: added-in-flight
title: A pod that is added during its flight does not go to a second worker
covers: [QUEUE-HANDED-ONCE]
steps:
  - add: web
  - pop
  - advance: 5s
  - add: web
  - pop
  - advance: 5s
  - expect: {held: [web], waiting: 1}
---
name: touched-in-flight
title: No update, event or Activate queues a pod in flight, nor does the end of another flight
covers: [QUEUE-HANDED-ONCE]
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - advance: 5s
  - done: job-2
  - update: {pod: job-1, labels: {version: two}}
  - event: "*/*"
  - activate: job-1
  - pop
  - advance: 20s
  - expect: {held: [job-1], waiting: 1}
  - done: job-1
  - advance: 20s
  - expect: {held: [], waiting: 1}
---
name: long-flight
title: A pod in flight is not handed out again, however long its worker takes
covers: [QUEUE-HANDED-ONCE]
steps:
  - add: web
  - repeat: {times: 2, steps: [pop]}
  - advance: 1h
  - expect: {held: [web], waiting: 1}
---
name: deleted-anywhere
title: A pod stays deleted, whether it was new, erring, rejected or woken
covers: [QUEUE-STAYS-DELETED]
steps:
  - add: job-1..3
  - repeat: {times: 3, steps: [pop]}
  - advance: 5s
  - fail: job-1
  - fail: {pod: job-2, rejectors: [Quota]}
  - fail: {pod: job-3, rejectors: [Fit]}
  - event: Node/Add
  - add: job-4..5
  - delete: job-1..4
  - advance: 5s
  - delete: job-5
  - pop
  - event: "*/*"
  - advance: 11m
  - expect: {held: [], waiting: 1}
---
name: deleted-and-activated
title: Neither Activate nor an opening gate brings back a deleted pod
covers: [QUEUE-STAYS-DELETED]
steps:
  - gate: gated
  - add: gated
  - add: web
  - delete: gated
  - delete: web
  - ungate: gated
  - event: PersistentVolumeClaim/Add
  - activate: gated
  - activate: web
  - pop
  - advance: 20s
  - expect: {held: [], waiting: 1}
---
name: latest-version
title: A pod comes out as it was last updated, whether it was new, erring, rejected or gated
covers: [QUEUE-LATEST-VERSION]
steps:
  - add: job-1..2
  - repeat: {times: 2, steps: [pop]}
  - advance: 5s
  - fail: job-1
  - fail: {pod: job-2, rejectors: [Quota]}
  - gate: job-3
  - add: job-3..5
  - update: {pod: job-1..5, labels: {version: two}}
  - update: {pod: job-1..4, labels: {version: three}}
  - add: {pod: job-5, labels: {version: four}}
  - ungate: job-3
  - event: PersistentVolumeClaim/Add
  - advance: 20s
  - repeat: {times: 5, steps: [pop]}
  - advance: 5s
  - expect: {held: [job-1..5]}
---
# A Pop that blocks does not show the labels, and one may block on a queue that hands out in rounds.
name: latest-version-at-any-moment
title: A pod comes out as it was last updated, whenever it is asked for
covers: [QUEUE-LATEST-VERSION]
steps:
  - add: job-1..10
  - update: {pod: job-1..10, labels: {version: two}}
  - advance: 5s
  - repeat: {times: 10, steps: [pop, advance: 100ms]}
  - advance: 5s
  - expect: {held: [job-1..10]}
---
name: look-alikes
title: Pods whose namespaces and names only look alike are all kept, whether new or parked
covers: [QUEUE-NOT-LOST]
steps:
  - add: web
  - add: team/web
  - add: team/a-web
  - add: team-a/web
  - add: team/aweb
  - add: teama/web
  - add: web/team
  - repeat: {times: 7, steps: [pop]}
  - advance: 4s
  - expect: &all {held: [web, team/web, team/a-web, team-a/web, team/aweb, teama/web, web/team]}
  - fail: {pod: web, rejectors: [Fit]}
  - fail: {pod: team/web, rejectors: [Fit]}
  - fail: {pod: team/a-web, rejectors: [Fit]}
  - fail: {pod: team-a/web, rejectors: [Fit]}
  - event: Node/Add
  - repeat: {times: 4, steps: [pop]}
  - advance: 16s
  - expect: *all
---
name: longest-names
title: Pods whose names differ only in a dot, or only in their 253rd letter, are not taken for one
covers: [QUEUE-NOT-LOST]
steps:
  - add: web.1
  - add: web-1
  - add: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb1..2
  - repeat: {times: 4, steps: [pop]}
  - expect: {waiting: 0}
