title: A status patch goes to the dispatcher, and moves no pod
covers: [QUEUE-PATCH-STATUS]
given: {features: {SchedulerAsyncAPICalls: true}}
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - add: db
  - expect: {patched: []}
  - patch_status: web
  - expect: {patched: [web], parked: [web], active: [db]}
