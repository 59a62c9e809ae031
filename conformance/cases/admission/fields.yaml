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
