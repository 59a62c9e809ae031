add-leaves-backoff-copy:
  breaks: QUEUE-ONE-PLACE
  guarantee: QUEUE-ONE-PLACE
  defect: add-copies-backoff-pod
update-leaves-parked-copy:
  breaks: QUEUE-ONE-PLACE
  guarantee: QUEUE-ONE-PLACE
  defect: update-copies-parked-pod
woken-pod-stays-parked:
  breaks: QUEUE-ONE-PLACE
  guarantee: QUEUE-ONE-PLACE
  edits:
    - in: _put
      old: self._parked.pop(queued.pod.key, None)
      new: place == 'backoff' or self._parked.pop(queued.pod.key, None)
namespace-ignored:
  breaks: QUEUE-IDENTITY
  guarantee: QUEUE-NOT-LOST
  edits:
    - old: self.namespace
      new: '"default"'
    - in: Adapter._touch  # so that its pods are looked for where it keeps them
      old: key_of(name)
      new: '"default/" + key_of(name).split("/")[1]'
flights-keyed-by-name:
  breaks: QUEUE-IDENTITY
  guarantee: QUEUE-NOT-LOST
  edits:
    - old: queued.pod.uid in self._in_flight
      new: queued.pod.name in self._in_flight
add-ignores-queued-name:
  breaks: QUEUE-ADD
  guarantee: QUEUE-NOT-LOST
  edits:
    - in: add
      old: self._to_active(
      new: self.get(pod.key) or self._to_active(
delete-misses-parked:
  breaks: QUEUE-DELETE
  guarantee: QUEUE-STAYS-DELETED
  edits:
    - old: self._parked.pop(pod.key, None)
      new: self._parked.get(pod.key)
delete-misses-backoff:
  breaks: QUEUE-DELETE
  guarantee: QUEUE-STAYS-DELETED
  edits:
    - in: delete
      old: self._backoff.remove(pod.key)
      new: pass
delete-ends-flight:
  breaks: QUEUE-DELETE
  guarantee: none
  edits:
    - old: self._active.remove(pod.key)
      new: self._active.remove(pod.key); self.done(pod.uid)
get-pod-misses-backoff:
  breaks: QUEUE-GET-POD
  guarantee: none
  edits:
    - old: self._backoff.pods.get(key) or
      new: ''
    # Only GetPod is at fault: a return still finds the pod.
    - old: 'if self.get(queued.pod.key):'
      new: 'if self.get(queued.pod.key) or queued.pod.key in self._backoff.pods:'
gauges-drift:
  breaks: QUEUE-GAUGES
  guarantee: none
  defect: gauges-drift
  reports: [kubernetes#133464]
gated-pods-counted-twice:
  breaks: QUEUE-GAUGES
  guarantee: none
  edits:
    - old: len(self._parked) - gated
      new: len(self._parked)
lowest-priority-first:
  breaks: QUEUE-ORDER
  guarantee: QUEUE-PRIORITY
  edits:
    - old: -queued.pod.priority
      new: queued.pod.priority
newest-first:
  breaks: QUEUE-ORDER
  guarantee: QUEUE-NO-STARVATION
  edits:
    - in: order
      old: queued.queued_at
      new: -queued.queued_at
waking-loses-seniority:
  breaks: QUEUE-ORDER
  guarantee: none
  edits:
    - in: _put
      old: self._active.put(
      new: queued.queued_at = self._clock.now(); self._active.put(
tied-pod-overwritten:
  breaks: QUEUE-ORDER-TIES
  guarantee: QUEUE-NOT-LOST
  edits:
    - in: _put
      old: self._active.put(
      new: '[self.delete(q.pod) for q in list(self._active.values()) if order(q, True) == order(queued, True)]; self._active.put('
order-ported-to-priority-alone:
  breaks: QUEUE-ORDER-URGENCY
  guarantee: none
  edits:
    - old: if by_urgency
      new: if False
priority-before-urgency:
  breaks: QUEUE-ORDER-URGENCY
  guarantee: none
  edits:
    - old: (-urgency(queued.pod), *upstream)
      new: (upstream[0], -urgency(queued.pod), upstream[1])
urgency-is-32-bits:
  breaks: QUEUE-ORDER-URGENCY
  guarantee: none
  edits:
    - in: urgency
      old: in _INT64
      new: in range(-2**31, 2**31)
urgency-unbounded:
  breaks: QUEUE-ORDER-URGENCY
  guarantee: none
  edits:
    - in: urgency
      old: in _INT64
      new: is not None
attempts-not-counted:
  breaks: QUEUE-POP
  guarantee: none
  edits:
    - old: queued.attempts += 1
      new: queued.attempts = 1
cycle-counts-blocked-pops:
  breaks: QUEUE-POP
  guarantee: none
  edits:
    - in: pop
      old: return None
      new: self.cycle += 1
popped-before-leaving-flight:
  breaks: QUEUE-POP-BLOCKS
  guarantee: QUEUE-NOT-LOST
  race: true
  reports: [kubernetes#139186]
pop-misses-wake-up:
  breaks: QUEUE-POP-BLOCKS
  guarantee: QUEUE-POP-WAKES
  race: true
  reports: [kubernetes#130976]
move-to-backoff-wakes-no-pop:
  breaks: QUEUE-POP-BLOCKS
  guarantee: none
  edits:
    - in: settle
      old: self._take()
      new: (self._queue.places().active and self._take())
one-blocked-pop-woken-at-most:
  breaks: QUEUE-POP-BLOCKS
  guarantee: QUEUE-POP-WAKES
  edits:
    - in: settle
      old: while self._waiting
      new: if self._waiting
duplicate-handed-out:
  breaks: QUEUE-POP-ONCE
  guarantee: QUEUE-HANDED-ONCE
  edits:
    - in: pop
      old: continue
      new: pass
pop-blocks-after-duplicate:
  breaks: QUEUE-POP-ONCE
  guarantee: QUEUE-POP-WAKES
  edits:
    - in: pop
      old: continue
      new: break
rejectors-not-cleared:
  breaks: QUEUE-POP-REJECTORS
  guarantee: none
  reports: [kubernetes#120334]
  edits:
    - in: PriorityQueue
      old: queued.clear_rejectors()
      new: pass
pending-rejectors-not-cleared:
  breaks: QUEUE-POP-REJECTORS
  guarantee: none
  edits:
    - in: PriorityQueue
      old: queued.clear_rejectors()
      new: queued.rejectors = frozenset()
rejectors-still-cleared:
  breaks: QUEUE-POP-REJECTORS
  guarantee: none
  profile: kubernetes-1.36
  edits:
    - old: Trait.POP_CLEARS_REJECTORS in self.config.traits
      new: 'True'
done-does-nothing:
  breaks: QUEUE-DONE
  guarantee: QUEUE-NOT-LOST
  edits:
    - old: self._in_flight.pop(uid, None)
      new: pass
done-ends-every-flight:
  breaks: QUEUE-DONE
  guarantee: QUEUE-HANDED-ONCE
  edits:
    - old: self._in_flight.pop(uid, None)
      new: '[self.watcher(f"default/{other}") for other in self._in_flight]; self._in_flight.clear()'
close-keeps-flights:
  breaks: QUEUE-CLOSE
  guarantee: none
  edits:
    - old: self._in_flight.clear()
      new: pass
close-keeps-timers:
  breaks: QUEUE-CLOSE
  guarantee: none
  edits:
    - old: self._closed = True
      new: pass
update-loses-turn:
  breaks: QUEUE-UPDATE-QUEUED
  guarantee: none
  edits:
    - in: PriorityQueue.update
      old: self._active.put(
      new: queued.queued_at = self._clock.now(); self._active.put(
update-ends-backoff:
  breaks: QUEUE-UPDATE-QUEUED
  guarantee: none
  edits:
    - in: PriorityQueue.update
      old: self._backoff.put(queued)
      new: self.activate(new)
update-keeps-old-content:
  breaks: QUEUE-UPDATE-QUEUED
  guarantee: QUEUE-LATEST-VERSION
  edits:
    - old: queued.pod = new
      new: pass
any-update-wakes:
  breaks: QUEUE-UPDATE-PARKED
  guarantee: none
  edits:
    - old: wake_for(queued, event, self.config.hints)
      new: Wake.AFTER_BACKOFF
only-first-change-counts:
  breaks: QUEUE-UPDATE-PARKED
  guarantee: QUEUE-EVENT-HEARD
  edits:
    - in: update_events
      old: actions or
      new: actions[:1] or
update-copies-popped-pod:
  breaks: QUEUE-UPDATE-IN-FLIGHT
  guarantee: QUEUE-HANDED-ONCE
  defect: update-copies-popped-pod
  reports: [kubernetes#118226]
update-in-flight-is-no-event:
  breaks: QUEUE-UPDATE-IN-FLIGHT
  guarantee: QUEUE-EVENT-HEARD
  edits:
    - old: self._hold(*update_events(old, new))
      new: pass
unknown-pod-dropped:
  breaks: QUEUE-UPDATE-UNKNOWN
  guarantee: none
  edits:
    - old: self.add(new)
      new: pass
patch-dropped:
  breaks: QUEUE-PATCH-STATUS
  guarantee: none
  edits:
    - old: self.config.send_patch(pod)
      new: pass
patch-for-another-version:
  breaks: QUEUE-OWN-ACCOUNT
  guarantee: none
  edits:
    - old: self.config.send_patch(pod)
      new: self.config.send_patch(Pod(pod.uid, pod.name))
update-needs-old-pod:
  breaks: QUEUE-UPDATE-NO-OLD
  guarantee: QUEUE-SURVIVES
  defect: update-needs-old-pod
needless-patch-is-an-error:
  breaks: QUEUE-PATCH-REFUSED
  guarantee: none
  edits:
    - old: suppress(NeedlessPatch)
      new: suppress()
