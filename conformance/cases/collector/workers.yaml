name: mass-expiry-one-worker
title: One worker collects thirty Jobs that expire together, none of them early
covers: [TTL-WORKERS, TTL-DEADLINE]
given: {workers: 1}
steps:
  - create_job: {job: job-1..30, ttl: 3}
  - set_phase: job-1..30
  - advance: 1s
  - expect: {kept: [job-1..30]}
  - advance: 2s
  - expect: {gone: [job-1..30]}
---
name: mass-expiry-five-workers
title: Five workers collect thirty Jobs that expire together, each of them once
covers: [TTL-WORKERS, TTL-ONE-WORKER-PER-JOB]
given: {workers: 5}
steps:
  - create_job: {job: job-1..30, ttl: 3}
  - set_phase: job-1..30
  - advance: 1s
  - expect: {kept: [job-1..30]}
  - advance: 2s
  - expect: {gone: [job-1..30], deletes: {job-1..30: 1}}
---
# volcano#3425
name: stalled-delete
title: With two workers, the other Jobs go while one delete is stalled
covers: [TTL-WORKERS]
given: {workers: 2}
steps:
  - create_job: {job: slow, ttl: 0}
  - create_job: {job: job-1..3, ttl: 1}
  - stall: {call: delete, of: slow}
  - set_phase: slow
  - set_phase: job-1..3
  - advance: 2s
  - expect: {kept: [slow], gone: [job-1..3]}
  - mend: {call: delete, of: slow}
  - expect: {gone: [slow]}
---
name: only-worker-stalled
title: With one worker, a stalled delete holds up every other Job
covers: [TTL-WORKERS]
given: {workers: 1}
steps:
  - create_job: {job: slow, ttl: 0}
  - create_job: {job: job-1..3, ttl: 1}
  - stall: {call: delete, of: slow}
  - set_phase: slow
  - set_phase: job-1..3
  - advance: 2s
  - expect: {kept: [slow, job-1..3], reads: {job-1..3: 0}}
  - mend: {call: delete, of: slow}
  - expect: {gone: [slow, job-1..3]}
---
name: all-workers-stalled
title: Five workers have five reads open at once, and a sixth Job waits for one of them
covers: [TTL-WORKERS]
given: {workers: 5}
steps:
  - create_job: {job: job-1..6, ttl: 0}
  - stall: {call: get, of: job-1..5}
  - set_phase: job-1..6
  - advance: 1s
  - expect: {kept: [job-1..6], reads: {job-1..5: 1, job-6: 0}}
  - mend: {call: get, of: job-3}
  - expect: {gone: [job-3, job-6], kept: [job-1..2, job-4..5]}
---
name: one-worker-per-job
title: Updates of a Job that is being handled do not bring in an idle worker
covers: [TTL-ONE-WORKER-PER-JOB]
given: {workers: 3}
steps:
  - create_job: {job: report, ttl: 0}
  - stall: {call: get, of: report}
  - set_phase: report
  - touch_job: report
  - touch_job: report
  - advance: 1s
  - expect: {kept: [report], reads: {report: 1}}
---
name: update-while-handled
title: A Job that takes the name during a stalled delete is handled when that delete ends
covers: [TTL-ONE-WORKER-PER-JOB]
given: {workers: 2}
steps:
  - create_job: {job: report, ttl: 0}
  - stall: {call: delete, of: report}
  - set_phase: report
  - create_job: {job: report#2, ttl: 0}
  - set_phase: report#2
  - advance: 1s
  - expect: {kept: [report#2], reads: {report: 1}, deletes: {report: 1}}
  - mend: {call: delete, of: report}
  - expect: {gone: [report#2], deletes: {report: 2}}
