# volcano#167
name: negative
title: The schema refuses a TTL of -1, and accepts 0
covers: [ADMIT-TTL-MINIMUM]
given: {admission: {crd: true}}
steps:
  - admit_job: {set: {ttlSecondsAfterFinished: -1}, outcome: refused}
  - admit_job: {set: {ttlSecondsAfterFinished: 0}, outcome: accepted, ttl: 0}
---
name: negative-under-policy
title: With the policy in force, a TTL of -1 is refused and 0 is accepted
covers: [ADMIT-TTL-MINIMUM]
given: {admission: {policy: true}}
steps:
  - admit_job: {set: {ttlSecondsAfterFinished: -1}, outcome: refused}
  - admit_job: {set: {ttlSecondsAfterFinished: 0}, outcome: accepted}
---
name: negative-by-edit
title: An edit cannot make a TTL negative
covers: [ADMIT-TTL-MINIMUM, ADMIT-LAYERS]
given: {admission: {crd: true, webhook: false}}
steps:
  - admit_edit:
      set: {ttlSecondsAfterFinished: 60}
      change: {ttlSecondsAfterFinished: -1}
      outcome: refused
  - admit_edit:
      set: {ttlSecondsAfterFinished: 60}
      change: {ttlSecondsAfterFinished: 0}
      outcome: accepted
---
name: minimum-is-not-the-webhooks
title: The webhook alone does not refuse a negative TTL
covers: [ADMIT-TTL-MINIMUM, ADMIT-LAYERS]
given: {admission: {webhook: true, crd: false, policy: false}}
steps:
  - admit_job: {set: {ttlSecondsAfterFinished: -1}, outcome: accepted}
---
name: string
title: A TTL in quotes is refused
covers: [ADMIT-TTL-INTEGER]
given: {admission: {crd: true}}
steps:
  - admit_job: {set: {ttlSecondsAfterFinished: "600"}, outcome: refused}
  - admit_job: {set: {ttlSecondsAfterFinished: 10m}, outcome: refused}
  - admit_job: {set: {ttlSecondsAfterFinished: 600}, outcome: accepted, ttl: 600}
---
name: fraction
title: A TTL of 1.5 is refused, and 600.0 is stored as 600
covers: [ADMIT-TTL-INTEGER]
given: {admission: {crd: true}}
steps:
  - admit_job: {set: {ttlSecondsAfterFinished: 1.5}, outcome: refused}
  - admit_job: {set: {ttlSecondsAfterFinished: 600.0}, outcome: accepted, ttl: 600}
---
name: every-whole-number
title: A Job that is accepted with no TTL is accepted with 0, 1 or 600.0
covers: [ADMIT-TTL-INTEGER, ADMIT-TTL-MINIMUM]
given: {admission: {crd: true}}
steps:
  - admit_job: {outcome: accepted}
  - admit_job: {set: {ttlSecondsAfterFinished: 0}, outcome: accepted, ttl: 0}
  - admit_job: {set: {ttlSecondsAfterFinished: 1}, outcome: accepted, ttl: 1}
  - admit_job: {set: {ttlSecondsAfterFinished: 600.0}, outcome: accepted, ttl: 600}
---
name: boolean
title: A TTL of true is not taken for 1
covers: [ADMIT-TTL-INTEGER]
given: {admission: {crd: true}}
steps:
  - admit_job: {set: {ttlSecondsAfterFinished: true}, outcome: refused}
  - admit_job: {set: {ttlSecondsAfterFinished: 1}, outcome: accepted, ttl: 1}
---
name: null-is-unset
title: A TTL of null, like none at all, is stored as no TTL
covers: [ADMIT-TTL-INTEGER, ADMIT-DEFAULT-TTL]
given: {admission: {crd: true, default_ttl: false}}
steps:
  - admit_job: {set: {ttlSecondsAfterFinished: null}, outcome: accepted, ttl: null}
  - admit_job: {outcome: accepted, ttl: null}
---
name: webhook-needs-an-integer
title: The webhook refuses a TTL that it cannot read as an integer
covers: [ADMIT-TTL-INTEGER, ADMIT-SURVIVES]
given: {admission: {webhook: true}}
steps:
  - admit_job: {set: {ttlSecondsAfterFinished: "600"}, outcome: refused}
  - admit_job: {set: {ttlSecondsAfterFinished: 1.5}, outcome: refused}
  - admit_job: {set: {ttlSecondsAfterFinished: 600}, outcome: accepted}
  - admit_job: {manifest: ten-minute-job.yaml, outcome: accepted}
---
name: largest
title: The largest int32 is stored as it is
covers: [ADMIT-TTL-INT32]
given: {admission: {crd: true}}
steps:
  - admit_job: {set: {ttlSecondsAfterFinished: 2147483647}, outcome: accepted, ttl: 2147483647}
---
name: beyond-int32-passes-the-schema
title: Before Kubernetes 1.36 and without the webhook, a TTL that no int32 holds is accepted
covers: [ADMIT-TTL-INT32]
given: {admission: {crd: true, webhook: false, formats: false}}
steps:
  - admit_job: {set: {ttlSecondsAfterFinished: 2147483648}, outcome: accepted, ttl: 2147483648}
---
name: beyond-int32-fails-the-format
title: From Kubernetes 1.36 on, the schema accepts the largest int32, and refuses one more
covers: [ADMIT-TTL-INT32]
given: {admission: {crd: true, webhook: false, formats: true}}
steps:
  - admit_job: {set: {ttlSecondsAfterFinished: 2147483647}, outcome: accepted}
  - admit_job: {set: {ttlSecondsAfterFinished: 2147483648}, outcome: refused}
---
name: beyond-int32-fails-the-webhook
title: The webhook accepts the largest int32, and refuses one more
covers: [ADMIT-TTL-INT32]
given: {admission: {webhook: true}}
steps:
  - admit_job: {set: {ttlSecondsAfterFinished: 2147483647}, outcome: accepted}
  - admit_job: {set: {ttlSecondsAfterFinished: 2147483648}, outcome: refused}
