name: switched-off
title: Nothing is collected until the collector is switched on
covers: [TTL-SWITCHED-OFF, TTL-RESTART]
given: {running: false}
steps:
  - create_job: {job: overdue, ttl: 0}
  - create_job: {job: unfinished, ttl: 0}
  - create_job: forever
  - set_phase: {job: overdue, at: -1h}
  - set_phase: {job: forever, at: -1h}
  - advance: 2s
  - expect: {kept: [overdue, unfinished, forever]}
  - start
  - advance: 1s
  - expect: {gone: [overdue], kept: [unfinished, forever]}
---
# volcano#789, volcano#3715
name: deadlines-stay
title: After a restart, a Job that expired meanwhile goes and another keeps its deadline
covers: [TTL-RESTART, TTL-SWITCHED-OFF]
steps:
  - create_job: {job: soon, ttl: 3}
  - create_job: {job: later, ttl: 8}
  - set_phase: soon
  - set_phase: later
  - touch_job: later
  - stop
  - advance: 4s
  - expect: {kept: [soon, later]}
  - start
  - advance: 1s
  - expect: {gone: [soon], kept: [later]}
  - advance: 2999ms
  - expect: {kept: [later]}
  - advance: 1ms
  - expect: {gone: [later]}
---
name: many-restarts
title: Restarts in mid-second never move a ten-minute deadline
covers: [TTL-RESTART]
given: {start: 250ms}
steps:
  - create_job: {job: report, manifest: ten-minute-job.yaml}
  - set_phase: report
  - repeat:
      times: 3
      steps:
        - advance: 3m
        - stop
        - start
  - advance: 59749ms
  - expect: {kept: [report]}
  - advance: 1ms
  - expect: {gone: [report]}
---
name: forgets-retries
title: A restart tries a Job at once, however long its retry delay had grown
covers: [TTL-RESTART]
steps:
  - create_job: {job: report, ttl: 0}
  - refuse: {call: delete, of: report}
  - set_phase: report
  - advance: 1m
  - stop
  - mend: {call: delete, of: report}
  - start
  - advance: 1s
  - expect: {gone: [report]}
