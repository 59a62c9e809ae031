name: options
title: The collector reads the Job, then deletes it in the foreground under its UID
covers: [TTL-DELETE-OPTIONS, TTL-FRESH-READ]
steps:
  - create_job: {job: report, ttl: 1}
  - set_phase: report
  - advance: 2s
  - expect:
      gone: [report]
      reads: {report: 1}
      last_delete: {report: {uid: report, propagation: Foreground}}
---
name: cascade
title: A collected Job takes its dependants with it, and not before
covers: [TTL-CASCADE]
steps:
  - create_job: {job: report, ttl: 2}
  - create_job: other
  - add_dependant: {job: report, name: output-1..2}
  - add_dependant: {job: other, name: unrelated}
  - set_phase: report
  - advance: 1s
  - expect: {kept: [report, output-1..2]}
  - advance: 1s
  - expect: {gone: [report, output-1..2], kept: [other, unrelated]}
---
name: dependants-go-first
title: A collected Job stays, terminating, until its last dependant is gone
covers: [TTL-CASCADE, TTL-DELETE-OPTIONS]
steps:
  - create_job: {job: report, ttl: 0}
  - add_dependant: {job: report, name: held, finalizer: true}
  - add_dependant: {job: report, name: free}
  - advance: 1s
  - set_phase: report
  - advance: 2s
  - expect: {terminating: [report, held], gone: [free]}
  - remove_finalizer: held
  - expect: {gone: [report, held]}
---
name: finalizer
title: An expired Job with a finalizer is terminating until the finalizer is removed
covers: [TTL-FINALIZER]
steps:
  - create_job: {job: report, ttl: 2, finalizer: true}
  - set_phase: report
  - advance: 1s
  - expect: {kept: [report]}
  - advance: 2s
  - expect: {terminating: [report]}
  - remove_finalizer: report
  - expect: {gone: [report]}
---
name: asked-once
title: A Job that its finalizer holds is not deleted a second time
covers: [TTL-ALREADY-GOING, TTL-FINALIZER]
steps:
  - create_job: {job: report, ttl: 0, finalizer: true}
  - set_phase: report
  - advance: 1s
  - touch_job: report
  - advance: 2s
  - expect: {terminating: [report], reads: {report: 1}, deletes: {report: 1}}
---
name: already-going
title: A Job that someone else is deleting is left alone at its deadline
covers: [TTL-ALREADY-GOING]
steps:
  - create_job: {job: report, ttl: 2, finalizer: true}
  - set_phase: report
  - delete_job: report
  - advance: 4s
  - expect: {terminating: [report], reads: {report: 0}, deletes: {report: 0}}
---
name: finishes-while-going
title: A Job that finishes while it is being deleted is left alone
covers: [TTL-ALREADY-GOING]
steps:
  - create_job: {job: report, ttl: 0, finalizer: true}
  - delete_job: report
  - set_phase: report
  - advance: 2s
  - expect: {terminating: [report], reads: {report: 0}, deletes: {report: 0}}
---
name: deleted-before-deadline
title: The wake-up of a Job that is gone costs no API call
covers: [TTL-NO-POLLING]
steps:
  - create_job: {job: report, ttl: 2}
  - set_phase: report
  - delete_job: report
  - advance: 4s
  - expect: {gone: [report], reads: {report: 0}, deletes: {report: 0}}
---
name: replaced-between-read-and-delete
title: The precondition saves a Job that takes the name while the delete is on its way
covers: [TTL-DELETE-OPTIONS]
steps:
  - create_job: {job: report, ttl: 0}
  - stall: {call: delete, of: report}
  - set_phase: report
  - create_job: {job: report#2, ttl: 0}
  - mend: {call: delete, of: report}
  - advance: 2s
  - expect: {kept: [report#2], deletes: {report: 1}}
---
name: not-found-succeeds
title: NotFound on the delete is success
covers: [TTL-DELETE-NOT-FOUND]
when: {delete-not-found-succeeds: true}
steps:
  - create_job: {job: report, ttl: 0}
  - stall: {call: delete, of: report}
  - set_phase: report
  - freeze_cache
  - delete_job: report
  - mend: {call: delete, of: report}
  - advance: 2s
  - expect: {reads: {report: 1}, deletes: {report: 1}}
---
name: not-found-retried
title: NotFound on the delete is retried, and the next read ends the matter
covers: [TTL-DELETE-NOT-FOUND]
when: {delete-not-found-succeeds: false}
steps:
  - create_job: {job: report, ttl: 0}
  - stall: {call: delete, of: report}
  - set_phase: report
  - freeze_cache
  - delete_job: report
  - mend: {call: delete, of: report}
  - advance: 2s
  - expect: {reads: {report: 2}, deletes: {report: 1}}
---
name: success-is-not-retried
title: A delete that succeeds ends the work, even while the cache still shows the Job
covers: [TTL-RETRY]
steps:
  - create_job: {job: report, ttl: 1}
  - set_phase: report
  - freeze_cache
  - advance: 3s
  - expect: {gone: [report], reads: {report: 1}, deletes: {report: 1}}
---
name: cascade-after-a-user
title: A Job that its user deletes before the deadline takes its dependants along too
covers: [TTL-CASCADE]
steps:
  - create_job: {job: report, ttl: 600}
  - add_dependant: {job: report, name: settings}
  - set_phase: report
  - delete_job: report
  - expect: {gone: [report, settings]}
---
name: answer-lost
title: A delete that takes effect and is answered with an error is not sent to the Job's successor
covers: [TTL-SUCCESSOR]
steps:
  - create_job: {job: report, ttl: 0}
  - refuse: {call: delete, of: report, answer: lost, times: 1}
  - set_phase: report
  - expect: {gone: [report]}
  - create_job: {job: report#2, ttl: 3600}
  - set_phase: report#2
  - advance: 2s
  - expect: {kept: [report#2]}
