name: editable
title: The webhook lets a Job be scaled and given another priority class
covers: [ADMIT-EDITABLE]
given: {admission: {webhook: true}}
steps:
  - admit_edit: {change: {minAvailable: 2}, outcome: accepted}
  - admit_edit: {change: {priorityClassName: urgent}, outcome: accepted}
  - admit_edit: {change: {tasks.0.replicas: 5}, outcome: accepted}
  - admit_edit: {change: {tasks.0.minAvailable: 2}, outcome: accepted}
---
name: editable-under-policy
title: The policy lets a Job be scaled and given another priority class
covers: [ADMIT-EDITABLE]
given: {admission: {policy: true}}
steps:
  - admit_edit:
      change:
        {minAvailable: 3, priorityClassName: urgent, tasks.0.replicas: 5, tasks.0.minAvailable: 3}
      outcome: accepted
---
name: ttl-frozen
title: The webhook refuses to raise, lower or remove a TTL, but not to leave it as it is
covers: [ADMIT-FROZEN-SPEC]
given: {admission: {webhook: true}}
steps:
  - admit_edit:
      {manifest: ten-minute-job.yaml, change: {ttlSecondsAfterFinished: 601}, outcome: refused}
  - admit_edit:
      {manifest: ten-minute-job.yaml, change: {ttlSecondsAfterFinished: 0}, outcome: refused}
  - admit_edit:
      {manifest: ten-minute-job.yaml, change: {ttlSecondsAfterFinished: null}, outcome: refused}
  - admit_edit:
      {manifest: ten-minute-job.yaml, change: {ttlSecondsAfterFinished: 600}, outcome: accepted}
---
name: ttl-not-added
title: The webhook refuses to give a TTL, even one of 0, to a Job that has none
covers: [ADMIT-FROZEN-SPEC]
given: {admission: {webhook: true, default_ttl: false}}
steps:
  - admit_edit: {change: {ttlSecondsAfterFinished: 600}, outcome: refused}
  - admit_edit: {change: {ttlSecondsAfterFinished: 0}, outcome: refused}
  - admit_edit: {change: {ttlSecondsAfterFinished: null}, outcome: accepted}
---
name: rest-frozen
title: The webhook refuses a change of the queue, the retries, an image or the tasks
covers: [ADMIT-FROZEN-SPEC]
given: {admission: {webhook: true}}
steps:
  - add_queue: research
  - admit_edit: {change: {queue: research}, outcome: refused}
  - admit_edit: {set: {maxRetry: 3}, change: {maxRetry: 4}, outcome: refused}
  - admit_edit: {change: {tasks.0.template.spec.containers.0.image: alpine}, outcome: refused}
  - admit_edit: {change: {tasks.0.name: renamed}, outcome: refused}
  - admit_edit:
      change:
        tasks.1:
          name: second
          replicas: 1
          template: {spec: {containers: [{name: main, image: busybox}]}}
      outcome: refused
---
name: claim-name
title: The name of a claim may change only if the Job has the claim made
covers: [ADMIT-FROZEN-SPEC]
given: {admission: {webhook: true}}
steps:
  - admit_edit:
      set: &own-claim
        volumes:
          - mountPath: /data
            volumeClaim: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
      change: {volumes.0.volumeClaimName: made-for-it}
      outcome: accepted
  - admit_edit: {set: *own-claim, change: {volumes.0.mountPath: /other}, outcome: refused}
  - admit_edit:
      set: {volumes: [{mountPath: /data, volumeClaimName: shared}]}
      change: {volumes.0.volumeClaimName: another}
      outcome: refused
---
# volcano#5741
name: named-claim
title: A Job whose claim the controller has named can still be scaled
covers: [ADMIT-EDITABLE]
given: {admission: {webhook: true}}
steps:
  - admit_edit:
      set:
        volumes:
          - mountPath: /data
            volumeClaimName: made-for-it
            volumeClaim: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
      change: {tasks.0.replicas: 2}
      outcome: accepted
---
name: no-hiding-behind-an-editable-field
title: An allowed change does not carry a change of the TTL through with it
covers: [ADMIT-FROZEN-SPEC, ADMIT-EDITABLE]
given: {admission: {webhook: true}}
steps:
  - admit_edit: {manifest: ten-minute-job.yaml, change: {tasks.0.replicas: 2}, outcome: accepted}
  - admit_edit:
      manifest: ten-minute-job.yaml
      change: {tasks.0.replicas: 2, ttlSecondsAfterFinished: 1200}
      outcome: refused
---
name: policy-freezes-queue
title: The policy refuses a change of queue
covers: [ADMIT-POLICY-FROZEN]
given: {admission: {policy: true}}
steps:
  - admit_edit: {change: {queue: research}, outcome: refused}
  - admit_edit: {change: {queue: default}, outcome: accepted}
---
name: policy-freezes-task-count
title: The policy refuses another task
covers: [ADMIT-POLICY-FROZEN]
given: {admission: {policy: true}}
steps:
  - admit_edit:
      change: &second-task
        tasks.1:
          name: second
          replicas: 1
          template: {spec: {containers: [{name: main, image: busybox}]}}
      outcome: refused
  - admit_job: {set: *second-task, outcome: accepted}
---
name: policy-leaves-ttl-free
title: With the policy and no webhook, a TTL can be raised or removed
covers: [ADMIT-POLICY-FROZEN]
given: {admission: {policy: true, webhook: false}}
steps:
  - admit_edit:
      {manifest: ten-minute-job.yaml, change: {ttlSecondsAfterFinished: 1200}, outcome: accepted}
  - admit_edit:
      {manifest: ten-minute-job.yaml, change: {ttlSecondsAfterFinished: null}, outcome: accepted}
