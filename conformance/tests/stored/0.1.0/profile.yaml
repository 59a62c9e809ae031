format: 1
like: kubernetes-1.35
behaviours:
  pop-clears-rejectors: false
defects:
- admitted-add-drifts
- backoff-off-needs-hints
- deleted-woken-pod-counts
- dropped-entry-counts
- refused-add-drifts
- sweep-skips-gated
- update-copies-parked-pod
- update-copies-popped-pod
- update-needs-old-pod
