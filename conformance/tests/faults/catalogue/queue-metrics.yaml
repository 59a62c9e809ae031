gate-counts-again:
  breaks: QUEUE-PLUGIN-GAUGE
  guarantee: none
  defect: gate-counts-again
  reports: [kubernetes#132333]
deleted-parked-pod-counts:
  breaks: QUEUE-PLUGIN-GAUGE
  guarantee: none
  defect: deleted-parked-pod-counts
deleted-woken-pod-counts:
  breaks: QUEUE-PLUGIN-GAUGE
  guarantee: none
  defect: deleted-woken-pod-counts
  reports: [kubernetes#138444]
dropped-entry-counts:
  breaks: QUEUE-PLUGIN-GAUGE
  guarantee: none
  defect: dropped-entry-counts
popped-pod-counts:
  breaks: QUEUE-PLUGIN-GAUGE
  guarantee: none
  edits:
    - old: self._left(first)
      new: self._moved(first.pod.key)
early-pop-not-counted:
  breaks: QUEUE-INCOMING
  guarantee: none
  edits:
    - old: self._incoming['active'] += 1
      new: pass
events-never-freed:
  breaks: QUEUE-HELD-EVENTS
  guarantee: none
  reports: [kubernetes#120622]
  edits:
    - in: _hold
      old: events += new
      new: events += new; self.most_held = max(len(events), getattr(self, 'most_held', 0))
    - old: len(next(iter(self._in_flight.values()), ()))
      new: getattr(self, 'most_held', 0)
admitted-add-drifts:
  breaks: QUEUE-GAUGES
  guarantee: none
  defect: admitted-add-drifts
refused-add-drifts:
  breaks: QUEUE-GAUGES
  guarantee: none
  defect: refused-add-drifts
first-attempt-restamped:
  breaks: QUEUE-FIRST-ATTEMPT
  guarantee: none
  edits:
    - old: queued.first_attempt is None
      new: 'True'
