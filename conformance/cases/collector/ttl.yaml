name: unset
title: A finished Job with no TTL is kept, and one beside it with a TTL is not
covers: [TTL-UNSET]
steps:
  - create_job: completed
  - create_job: failed
  - create_job: {job: control, ttl: 0}
  - set_phase: {job: completed, at: -8760h}
  - set_phase: {job: failed, phase: Failed, at: -8760h}
  - set_phase: control
  - advance: 2s
  - expect: {kept: [completed, failed], gone: [control]}
---
name: zero
title: A Job with a TTL of 0 is kept until it finishes, and goes then
covers: [TTL-ZERO]
steps:
  - create_job: {job: report, ttl: 0}
  - advance: 2s
  - expect: {kept: [report]}
  - set_phase: report
  - expect: {gone: [report]}
---
name: zero-mid-second
title: A Job with a TTL of 0 that fails late in a second goes at once
covers: [TTL-ZERO, TTL-FINISHED]
given: {start: 700ms}
steps:
  - create_job: {job: report, ttl: 0}
  - set_phase: {job: report, phase: Failed}
  - expect: {gone: [report]}
---
name: one-second
title: The shortest TTL above 0 is waited for
covers: [TTL-DEADLINE]
steps:
  - create_job: {job: report, ttl: 1}
  - set_phase: report
  - advance: 999ms
  - expect: {kept: [report]}
  - advance: 1ms
  - expect: {gone: [report]}
---
name: ten-minutes
title: A Job with a ten-minute TTL goes ten minutes after it finished
covers: [TTL-DEADLINE]
steps:
  - create_job: {job: report, manifest: ten-minute-job.yaml}
  - advance: 3m
  - set_phase: report
  - advance: 9m59s999ms
  - expect: {kept: [report]}
  - advance: 1ms
  - expect: {gone: [report]}
---
name: ten-minutes-backdated
title: A Job with a ten-minute TTL that finished 598 s ago has 2 s left
covers: [TTL-DEADLINE]
steps:
  - create_job: {job: report, manifest: ten-minute-job.yaml}
  - set_phase: {job: report, at: -9m58s}
  - advance: 1999ms
  - expect: {kept: [report]}
  - advance: 1ms
  - expect: {gone: [report]}
---
name: largest
title: The largest TTL does not overflow into the past
covers: [TTL-DEADLINE]
steps:
  - create_job: {job: archive, ttl: 2147483647}
  - create_job: {job: control, ttl: 3600}
  - set_phase: {job: archive, at: -1h}
  - set_phase: {job: control, at: -1h}
  - advance: 2s
  - expect: {kept: [archive], gone: [control]}
---
name: thirty-days
title: A TTL whose milliseconds do not fit in 32 bits is kept to the second
covers: [TTL-DEADLINE]
steps:
  - create_job: {job: archive, ttl: 2592000}
  - set_phase: {job: archive, at: -719h59m58s}
  - advance: 1999ms
  - expect: {kept: [archive]}
  - advance: 1ms
  - expect: {gone: [archive]}
---
name: real-run
title: A Job that really runs is collected when its TTL is over
covers: [TTL-DEADLINE, TTL-FINISHED]
steps:
  - run_job: {job: report, ttl: 5}
  - advance: 2s
  - expect: {kept: [report]}
  - advance: 3s
  - expect: {gone: [report]}
