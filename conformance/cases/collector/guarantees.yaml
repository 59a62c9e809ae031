# These hold for every correct collector. What is owed only in the end, the rules judge after the
# last step, when faults are mended and time passes.

name: on-time
title: A Job is kept to the last millisecond, and is gone within a second of its deadline
covers: [TTL-NEVER-EARLY, TTL-IN-TIME, TTL-SUCCESSOR]
steps:
  - create_job: {job: report, ttl: 2}
  - set_phase: report
  - advance: 1999ms
  - expect: {kept: [report]}
  - advance: 1ms
  - expect: {gone: [report], within: 1s}
---
name: on-time-at-any-moment
title: Jobs are collected in time wherever in a second they expire, and after a wait of hours
covers: [TTL-NEVER-EARLY, TTL-IN-TIME]
steps:
  - create_job: {job: job-1..5, ttl: 0}
  - create_job: {job: slow, ttl: 7200}
  - set_phase: slow
  - advance: 100ms
  - set_phase: job-1
  - expect: {gone: [job-1], within: 1s}
  - advance: 200ms
  - set_phase: job-2
  - expect: {gone: [job-2], within: 1s}
  - advance: 200ms
  - set_phase: job-3
  - expect: {gone: [job-3], within: 1s}
  - advance: 200ms
  - set_phase: job-4
  - expect: {gone: [job-4], within: 1s}
  - advance: 200ms
  - set_phase: job-5
  - expect: {gone: [job-5], within: 1s}
  - advance: 9m54s99ms
  - repeat: {times: 11, steps: [advance: 10m]}
  - expect: {kept: [slow]}
  - advance: 1ms
  - expect: {gone: [slow], within: 1s}
---
name: final-phases
title: Jobs that differ only in their final phase are all collected
covers: [TTL-FINISHED]
steps:
  - create_job: {job: job-1..3, ttl: 1}
  - set_phase: {job: job-1, phase: Completed}
  - set_phase: {job: job-2, phase: Failed}
  - set_phase: {job: job-3, phase: Terminated}
  - advance: 1s
  - expect: {gone: [job-1..3], within: 1s}
