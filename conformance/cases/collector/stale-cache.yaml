name: ttl-raised
title: The fresh read finds the TTL raised, and the Job goes at its new deadline
covers: [TTL-FRESH-READ]
steps:
  - create_job: {job: report, ttl: 2}
  - set_phase: report
  - freeze_cache
  - set_ttl: {job: report, ttl: 5}
  - advance: 4999ms
  - expect: {kept: [report], reads: {report: 1}, deletes: {report: 0}}
  - advance: 1ms
  - expect: {gone: [report]}
---
name: ttl-removed
title: The fresh read finds the TTL removed, and the Job is kept
covers: [TTL-FRESH-READ]
steps:
  - create_job: {job: report, ttl: 2}
  - set_phase: report
  - freeze_cache
  - set_ttl: {job: report, ttl: null}
  - advance: 5s
  - expect: {kept: [report], reads: {report: 1}, deletes: {report: 0}}
---
name: resumed
title: The fresh read finds the Job running again, and it is kept
covers: [TTL-FRESH-READ]
steps:
  - create_job: {job: report, ttl: 2}
  - set_phase: {job: report, phase: Failed}
  - freeze_cache
  - set_phase: {job: report, phase: Running}
  - advance: 5s
  - expect: {kept: [report], reads: {report: 1}, deletes: {report: 0}}
---
# volcano#5773
name: replaced
title: The fresh read finds another Job under the name, and it is kept
covers: [TTL-FRESH-READ]
steps:
  - create_job: {job: report, ttl: 2}
  - set_phase: report
  - freeze_cache
  - create_job: {job: report#2, ttl: 0}
  - advance: 5s
  - expect: {kept: [report#2], reads: {report: 1}, deletes: {report: 0}}
---
name: replaced-by-an-expired-job
title: The precondition is the UID that was read, not the one in the cache
covers: [TTL-DELETE-OPTIONS, TTL-FRESH-READ]
steps:
  - create_job: {job: report, ttl: 2}
  - set_phase: report
  - freeze_cache
  - create_job: {job: report#2, ttl: 0}
  - set_phase: report#2
  - advance: 2s
  - expect:
      gone: [report#2]
      deletes: {report: 1}
      last_delete: {report: {uid: report#2, propagation: Foreground}}
---
name: already-going
title: The fresh read finds a deletion timestamp, and no delete is sent
covers: [TTL-FRESH-READ, TTL-ALREADY-GOING]
steps:
  - create_job: {job: report, ttl: 2, finalizer: true}
  - set_phase: report
  - freeze_cache
  - delete_job: report
  - advance: 5s
  - expect: {terminating: [report], reads: {report: 1}, deletes: {report: 0}}
---
name: gone
title: The fresh read finds nothing, and that is the end of it
covers: [TTL-READ-NOT-FOUND]
steps:
  - create_job: {job: report, ttl: 2}
  - set_phase: report
  - freeze_cache
  - delete_job: report
  - advance: 5s
  - expect: {reads: {report: 1}, deletes: {report: 0}}
---
name: no-finish-time
title: The fresh read finds no finish time, which is retried as an error
covers: [TTL-FRESH-READ, TTL-NO-FINISH-TIME]
steps:
  - create_job: {job: report, ttl: 2}
  - set_phase: report
  - freeze_cache
  - set_phase: {job: report, at: null}
  - advance: 2004ms
  - expect: {reads: {report: 1}}
  - advance: 1ms
  - expect: {kept: [report], reads: {report: 2}, deletes: {report: 0}}
---
name: late-news
title: A Job whose finish is heard of after its deadline goes as soon as it is heard of
covers: [TTL-NO-POLLING, TTL-DEADLINE]
steps:
  - create_job: {job: report, ttl: 2}
  - freeze_cache
  - set_phase: report
  - advance: 5s
  - expect: {kept: [report], reads: {report: 0}}
  - thaw_cache
  - expect: {gone: [report]}
---
name: changed-during-the-read
title: A TTL that is raised while the read is on its way is honoured
covers: [TTL-FRESH-READ]
steps:
  - create_job: {job: report, ttl: 0}
  - stall: {call: get, of: report}
  - set_phase: report
  - set_ttl: {job: report, ttl: 600}
  - mend: {call: get, of: report}
  - advance: 2s
  - expect: {kept: [report], deletes: {report: 0}}
