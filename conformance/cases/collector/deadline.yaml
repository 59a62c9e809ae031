name: exact
title: A Job is kept to the last millisecond before its deadline, and goes at the deadline
covers: [TTL-DEADLINE]
steps:
  - create_job: {job: report, ttl: 3}
  - set_phase: report
  - advance: 2999ms
  - expect: {kept: [report]}
  - advance: 1ms
  - expect: {gone: [report]}
---
name: whole-seconds
title: The deadline counts from the stored whole second, not from when the collector heard
covers: [TTL-DEADLINE]
given: {start: 600ms}
steps:
  - create_job: {job: report, ttl: 2}
  - set_phase: report
  - advance: 1399ms
  - expect: {kept: [report]}
  - advance: 1ms
  - expect: {gone: [report]}
---
name: from-finish
title: The time before a Job finishes does not count towards its TTL
covers: [TTL-DEADLINE]
steps:
  - create_job: {job: report, ttl: 2}
  - advance: 3s
  - set_phase: report
  - advance: 1999ms
  - expect: {kept: [report]}
  - advance: 1ms
  - expect: {gone: [report]}
---
name: no-time-left
title: A Job first seen with no time left goes at once, and one with a second left waits
covers: [TTL-DEADLINE]
steps:
  - create_job: {job: due, ttl: 60}
  - create_job: {job: nearly, ttl: 60}
  - set_phase: {job: due, at: -60s}
  - set_phase: {job: nearly, at: -59s}
  - expect: {gone: [due], kept: [nearly]}
  - advance: 999ms
  - expect: {kept: [nearly]}
  - advance: 1ms
  - expect: {gone: [nearly]}
---
name: each-its-own
title: Jobs go in the order of their deadlines, not of their finishing
covers: [TTL-DEADLINE]
steps:
  - create_job: {job: long, ttl: 5}
  - create_job: {job: short, ttl: 1}
  - create_job: {job: middle, ttl: 3}
  - set_phase: long
  - set_phase: short
  - set_phase: middle
  - advance: 2s
  - expect: {gone: [short], kept: [middle, long]}
  - advance: 2s
  - expect: {gone: [middle], kept: [long]}
  - advance: 1s
  - expect: {gone: [long]}
---
name: namespaces
title: Jobs of one name in two namespaces have their own deadlines
covers: [TTL-DEADLINE]
steps:
  - create_job: {job: team-a/report, ttl: 1}
  - create_job: {job: team-b/report, ttl: 600}
  - set_phase: team-a/report
  - set_phase: team-b/report
  - advance: 2s
  - expect: {gone: [team-a/report], kept: [team-b/report]}
---
name: no-polling
title: A Job costs no API call before its deadline, and one read and one delete at it
covers: [TTL-NO-POLLING]
steps:
  - create_job: {job: report, ttl: 3}
  - set_phase: report
  - advance: 2s
  - expect: {reads: {report: 0}, deletes: {report: 0}}
  - advance: 2s
  - expect: {gone: [report], reads: {report: 1}, deletes: {report: 1}}
---
name: no-polling-for-an-hour
title: Neither an hour nor updates bring an API call for a Job that has not expired
covers: [TTL-NO-POLLING]
steps:
  - create_job: {job: report, ttl: 3600}
  - set_phase: report
  - repeat:
      times: 5
      steps:
        - advance: 10m
        - touch_job: report
  - advance: 9m59s999ms
  - expect: {kept: [report], reads: {report: 0}, deletes: {report: 0}}
  - advance: 1ms
  - expect: {gone: [report], reads: {report: 1}, deletes: {report: 1}}
---
name: no-calls-for-kept-jobs
title: Jobs that are unfinished or have no TTL cost no API call
covers: [TTL-NO-POLLING, TTL-UNSET]
steps:
  - create_job: {job: waiting, ttl: 0}
  - create_job: forever
  - set_phase: {job: forever, at: -1h}
  - advance: 2s
  - expect: {kept: [waiting, forever], reads: {waiting: 0, forever: 0}}
---
name: no-finish-time
title: A finished Job with no finish time is kept, and goes once it has one
covers: [TTL-NO-FINISH-TIME]
steps:
  - create_job: {job: report, ttl: 0}
  - set_phase: {job: report, at: null}
  - advance: 3s
  - expect: {kept: [report], deletes: {report: 0}}
  - set_phase: report
  - expect: {gone: [report]}
---
name: no-finish-time-holds-up-nothing
title: A Job with no finish time does not keep other Jobs from being collected
covers: [TTL-NO-FINISH-TIME, TTL-SURVIVES]
steps:
  - create_job: {job: broken, ttl: 1}
  - create_job: {job: sound, ttl: 1}
  - set_phase: {job: broken, phase: Failed, at: null}
  - set_phase: sound
  - advance: 2s
  - expect: {kept: [broken], gone: [sound]}
