unset-ttl-is-zero:
  breaks: TTL-UNSET
  edits:
    - in: awaits_collection
      old: job.ttl is not None and
      new: ''
    - in: deadline
      old: job.ttl is None or
      new: ''
    - in: deadline
      old: job.ttl * SECOND
      new: (job.ttl or 0) * SECOND
zero-ttl-is-unset:
  breaks: TTL-ZERO
  edits:
    - in: awaits_collection
      old: job.ttl is not None
      new: bool(job.ttl)
terminated-ignored:
  breaks: TTL-FINISHED
  edits:
    - in: awaits_collection
      old: in FINISHED
      new: in ("Completed", "Failed")
failed-ignored:
  breaks: TTL-FINISHED
  edits:
    - in: awaits_collection
      old: in FINISHED
      new: in ("Completed", "Terminated")
aborted-collected:
  breaks: TTL-UNFINISHED
  reports: [volcano#3604, volcano#4736]
  edits:
    - in: awaits_collection
      old: in FINISHED
      new: in (*FINISHED, "Aborted")
terminating-collected:
  breaks: TTL-UNFINISHED
  edits:
    - in: awaits_collection
      old: in FINISHED
      new: in (*FINISHED, "Terminating")
collected-a-second-early:
  breaks: TTL-DEADLINE
  edits:
    - in: deadline
      old: job.ttl * SECOND
      new: (job.ttl - 1) * SECOND
kept-at-the-deadline:
  breaks: TTL-DEADLINE
  edits:
    - in: deadline
      old: job.ttl * SECOND
      new: job.ttl * SECOND + 1
no-wake-up:
  breaks: TTL-DEADLINE
  edits:
    - in: Collector._expired
      old: self._queue.add_after(job.key, due - now)
      new: pass
ttl-in-32-bit-milliseconds:
  breaks: TTL-DEADLINE
  edits:
    - in: deadline
      old: job.ttl * SECOND
      new: (job.ttl * SECOND + 2**31) % 2**32 - 2**31
read-on-every-event:
  breaks: TTL-NO-POLLING
  edits:
    - in: Collector._collect
      old: or not self._expired(self._cache[key])
      new: ''
only-first-event-queues:
  breaks: TTL-EDIT
  edits:
    - in: Collector.job_changed
      old: awaits_collection(job)
      new: awaits_collection(job) and key not in self._queue._later
later-wake-up-wins:
  breaks: TTL-EDIT
  edits:
    - in: WorkQueue.add_after
      old: when <
      new: when >
update-restamps-finish-time:
  breaks: TTL-EDIT
  reports: [volcano#789]
  edits:
    - in: Collector.job_changed
      old: self._cache[key] = job
      new: self._cache[key] = Job(job.uid, key, job.ttl, job.phase, self.config.clock.now(), job.deleting) if key in self._cache and awaits_collection(self._cache[key]) else job
no-finish-time-is-the-epoch:
  breaks: TTL-NO-FINISH-TIME
  edits:
    - in: deadline
      old: raise NoFinishTime
      new: return 0
future-finish-counts-from-now:
  breaks: TTL-SKEW
  edits:
    - in: Collector._expired
      old: self.skew_warnings.add(job.uid)
      new: self.skew_warnings.add(job.uid); due = now + job.ttl * 1000
no-skew-warning:
  breaks: TTL-SKEW-WARNING
  edits:
    - in: Collector._expired
      old: self.skew_warnings.add(job.uid)
      new: pass
timers-follow-time-of-day:
  breaks: TTL-CLOCK-STEP
  edits:
    - in: VirtualClock.steady
      old: self.time
      new: self.now()
fresh-read-not-judged:
  breaks: TTL-FRESH-READ
  edits:
    - in: Collector._collect
      old: not self._expired(read.job)
      new: 'False'
wake-up-acts-on-a-name:
  breaks: TTL-FRESH-READ
  reports: [volcano#5773]
  edits:
    - in: Collector._collect
      old: not self._expired(read.job)
      new: read.job.uid == self._cache.get(key, read.job).uid and not self._expired(read.job)
    - in: Collector.job_changed
      old: del self._cache[key]
      new: pass
    - in: Collector.job_changed
      old: self._cache[key] = job
      new: self._cache[key] = job if awaits_collection(job) or self._cache.get(key, job).uid == job.uid else self._cache[key]
precondition-dropped:
  breaks: TTL-DELETE-OPTIONS
  edits:
    - in: Collector._collect
      old: uid=read.job.uid
      new: uid=None
precondition-from-cache:
  breaks: TTL-DELETE-OPTIONS
  edits:
    - in: Collector._collect
      old: uid=read.job.uid
      new: uid=self._cache.get(key, read.job).uid
background-propagation:
  breaks: TTL-CASCADE
  edits:
    - in: Collector._collect
      old: Foreground
      new: Background
finalizer-stripped:
  breaks: TTL-FINALIZER
  edits:
    - in: Collector._collect
      old: delete = (
      new: self.config.api.finalized.discard(read.job.uid); delete = (
terminating-job-deleted-again:
  breaks: TTL-ALREADY-GOING
  edits:
    - in: awaits_collection
      old: and (not job.deleting)
      new: ''
missing-job-read-again:
  breaks: TTL-READ-NOT-FOUND
  edits:
    - in: Collector._collect
      old: read.status == 'not_found'
      new: 'False'
missing-job-deleted-again:
  breaks: TTL-DELETE-NOT-FOUND
  edits:
    - in: Collector._collect
      old: Trait.DELETE_NOT_FOUND_SUCCEEDS in self.config.traits
      new: 'False'
failed-read-not-retried:
  breaks: TTL-RETRY
  edits:
    - in: Collector._collect
      old: read.status == 'not_found'
      new: 'True'
failed-delete-not-retried:
  breaks: TTL-RETRY
  edits:
    - in: Collector._collect
      old: delete.status == 'ok'
      new: 'True'
gives-up-after-15-retries:
  breaks: TTL-RETRY
  edits:
    - in: WorkQueue.finish
      old: if succeeded
      new: if succeeded or self._failures[key] == 15
retry-delay-constant:
  breaks: TTL-RETRY
  edits:
    - in: WorkQueue.finish
      old: self._failures[key] += 1
      new: self._failures[key] = 1
no-shared-rate-limit:
  breaks: TTL-RETRY-RATE
  edits:
    - in: WorkQueue.finish
      old: self._take_token()
      new: '0'
failures-never-forgotten:
  breaks: TTL-RETRY-RESET
  edits:
    - in: WorkQueue.finish
      old: del self._failures[key]
      new: pass
one-worker-only:
  breaks: TTL-WORKERS
  reports: [volcano#3425]
  edits:
    - in: Collector.tick
      old: self.config.workers
      new: '1'
one-worker-too-many:
  breaks: TTL-WORKERS
  edits:
    - in: Collector.tick
      old: self.config.workers
      new: self.config.workers + 1
two-workers-on-one-job:
  breaks: TTL-ONE-WORKER-PER-JOB
  edits:
    - in: WorkQueue.add
      old: key in self._busy
      new: 'False'
    - in: WorkQueue.finish
      old: self._busy.pop(key)
      new: self._busy.pop(key, False)
update-while-busy-lost:
  breaks: TTL-ONE-WORKER-PER-JOB
  edits:
    - in: WorkQueue.add
      old: self._busy[key] = True
      new: pass
switch-ignored:
  breaks: TTL-SWITCHED-OFF
  edits:
    - in: CollectorRig.__init__
      old: if given.running
      new: if True
restart-restamps-finish-time:
  breaks: TTL-RESTART
  reports: [volcano#3715]
  edits:
    - in: Collector.job_changed
      old: self._cache[key] = job
      new: self._cache[key] = job if key in self._cache else Job(job.uid, key, job.ttl, job.phase, self.config.clock.now(), job.deleting)
first-listing-queues-nothing:
  breaks: TTL-RESTART
  edits:
    - in: Collector.job_changed
      old: self._cache[key] = job
      new: |-
        if self._cache.setdefault(key, job) is job: return
            self._cache[key] = job
