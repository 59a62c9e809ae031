name: given
title: A Job with no TTL is given the cluster's default
covers: [ADMIT-DEFAULT-TTL]
given: {admission: {default_ttl: true}}
steps:
  - admit_job: {outcome: accepted, ttl: 600}
---
name: given-for-null
title: A TTL of null is given the default too
covers: [ADMIT-DEFAULT-TTL, ADMIT-TTL-INTEGER]
given: {admission: {crd: true, default_ttl: true}}
steps:
  - admit_job: {set: {ttlSecondsAfterFinished: null}, outcome: accepted, ttl: 600}
---
name: own-value-stays
title: A Job's own TTL stays, whether shorter or longer than the default
covers: [ADMIT-DEFAULT-TTL]
given: {admission: {default_ttl: true}}
steps:
  - admit_job: {set: {ttlSecondsAfterFinished: 30}, outcome: accepted, ttl: 30}
  - admit_job: {set: {ttlSecondsAfterFinished: 86400}, outcome: accepted, ttl: 86400}
---
name: zero-stays
title: A TTL of 0 is not taken for no TTL
covers: [ADMIT-DEFAULT-TTL]
given: {admission: {default_ttl: true}}
steps:
  - admit_job: {set: {ttlSecondsAfterFinished: 0}, outcome: accepted, ttl: 0}
---
name: bad-value-is-not-mended
title: A negative TTL is refused, not replaced by the default
covers: [ADMIT-DEFAULT-TTL, ADMIT-TTL-MINIMUM]
given: {admission: {crd: true, default_ttl: true}}
steps:
  - admit_job: {set: {ttlSecondsAfterFinished: -1}, outcome: refused}
  - admit_job: {outcome: accepted, ttl: 600}
---
name: none-from-the-webhook
title: With no default in force, the webhook accepts a TTL of 0 or none, and leaves each as it is
covers: [ADMIT-DEFAULT-TTL, ADMIT-TTL-MINIMUM]
given: {admission: {webhook: true, default_ttl: false}}
steps:
  - admit_job: {outcome: accepted, ttl: null}
  - admit_job: {set: {ttlSecondsAfterFinished: 0}, outcome: accepted, ttl: 0}
