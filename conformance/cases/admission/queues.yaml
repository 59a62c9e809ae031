name: must-exist
title: A Job is refused until its queue exists
covers: [ADMIT-QUEUE]
given: {admission: {webhook: true}}
steps:
  - admit_job: {set: {queue: research}, outcome: refused}
  - add_queue: research
  - admit_job: {set: {queue: research}, outcome: accepted}
---
name: must-be-open
title: A Closed queue takes no Jobs
covers: [ADMIT-QUEUE]
given: {admission: {webhook: true}}
steps:
  - add_queue: {queue: retired, state: Closed}
  - admit_job: {set: {queue: retired}, outcome: refused}
  - admit_job: {set: {queue: default}, outcome: accepted}
---
name: not-root
title: The root queue takes no Jobs
covers: [ADMIT-QUEUE]
given: {admission: {webhook: true}}
steps:
  - admit_job: {set: {queue: root}, outcome: refused}
  - admit_job: {set: {queue: default}, outcome: accepted}
---
name: must-be-a-leaf
title: A queue stops taking Jobs when it gets a child, which takes them
covers: [ADMIT-QUEUE]
given: {admission: {webhook: true}}
steps:
  - add_queue: research
  - admit_job: {set: {queue: research}, outcome: accepted}
  - add_queue: {queue: vision, parent: research}
  - admit_job: {set: {queue: research}, outcome: refused}
  - admit_job: {set: {queue: vision}, outcome: accepted}
---
name: only-the-webhook-checks
title: Without the webhook, a Job may name a queue that does not exist
covers: [ADMIT-QUEUE, ADMIT-LAYERS]
given: {admission: {crd: true, webhook: false}}
steps:
  - admit_job: {set: {queue: nowhere}, outcome: accepted}
---
name: none-means-default
title: A Job that names no queue is given the default one
covers: [ADMIT-QUEUE]
given: {admission: {crd: true, webhook: true}}
steps:
  - admit_job: {set: {queue: null}, outcome: accepted}
