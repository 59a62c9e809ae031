"""A driver with one known defect, which crashes or hangs when a parked pod is deleted."""

import faulthandler
import signal
import sys

from vcspec.targets.reference import ReferenceTarget
from vcspec.targets.serve import serve
from vcspec_reference import PROFILES, SchedulingQueue, Trait
from vcspec_reference.profiles import Profile

sound_delete = SchedulingQueue.delete


def delete(queue, pod):
    while pod.uid in queue.places().parked:
        if sys.argv[1] == "crash":
            raise ArithmeticError("as planned")
    sound_delete(queue, pod)


SchedulingQueue.delete = delete
faulthandler.register(signal.SIGQUIT)
traits = PROFILES["volcano"].without_defects().traits | {Trait.GATE_COUNTS_AGAIN}
serve(ReferenceTarget(Profile("volcano", traits)), sys.stdin, sys.stdout)
