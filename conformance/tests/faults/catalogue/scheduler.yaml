exact-fit-refused:
  breaks: SCHED-BIND
  guarantee: SCHED-BIND
  edits:
    - in: _attempt
      old: '>= cpu'
      new: '> cpu'
room-not-reserved:
  breaks: SCHED-NO-OVERCOMMIT
  guarantee: SCHED-NO-OVERCOMMIT
  edits:
    - old: self.used += cpu
      new: self.pods[uid] = 0
priority-dropped:
  breaks: SCHED-PRIORITY
  guarantee: SCHED-HIGHER-FIRST
  edits:
    - in: Scheduler.submit
      old: self.queue.add(pod)
      new: self.queue.add(replace(pod, priority=0))
oldest-pod-first:
  breaks: SCHED-PRIORITY
  guarantee: QUEUE-NO-STARVATION
  edits:
    - old: (-queued.pod.priority, queued.queued_at)
      new: (-queued.pod.priority, queued.first_attempt or queued.queued_at)
waiting-pod-reserves-room:
  breaks: SCHED-NO-NOMINATION
  guarantee: SCHED-NO-NOMINATION
  edits:
    - in: _attempt
      old: '>= cpu'
      new: '>= cpu + sum(s.cpu for s in self.pods.values() if s.condition == "Unschedulable" and s.pod.priority > pod.priority)'
