# Faults that are nothing but the breach of a guarantee.
pod-dropped-when-old:
  breaks: QUEUE-NOT-LOST
  guarantee: QUEUE-NOT-LOST
  edits:
    - in: PriorityQueue.pop
      old: if self.config.hints_on and
      new: if self._clock.now() - queued.queued_at > 1800 * SECOND or self.config.hints_on and
activate-copies-popped-pod:
  breaks: QUEUE-HANDED-ONCE
  guarantee: QUEUE-HANDED-ONCE
  edits:
    - in: PriorityQueue.activate
      old: self._hold(Event('*', '*', pod.uid))
      new: self.done(pod.uid); self.add(pod)
activate-adds-unknown-pod:
  breaks: QUEUE-STAYS-DELETED
  guarantee: QUEUE-STAYS-DELETED
  edits:
    - in: PriorityQueue.activate
      old: self._last_event_cycle = self.cycle
      new: self._last_event_cycle = self.cycle; self.get(pod.key) or pod.uid in self._in_flight or self.add(pod)
parked-pod-keeps-old-content:
  breaks: QUEUE-LATEST-VERSION
  guarantee: QUEUE-LATEST-VERSION
  edits:
    - old: self._update_parked(queued, old)
      new: self._update_parked(queued, old); queued.pod = old
retry-loses-priority:
  breaks: QUEUE-PRIORITY
  guarantee: QUEUE-PRIORITY
  edits:
    - old: -queued.pod.priority
      new: (0 if queued.attempts else -queued.pod.priority)
blocked-pop-gives-up:
  breaks: QUEUE-POP-WAKES
  guarantee: QUEUE-POP-WAKES
  edits:
    - in: QueueAdapter.settle
      old: or self._closed
      new: or True
close-leaves-pops-blocked:
  breaks: QUEUE-CLOSE-RELEASES
  guarantee: QUEUE-CLOSE-RELEASES
  edits:
    - in: QueueAdapter.settle
      old: or self._closed
      new: ''
error-after-rejection-parks:
  breaks: QUEUE-RETRY
  guarantee: QUEUE-RETRY
  reports: [kubernetes#120334]
  edits:
    - in: _wake_on_return
      old: not queued.all_rejectors or
      new: not queued.rejections or
retries-run-out:
  breaks: QUEUE-RETRY
  guarantee: QUEUE-RETRY
  edits:
    - old: 'events is None:'
      new: |-
        events is None:
                if queued.errors > 15: return Wake.NO
event-ends-error-backoff:
  breaks: QUEUE-NO-HOT-LOOP
  guarantee: QUEUE-NO-HOT-LOOP
  edits:
    - old: 'events is None:'
      new: |-
        events is None:
                if events and self.config.hints_on: return Wake.AT_ONCE
event-wakes-one-pod:
  breaks: QUEUE-EVENT-HEARD
  guarantee: QUEUE-EVENT-HEARD
  edits:
    - in: _offer
      old: in candidates
      new: in candidates[:1]
activate-misses-parked:
  breaks: QUEUE-ACTIVATE-HEARD
  guarantee: QUEUE-ACTIVATE-HEARD
  edits:
    - in: PriorityQueue.activate
      old: self._to_active(queued)
      new: pass
swept-only-once:
  breaks: QUEUE-NOT-STRANDED
  guarantee: QUEUE-NOT-STRANDED
  edits:
    - old: queued.swept_at = now
      new: queued.swept_at = 2**62
sweep-forces-gates:
  breaks: QUEUE-GATE-HOLDS
  guarantee: QUEUE-GATE-HOLDS
  edits:
    - old: self._offer(WILDCARD, overdue, ask_gates=True)
      new: self._offer(WILDCARD, overdue); [self._to_active(q, True) for q in overdue if q.gated_by]
update-misses-gated-pod:
  breaks: QUEUE-GATE-FREED
  guarantee: QUEUE-GATE-FREED
  edits:
    - in: _update_parked
      old: queued.pod.key in self._parked
      new: queued.pod.key in self._parked and not queued.gated_by
crashes-without-old-pod:
  breaks: QUEUE-SURVIVES
  guarantee: QUEUE-SURVIVES
  edits:
    - in: PriorityQueue.update_without_old
      old: self.add(pod)
      new: 1 / 0
