format: 1
accept:
  - difference: lost:queue/gauges
    reason: Our queue has no metrics.
  - difference: unexplained:0123456789
    reason: Reviewed.
