events-in-flight-lost:
  breaks: QUEUE-IN-FLIGHT-EVENTS
  guarantee: QUEUE-EVENT-HEARD
  edits:
    - old: self._hold(event)
      new: pass
only-last-event-kept:
  breaks: QUEUE-IN-FLIGHT-EVENTS
  guarantee: QUEUE-EVENT-HEARD
  edits:
    - old: events += new
      new: events[:] = new
events-before-pop-count:
  breaks: QUEUE-IN-FLIGHT-EVENTS
  guarantee: QUEUE-NO-HOT-LOOP
  edits:
    - old: self._in_flight[queued.pod.uid] = []
      new: self._in_flight[queued.pod.uid] = sum(self._in_flight.values(), [])
any-plugin-wakes:
  breaks: QUEUE-HINT-OWN
  guarantee: none
  edits:
    - in: wake_for
      old: in queued.all_rejectors
      new: in hints
skip-wakes:
  breaks: QUEUE-HINT-OWN
  guarantee: none
  edits:
    - old: answer != 'skip'
      new: 'True'
resource-ignored:
  breaks: QUEUE-EVENT-MATCH
  guarantee: none
  edits:
    - old: resource in (ANY, self.resource)
      new: 'True'
update-covers-no-kind:
  breaks: QUEUE-EVENT-MATCH
  guarantee: QUEUE-EVENT-HEARD
  edits:
    - old: action == 'Update'
      new: 'False'
hint-error-skips:
  breaks: QUEUE-HINT-ERROR
  guarantee: QUEUE-EVENT-HEARD
  edits:
    - old: answer != 'skip'
      new: answer == 'queue'
pending-pod-backs-off:
  breaks: QUEUE-HINT-PENDING
  guarantee: none
  edits:
    - in: wake_for
      old: Wake.AT_ONCE
      new: Wake.AFTER_BACKOFF
any-hint-skips-backoff-if-pending:
  breaks: QUEUE-HINT-PENDING
  guarantee: none
  edits:
    - old: in_favour & queued.pending
      new: in_favour and queued.pending
waking-skips-backoff:
  breaks: QUEUE-WAKE-BACKOFF
  guarantee: none
  edits:
    - old: wake_for(queued, event, hints)
      new: wake_for(queued, event, hints) and Wake.AT_ONCE
woken-pod-leaves-window-early:
  breaks: QUEUE-WAKE-BACKOFF
  guarantee: QUEUE-NO-HOT-LOOP
  edits:
    - in: is_backing_off
      old: '>='
      new: '>'
named-wildcard-wakes-all:
  breaks: QUEUE-WILDCARD
  guarantee: none
  edits:
    - old: event.about in (None, queued.pod.uid)
      new: 'True'
wildcard-asks-hints:
  breaks: QUEUE-WILDCARD
  guarantee: QUEUE-EVENT-HEARD
  edits:
    - old: if event.wildcard
      new: if False
precheck-ignored:
  breaks: QUEUE-PRECHECK
  guarantee: none
  edits:
    - old: if pre_check(q.pod)
      new: ''
assigned-pod-concerns-all:
  breaks: QUEUE-ASSIGNED-POD
  guarantee: none
  edits:
    - old: cares_about(q, pod)
      new: 'True'
assigned-pod-crosses-namespaces:
  breaks: QUEUE-ASSIGNED-POD
  guarantee: none
  edits:
    - in: cares_about
      old: return False
      new: pass
scale-down-needs-affinity:
  breaks: QUEUE-ASSIGNED-SCALE-DOWN
  guarantee: QUEUE-EVENT-HEARD
  edits:
    - old: frees_room or
      new: ''
no-sweep:
  breaks: QUEUE-SWEEP
  guarantee: QUEUE-NOT-STRANDED
  edits:
    - old: '> self.config.max_parked'
      new: < 0
sweep-at-exactly-the-limit:
  breaks: QUEUE-SWEEP
  guarantee: none
  edits:
    - old: '> self.config.max_parked'
      new: '>= self.config.max_parked'