---
name: stale-cache
title: Jobs that were spared unseen by the cache are kept
covers: [TTL-STALE-CACHE, TTL-SUCCESSOR]
steps:
  - create_job: {job: raised, ttl: 2}
  - create_job: {job: removed, ttl: 2}
  - create_job: {job: replaced, ttl: 2}
  - set_phase: raised
  - set_phase: removed
  - set_phase: replaced
  - freeze_cache
  - set_ttl: {job: raised, ttl: 600}
  - set_ttl: {job: removed, ttl: null}
  - create_job: {job: replaced#2, ttl: 0}
  - advance: 4s
  - expect: {kept: [raised, removed, replaced#2]}
---
name: stale-cache-in-an-outage
title: Neither a read that fails nor an old one justifies a delete
covers: [TTL-STALE-CACHE]
steps:
  - create_job: {job: unread, ttl: 10}
  - create_job: {job: undeleted, ttl: 0}
  - refuse: {call: get, of: unread}
  - refuse: {call: delete, of: undeleted}
  - set_phase: unread
  - set_phase: undeleted
  - advance: 1s
  - freeze_cache
  - set_ttl: {job: unread, ttl: null}
  - set_ttl: {job: undeleted, ttl: null}
  - advance: 2s
  - mend: {call: delete, of: undeleted}
  - advance: 5m
  - expect: {kept: [unread, undeleted]}
---
name: dependants
title: Dependants stay until the deadline, and then go with their Job
covers: [TTL-DEPENDANTS]
steps:
  - create_job: {job: report, ttl: 2}
  - add_dependant: {job: report, name: output}
  - set_phase: report
  - advance: 1999ms
  - expect: {kept: [report, output]}
  - advance: 1ms
  - expect: {gone: [report, output], within: 1s}
---
name: short-outage
title: Calls that fail are not repeated in a hot loop, and hold up no other Job
covers: [TTL-NO-HOT-LOOP, TTL-KEEPS-TRYING, TTL-IN-TIME]
steps:
  - create_job: {job: a-unread, ttl: 0}
  - create_job: {job: b-undeleted, ttl: 0}
  - create_job: {job: other, ttl: 1}
  - refuse: {call: get, of: a-unread}
  - refuse: {call: delete, of: b-undeleted}
  - set_phase: a-unread
  - set_phase: b-undeleted
  - set_phase: other
  - advance: 500ms
  - advance: 1500ms
  - expect:
      gone: [other]
      kept: [b-undeleted]
      reads: {a-unread: {at_most: 122}, b-undeleted: {at_most: 122}}
      deletes: {b-undeleted: {at_most: 122}}
---
name: long-outage
title: Jobs whose calls fail for four hours are still collected afterwards, and no others are
covers: [TTL-KEEPS-TRYING, TTL-NO-HOT-LOOP, TTL-UNSET, TTL-UNFINISHED]
steps:
  - create_job: {job: unread, ttl: 0}
  - create_job: {job: undeleted, ttl: 0}
  - create_job: {job: unfinished, ttl: 0}
  - create_job: forever
  - refuse: {call: get, of: unread}
  - refuse: {call: delete, of: undeleted}
  - set_phase: unread
  - set_phase: undeleted
  - set_phase: forever
  - advance: 1m
  - repeat: {times: 24, steps: [advance: 10m]}
  - expect: {kept: [undeleted, unfinished, forever]}
---
name: restart
title: A collector that starts collects what expired before, and keeps to what has not
covers: [TTL-SURVIVES-RESTART, TTL-SWITCHED-OFF, TTL-NEVER-EARLY]
steps:
  - create_job: {job: waiting, ttl: 6}
  - create_job: {job: overdue, ttl: 0}
  - set_phase: waiting
  - stop
  - set_phase: {job: overdue, at: -1h}
  - advance: 2s
  - expect: {kept: [waiting, overdue]}
  - start
  - expect: {gone: [overdue], within: 1s}
  - advance: 2999ms
  - expect: {kept: [waiting]}
  - advance: 1ms
  - expect: {gone: [waiting], within: 1s}
---
name: successor-in-its-turn
title: A Job that took an expiring one's name is spared, and goes once it has expired itself
covers: [TTL-SUCCESSOR]
by_rules: true
steps:
  - create_job: {job: report, ttl: 2}
  - set_phase: report
  - freeze_cache
  - create_job: {job: report#2, ttl: 1}
  - advance: 4s
  - thaw_cache
  - set_phase: report#2
  - advance: 3s
---
name: long-ttls
title: TTLs of an hour, a day, a month and a year are waited for to their ends
covers: [TTL-NEVER-EARLY, TTL-IN-TIME]
by_rules: true
steps:
  - create_job: {job: hour-1..2, ttl: 3600}
  - create_job: {job: day-1..2, ttl: 86400}
  - create_job: {job: month-1..2, ttl: 2592000}
  - create_job: {job: year-1..2, ttl: 31536000}
  - set_phase: hour-1
  - set_phase: day-1
  - set_phase: month-1
  - set_phase: year-1
  - set_phase: {job: hour-2, at: -59m57s}
  - set_phase: {job: day-2, at: -23h59m57s}
  - set_phase: {job: month-2, at: -719h59m57s}
  - set_phase: {job: year-2, at: -8759h59m57s}
  - advance: 3s
---
name: not-expired
title: Jobs that lack one thing to expire stay, however long a collector may take
covers: [TTL-UNSET, TTL-UNFINISHED, TTL-NO-FINISH-TIME, TTL-EDIT]
by_rules: true
steps:
  - create_job: forever
  - create_job: {job: running, ttl: 0}
  - create_job: {job: undated, ttl: 0}
  - create_job: {job: raised, ttl: 2}
  - set_phase: forever
  - set_phase: {job: running, phase: Running, at: -1h}
  - set_phase: {job: undated, at: null}
  - set_phase: raised
  - set_ttl: {job: raised, ttl: 7200}
  - advance: 4s
---
name: stays-stale
title: A cache that stays stale costs no Job that was spared or replaced
covers: [TTL-STALE-CACHE, TTL-SUCCESSOR]
by_rules: true
steps:
  - create_job: {job: raised, ttl: 2}
  - create_job: {job: replaced, ttl: 2}
  - create_job: {job: expired, ttl: 2}
  - set_phase: raised
  - set_phase: replaced
  - set_phase: expired
  - freeze_cache
  - set_ttl: {job: raised, ttl: 7200}
  - create_job: {job: replaced#2, ttl: 0}
  - advance: 4s
---
name: spared-in-an-outage
title: A retry judges its Job afresh, and does not just send the delete again
covers: [TTL-EDIT]
by_rules: true
steps:
  - create_job: {job: report, ttl: 0}
  - refuse: {call: delete, of: report}
  - set_phase: report
  - advance: 1s
  - set_ttl: {job: report, ttl: 7200}
  - advance: 2s
---
name: backlog
title: A collector that starts collects each of the Jobs that expired while it was off
covers: [TTL-SURVIVES-RESTART, TTL-SWITCHED-OFF]
by_rules: true
given: {running: false}
steps:
  - create_job: {job: job-1..3, ttl: 0}
  - set_phase: job-1..3
  - advance: 2s
---
# On a live target, these calls meet each kind of error in turn.
name: many-failures
title: Jobs are collected after many failures in a row
covers: [TTL-KEEPS-TRYING, TTL-NO-HOT-LOOP]
by_rules: true
steps:
  - create_job: {job: unread-1..2, ttl: 0}
  - create_job: {job: undeleted-1..4, ttl: 0}
  - refuse: {call: get, of: unread-1..2}
  - refuse: {call: delete, of: undeleted-1..4}
  - set_phase: unread-1..2
  - set_phase: undeleted-1..4
  - advance: 11s
---
name: watch-closed
title: A Job that finishes after the watch was closed is collected
covers: [TTL-IN-TIME]
by_rules: true
steps:
  - create_job: {job: report, ttl: 2}
  - break_watch: closed
  - set_phase: report
  - advance: 2s
---
name: watch-expired
title: Jobs are collected although the watch expired, even one whose finish it never told of
covers: [TTL-IN-TIME]
by_rules: true
steps:
  - create_job: {job: missed, ttl: 2}
  - create_job: {job: later, ttl: 2}
  - freeze_cache
  - set_phase: missed
  - break_watch: expired
  - set_phase: later
  - advance: 2s
---
name: touched-in-its-last-second
title: A Job that is looked at less than a second before its deadline is still kept until then
covers: [TTL-NEVER-EARLY, TTL-IN-TIME]
by_rules: true
steps:
  - create_job: {job: report, ttl: 2}
  - set_phase: report
  - advance: 1200ms
  - touch_job: report
  - advance: 100ms
---
name: finalizer-at-the-start
title: A Job with a finalizer that expired while the collector was off is deleted when it starts
covers: [TTL-SURVIVES-RESTART]
by_rules: true
given: {running: false}
steps:
  - create_job: {job: report, ttl: 0, finalizer: true}
  - set_phase: report
  - start
---
name: restart-after-a-failure
title: A collector that starts collects a Job that has failed, as it does one that has completed
covers: [TTL-SURVIVES-RESTART]
steps:
  - create_job: {job: failed, ttl: 0}
  - stop
  - set_phase: {job: failed, phase: Failed, at: -1h}
  - start
  - expect: {gone: [failed], within: 1s}
