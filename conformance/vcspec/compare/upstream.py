"""What Kubernetes changed between two releases, which a port has to bring along."""

from dataclasses import dataclass

from vcspec.errors import InputError
from vcspec_reference.profiles import PROFILES, Trait

_PREFIX = "kubernetes-"
RELEASES = [name.removeprefix(_PREFIX) for name in PROFILES if name.startswith(_PREFIX)]

# By the release that brought them: changes that no case shows. docs/versions.md says why.
_UNSEEN = {
    "1.35": ["Update holds the lock of activeQ throughout, which closes a race with Pop"],
    "1.36": [
        "pod signatures (WithPodSigners), which only a caller that passes signers gets",
        "PopSpecificPod and the retry of pod group members, behind the gate GenericWorkload",
        "WasFlushedFromUnschedulable, a mark that only kube-scheduler's own metric reads",
        "UnschedulablePods takes the lock, which closes a race",
    ],
    "1.37": [
        "pod groups as entries of the queue, behind the gate GenericWorkload",
        "pre-queueing hints, behind the gate SchedulerPreQueueingHints",
        "WasFlushedFromUnschedulable is cleared when a gate refuses the pod",
        "the counter of incoming entities",
    ],
}


@dataclass(frozen=True)
class Upgrade:
    start: str
    end: str

    @classmethod
    def parse(cls, text: str) -> "Upgrade":
        start, _, end = text.partition("..")
        if not {start, end} <= set(RELEASES) or RELEASES.index(start) >= RELEASES.index(end):
            raise InputError(
                f"--upstream {text}: write OLDER..NEWER, with two of {', '.join(RELEASES)}"
            )
        return cls(start, end)

    @property
    def changes(self) -> dict[Trait, bool]:
        """Each trait that came or went, and whether the newer release has it."""
        older, newer = (PROFILES[_PREFIX + release].traits for release in (self.start, self.end))
        return {trait: trait in newer for trait in Trait if trait in older ^ newer}

    @property
    def unseen(self) -> list[str]:
        taken = RELEASES[RELEASES.index(self.start) + 1 : RELEASES.index(self.end) + 1]
        return [f"{release}: {change}" for release in taken for change in _UNSEEN[release]]
