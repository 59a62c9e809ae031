# Mutants that behave as the model does. A survivor that a user of the models could tell from it,
# such as a changed default, is not listed, and counts as missed. A mutant is named by its
# definition and the words that change, with a number where that definition has several alike.
- reason: Only a type changes, and nothing runs it.
  mutants:
  - 'Manifest: Mapping [ str , Any ] -> None'
  - 'Status: "ok" -> "XXokXX"'
  - 'Status: "ok" -> "OK"'
  - 'Status: "not_found" -> "XXnot_foundXX"'
  - 'Status: "not_found" -> "NOT_FOUND"'
  - 'Status: "conflict" -> "XXconflictXX"'
  - 'Status: "conflict" -> "CONFLICT"'
  - 'Status: "error" -> "XXerrorXX"'
  - 'Status: "error" -> "ERROR"'
  - 'Task: Generator [ None , None , None ] -> None'
  - 'Hints: Mapping [ str , Mapping [ str , str ] ] -> None'
  - 'Value: "Value" -> None'
  - 'Value: "Value" -> "XXValueXX"'
  - 'Value: "Value" -> "value"'
  - 'Value: "Value" -> "VALUE"'
  - 'Candidates: dict [ str , int ] -> None'
  - 'Rank: tuple [ int ,...] -> None'
  - 'Place: "active" -> "ACTIVE"'
  - 'Place: "active" -> "XXactiveXX"'
  - 'Place: "backoff" -> "BACKOFF"'
  - 'Place: "backoff" -> "XXbackoffXX"'
  - 'Place: "parked" -> "PARKED"'
  - 'Place: "parked" -> "XXparkedXX"'
  - 'Place: Literal [ "active" , "backoff" , "parked" ] -> None'
  - 'T: "T" -> "XXTXX"'
  - 'T: "T" -> "t"'
  - 'T: "T" -> None'
  - '_Version: tuple [ Node , int , int ] -> None'
- reason: Only the wording of a refusal changes, which is not specified.
  mutants:
  - 'Admission.update: "the queue cannot change" -> None'
  - 'Admission.update: "the queue cannot change" -> "XXthe queue cannot changeXX"'
  - 'Admission.update: "the queue cannot change" -> "THE QUEUE CANNOT CHANGE"'
  - 'Admission.update: "the number of tasks cannot change" -> None'
  - 'Admission.update: "the number of tasks cannot change" -> "XXthe number of tasks cannot changeXX"'
  - 'Admission.update: "the number of tasks cannot change" -> "THE NUMBER OF TASKS CANNOT CHANGE"'
  - 'Admission.update: "only minAvailable, priorityClassName and task sizes can change" -> None'
  - 'Admission.update: "only minAvailable, priorityClassName and task sizes can change" -> "XXonly minAvailable, priorityClassName and task sizes can changeXX"'
  - 'Admission.update: "only minAvailable, priorityClassName and task sizes can change" -> "only minavailable, priorityclassname and task sizes can change"'
  - 'Admission.update: "only minAvailable, priorityClassName and task sizes can change" -> "ONLY MINAVAILABLE, PRIORITYCLASSNAME AND TASK SIZES CAN CHANGE"'
  - 'Admission._queue_refusals: "the root queue takes no Jobs" -> "XXthe root queue takes no JobsXX"'
  - 'Admission._queue_refusals: "the root queue takes no Jobs" -> "the root queue takes no jobs"'
  - 'Admission._queue_refusals: "the root queue takes no Jobs" -> "THE ROOT QUEUE TAKES NO JOBS"'
- reason: One false value takes the place of another, where only its truth is read.
  mutants:
  - 'Queue.parent: None -> ""'
  - 'Admission.create: [ ] -> None'
  - 'Collector._work.succeeded: False -> None'
  - 'Job.deleting: False -> None'
  - 'Pod.urgency: None -> ""'
  - 'QueuedPod.gated_by: None -> ""'
  - 'PriorityQueue.__init__: False -> None'
  - 'Submitted.node: None -> ""'
  - 'WorkQueue.take: False -> None'
  - 'WorkQueue.take: False -> None (2)'
- reason: 'The value is never read: it is set first, or belongs to a refusal, or is thrown away.'
  mutants:
  - 'Review.warnings: field ( default_factory = list ) -> None'
  - 'Review.ttl: None -> ""'
  - 'Job.finished_at: None -> ""'
  - 'QueuedPod.cycle: 0 -> None'
  - 'QueuedPod.cycle: 0 -> 1'
  - 'WILDCARD: ANY -> None (2)'
  - 'QueueConfig.send_patch: None -> 0'
  - 'Faults.watcher: None -> 0'
  - 'SchedulingQueue.__init__: None -> 0'
  - 'WorkQueue.add: None -> ""'
- reason: Any value does that differs from those it is compared with, or is ordered as before.
  mutants:
  - 'Node.generation: 0 -> 1'
  - 'Scheduler._reserve: 1 -> 2'
  - 'resume: "ended" -> "XXendedXX"'
  - 'resume: "ended" -> "ENDED"'
  - 'Wake.AT_ONCE: 2 -> 3'
  - 'Job.phase: "Pending" -> None'
  - 'Job.phase: "Pending" -> "XXPendingXX"'
  - 'Job.phase: "Pending" -> "pending"'
  - 'Job.phase: "Pending" -> "PENDING"'
  - 'PriorityQueue.__init__: 1 -> 2'
  - 'Submitted.message: "" -> None'
  - 'Submitted.message: "" -> "XXXX"'
  - 'Scheduler._serve_bind: "conflict" -> "XXconflictXX"'
  - 'Scheduler._serve_bind: "conflict" -> "CONFLICT"'
- reason: 'Any moment long past does: the clock shows a time since 1970.'
  mutants:
  - 'BackoffQueue._end: 0 -> 1'
  - 'QueuedPod.swept_at: 0 -> 1'
- reason: Any answer of a hint but skip or match is Queue.
  mutants:
  - 'HINTS: "queue" -> "XXqueueXX"'
  - 'HINTS: "queue" -> "QUEUE"'
- reason: The name of the scheduler's plugin is not specified.
  mutants:
  - 'FIT: "Fit" -> None'
  - 'FIT: "Fit" -> "XXFitXX"'
  - 'FIT: "Fit" -> "fit"'
  - 'FIT: "Fit" -> "FIT"'
- reason: Nothing follows a bind that succeeded, so it need not be answered.
  mutants:
  - 'Scheduler._serve_bind: "ok" -> None'
- reason: A pod that has been bound has no gate to remove.
  mutants:
  - 'BinderEditsCachedPod._on_bound: False -> None'
  - 'BinderEditsCachedPod._on_bound: False -> True'
- reason: The same number, or the same wake-up put again.
  mutants:
  - 'RETRY_SPACING: // -> /'
  - 'WorkQueue.add_after: < -> <='
