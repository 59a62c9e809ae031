events-in-flight-lost:
  breaks: QUEUE-IN-FLIGHT-EVENTS
  edits:
    - old: events.append(event)
      new: pass
only-last-event-kept:
  breaks: QUEUE-IN-FLIGHT-EVENTS
  edits:
    - old: events.append(event)
      new: events[:] = [event]
events-before-pop-count:
  breaks: QUEUE-IN-FLIGHT-EVENTS
  edits:
    - old: self._in_flight[queued.pod.uid] = []
      new: self._in_flight[queued.pod.uid] = sum(self._in_flight.values(), [])
any-plugin-wakes:
  breaks: QUEUE-HINT-OWN
  edits:
    - old: in queued.all_rejectors
      new: in hints
skip-wakes:
  breaks: QUEUE-HINT-OWN
  edits:
    - old: answer != 'skip'
      new: 'True'
resource-ignored:
  breaks: QUEUE-EVENT-MATCH
  edits:
    - old: resource in (ANY, self.resource)
      new: 'True'
update-covers-no-kind:
  breaks: QUEUE-EVENT-MATCH
  edits:
    - old: action == 'Update'
      new: 'False'
hint-error-skips:
  breaks: QUEUE-HINT-ERROR
  edits:
    - old: answer != 'skip'
      new: answer == 'queue'
pending-pod-backs-off:
  breaks: QUEUE-HINT-PENDING
  edits:
    - old: Wake.AT_ONCE
      new: Wake.AFTER_BACKOFF
any-hint-skips-backoff-if-pending:
  breaks: QUEUE-HINT-PENDING
  edits:
    - old: in_favour & queued.pending
      new: in_favour and queued.pending
waking-skips-backoff:
  breaks: QUEUE-WAKE-BACKOFF
  edits:
    - old: wake_for(queued, event, hints)
      new: wake_for(queued, event, hints) and Wake.AT_ONCE
woken-pod-leaves-window-early:
  breaks: QUEUE-WAKE-BACKOFF
  edits:
    - in: is_backing_off
      old: '>='
      new: '>'
named-wildcard-wakes-all:
  breaks: QUEUE-WILDCARD
  edits:
    - old: event.about in (None, queued.pod.uid)
      new: 'True'
wildcard-asks-hints:
  breaks: QUEUE-WILDCARD
  edits:
    - old: if event.wildcard
      new: if False
precheck-ignored:
  breaks: QUEUE-PRECHECK
  edits:
    - old: if pre_check(q.pod)
      new: ''
assigned-pod-concerns-all:
  breaks: QUEUE-ASSIGNED-POD
  edits:
    - old: cares_about(q, pod)
      new: 'True'
assigned-pod-crosses-namespaces:
  breaks: QUEUE-ASSIGNED-POD
  edits:
    - in: cares_about
      old: return False
      new: pass
scale-down-needs-affinity:
  breaks: QUEUE-ASSIGNED-SCALE-DOWN
  edits:
    - old: frees_room or
      new: ''
no-sweep:
  breaks: QUEUE-SWEEP
  edits:
    - old: '> self.config.max_parked'
      new: < 0
sweep-at-exactly-the-limit:
  breaks: QUEUE-SWEEP
  edits:
    - old: '> self.config.max_parked'
      new: '>= self.config.max_parked'
sweep-aligned-to-the-second:
  breaks: QUEUE-SWEEP
  edits:
    - old: self._swept = self._clock.now()
      new: self._swept = self._clock.now() // SECOND * SECOND
activate-respects-backoff:
  breaks: QUEUE-ACTIVATE
  edits:
    - in: activate
      old: self._to_active(queued)
      new: self._wake(queued, Wake.AFTER_BACKOFF)
activate-forces-gates:
  breaks: QUEUE-ACTIVATE
  edits:
    - in: activate
      old: self._to_active(queued)
      new: self._to_active(queued, already_asked=True)
activate-leaves-backoff-copy:
  breaks: QUEUE-ACTIVATE-BACKOFF
  edits:
    - in: activate
      old: self._backoff.remove(pod.key)
      new: pass
activate-still-asks-gates:
  breaks: QUEUE-ACTIVATE-BACKOFF
  edits:
    - old: already_asked=asked
      new: already_asked=False
activate-in-flight-lost:
  breaks: QUEUE-ACTIVATE-IN-FLIGHT
  edits:
    - in: activate
      old: pod.uid in self._in_flight
      new: 'False'
add-passes-gates:
  breaks: QUEUE-GATE
  edits:
    - old: QueuedPod(pod, self._clock.now())
      new: QueuedPod(pod, self._clock.now()), already_asked=True
only-gating-plugin-asked-again:
  breaks: QUEUE-GATE
  edits:
    - old: for name in plugins
      new: for name in plugins[:1 if queued.gated_by else None]
backoff-passes-gates:
  breaks: QUEUE-GATE-MOMENT
  edits:
    - in: _to_backoff
      old: self._passes_gates(queued)
      new: 'True'
flush-asks-gates-again:
  breaks: QUEUE-GATE-MOMENT
  edits:
    - old: already_asked=self.config.early_pop
      new: already_asked=False
any-event-reaches-gated-pod:
  breaks: QUEUE-GATE-EVENT
  edits:
    - old: event.matches_any(hints[queued.gated_by])
      new: (not event.wildcard or event.matches_any(hints[queued.gated_by]))
no-event-reaches-gated-pod:
  breaks: QUEUE-GATE-EVENT
  edits:
    - old: event.matches_any(hints[queued.gated_by])
      new: 'False'
wildcard-reaches-gated-pod:
  breaks: QUEUE-GATE-WILDCARD
  edits:
    - old: Trait.WILDCARD_ASKS_GATES in self.config.traits
      new: 'True'
sweep-skips-gated:
  breaks: QUEUE-GATE-SWEEP
  defect: sweep-skips-gated
  reports: [kubernetes#139162]
every-sweep-asks-gates:
  breaks: QUEUE-GATE-SWEEP
  edits:
    - old: queued.swept_at = now
      new: pass
move-request-off-by-one:
  breaks: QUEUE-HINTS-OFF-CYCLE
  edits:
    - old: '>= queued.cycle'
      new: '> queued.cycle'
status-update-wakes:
  breaks: QUEUE-HINTS-OFF-UPDATE
  edits:
    - old: old != queued.pod
      new: 'True'
flights-listed-without-hints:
  breaks: QUEUE-HINTS-OFF-FLIGHT
  edits:
    - in: places
      old: if self.config.hints_on
      new: if True
