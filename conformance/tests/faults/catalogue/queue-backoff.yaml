rejected-pod-backs-off:
  breaks: QUEUE-FAIL-PARKS
  guarantee: QUEUE-NO-HOT-LOOP
  edits:
    - old: default=Wake.NO
      new: default=Wake.AFTER_BACKOFF
erring-pod-parks:
  breaks: QUEUE-FAIL-ERROR
  guarantee: QUEUE-RETRY
  edits:
    - in: _wake_on_return
      old: not queued.all_rejectors or
      new: ''
return-overwrites-queued-pod:
  breaks: QUEUE-FAIL-REFUSED
  guarantee: QUEUE-NOT-LOST
  edits:
    - in: PriorityQueue
      old: return False
      new: self.delete(queued.pod)
refused-return-stays-in-flight:
  breaks: QUEUE-FAIL-REFUSED
  guarantee: QUEUE-NOT-LOST
  edits:
    - in: PriorityQueue
      old: return False
      new: self._in_flight[queued.pod.uid] = []; return False
return-after-done-parks:
  breaks: QUEUE-FAIL-AFTER-DONE
  guarantee: QUEUE-EVENT-HEARD
  edits:
    - old: self._in_flight.pop(queued.pod.uid, None)
      new: self._in_flight.pop(queued.pod.uid, [])
backoff-grows-linearly:
  breaks: QUEUE-BACKOFF-DOUBLES
  guarantee: none
  edits:
    - old: doubling(self._config.initial_backoff, self._config.max_backoff, failures)
      new: min(self._config.initial_backoff * failures, self._config.max_backoff)
backoff-starts-doubled:
  breaks: QUEUE-BACKOFF-DOUBLES
  guarantee: none
  edits:
    - old: max_backoff, failures)
      new: max_backoff, failures + 1)
backoff-counts-from-add:
  breaks: QUEUE-BACKOFF-DOUBLES
  guarantee: QUEUE-NO-HOT-LOOP
  edits:
    - old: queued.queued_at = self._clock.now()
      new: pass
backoff-unbounded:
  breaks: QUEUE-BACKOFF-BOUNDED
  guarantee: QUEUE-RETRY
  edits:
    - old: self._config.max_backoff, failures
      new: 2**62, failures
doubling-overflows:
  breaks: QUEUE-BACKOFF-BOUNDED
  guarantee: none
  reports: [kubernetes#105094]
  edits:
    - old: doubling(self._config.initial_backoff, self._config.max_backoff, failures)
      new: min((((self._config.initial_backoff * 10**6 << failures - 1) + 2**63) % 2**64 - 2**63) // 10**6, self._config.max_backoff)
backoff-follows-attempts:
  breaks: QUEUE-BACKOFF-COUNTS
  guarantee: none
  edits:
    - old: queued.errors or queued.rejections
      new: queued.attempts
rejection-keeps-error-count:
  breaks: QUEUE-BACKOFF-COUNTS
  guarantee: none
  edits:
    - old: queued.errors = 0
      new: pass
error-resets-rejections:
  breaks: QUEUE-BACKOFF-COUNTS
  guarantee: none
  edits:
    - old: queued.errors += 1
      new: queued.errors += 1; queued.rejections = 0
zero-maximum-waits-for-window:
  breaks: QUEUE-BACKOFF-OFF
  guarantee: none
  edits:
    - old: or not self._config.max_backoff
      new: ''
flush-one-window-early:
  breaks: QUEUE-WINDOW-FLUSH
  guarantee: none
  edits:
    - old: max(end, self._clock.now())
      new: max(end - SECOND, self._clock.now())
flush-one-window-late:
  breaks: QUEUE-WINDOW-FLUSH
  guarantee: none
  edits:
    - old: max(end, self._clock.now())
      new: max(end + SECOND, self._clock.now())
window-rounded-to-nearest:
  breaks: QUEUE-WINDOW-FLUSH
  guarantee: none
  edits:
    - old: queued.queued_at + delay
      new: queued.queued_at + delay + 500
flush-not-aligned:
  breaks: QUEUE-WINDOW-ALIGNED
  guarantee: none
  edits:
    - old: max(end, self._clock.now())
      new: max(end + (SECOND - 1) * self._config.early_pop, self._clock.now())
    - old: 0 if config.early_pop else
      new: ''
window-ordered-by-arrival:
  breaks: QUEUE-WINDOW-ORDER
  guarantee: none
  edits:
    - old: '*order(queued, self._config.by_urgency)'
      new: queued.queued_at
priority-before-window:
  breaks: QUEUE-WINDOW-ORDER
  guarantee: none
  edits:
    - old: (end, *order(
      new: (0, *order(
window-ignores-urgency:
  breaks: QUEUE-WINDOW-ORDER
  guarantee: none
  edits:
    - old: self._config.by_urgency
      new: 'False'
windows-without-early-pop:
  breaks: QUEUE-WINDOW-OFF
  guarantee: none
  edits:
    - in: _window
      old: if self._config.early_pop
      new: if True
aligned-without-early-pop:
  breaks: QUEUE-WINDOW-OFF
  guarantee: none
  edits:
    - old: if config.early_pop
      new: if True
no-early-pop:
  breaks: QUEUE-EARLY-POP
  guarantee: none
  edits:
    - old: or self._backoff.early
      new: ''
early-pop-ignores-its-gate:
  breaks: QUEUE-EARLY-POP
  guarantee: QUEUE-GATE-HOLDS
  edits:
    - old: self._config.early_pop and
      new: ''
backoff-before-active:
  breaks: QUEUE-EARLY-POP
  guarantee: QUEUE-PRIORITY
  edits:
    - old: self._active or self._backoff.early
      new: self._backoff.early or self._active
erring-pod-popped-early:
  breaks: QUEUE-EARLY-POP-ERRORS
  guarantee: QUEUE-NO-HOT-LOOP
  edits:
    - old: and queued.all_rejectors
      new: ''
backoff-off-needs-hints:
  breaks: QUEUE-BACKOFF-OFF
  guarantee: none
  defect: backoff-off-needs-hints
failures-forgotten:
  breaks: QUEUE-BACKOFF-DOUBLES
  guarantee: none
  reports: [kubernetes#87616]
  edits:
    - old: queued.attempts += 1
      new: queued.attempts += 1; queued.rejections *= self._clock.now() - queued.queued_at < 20000
