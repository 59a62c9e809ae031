# The least that looks like Volcano's Job CRD and policy to vcspec. It checks nothing of note.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: jobs.batch.volcano.sh
spec:
  group: batch.volcano.sh
  scope: Namespaced
  names: {kind: Job, plural: jobs}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: stand-in
spec:
  matchConstraints:
    resourceRules:
      - {operations: [CREATE], apiGroups: [batch.volcano.sh], apiVersions: ["*"], resources: [jobs]}
  validations:
    - expression: has(object.spec.tasks)
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: stand-in
spec:
  policyName: stand-in
  validationActions: [Deny]
