format: 1
title: The queue answers as the model does
covers: [QUEUE-FAIL-PARKS]
steps:
  - gate: {pod: c, by: Fit}
  - update: c
  - ungate: {pod: c, by: Fit}
  - pop: {outcome: blocked}
  - advance: 388400ms
  - fail: c
  - expect: {backoff: [c], parked: []}
