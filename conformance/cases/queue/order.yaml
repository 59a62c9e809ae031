name: priority
title: Higher priority comes out first, whatever the order of arrival
covers: [QUEUE-ORDER]
steps:
  - add: {pod: lowest, priority: -1000000000}
  - advance: 1ms
  - add: {pod: low, priority: -1}
  - advance: 1ms
  - add: {pod: highest, priority: 1000000000}
  - advance: 1ms
  - add: plain
  - advance: 1ms
  - add: {pod: high, priority: 1}
  - pop: highest
  - pop: high
  - pop: plain
  - pop: low
  - pop: lowest
---
name: arrival
title: Among equal priorities, a millisecond of seniority decides
covers: [QUEUE-ORDER]
steps:
  - add: mango
  - advance: 1ms
  - add: zebra
  - advance: 1ms
  - add: apple
  - pop: mango
  - pop: zebra
  - pop: apple
---
name: return-goes-to-the-back
title: A returned pod queues behind those that arrived during its flight
covers: [QUEUE-ORDER]
steps:
  - add: old
  - pop: old
  - advance: 1ms
  - add: newer
  - advance: 1ms
  - fail: old
  - advance: 2s
  - pop: newer
  - pop: old
---
name: waking-keeps-seniority
title: A woken pod goes ahead of those that arrived while it was parked
covers: [QUEUE-ORDER]
steps:
  - add: old
  - pop: old
  - fail: {pod: old, rejectors: [Fit]}
  - advance: 5s
  - add: newer
  - advance: 1ms
  - event: Node/Add
  - pop: old
---
name: flush-keeps-seniority
title: A pod that leaves backoffQ goes ahead of those that arrived while it was there
covers: [QUEUE-ORDER]
steps:
  - add: old
  - pop: old
  - fail: old
  - advance: 1ms
  - add: newer
  - advance: 2s
  - pop: old
---
name: activation-keeps-seniority
title: An activated pod takes its turn by the time of its return
covers: [QUEUE-ORDER]
steps:
  - add: {pod: web, priority: 1}
  - pop: web
  - add: {pod: before, priority: 1}
  - advance: 1ms
  - fail: {pod: web, rejectors: [Fit]}
  - advance: 1ms
  - add: {pod: after, priority: 1}
  - advance: 1ms
  - activate: web
  - pop: before
  - pop: web
  - pop: after
---
name: ties
title: Pods that tie in full each come out once, before any of lower priority
covers: [QUEUE-ORDER-TIES]
steps:
  - add: low
  - add: {pod: twin-1..3, priority: 1}
  - repeat:
      times: 3
      steps:
        - pop: {any_of: [twin-1, twin-2, twin-3]}
  - expect: {held: [twin-1..3], active: [low]}
---
name: urgency-first
title: Urgency outranks priority
covers: [QUEUE-ORDER-URGENCY]
when: {urgency-order: true}
steps:
  - add: {pod: important, priority: 1000}
  - add: {pod: deferred, priority: 2000, urgency: "-1"}
  - add: {pod: nine, urgency: "9"}
  - add: {pod: urgent, urgency: "100"}   # as text, "100" sorts before "9"
  - add: {pod: one, urgency: "+1"}
  - pop: urgent
  - pop: nine
  - pop: one
  - pop: important
  - pop: deferred
---
name: urgency-ignored
title: Upstream's order takes no notice of urgency
covers: [QUEUE-ORDER-URGENCY]
when: {urgency-order: false}
steps:
  - add: {pod: urgent, urgency: "100"}
  - add: {pod: important, priority: 1}
  - pop: important
  - pop: urgent
---
name: equal-urgency
title: Among equally urgent pods, priority and then arrival decide
covers: [QUEUE-ORDER-URGENCY]
steps:
  - add: {pod: older, urgency: "100"}
  - advance: 1ms
  - add: {pod: newer, urgency: "100"}
  - add: {pod: important, urgency: "100", priority: 1}
  - pop: important
  - pop: older
  - pop: newer
---
name: unparsable-urgency
title: An urgency that is not a 64-bit integer counts as 0
covers: [QUEUE-ORDER-URGENCY]
steps:
  - add: {pod: first, priority: 9, urgency: "0"}
  - add: {pod: word, priority: 8, urgency: high}
  - add: {pod: fraction, priority: 7, urgency: "1.5"}
  - add: {pod: spaced, priority: 6, urgency: " 5"}
  - add: {pod: grouped, priority: 5, urgency: "1_000"}
  - add: {pod: empty, priority: 4, urgency: ""}
  - add: {pod: too-large, priority: 3, urgency: "9223372036854775808"}
  - add: {pod: too-small, priority: 2, urgency: "-9223372036854775809"}
  - add: {pod: last, priority: 1, urgency: "0"}
  - pop: first
  - pop: word
  - pop: fraction
  - pop: spaced
  - pop: grouped
  - pop: empty
  - pop: too-large
  - pop: too-small
  - pop: last
---
name: extreme-urgency
title: The largest and the smallest 64-bit urgencies count in full
covers: [QUEUE-ORDER-URGENCY]
when: {urgency-order: true}
steps:
  - add: {pod: smallest, priority: 3, urgency: "-9223372036854775808"}
  - add: {pod: plain, priority: 2}
  - add: {pod: large, priority: 1, urgency: "9223372036854775806"}
  - add: {pod: largest, urgency: "9223372036854775807"}
  - pop: largest
  - pop: large
  - pop: plain
  - pop: smallest
