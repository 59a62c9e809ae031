name: releases-waiters
title: Close releases every blocked Pop, and later ones return nothing
covers: [QUEUE-CLOSE]
steps:
  - pop: {outcome: blocked}
  - pop: {outcome: blocked}
  - close
  - expect: {waiting: 0, held: []}
  - pop: {outcome: closed}
---
name: drains
title: A closed queue still hands out what is ready, early pops included
covers: [QUEUE-CLOSE]
steps:
  - add: woken
  - pop: woken
  - fail: {pod: woken, rejectors: [Fit]}
  - event: Node/Add
  - add: ready
  - close
  - pop: ready
  - pop: woken
  - pop: {outcome: closed}
---
name: ends-flights
title: Close ends every flight
covers: [QUEUE-CLOSE]
steps:
  - add: job-1..2
  - pop
  - pop
  - close
  - expect: {absent: [job-1..2]}
---
name: stops-timers
title: A closed queue neither flushes nor sweeps
covers: [QUEUE-CLOSE]
given: {max_parked: 1s}
steps:
  - add: parked
  - pop: parked
  - fail: {pod: parked, rejectors: [Fit]}
  - add: erred
  - pop: erred
  - fail: erred
  - advance: 1500ms
  - close
  - advance: 60s
  - expect: {backoff: [erred], parked: [parked]}
  - pop: {outcome: closed}
