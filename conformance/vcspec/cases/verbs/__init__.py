"""Every verb, by name."""

from vcspec.cases.verbs import admission, collector, common, expect, queue, scheduler
from vcspec.cases.verbs.base import Mismatch, Step

VERBS: dict[str, type[Step]] = {
    step.verb: step
    for module in (common, expect, queue, collector, admission, scheduler)
    for step in vars(module).values()
    if isinstance(step, type) and issubclass(step, Step) and "verb" in vars(step)
}

__all__ = ["VERBS", "Mismatch", "Step"]
