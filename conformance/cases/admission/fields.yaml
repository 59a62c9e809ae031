name: ten-minute-job
title: The ten-minute Job passes strict validation with no warning
covers: [ADMIT-STRICT-FIELDS]
given: {admission: {crd: true}}
steps:
  - admit_job:
      {manifest: ten-minute-job.yaml, strict: true, outcome: accepted, ttl: 600, warned: false}
  - admit_job: {manifest: ten-minute-job.yaml, outcome: accepted, warned: false}
---
name: misplaced-strict
title: Strict validation refuses imagePullPolicy on the pod
covers: [ADMIT-STRICT-FIELDS]
given: {admission: {crd: true}}
steps:
  - admit_job: {manifest: pull-policy-on-pod-job.yaml, strict: true, outcome: refused}
  - admit_job: {manifest: ten-minute-job.yaml, strict: true, outcome: accepted}
---
name: misplaced-warned
title: Without strict validation, imagePullPolicy on the pod is accepted with a warning
covers: [ADMIT-STRICT-FIELDS]
given: {admission: {crd: true}}
steps:
  - admit_job: {manifest: pull-policy-on-pod-job.yaml, outcome: accepted, ttl: 600, warned: true}
---
name: container-fields
title: Every other field of a container is unknown on the pod too
covers: [ADMIT-STRICT-FIELDS]
given: {admission: {crd: true}}
steps:
  - admit_job: {set: {tasks.0.template.spec.args: [a]}, outcome: accepted, warned: true}
  - admit_job: {set: {tasks.0.template.spec.command: [a]}, outcome: accepted, warned: true}
  - admit_job: {set: {tasks.0.template.spec.env: []}, outcome: accepted, warned: true}
  - admit_job: {set: {tasks.0.template.spec.image: a}, outcome: accepted, warned: true}
  - admit_job: {set: {tasks.0.template.spec.ports: []}, outcome: accepted, warned: true}
  - admit_job: {set: {tasks.0.template.spec.volumeMounts: []}, outcome: accepted, warned: true}
---
name: strict-keeps-other-refusals
title: Strict validation adds refusals, and takes none away
covers: [ADMIT-STRICT-FIELDS, ADMIT-TTL-MINIMUM]
given: {admission: {crd: true}}
steps:
  - admit_job: {set: {ttlSecondsAfterFinished: -1}, strict: true, outcome: refused}
---
name: only-the-schema-checks
title: The webhook alone does not notice an unknown field
covers: [ADMIT-STRICT-FIELDS]
given: {admission: {crd: false, webhook: true}}
steps:
  - admit_job: {manifest: pull-policy-on-pod-job.yaml, strict: true, outcome: accepted}