sweep-aligned-to-the-second:
  breaks: QUEUE-SWEEP
  guarantee: none
  edits:
    - old: self._swept = self._clock.now()
      new: self._swept = self._clock.now() // SECOND * SECOND
activate-respects-backoff:
  breaks: QUEUE-ACTIVATE
  guarantee: none
  edits:
    - in: activate
      old: self._to_active(queued)
      new: self._wake(queued, Wake.AFTER_BACKOFF)
activate-forces-gates:
  breaks: QUEUE-ACTIVATE
  guarantee: QUEUE-GATE-HOLDS
  edits:
    - in: activate
      old: self._to_active(queued)
      new: self._to_active(queued, already_asked=True)
activate-leaves-backoff-copy:
  breaks: QUEUE-ACTIVATE-BACKOFF
  guarantee: QUEUE-ONE-PLACE
  edits:
    - old: already_asked=asked)
      new: already_asked=asked); self._backoff.put(queued)
activate-still-asks-gates:
  breaks: QUEUE-ACTIVATE-BACKOFF
  guarantee: none
  edits:
    - old: already_asked=asked
      new: already_asked=False
activate-in-flight-lost:
  breaks: QUEUE-ACTIVATE-IN-FLIGHT
  guarantee: QUEUE-ACTIVATE-HEARD
  edits:
    - in: activate
      old: pod.uid in self._in_flight
      new: 'False'
add-passes-gates:
  breaks: QUEUE-GATE
  guarantee: QUEUE-GATE-HOLDS
  edits:
    - in: add
      old: self._clock.now())
      new: self._clock.now()), already_asked=True
only-gating-plugin-asked-again:
  breaks: QUEUE-GATE
  guarantee: QUEUE-GATE-HOLDS
  edits:
    - old: for name in plugins
      new: for name in plugins[:1 if queued.gated_by else None]
backoff-passes-gates:
  breaks: QUEUE-GATE-MOMENT
  guarantee: QUEUE-GATE-HOLDS
  edits:
    - in: _to_backoff
      old: self._passes_gates(queued)
      new: 'True'
flush-asks-gates-again:
  breaks: QUEUE-GATE-MOMENT
  guarantee: none
  edits:
    - old: already_asked=self.config.early_pop
      new: already_asked=False
any-event-reaches-gated-pod:
  breaks: QUEUE-GATE-EVENT
  guarantee: none
  edits:
    - old: event.matches_any(hints[queued.gated_by])
      new: (not event.wildcard or event.matches_any(hints[queued.gated_by]))
no-event-reaches-gated-pod:
  breaks: QUEUE-GATE-EVENT
  guarantee: QUEUE-GATE-FREED
  edits:
    - old: event.matches_any(hints[queued.gated_by])
      new: 'False'
wildcard-reaches-gated-pod:
  breaks: QUEUE-GATE-WILDCARD
  guarantee: none
  edits:
    - old: Trait.WILDCARD_ASKS_GATES in self.config.traits
      new: 'True'
sweep-skips-gated:
  breaks: QUEUE-GATE-SWEEP
  guarantee: QUEUE-GATE-FREED
  defect: sweep-skips-gated
  reports: [kubernetes#139162]
every-sweep-asks-gates:
  breaks: QUEUE-GATE-SWEEP
  guarantee: none
  edits:
    - old: queued.swept_at = now
      new: pass
move-request-off-by-one:
  breaks: QUEUE-HINTS-OFF-CYCLE
  guarantee: QUEUE-EVENT-HEARD
  edits:
    - old: '>= queued.cycle'
      new: '> queued.cycle'
status-update-wakes:
  breaks: QUEUE-HINTS-OFF-UPDATE
  guarantee: none
  edits:
    - old: old != queued.pod
      new: 'True'
flights-listed-without-hints:
  breaks: QUEUE-HINTS-OFF-FLIGHT
  guarantee: none
  edits:
    - in: places
      old: if self.config.hints_on
      new: if True
    - in: metric_readings
      old: len(self._in_flight) if self.config.hints_on
      new: len(self._in_flight) if True
no-hint-map-no-wake:
  breaks: QUEUE-NO-HINT-MAP
  guarantee: none
  edits:
    - old: not queued.pod.has_hints
      new: 'False'
