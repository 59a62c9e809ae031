name: whole-window
title: A pod that fails late in a second leaves backoff with its whole window
covers: [QUEUE-WINDOW-FLUSH]
steps:
  - add: web
  - pop: web
  - advance: 900ms
  - fail: web            # no rejecting plugin: an error, 1 s of backoff
  - advance: 1099ms
  - expect: {backoff: [web]}
  - advance: 1ms
  - expect: {active: [web]}
