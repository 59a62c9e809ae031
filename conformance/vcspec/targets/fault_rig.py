"""The fault verbs, for the rigs that have calls to break."""

from vcspec.cases.values import key_of
from vcspec.cases.verbs.common import Mend, Refuse, Stall
from vcspec_reference.calls import Faults


class FaultRig:
    _faults: Faults

    def refuse(self, step: Refuse) -> None:
        self._faults.refuse(step.call, key_of(step.of), step.answer, step.times)

    def stall(self, step: Stall) -> None:
        self._faults.stall(step.call, key_of(step.of))

    def mend(self, step: Mend) -> None:
        self._faults.mend(step.call, key_of(step.of))
