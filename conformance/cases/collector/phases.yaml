name: completed
title: A Completed Job is collected at its deadline
covers: [TTL-FINISHED]
steps:
  - create_job: {job: report, ttl: 2}
  - set_phase: {job: report, phase: Completed}
  - advance: 1999ms
  - expect: {kept: [report]}
  - advance: 1ms
  - expect: {gone: [report]}
---
name: failed
title: A Failed Job is collected at its deadline
covers: [TTL-FINISHED]
steps:
  - create_job: {job: report, ttl: 2}
  - set_phase: {job: report, phase: Failed}
  - advance: 1999ms
  - expect: {kept: [report]}
  - advance: 1ms
  - expect: {gone: [report]}
---
name: terminated
title: A Terminated Job is collected at its deadline
covers: [TTL-FINISHED]
steps:
  - create_job: {job: report, ttl: 2}
  - set_phase: {job: report, phase: Terminated}
  - advance: 1999ms
  - expect: {kept: [report]}
  - advance: 1ms
  - expect: {gone: [report]}
---
name: not-yet-started
title: A Job that has no status yet is kept
covers: [TTL-UNFINISHED]
steps:
  - create_job: {job: fresh, ttl: 1}
  - create_job: {job: control, ttl: 1}
  - set_phase: control
  - advance: 3s
  - expect: {kept: [fresh], gone: [control]}
---
name: pending-and-running
title: Jobs that have been Pending or Running for longer than their TTL are kept
covers: [TTL-UNFINISHED]
steps:
  - create_job: {job: pending, ttl: 0}
  - create_job: {job: running, ttl: 0}
  - set_phase: {job: pending, phase: Pending, at: -1h}
  - set_phase: {job: running, phase: Running, at: -1h}
  - advance: 2s
  - expect: {kept: [pending, running]}
---
name: in-transition
title: Jobs that are Restarting, Completing, Terminating or Aborting are kept
covers: [TTL-UNFINISHED]
steps:
  - create_job: {job: restarting, ttl: 0}
  - create_job: {job: completing, ttl: 0}
  - create_job: {job: terminating, ttl: 0}
  - create_job: {job: aborting, ttl: 0}
  - set_phase: {job: restarting, phase: Restarting, at: -1h}
  - set_phase: {job: completing, phase: Completing, at: -1h}
  - set_phase: {job: terminating, phase: Terminating, at: -1h}
  - set_phase: {job: aborting, phase: Aborting, at: -1h}
  - advance: 2s
  - expect: {kept: [restarting, completing, terminating, aborting]}
---
# volcano#3604, volcano#4736
name: aborted
title: An Aborted Job outlives its TTL, since it can be resumed
covers: [TTL-UNFINISHED]
steps:
  - create_job: {job: report, ttl: 5}
  - set_phase: {job: report, phase: Aborted, at: -4s}
  - advance: 3s
  - expect: {kept: [report]}
---
name: aborted-then-resumed
title: The TTL of a Job that was aborted and resumed counts from when it finishes
covers: [TTL-UNFINISHED, TTL-DEADLINE]
steps:
  - create_job: {job: report, ttl: 2}
  - set_phase: {job: report, phase: Aborted, at: -1h}
  - advance: 1s
  - set_phase: {job: report, phase: Restarting}
  - set_phase: {job: report, phase: Running}
  - advance: 1s
  - set_phase: report
  - advance: 1999ms
  - expect: {kept: [report]}
  - advance: 1ms
  - expect: {gone: [report]}
---
name: terminating-then-terminated
title: The TTL counts from Terminated, not from Terminating
covers: [TTL-FINISHED, TTL-UNFINISHED]
steps:
  - create_job: {job: report, ttl: 1}
  - set_phase: {job: report, phase: Terminating}
  - advance: 2s
  - set_phase: {job: report, phase: Terminated}
  - advance: 999ms
  - expect: {kept: [report]}
  - advance: 1ms
  - expect: {gone: [report]}
