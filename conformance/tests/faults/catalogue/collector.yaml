unset-ttl-is-zero:
  breaks: TTL-UNSET
  guarantee: TTL-UNSET
  edits:
    - old: job.ttl is not None and
      new: ''
    - old: job.ttl is None or
      new: ''
    - old: job.ttl * SECOND
      new: (job.ttl or 0) * SECOND
zero-ttl-is-unset:
  breaks: TTL-ZERO
  guarantee: TTL-IN-TIME
  edits:
    - old: job.ttl is not None
      new: bool(job.ttl)
terminated-ignored:
  breaks: TTL-FINISHED
  guarantee: TTL-FINISHED
  edits:
    - in: awaits_collection
      old: in FINISHED
      new: in ("Completed", "Failed")
failed-ignored:
  breaks: TTL-FINISHED
  guarantee: TTL-FINISHED
  edits:
    - in: awaits_collection
      old: in FINISHED
      new: in ("Completed", "Terminated")
aborted-collected:
  breaks: TTL-UNFINISHED
  guarantee: TTL-UNFINISHED
  reports: [volcano#3604, volcano#4736]
  edits:
    - in: awaits_collection
      old: in FINISHED
      new: in (*FINISHED, "Aborted")
terminating-collected:
  breaks: TTL-UNFINISHED
  guarantee: TTL-UNFINISHED
  edits:
    - in: awaits_collection
      old: in FINISHED
      new: in (*FINISHED, "Terminating")
collected-a-second-early:
  breaks: TTL-DEADLINE
  guarantee: TTL-NEVER-EARLY
  edits:
    - old: job.ttl * SECOND
      new: (job.ttl - 1) * SECOND
kept-at-the-deadline:
  breaks: TTL-DEADLINE
  guarantee: none
  edits:
    - old: job.ttl * SECOND
      new: job.ttl * SECOND + 1
no-wake-up:
  breaks: TTL-DEADLINE
  guarantee: TTL-IN-TIME
  edits:
    - old: self._queue.add_after(job.key, due - now)
      new: pass
ttl-in-32-bit-milliseconds:
  breaks: TTL-DEADLINE
  guarantee: TTL-NEVER-EARLY
  edits:
    - old: job.ttl * SECOND
      new: (job.ttl * SECOND + 2**31) % 2**32 - 2**31
read-on-every-event:
  breaks: TTL-NO-POLLING
  guarantee: none
  edits:
    - old: or not self._expired(self._cache[key])
      new: ''
only-first-event-queues:
  breaks: TTL-EDIT
  guarantee: TTL-EDIT
  edits:
    - in: Collector
      old: awaits_collection(job)
      new: awaits_collection(job) and key not in self._queue._later
later-wake-up-wins:
  breaks: TTL-EDIT
  guarantee: TTL-EDIT
  edits:
    - in: add_after
      old: when <
      new: when >
update-restamps-finish-time:
  breaks: TTL-EDIT
  guarantee: TTL-EDIT
  reports: [volcano#789]
  edits:
    - old: self._cache[key] = job
      new: self._cache[key] = Job(job.uid, key, job.ttl, job.phase, self.config.clock.now(), job.deleting) if key in self._cache and awaits_collection(self._cache[key]) else job
no-finish-time-is-the-epoch:
  breaks: TTL-NO-FINISH-TIME
  guarantee: TTL-NO-FINISH-TIME
  edits:
    - old: raise NoFinishTime
      new: return 0
future-finish-counts-from-now:
  breaks: TTL-SKEW
  guarantee: TTL-SKEW
  edits:
    - old: self.skew_warnings.add(job.uid)
      new: self.skew_warnings.add(job.uid); due = now + job.ttl * 1000
no-skew-warning:
  breaks: TTL-SKEW-WARNING
  guarantee: none
  edits:
    - old: self.skew_warnings.add(job.uid)
      new: pass
timers-follow-time-of-day:
  breaks: TTL-CLOCK-STEP
  guarantee: none
  edits:
    - in: steady
      old: self.time
      new: self.now()
fresh-read-not-judged:
  breaks: TTL-FRESH-READ
  guarantee: TTL-STALE-CACHE
  edits:
    - old: not self._expired(read.job)
      new: 'False'
wake-up-acts-on-a-name:
  breaks: TTL-FRESH-READ
  guarantee: TTL-SUCCESSOR
  reports: [volcano#5773]
  edits:
    - old: not self._expired(read.job)
      new: read.job.uid == self._cache.get(key, read.job).uid and not self._expired(read.job)
    - old: del self._cache[key]
      new: pass
    - old: self._cache[key] = job
      new: self._cache[key] = job if awaits_collection(job) or self._cache.get(key, job).uid == job.uid else self._cache[key]
precondition-dropped:
  breaks: TTL-DELETE-OPTIONS
  guarantee: TTL-SUCCESSOR
  edits:
    - old: uid=read.job.uid
      new: uid=None
precondition-from-cache:
  breaks: TTL-DELETE-OPTIONS
  guarantee: none
  edits:
    - old: uid=read.job.uid
      new: uid=self._cache.get(key, read.job).uid
background-propagation:
  breaks: TTL-CASCADE
  guarantee: none
  edits:
    - in: _collect
      old: Foreground
      new: Background
finalizer-stripped:
  breaks: TTL-FINALIZER
  guarantee: TTL-FINALIZER
  edits:
    - in: _collect
      old: delete = (
      new: self.config.api.finalized.discard(read.job.uid); delete = (
terminating-job-deleted-again:
  breaks: TTL-ALREADY-GOING
  guarantee: none
  edits:
    - old: and (not job.deleting)
      new: ''
missing-job-read-again:
  breaks: TTL-READ-NOT-FOUND
  guarantee: none
  edits:
    - old: read.status == 'not_found'
      new: 'False'
missing-job-deleted-again:
  breaks: TTL-DELETE-NOT-FOUND
  guarantee: none
  edits:
    - old: Trait.DELETE_NOT_FOUND_SUCCEEDS in self.config.traits
      new: 'False'
failed-read-not-retried:
  breaks: TTL-RETRY
  guarantee: TTL-KEEPS-TRYING
  edits:
    - old: read.status == 'not_found'
      new: 'True'
failed-delete-not-retried:
  breaks: TTL-RETRY
  guarantee: TTL-KEEPS-TRYING
  edits:
    - old: delete.status == 'ok'
      new: 'True'
gives-up-after-15-retries:
  breaks: TTL-RETRY
  guarantee: TTL-KEEPS-TRYING
  edits:
    - old: if succeeded
      new: if succeeded or self._failures[key] == 15
retry-delay-constant:
  breaks: TTL-RETRY
  guarantee: TTL-NO-HOT-LOOP
  edits:
    - old: self._failures[key] += 1
      new: self._failures[key] = 1
no-shared-rate-limit:
  breaks: TTL-RETRY-RATE
  guarantee: none
  edits:
    - old: self._take_token()
      new: '0'
failures-never-forgotten:
  breaks: TTL-RETRY-RESET
  guarantee: none
  edits:
    - old: del self._failures[key]
      new: pass
one-worker-only:
  breaks: TTL-WORKERS
  guarantee: none
  reports: [volcano#3425]
  edits:
    - old: self.config.workers
      new: '1'
one-worker-too-many:
  breaks: TTL-WORKERS
  guarantee: none
  edits:
    - old: self.config.workers
      new: self.config.workers + 1
two-workers-on-one-job:
  breaks: TTL-ONE-WORKER-PER-JOB
  guarantee: none
  edits:
    - old: key in self._busy
      new: 'False'
    - old: self._busy.pop(key)
      new: self._busy.pop(key, False)
update-while-busy-lost:
  breaks: TTL-ONE-WORKER-PER-JOB
  guarantee: none
  edits:
    - old: self._busy[key] = True
      new: pass
switch-ignored:
  breaks: TTL-SWITCHED-OFF
  guarantee: TTL-SWITCHED-OFF
  edits:
    - in: __init__
      old: .running else None
      new: .running or True else None
restart-restamps-finish-time:
  breaks: TTL-RESTART
  guarantee: TTL-SURVIVES-RESTART
  reports: [volcano#3715]
  edits:
    - old: self._cache[key] = job
      new: self._cache[key] = job if key in self._cache else Job(job.uid, key, job.ttl, job.phase, self.config.clock.now(), job.deleting)
first-listing-queues-nothing:
  breaks: TTL-RESTART
  guarantee: TTL-SURVIVES-RESTART
  edits:
    - old: self._cache[key] = job
      new: |-
        if self._cache.setdefault(key, job) is job: return
            self._cache[key] = job
collected-a-millisecond-early:
  breaks: TTL-NEVER-EARLY
  guarantee: TTL-NEVER-EARLY
  edits:
    - old: job.ttl * SECOND
      new: job.ttl * SECOND - 1
collected-just-too-late:
  breaks: TTL-IN-TIME
  guarantee: TTL-IN-TIME
  edits:
    - old: job.ttl * SECOND
      new: job.ttl * SECOND + 1001
failed-read-trusts-the-cache:
  breaks: TTL-STALE-CACHE
  guarantee: TTL-STALE-CACHE
  edits:
    - old: if read.status != 'ok'
      new: if (read := type(read)('ok', self._cache[key]) if read.status == 'error' else read).status != 'ok'
precondition-only-for-ttl-zero:
  breaks: TTL-SUCCESSOR
  guarantee: TTL-SUCCESSOR
  edits:
    - old: uid=read.job.uid
      new: uid=None if read.job.ttl else read.job.uid
dependants-orphaned:
  breaks: TTL-DEPENDANTS
  guarantee: TTL-DEPENDANTS
  edits:
    - in: _collect
      old: Foreground
      new: Orphan
gives-up-after-30-retries:
  breaks: TTL-KEEPS-TRYING
  guarantee: TTL-KEEPS-TRYING
  edits:
    - old: if succeeded
      new: if succeeded or self._failures[key] == 30
retried-every-millisecond:
  breaks: TTL-NO-HOT-LOOP
  guarantee: TTL-NO-HOT-LOOP
  edits:
    - old: max(own_delay, self._take_token())
      new: '1'
overdue-jobs-not-listed:
  breaks: TTL-SURVIVES-RESTART
  guarantee: TTL-SURVIVES-RESTART
  edits:
    - in: Collector
      old: awaits_collection(job)
      new: awaits_collection(job) and (known or (job.finished_at or 0) + job.ttl * 1000 > self.config.clock.now())
    - old: self._cache[key] = job
      new: known = key in self._cache; self._cache[key] = job
crashes-without-finish-time:
  breaks: TTL-SURVIVES
  guarantee: TTL-SURVIVES
  edits:
    - old: raise NoFinishTime
      new: 1 / 0
