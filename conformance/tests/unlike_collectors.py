"""Collectors that are built unlike the model: three correct ones, and then broken variants."""

from dataclasses import replace


class Scanner:
    """Reads every Job that it knows of twice a second, and so needs neither timers nor retries."""

    unsupported = ("stall:get", "stall:delete", "workers")
    period = 500
    final = frozenset({"Completed", "Failed", "Terminated"})
    propagation = "Background"

    def __init__(self, config):
        self.api, self.now = config.api, config.clock.now
        self.known = {}
        self.next_scan = self.now() + self.period

    def job_changed(self, key, job):
        if job:
            self.known[key] = job
        else:
            self.known.pop(key, None)

    def expiry(self, job):
        times = job and (job.ttl, job.finished_at)
        if not times or None in times or job.phase not in self.final or job.deleting:
            return float("inf")
        return job.finished_at + 1000 * job.ttl

    def next_tick(self):
        return self.next_scan - self.now()

    def tick(self):
        if self.next_tick() <= 0:
            self.next_scan += self.period
            self.scan()

    def scan(self):
        for key in sorted(self.known):
            self.visit(key)

    def visit(self, key):
        """Whether no call failed."""
        status, job = self.read(key)
        if self.expiry(job) <= self.now():
            status = self.delete(key, job).status
        return status in ("ok", "not_found")

    def read(self, key):
        reply = self.api.get(key)
        return reply.status, reply.job

    def delete(self, key, job):
        return self.api.delete(key, uid=job.uid, propagation=self.propagation)


class Tripler(Scanner):
    """Is as late as it may be. It tries three times at once, and then at delays that triple from
    200 ms without limit, which no update cuts short."""

    late = 1000

    def __init__(self, config):
        super().__init__(config)
        self.failures = {}
        self.retry_at = {}
        self.handled = set()

    def job_changed(self, key, job):
        super().job_changed(key, job)
        self.handled.discard(key)

    def wake_ups(self):
        for key in self.known.keys() - self.handled:
            yield max(self.expiry(self.known[key]) + self.late, self.retry_at.get(key, 0)), key

    def next_tick(self):
        when, _ = min(self.wake_ups(), default=(float("inf"), None))
        return None if when == float("inf") else when - self.now()

    def tick(self):
        for when, key in sorted(self.wake_ups()):
            if when <= self.now():
                self.attempt(key)

    def attempt(self, key):
        if any(self.visit(key) for _ in range(3)):
            self.failures.pop(key, None)
            self.handled.add(key)
        else:
            self.failures[key] = self.failures.get(key, 0) + 1
            self.retry_at[key] = self.now() + self.delay(self.failures[key])

    def delay(self, failures):
        return 200 * 3 ** (failures - 1)


class TwoPhase(Scanner):
    """Marks in one scan and deletes in the next, under the UID in its cache if the read agreed.
    It has as many calls open as it likes, and gives up on one that takes 2 s."""

    unsupported = ()
    period = 400
    propagation = "Foreground"

    def __init__(self, config):
        super().__init__(config)
        self.calls = {}  # by key: the Job that is meant, the read, and when the call was sent

    def scan(self):
        for key, (job, read, sent) in list(self.calls.items()):
            if read.status is None and self.now() - sent < 2000:
                continue
            del self.calls[key]
            fresh = self.now() - sent <= self.period and read.job and read.job.uid == job.uid
            if fresh and self.expiry(read.job) <= sent:
                self.delete(key, job)
        for key, job in self.known.items():
            if key not in self.calls and self.expiry(job) <= self.now():
                self.calls[key] = job, self.api.get(key), self.now()


class NoPrecondition(Scanner):
    def delete(self, key, job):
        return self.api.delete(key, propagation=self.propagation)


class TrustsCache(Scanner):
    def read(self, key):
        return "ok", self.known[key]


class TrustsCacheOnError(Scanner):
    def read(self, key):
        status, job = super().read(key)
        return status, self.known[key] if status == "error" else job


class ReadsOnce(Scanner):
    """Retries a delete without another read."""

    def __init__(self, config):
        super().__init__(config)
        self.doomed = {}

    def job_changed(self, key, job):
        super().job_changed(key, job)
        self.doomed.pop(key, None)

    def read(self, key):
        return ("ok", self.doomed[key]) if key in self.doomed else super().read(key)

    def delete(self, key, job):
        self.doomed[key] = job
        return super().delete(key, job)


class HotLoop(Tripler):
    def delay(self, failures):
        return 1


class Spins(Tripler):
    def attempt(self, key):
        while not self.visit(key):
            pass
        self.handled.add(key)


class ForgetsAtRestart(Scanner):
    """Collects only the Jobs that it has seen finish."""

    def job_changed(self, key, job):
        if not job or key in self.known or job.phase not in self.final:
            super().job_changed(key, job)


class GivesUpLate(Tripler):
    def delay(self, failures):
        return 1000 if failures < 1000 else float("inf")


class StopsAtAnError(Scanner):
    def scan(self):
        all(self.visit(key) for key in sorted(self.known))


class DeletesAborted(Scanner):
    final = Scanner.final | {"Aborted"}


class Orphans(Scanner):
    propagation = "Orphan"


class OneMillisecondEarly(Tripler):
    late = 0

    def expiry(self, job):
        return super().expiry(job) - 1


class OneMillisecondTooLate(Tripler):
    late = 1001


class SlowScanner(Scanner):
    period = 1200


class CapsTheTtl(Scanner):
    def expiry(self, job):
        return super().expiry((job and job.ttl and replace(job, ttl=min(job.ttl, 3600))) or job)
