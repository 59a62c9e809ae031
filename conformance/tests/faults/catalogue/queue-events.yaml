events-in-flight-lost:
  breaks: QUEUE-IN-FLIGHT-EVENTS
  edits:
    - in: SchedulingQueue._offer
      old: events.append(event)
      new: pass
only-last-event-kept:
  breaks: QUEUE-IN-FLIGHT-EVENTS
  edits:
    - in: SchedulingQueue._offer
      old: events.append(event)
      new: events[:] = [event]
events-before-pop-count:
  breaks: QUEUE-IN-FLIGHT-EVENTS
  edits:
    - in: SchedulingQueue.pop
      old: self._in_flight[queued.pod.uid] = []
      new: self._in_flight[queued.pod.uid] = sum(self._in_flight.values(), [])
any-plugin-wakes:
  breaks: QUEUE-HINT-OWN
  edits:
    - in: wake_for
      old: in queued.all_rejectors
      new: in hints
skip-wakes:
  breaks: QUEUE-HINT-OWN
  edits:
    - in: wake_for
      old: answer != 'skip'
      new: 'True'
resource-ignored:
  breaks: QUEUE-EVENT-MATCH
  edits:
    - in: Event.matches
      old: resource in (ANY, self.resource)
      new: 'True'
update-covers-no-kind:
  breaks: QUEUE-EVENT-MATCH
  edits:
    - in: Event.matches
      old: action == 'Update'
      new: 'False'
hint-error-skips:
  breaks: QUEUE-HINT-ERROR
  edits:
    - in: wake_for
      old: answer != 'skip'
      new: answer == 'queue'
pending-pod-backs-off:
  breaks: QUEUE-HINT-PENDING
  edits:
    - in: wake_for
      old: Wake.AT_ONCE
      new: Wake.AFTER_BACKOFF
any-hint-skips-backoff-if-pending:
  breaks: QUEUE-HINT-PENDING
  edits:
    - in: wake_for
      old: in_favour & queued.pending
      new: in_favour and queued.pending
waking-skips-backoff:
  breaks: QUEUE-WAKE-BACKOFF
  edits:
    - in: SchedulingQueue._offer
      old: wake_for(queued, event, hints)
      new: wake_for(queued, event, hints) and Wake.AT_ONCE
woken-pod-leaves-window-early:
  breaks: QUEUE-WAKE-BACKOFF
  edits:
    - in: BackoffQueue.is_backing_off
      old: '>='
      new: '>'
named-wildcard-wakes-all:
  breaks: QUEUE-WILDCARD
  edits:
    - in: wake_for
      old: event.about in (None, queued.pod.uid)
      new: 'True'
wildcard-asks-hints:
  breaks: QUEUE-WILDCARD
  edits:
    - in: wake_for
      old: if event.wildcard
      new: if False
precheck-ignored:
  breaks: QUEUE-PRECHECK
  edits:
    - in: SchedulingQueue.event
      old: if pre_check(q.pod)
      new: ''
assigned-pod-concerns-all:
  breaks: QUEUE-ASSIGNED-POD
  edits:
    - in: SchedulingQueue.assigned_pod
      old: cares_about(q, pod)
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
    - in: SchedulingQueue.assigned_pod
      old: frees_room or
      new: ''
no-sweep:
  breaks: QUEUE-SWEEP
  edits:
    - in: SchedulingQueue._sweep
      old: '> self.config.max_parked'
      new: < 0
sweep-at-exactly-the-limit:
  breaks: QUEUE-SWEEP
  edits:
    - in: SchedulingQueue._sweep
      old: '> self.config.max_parked'
      new: '>= self.config.max_parked'
sweep-aligned-to-the-second:
  breaks: QUEUE-SWEEP
  edits:
    - in: SchedulingQueue.__init__
      old: self._swept = self._clock.now()
      new: self._swept = self._clock.now() // SECOND * SECOND
activate-respects-backoff:
  breaks: QUEUE-ACTIVATE
  edits:
    - in: SchedulingQueue.activate
      old: self._to_active(queued)
      new: self._wake(queued, Wake.AFTER_BACKOFF)
activate-forces-gates:
  breaks: QUEUE-ACTIVATE
  edits:
    - in: SchedulingQueue.activate
      old: self._to_active(queued)
      new: self._to_active(queued, already_asked=True)
activate-leaves-backoff-copy:
  breaks: QUEUE-ACTIVATE-BACKOFF
  edits:
    - in: SchedulingQueue.activate
      old: self._backoff.remove(pod.key)
      new: pass
activate-still-asks-gates:
  breaks: QUEUE-ACTIVATE-BACKOFF
  edits:
    - in: SchedulingQueue.activate
      old: already_asked=asked
      new: already_asked=False
activate-in-flight-lost:
  breaks: QUEUE-ACTIVATE-IN-FLIGHT
  edits:
    - in: SchedulingQueue.activate
      old: pod.uid in self._in_flight
      new: 'False'
add-passes-gates:
  breaks: QUEUE-GATE
  edits:
    - in: SchedulingQueue.add
      old: QueuedPod(pod, self._clock.now())
      new: QueuedPod(pod, self._clock.now()), already_asked=True
only-gating-plugin-asked-again:
  breaks: QUEUE-GATE
  edits:
    - in: SchedulingQueue._passes_gates
      old: for name in plugins
      new: for name in plugins[:1 if queued.gated_by else None]
backoff-passes-gates:
  breaks: QUEUE-GATE-MOMENT
  edits:
    - in: SchedulingQueue._to_backoff
      old: self._passes_gates(queued)
      new: 'True'
flush-asks-gates-again:
  breaks: QUEUE-GATE-MOMENT
  edits:
    - in: SchedulingQueue.tick
      old: already_asked=self.config.early_pop
      new: already_asked=False
any-event-reaches-gated-pod:
  breaks: QUEUE-GATE-EVENT
  edits:
    - in: SchedulingQueue._offer
      old: registered_for(event, hints, queued.gated_by)
      new: (not event.wildcard or registered_for(event, hints, queued.gated_by))
no-event-reaches-gated-pod:
  breaks: QUEUE-GATE-EVENT
  edits:
    - in: SchedulingQueue._offer
      old: registered_for(event, hints, queued.gated_by)
      new: 'False'
wildcard-reaches-gated-pod:
  breaks: QUEUE-GATE-WILDCARD
  edits:
    - in: SchedulingQueue.event
      old: Trait.WILDCARD_ASKS_GATES in self.config.traits
      new: 'True'
sweep-skips-gated:
  breaks: QUEUE-GATE-SWEEP
  defect: sweep-skips-gated
  reports: [kubernetes#139162]
every-sweep-asks-gates:
  breaks: QUEUE-GATE-SWEEP
  edits:
    - in: SchedulingQueue._sweep
      old: queued.swept_at = now
      new: pass
move-request-off-by-one:
  breaks: QUEUE-HINTS-OFF-CYCLE
  edits:
    - in: SchedulingQueue.fail
      old: '>= queued.cycle'
      new: '> queued.cycle'
status-update-wakes:
  breaks: QUEUE-HINTS-OFF-UPDATE
  edits:
    - in: SchedulingQueue._update_parked
      old: old != queued.pod
      new: 'True'
flights-listed-without-hints:
  breaks: QUEUE-HINTS-OFF-FLIGHT
  edits:
    - in: SchedulingQueue.places
      old: if self.config.hints_on
      new: if True
