rejected-pod-backs-off:
  breaks: QUEUE-FAIL-PARKS
  edits:
    - in: SchedulingQueue._wake_on_return
      old: default=Wake.NO
      new: default=Wake.AFTER_BACKOFF
erring-pod-parks:
  breaks: QUEUE-FAIL-ERROR
  edits:
    - in: SchedulingQueue._wake_on_return
      old: not queued.all_rejectors or
      new: ''
return-overwrites-queued-pod:
  breaks: QUEUE-FAIL-REFUSED
  edits:
    - in: SchedulingQueue.fail
      old: return False
      new: self.delete(queued.pod)
refused-return-stays-in-flight:
  breaks: QUEUE-FAIL-REFUSED
  edits:
    - in: SchedulingQueue.fail
      old: return False
      new: self._in_flight[queued.pod.uid] = []; return False
return-after-done-parks:
  breaks: QUEUE-FAIL-AFTER-DONE
  edits:
    - in: SchedulingQueue.fail
      old: self._in_flight.pop(queued.pod.uid, None)
      new: self._in_flight.pop(queued.pod.uid, [])
backoff-grows-linearly:
  breaks: QUEUE-BACKOFF-DOUBLES
  edits:
    - in: BackoffQueue._end
      old: doubling(self._config.initial_backoff, self._config.max_backoff, failures)
      new: min(self._config.initial_backoff * failures, self._config.max_backoff)
backoff-starts-doubled:
  breaks: QUEUE-BACKOFF-DOUBLES
  edits:
    - in: BackoffQueue._end
      old: max_backoff, failures)
      new: max_backoff, failures + 1)
backoff-counts-from-add:
  breaks: QUEUE-BACKOFF-DOUBLES
  edits:
    - in: SchedulingQueue.fail
      old: queued.queued_at = self._clock.now()
      new: pass
backoff-unbounded:
  breaks: QUEUE-BACKOFF-BOUNDED
  edits:
    - in: BackoffQueue._end
      old: self._config.max_backoff, failures
      new: 2**62, failures
doubling-overflows:
  breaks: QUEUE-BACKOFF-BOUNDED
  reports: [kubernetes#105094]
  edits:
    - in: BackoffQueue._end
      old: doubling(self._config.initial_backoff, self._config.max_backoff, failures)
      new: min((((self._config.initial_backoff * 10**6 << failures - 1) + 2**63) % 2**64 - 2**63) // 10**6, self._config.max_backoff)
backoff-follows-attempts:
  breaks: QUEUE-BACKOFF-COUNTS
  edits:
    - in: BackoffQueue._end
      old: queued.errors or queued.rejections
      new: queued.attempts
rejection-keeps-error-count:
  breaks: QUEUE-BACKOFF-COUNTS
  edits:
    - in: SchedulingQueue.fail
      old: queued.errors = 0
      new: pass
error-resets-rejections:
  breaks: QUEUE-BACKOFF-COUNTS
  edits:
    - in: SchedulingQueue.fail
      old: queued.errors += 1
      new: queued.errors += 1; queued.rejections = 0
zero-maximum-waits-for-window:
  breaks: QUEUE-BACKOFF-OFF
  edits:
    - in: BackoffQueue._end
      old: or not self._config.max_backoff
      new: ''
flush-one-window-early:
  breaks: QUEUE-WINDOW-FLUSH
  edits:
    - in: BackoffQueue.put
      old: max(end, self._clock.now())
      new: max(end - SECOND, self._clock.now())
flush-one-window-late:
  breaks: QUEUE-WINDOW-FLUSH
  edits:
    - in: BackoffQueue.put
      old: max(end, self._clock.now())
      new: max(end + SECOND, self._clock.now())
window-rounded-to-nearest:
  breaks: QUEUE-WINDOW-FLUSH
  edits:
    - in: BackoffQueue._end
      old: queued.queued_at + delay
      new: queued.queued_at + delay + 500
flush-not-aligned:
  breaks: QUEUE-WINDOW-ALIGNED
  edits:
    - in: BackoffQueue.put
      old: max(end, self._clock.now())
      new: max(end + (SECOND - 1) * self._config.early_pop, self._clock.now())
    - in: BackoffQueue.__init__
      old: 0 if config.early_pop else
      new: ''
window-ordered-by-arrival:
  breaks: QUEUE-WINDOW-ORDER
  edits:
    - in: BackoffQueue.put
      old: '*order(queued, self._config.by_urgency)'
      new: queued.queued_at
priority-before-window:
  breaks: QUEUE-WINDOW-ORDER
  edits:
    - in: BackoffQueue.put
      old: (end, *order(
      new: (0, *order(
window-ignores-urgency:
  breaks: QUEUE-WINDOW-ORDER
  edits:
    - in: BackoffQueue.put
      old: self._config.by_urgency
      new: 'False'
windows-without-early-pop:
  breaks: QUEUE-WINDOW-OFF
  edits:
    - in: BackoffQueue._window
      old: if self._config.early_pop
      new: if True
aligned-without-early-pop:
  breaks: QUEUE-WINDOW-OFF
  edits:
    - in: BackoffQueue.__init__
      old: if config.early_pop
      new: if True
no-early-pop:
  breaks: QUEUE-EARLY-POP
  edits:
    - in: SchedulingQueue._take_first
      old: or self._backoff.early
      new: ''
early-pop-ignores-its-gate:
  breaks: QUEUE-EARLY-POP
  edits:
    - in: BackoffQueue.put
      old: self._config.early_pop and
      new: ''
backoff-before-active:
  breaks: QUEUE-EARLY-POP
  edits:
    - in: SchedulingQueue._take_first
      old: self._active or self._backoff.early
      new: self._backoff.early or self._active
erring-pod-popped-early:
  breaks: QUEUE-EARLY-POP-ERRORS
  edits:
    - in: BackoffQueue.put
      old: and queued.all_rejectors
      new: ''
