name: ttl-raised
title: Raising the TTL postpones a deadline that is already waited for
covers: [TTL-EDIT]
steps:
  - create_job: {job: report, ttl: 2}
  - set_phase: report
  - set_ttl: {job: report, ttl: 4}
  - advance: 3999ms
  - expect: {kept: [report]}
  - advance: 1ms
  - expect: {gone: [report]}
---
name: ttl-lowered
title: Lowering the TTL brings the deadline forward, still counted from the finish
covers: [TTL-EDIT]
steps:
  - create_job: {job: report, ttl: 600}
  - set_phase: report
  - advance: 1s
  - set_ttl: {job: report, ttl: 3}
  - advance: 1999ms
  - expect: {kept: [report]}
  - advance: 1ms
  - expect: {gone: [report]}
---
name: ttl-removed
title: Removing the TTL keeps a Job whose deadline was already waited for
covers: [TTL-EDIT, TTL-UNSET]
steps:
  - create_job: {job: report, ttl: 2}
  - set_phase: report
  - set_ttl: {job: report, ttl: null}
  - advance: 4s
  - expect: {kept: [report]}
---
name: ttl-added
title: Giving a TTL to a Job that finished long ago has it collected at once
covers: [TTL-EDIT]
steps:
  - create_job: report
  - set_phase: {job: report, at: -1h}
  - advance: 1s
  - expect: {kept: [report]}
  - set_ttl: {job: report, ttl: 60}
  - expect: {gone: [report]}
---
# volcano#789, volcano#3715
name: unrelated-update
title: Updates of a finished Job do not move its deadline
covers: [TTL-EDIT]
steps:
  - create_job: {job: report, ttl: 4}
  - set_phase: report
  - repeat:
      times: 3
      steps:
        - advance: 1s
        - touch_job: report
  - advance: 999ms
  - expect: {kept: [report]}
  - advance: 1ms
  - expect: {gone: [report]}
---
name: resumed
title: A Job that leaves its finished phase is kept past its old deadline
covers: [TTL-EDIT, TTL-UNFINISHED]
steps:
  - create_job: {job: report, ttl: 2}
  - set_phase: {job: report, phase: Failed}
  - set_phase: {job: report, phase: Running}
  - advance: 4s
  - expect: {kept: [report]}
---
name: finished-again
title: A Job that finishes a second time has the deadline of its second finish
covers: [TTL-EDIT]
steps:
  - create_job: {job: report, ttl: 3}
  - set_phase: {job: report, phase: Failed}
  - set_phase: {job: report, phase: Running}
  - advance: 1s
  - set_phase: report
  - advance: 2999ms
  - expect: {kept: [report]}
  - advance: 1ms
  - expect: {gone: [report]}
---
# volcano#5773
name: replaced
title: The wake-up of a Job that was replaced under its name leaves the new Job alone
covers: [TTL-FRESH-READ, TTL-UNFINISHED]
steps:
  - create_job: {job: report, ttl: 2}
  - set_phase: report
  - create_job: {job: report#2, ttl: 0}
  - advance: 4s
  - expect: {kept: [report#2], gone: [report]}
---
name: replaced-and-finished
title: A Job that takes the name of a finished one has its own deadline
covers: [TTL-FRESH-READ, TTL-DEADLINE]
steps:
  - create_job: {job: report, ttl: 2}
  - set_phase: report
  - create_job: {job: report#2, ttl: 4}
  - set_phase: report#2
  - advance: 3999ms
  - expect: {kept: [report#2]}
  - advance: 1ms
  - expect: {gone: [report#2]}
---
name: name-reused-after-collection
title: A name whose Job was collected can be used, and collected, again
covers: [TTL-DEADLINE]
steps:
  - create_job: {job: report, ttl: 0}
  - set_phase: report
  - expect: {gone: [report]}
  - create_job: {job: report#2, ttl: 0}
  - advance: 1s
  - expect: {kept: [report#2]}
  - set_phase: report#2
  - expect: {gone: [report#2]}
