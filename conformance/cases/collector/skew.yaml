name: collector-behind
title: A finish time in the future is counted from, not replaced by the present
covers: [TTL-SKEW]
steps:
  - create_job: {job: report, ttl: 1}
  - set_phase: {job: report, at: 2s}
  - advance: 2999ms
  - expect: {kept: [report]}
  - advance: 1ms
  - expect: {gone: [report]}
---
name: collector-behind-ttl-zero
title: Even with a TTL of 0, a Job waits for a finish time in the future
covers: [TTL-SKEW, TTL-ZERO]
given: {start: 300ms}
steps:
  - create_job: {job: report, ttl: 0}
  - set_phase: {job: report, phase: Failed, at: 3s}
  - advance: 2699ms
  - expect: {kept: [report]}
  - advance: 1ms
  - expect: {gone: [report]}
---
name: collector-far-behind
title: A finish time a day ahead does not count as one a day ago
covers: [TTL-SKEW]
steps:
  - create_job: {job: ahead, ttl: 60}
  - create_job: {job: ago, ttl: 60}
  - set_phase: {job: ahead, at: 24h}
  - set_phase: {job: ago, at: -24h}
  - advance: 2s
  - expect: {kept: [ahead], gone: [ago]}
---
name: collector-ahead
title: A collector whose clock is 28 s ahead keeps a Job with a TTL of 30 s for 2 s
covers: [TTL-SKEW]
steps:
  - create_job: {job: report, ttl: 30}
  - set_phase: {job: report, at: -28s}
  - advance: 1999ms
  - expect: {kept: [report]}
  - advance: 1ms
  - expect: {gone: [report]}
---
name: warning
title: Only a finish time in the future, on a Job with a TTL, is warned about
covers: [TTL-SKEW-WARNING]
steps:
  - create_job: {job: future, ttl: 60}
  - create_job: {job: present, ttl: 60}
  - create_job: {job: past, ttl: 60}
  - create_job: no-ttl
  - set_phase: {job: future, at: 1s}
  - set_phase: present
  - set_phase: {job: past, at: -1s}
  - set_phase: {job: no-ttl, at: 1s}
  - expect: {skew_warnings: [future]}
---
name: stepped-back
title: After the clock is stepped back, the wake-up finds time left and is set again
covers: [TTL-CLOCK-STEP]
steps:
  - create_job: {job: report, ttl: 10}
  - set_phase: report
  - advance: 5s
  - step_clock: -3s
  - advance: 7999ms
  - expect: {kept: [report], reads: {report: 0}}
  - advance: 1ms
  - expect: {gone: [report]}
---
name: stepped-forward
title: After the clock is stepped forward, a Job waits for its wake-up or its next update
covers: [TTL-CLOCK-STEP]
steps:
  - create_job: {job: quiet, ttl: 10}
  - create_job: {job: updated, ttl: 10}
  - set_phase: quiet
  - set_phase: updated
  - step_clock: 1h
  - advance: 1s
  - expect: {kept: [quiet, updated]}
  - touch_job: updated
  - advance: 8999ms
  - expect: {kept: [quiet], gone: [updated]}
  - advance: 1ms
  - expect: {gone: [quiet]}