binds-gated-pods:
  breaks: SCHED-GATES
  guarantee: SCHED-GATES
  defect: binds-gated-pods
  reports: [volcano#6008]
never-parks:
  breaks: SCHED-PARK
  guarantee: none
  defect: never-parks
hint-has-no-plugin:
  breaks: SCHED-WAKE
  guarantee: SCHED-BIND
  defect: hint-has-no-plugin
freed-room-wakes-nothing:
  breaks: SCHED-WAKE
  guarantee: SCHED-BIND
  edits:
    - old: self.queue.event(Event('AssignedPod', 'Delete'))
      new: pass
one-scheduling-worker-only:
  breaks: SCHED-WORKERS
  guarantee: none
  edits:
    - in: tick
      old: self._size
      new: '1'
worker-strands-pod:
  breaks: SCHED-NOT-STRANDED
  guarantee: SCHED-KEEPS-TRYING
  defect: worker-strands-pod
  reports: [volcano#5560]
failed-snapshot-drops-pod:
  breaks: SCHED-NOT-STRANDED
  guarantee: SCHED-KEEPS-TRYING
  edits:
    - in: _work
      old: retry=bool(submitted)
      new: retry=False
update-in-flight-lost:
  breaks: SCHED-RETURN-LATEST
  guarantee: none
  defect: update-in-flight-lost
  reports: [kubernetes#141645]
in-flight-during-bind:
  breaks: SCHED-DONE-BEFORE-BIND
  guarantee: none
  edits:
    - old: self.queue.done(pod.uid)
      new: pass
    - in: Scheduler._claim
      old: else None
      new: else self.queue.done(pod.uid)
    - in: Scheduler._on_bound
      old: self.queue.delete(submitted.pod)
      new: self.queue.delete(submitted.pod); self.queue.done(submitted.pod.uid)
update-in-bind-requeues:
  breaks: SCHED-BIND-ONCE
  guarantee: none
  defect: update-in-bind-requeues
  reports: [kubernetes#141645]
binder-edits-cached-pod:
  breaks: SCHED-BIND-REFUSED
  guarantee: none
  defect: binder-edits-cached-pod
refused-bind-keeps-room:
  breaks: SCHED-BIND-REFUSED
  guarantee: SCHED-BIND
  edits:
    - old: self._release(pod.uid)
      new: pass
refused-bind-hides-room:
  breaks: SCHED-BIND-REFUSED
  guarantee: SCHED-BIND
  defect: refused-bind-hides-room
refused-bind-is-urgent:
  breaks: SCHED-BIND-REFUSED
  guarantee: none
  edits:
    - in: _undo_bind
      old: self._return(queued)
      new: self._return(queued); queued.pod = replace(queued.pod, urgency=URGENT)
stale-snapshot-binds:
  breaks: SCHED-CONFLICT
  guarantee: SCHED-NO-OVERCOMMIT
  edits:
    - old: self.nodes[name].generation in (0, generation)
      new: 'True'
    - old: or node.free < cpu
      new: ''
only-first-candidate-tried:
  breaks: SCHED-CONFLICT
  guarantee: none
  edits:
    - old: in choices.items()
      new: in list(choices.items())[:1]
conflict-loser-waits-its-turn:
  breaks: SCHED-URGENT-RETRY
  guarantee: none
  reports: [volcano#5939]
  edits:
    - old: urgency=URGENT
      new: urgency=None
conflict-loser-dropped:
  breaks: SCHED-URGENT-RETRY
  guarantee: SCHED-KEEPS-TRYING
  edits:
    - old: self.queue.add(replace(pod, urgency=URGENT))
      new: pass
update-drops-urgency:
  breaks: SCHED-URGENCY-KEPT
  guarantee: none
  defect: update-drops-urgency
submitted-urgency-counts:
  breaks: SCHED-URGENCY-INTERNAL
  guarantee: SCHED-URGENCY-INTERNAL
  defect: submitted-urgency-counts
retry-overwrites-successor:
  breaks: SCHED-RETRY-IDENTITY
  guarantee: SCHED-KEEPS-TRYING
  defect: retry-overwrites-successor
priority-negated:
  breaks: SCHED-HIGHER-FIRST
  guarantee: SCHED-HIGHER-FIRST
  edits:
    - in: Scheduler.submit
      old: self.queue.add(pod)
      new: self.queue.add(replace(pod, priority=-pod.priority))
dropped-after-20-refusals:
  breaks: SCHED-KEEPS-TRYING
  guarantee: SCHED-KEEPS-TRYING
  edits:
    - in: _undo_bind
      old: self._return(queued)
      new: self.binds[pod.uid] < 20 and self._return(queued)
refused-bind-repeated-at-once:
  breaks: SCHED-NO-HOT-LOOP
  guarantee: SCHED-NO-HOT-LOOP
  edits:
    - in: _bind
      old: if (yield from wait_for(reply)).status == 'ok'
      new: |-
        for _ in range(200):
                if reply.status == 'error':
                    self.binds[pod.uid] += 1
                    reply = self.faults.call('bind', pod.key, lambda: self._serve_bind(pod.uid, node))
            if (yield from wait_for(reply)).status == 'ok'
removed-node-still-used:
  breaks: SCHED-BIND
  guarantee: SCHED-BIND
  edits:
    - old: self.nodes.pop(name)
      new: self.nodes[name]
orphan-pod-crashes:
  breaks: SCHED-SURVIVES
  guarantee: SCHED-SURVIVES
  defect: orphan-pod-crashes
name-clash-spins:
  breaks: SCHED-SURVIVES
  guarantee: SCHED-SURVIVES
  defect: name-clash-spins
node-forgets-pods:
  breaks: SCHED-NO-OVERCOMMIT
  guarantee: SCHED-NO-OVERCOMMIT
  reports: [volcano#4888]
  defect: node-forgets-pods
returned-node-looks-old:
  breaks: SCHED-NODE-RETURNS
  guarantee: SCHED-BIND
  defect: returned-node-looks-old
bind-record-spins:
  breaks: SCHED-SURVIVES
  guarantee: SCHED-SURVIVES
  defect: bind-record-spins
orphans-are-unbound:
  breaks: SCHED-NODE-GONE
  guarantee: SCHED-BIND
  edits:
    - old: self._left_behind[name] = dict(self.nodes.pop(name).pods)
      new: '[setattr(self.pods[uid], ''node'', None) or self.queue.add(self.pods[uid].pod) for uid in self.nodes.pop(name).pods if uid in self.pods]'
node-never-shrinks:
  breaks: SCHED-NODE-RESIZED
  guarantee: SCHED-NO-OVERCOMMIT
  edits:
    - old: (self.nodes[name].cpu, cpu)
      new: (self.nodes[name].cpu, max(cpu, self.nodes[name].cpu))
restart-forgets-bound-pods:
  breaks: SCHED-RESTART
  guarantee: SCHED-NO-OVERCOMMIT
  edits:
    - in: take_over
      old: self._count(submitted, submitted.node)
      new: pass
finished-pod-keeps-room:
  breaks: SCHED-FINISHED-POD
  guarantee: SCHED-BIND
  defect: finished-pod-keeps-room
shrunk-node-spins:
  breaks: SCHED-SURVIVES
  guarantee: SCHED-SURVIVES
  defect: shrunk-node-spins
missed-delete-ignored:
  breaks: SCHED-MISSED-DELETE
  guarantee: SCHED-BIND
  defect: missed-delete-ignored
takes-foreign-pods:
  breaks: SCHED-OTHERS-PODS
  guarantee: none
  edits:
    - old: or submitted.foreign
      new: ''
placed-pods-take-no-room:
  breaks: SCHED-OTHERS-PODS
  guarantee: SCHED-NO-OVERCOMMIT
  edits:
    - in: Scheduler.submit
      old: self._count(submitted, node)
      new: pass
binds-in-silence:
  breaks: SCHED-TELLS
  guarantee: none
  edits:
    - old: self._announce(pod, 'Scheduled')
      new: pass
no-roll-back:
  breaks: SCHED-PRE-BIND
  guarantee: none
  edits:
    - old: self.prepared.discard(pod.uid)
      new: pass
worker-outruns-binder:
  breaks: SCHED-HIGHER-FIRST
  guarantee: SCHED-HIGHER-FIRST
  defect: worker-outruns-binder
handler-outruns-binder:
  breaks: SCHED-BIND
  guarantee: SCHED-BIND
  defect: handler-outruns-binder
watch-outruns-binder:
  breaks: SCHED-PRIORITY
  guarantee: none
  defect: watch-outruns-binder
lost-answer-frees-room:
  breaks: SCHED-ANSWER-LOST
  guarantee: SCHED-NO-OVERCOMMIT
  reports: [kubernetes#100140]
  defect: lost-answer-frees-room
terminating-pod-frees-room:
  breaks: SCHED-TERMINATING
  guarantee: SCHED-NO-OVERCOMMIT
  reports: [volcano#2107]
  edits:
    - in: mark_deleted
      old: self.edit(self.pods[uid].pod, ungate=False)
      new: self.edit(self.pods[uid].pod, ungate=False); self.finish(uid)
pod-before-its-node-holds-nothing:
  breaks: SCHED-NO-OVERCOMMIT
  guarantee: SCHED-NO-OVERCOMMIT
  edits:
    - in: submit
      old: self._count(submitted, node)
      new: node in self.nodes and self._count(submitted, node)
slow-bind-expires:
  breaks: SCHED-NO-OVERCOMMIT
  guarantee: SCHED-NO-OVERCOMMIT
  reports: [kubernetes#106361]
  edits:
    - old: node.generation += 1
      new: node.generation += 1; vars(self).setdefault('expiry', {})[pod.uid] = self.queue.config.clock.now() + 900000
    - in: Scheduler.tick
      old: self.queue.tick()
      new: >-
        [(self.expiry.pop(uid), self._release(uid)) for uid, due in list(vars(self).get('expiry', {}).items())
        if due <= self.queue.config.clock.now() and uid in self.pods and not self.pods[uid].node]; self.queue.tick()
node-ignores-namespaces:
  breaks: SCHED-NO-OVERCOMMIT
  guarantee: SCHED-NO-OVERCOMMIT
  edits:
    - in: hold
      old: self.release(uid)
      new: "[self.release(other) for other in list(self.pods) if other.rpartition('/')[2] == uid.rpartition('/')[2]]"
