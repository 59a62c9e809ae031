format: 1
known_failures:
  - {case: queue/order/priority, defect: no priorities yet, step: 4}
  - {case: scheduler/gates/gated, defect: binds-gated-pods}
