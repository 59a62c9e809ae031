name: read-doubles
title: A failing read is retried after 5, 10 and 20 ms, and nothing is deleted meanwhile
covers: [TTL-RETRY]
steps:
  - create_job: {job: report, ttl: 0}
  - refuse: {call: get, of: report}
  - set_phase: report
  - advance: 4ms
  - expect: {reads: {report: 1}}
  - advance: 1ms
  - expect: {reads: {report: 2}}
  - advance: 9ms
  - expect: {reads: {report: 2}}
  - advance: 1ms
  - expect: {reads: {report: 3}}
  - advance: 19ms
  - expect: {kept: [report], reads: {report: 3}, deletes: {report: 0}}
  - mend: {call: get, of: report}
  - advance: 1ms
  - expect: {gone: [report]}
---
# On a busy machine, a retry that had no delay can take as long to arrive as one of 20 ms.
name: keeps-doubling
title: A read that keeps failing is tried nine times in two seconds
covers: [TTL-RETRY]
steps:
  - create_job: {job: report, ttl: 0}
  - refuse: {call: get, of: report}
  - set_phase: report
  - advance: 2s
  - expect: {kept: [report], reads: {report: 9}}
---
name: delete-reads-again
title: Each retry of a failed delete starts with another read
covers: [TTL-RETRY, TTL-FRESH-READ]
steps:
  - create_job: {job: report, ttl: 0}
  - refuse: {call: delete, of: report, times: 2}
  - set_phase: report
  - advance: 14ms
  - expect: {kept: [report], reads: {report: 2}, deletes: {report: 2}}
  - advance: 1ms
  - expect: {gone: [report], reads: {report: 3}, deletes: {report: 3}}
---
name: outage
title: A Job whose deletes fail for a while goes once they succeed, and holds up no other
covers: [TTL-RETRY]
steps:
  - create_job: {job: report, ttl: 0}
  - create_job: {job: other, ttl: 1}
  - refuse: {call: delete, of: report}
  - set_phase: report
  - set_phase: other
  - advance: 1500ms
  - expect: {kept: [report], gone: [other]}
  - mend: {call: delete, of: report}
  - advance: 4s
  - expect: {gone: [report]}
---
name: longest-delay
title: The delay stops growing at 1000 s, and the retries never stop
covers: [TTL-RETRY]
steps:
  - create_job: {job: report, ttl: 0}
  - refuse: {call: get, of: report}
  - set_phase: report
  - advance: 1310714ms     # 18 delays add up to 5 ms * (2^18 - 1)
  - expect: {reads: {report: 18}}
  - advance: 1ms
  - expect: {reads: {report: 19}}
  - advance: 999999ms
  - expect: {reads: {report: 19}}
  - advance: 1ms
  - expect: {reads: {report: 20}}
  - mend: {call: get, of: report}
  - advance: 1000s
  - expect: {gone: [report]}
---
name: counted-per-job
title: One Job's failures do not lengthen another's delay
covers: [TTL-RETRY]
steps:
  - create_job: {job: first, ttl: 0}
  - create_job: {job: second, ttl: 0}
  - refuse: {call: get, of: first}
  - refuse: {call: get, of: second, times: 1}
  - set_phase: first
  - advance: 1s
  - set_phase: second
  - advance: 4ms
  - expect: {kept: [second]}
  - advance: 1ms
  - expect: {gone: [second], kept: [first]}
---
name: success-resets
title: After a Job is handled without error, its next failure is retried in 5 ms
covers: [TTL-RETRY-RESET]
steps:
  - create_job: {job: report, ttl: 0}
  - refuse: {call: get, of: report}
  - set_phase: report
  - advance: 700ms
  - set_ttl: {job: report, ttl: 600}     # not expired: a success that needs no read
  - advance: 1s
  - expect: {reads: {report: 8}}
  - set_ttl: {job: report, ttl: 0}
  - advance: 4ms
  - expect: {reads: {report: 9}}
  - advance: 1ms
  - expect: {reads: {report: 10}}
---
name: update-does-not-reset
title: An update brings an attempt forward, but only success resets the delay
covers: [TTL-RETRY-RESET, TTL-RETRY]
steps:
  - create_job: {job: report, ttl: 0}
  - refuse: {call: get, of: report}
  - set_phase: report
  - advance: 700ms
  - touch_job: report
  - advance: 500ms
  - expect: {reads: {report: 9}}
---
name: shared-rate
title: A hundred retries go at their own pace, and further ones 100 ms apart
covers: [TTL-RETRY-RATE]
steps:
  - create_job: {job: job-1..102, ttl: 0}
  - refuse: {call: get, of: job-1..102, times: 1}
  - set_phase: job-1..102
  - advance: 5ms
  - expect: {gone: [job-1..100], kept: [job-101..102]}
  - advance: 94ms
  - expect: {kept: [job-101..102]}
  - advance: 2ms            # the limiter counts in floating point, so not on the millisecond
  - expect: {gone: [job-101], kept: [job-102]}
  - advance: 98ms
  - expect: {kept: [job-102]}
  - advance: 2ms
  - expect: {gone: [job-102]}
---
name: unheeded-update-does-not-reset
title: A Job that has no TTL for a moment is not handled then, so its delay goes on
covers: [TTL-RETRY-RESET]
steps:
  - create_job: {job: report, ttl: 0}
  - refuse: {call: get, of: report}
  - set_phase: report
  - advance: 700ms
  - set_ttl: {job: report, ttl: null}
  - set_ttl: {job: report, ttl: 0}
  - advance: 500ms
  - expect: {reads: {report: 9}}
---
name: successor-inherits-delay
title: The delay goes by name, and neither a deletion nor a new Job that still runs resets it
covers: [TTL-RETRY-RESET]
steps:
  - create_job: {job: report, ttl: 0, finalizer: true}
  - refuse: {call: get, of: report}
  - set_phase: report
  - advance: 700ms
  - delete_job: report
  - create_job: {job: report#2, ttl: 0}
  - set_phase: report#2
  - advance: 500ms
  - expect: {reads: {report: 9}}
---
name: gone-job-resets
title: A retry that finds its Job gone is a success, so a later Job of that name starts from 5 ms
covers: [TTL-RETRY-RESET]
steps:
  - create_job: {job: report, ttl: 0}
  - refuse: {call: get, of: report}
  - set_phase: report
  - advance: 700ms
  - delete_job: report
  - advance: 1s
  - create_job: {job: report#2, ttl: 0}
  - set_phase: report#2
  - advance: 5ms
  - expect: {reads: {report: 10}}
---
name: no-finish-time-counts
title: Each look at a Job with no finish time is a failure, and lengthens its delay
covers: [TTL-RETRY]
steps:
  - create_job: {job: report, ttl: 0}
  - refuse: {call: get, of: report}
  - set_phase: {job: report, at: null}
  - advance: 700ms
  - set_phase: report
  - advance: 500ms
  - expect: {reads: {report: 1}}
