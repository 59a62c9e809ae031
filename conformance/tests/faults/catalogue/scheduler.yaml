exact-fit-refused:
  breaks: SCHED-BIND
  edits:
    - in: _attempt
      old: '>= cpu'
      new: '> cpu'
room-not-reserved:
  breaks: SCHED-NO-OVERCOMMIT
  edits:
    - old: .reserve(uid, cpu)
      new: .reserve(uid, 0)
priority-dropped:
  breaks: SCHED-PRIORITY
  edits:
    - old: self.queue.add(pod)
      new: self.queue.add(replace(pod, priority=0))
waiting-pod-reserves-room:
  breaks: SCHED-NO-NOMINATION
  edits:
    - in: _attempt
      old: '>= cpu'
      new: '>= cpu + sum(s.cpu for s in self.pods.values() if s.condition == "Unschedulable" and s.pod.priority > pod.priority)'
binds-gated-pods:
  breaks: SCHED-GATES
  defect: binds-gated-pods
  reports: [volcano#6008]
never-parks:
  breaks: SCHED-PARK
  defect: never-parks
hint-has-no-plugin:
  breaks: SCHED-WAKE
  defect: hint-has-no-plugin
freed-room-wakes-nothing:
  breaks: SCHED-WAKE
  edits:
    - old: self.queue.event(Event('AssignedPod', 'Delete'))
      new: pass
one-scheduling-worker-only:
  breaks: SCHED-WORKERS
  edits:
    - in: tick
      old: self._size
      new: '1'
worker-strands-pod:
  breaks: SCHED-NOT-STRANDED
  defect: worker-strands-pod
  reports: [volcano#5560]
failed-snapshot-drops-pod:
  breaks: SCHED-NOT-STRANDED
  edits:
    - in: _work
      old: retry=found
      new: retry=False
update-in-flight-lost:
  breaks: SCHED-RETURN-LATEST
  defect: update-in-flight-lost
  reports: [kubernetes#141645]
in-flight-during-bind:
  breaks: SCHED-DONE-BEFORE-BIND
  edits:
    - old: self.queue.done(pod.uid)
      new: pass
    - old: return claim(self.nodes, choices, pod.uid, cpu)
      new: return claim(self.nodes, choices, pod.uid, cpu) or self.queue.done(pod.uid)
    - in: _on_bound
      old: self.queue.delete(submitted.pod)
      new: self.queue.delete(submitted.pod); self.queue.done(submitted.pod.uid)
update-in-bind-requeues:
  breaks: SCHED-BIND-ONCE
  defect: update-in-bind-requeues
  reports: [kubernetes#141645]
binder-edits-cached-pod:
  breaks: SCHED-BIND-REFUSED
  defect: binder-edits-cached-pod
refused-bind-keeps-room:
  breaks: SCHED-BIND-REFUSED
  edits:
    - old: self._release(pod.uid)
      new: pass
refused-bind-hides-room:
  breaks: SCHED-BIND-REFUSED
  defect: refused-bind-hides-room
refused-bind-is-urgent:
  breaks: SCHED-BIND-REFUSED
  edits:
    - in: _bind
      old: self._return(queued)
      new: self._return(queued); queued.pod = replace(queued.pod, urgency=URGENT)
stale-snapshot-binds:
  breaks: SCHED-CONFLICT
  edits:
    - old: nodes[name].generation == generation
      new: 'True'
only-first-candidate-tried:
  breaks: SCHED-CONFLICT
  edits:
    - old: in choices.items()
      new: in list(choices.items())[:1]
conflict-loser-waits-its-turn:
  breaks: SCHED-URGENT-RETRY
  reports: [volcano#5939]
  edits:
    - old: urgency=URGENT
      new: urgency=None
conflict-loser-dropped:
  breaks: SCHED-URGENT-RETRY
  edits:
    - old: self.queue.add(replace(pod, urgency=URGENT))
      new: pass
update-drops-urgency:
  breaks: SCHED-URGENCY-KEPT
  defect: update-drops-urgency
submitted-urgency-counts:
  breaks: SCHED-URGENCY-INTERNAL
  defect: submitted-urgency-counts
retry-overwrites-successor:
  breaks: SCHED-RETRY-IDENTITY
  defect: retry-overwrites-successor
